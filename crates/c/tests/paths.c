// Searches, filters and curves.

#include "scene.h"

#define ALL NAVMESH_DEFAULT_FILTER

static float length_of(navmesh_path path) {
    navmesh_path_info info;
    OK(navmesh_path_get_info(path, &info));
    return info.length;
}

static void reading_a_path(navmesh_mesh mesh, navmesh_path path) {
    navmesh_path_status status;
    navmesh_vec3 points[256];
    navmesh_waypoint waypoints[64];
    navmesh_polygon_id polygons[64];
    size_t count, point_count, polygon_count;
    float cost;
    bool is_valid;
    OK(navmesh_find_path(mesh, place(mesh, WEST), place(mesh, EAST), ALL, path, &status));
    OK(navmesh_path_points(path, points, 256, &point_count));
    EXPECT(status == NAVMESH_PATH_COMPLETE && points[point_count - 1].x == 25);
    NEAR(points[1].z, 22.3, 0.4);
    OK(navmesh_path_polygons(path, polygons, 64, &polygon_count));
    OK(navmesh_path_waypoints(path, waypoints, 64, &count));
    EXPECT(count == point_count && waypoints[0].kind == NAVMESH_WAYPOINT_START);
    EXPECT(waypoints[1].kind == NAVMESH_WAYPOINT_CORNER && waypoints[1].link == NAVMESH_NO_ID);
    EXPECT(waypoints[count - 1].step == polygon_count - 1);
    OK(navmesh_path_crossings(path, mesh, true, waypoints, 64, &count));
    EXPECT(count == point_count);
    OK(navmesh_path_crossings(path, mesh, false, waypoints, 64, &count));
    EXPECT(count > point_count && waypoints[1].kind == NAVMESH_WAYPOINT_CROSSING);
    OK(navmesh_path_follow_ground(path, mesh, points, 256, &count));
    EXPECT(count > point_count);
    OK(navmesh_path_cost(path, mesh, ALL, &cost));
    NEAR(cost, length_of(path), 0.01);

    OK(navmesh_find_path_between(mesh, WEST, vec3(99, 0, 99), ALL, path, &status));
    EXPECT(status == NAVMESH_PATH_OFF_MESH);
    OK(navmesh_path_pull_through(path, mesh, polygons, polygon_count, WEST, EAST, &status));
    OK(navmesh_path_is_valid(path, mesh, ALL, &is_valid));
    NEAR(length_of(path), cost, 0.01);
    EXPECT(is_valid && status == NAVMESH_PATH_COMPLETE);
    OK(navmesh_find_shortest_path(mesh, place(mesh, EAST), place(mesh, WEST), ALL, path, NULL));
    NEAR(length_of(path), WAY_ROUND, 0.5);
}

static void many_at_once(navmesh_mesh mesh) {
    const navmesh_vec3 from[] = {WEST, WEST, WEST}, to[] = {{5, 0, 9}, {99, 0, 0}, EAST};
    navmesh_path_info infos[3];
    navmesh_vec3 points[16];
    navmesh_nearest_place places[3];
    size_t count;
    EXPECT(navmesh_find_paths(mesh, from, to, 3, ALL, infos, NULL, 0, &count) ==
           NAVMESH_SHORT_BUFFER);
    EXPECT(infos[0].length == 4 && infos[1].point_count == 0 && count == 2 + infos[2].point_count);
    OK(navmesh_find_paths(mesh, from, to, 3, ALL, infos, points, 16, &count));
    EXPECT(points[1].z == 9 && points[2].x == 5 && points[count - 1].x == 25);
    OK(navmesh_nearest_many(mesh, to, 3, ALL, places));
    EXPECT(places[0].is_found && !places[1].is_found && places[2].position.point.x == 25);
}

static void sliced(navmesh_mesh mesh, navmesh_path path) {
    navmesh_search search;
    navmesh_path_status status;
    bool is_over;
    OK(navmesh_search_create(&search));
    OK(navmesh_search_begin(search, mesh, place(mesh, WEST), place(mesh, EAST)));
    OK(navmesh_search_advance(search, mesh, ALL, 1, &is_over));
    OK(navmesh_search_path(search, mesh, ALL, path, &status));
    EXPECT(!is_over && status == NAVMESH_PATH_BUDGET_SPENT);
    while (!is_over) OK(navmesh_search_advance(search, mesh, ALL, 3, &is_over));
    OK(navmesh_search_path(search, mesh, ALL, path, &status));
    NEAR(length_of(path), WAY_ROUND, 0.5);

    OK(navmesh_search_cancel(search));
    OK(navmesh_search_begin_towards(search, mesh, place(mesh, WEST), vec3(-50, 0, 5), ALL));
    OK(navmesh_search_advance(search, mesh, ALL, SIZE_MAX, NULL));
    OK(navmesh_search_path(search, mesh, ALL, path, &status));
    EXPECT(status == NAVMESH_PATH_UNREACHABLE);
    NEAR(length_of(path), 4.5, 0.05);
    OK(navmesh_search_destroy(search));
}

// The first goal is nearer through the wall, and the second on foot.
static void several_goals(navmesh_mesh mesh, navmesh_path path) {
    const navmesh_position goals[] = {place(mesh, vec3(17, 0, 5)), place(mesh, vec3(5, 0, 20))};
    navmesh_position here = place(mesh, WEST);
    navmesh_cost_field field;
    size_t goal;
    float cost;
    OK(navmesh_find_path_to_nearest(mesh, here, goals, 2, ALL, path, &goal));
    EXPECT(goal == 1);
    OK(navmesh_cost_field_create(&field));
    EXPECT(navmesh_cost_field_cost_from(field, mesh, here, ALL, &cost) == NAVMESH_NOT_FOUND);
    OK(navmesh_cost_field_set_goals(field, mesh, goals, 2));
    OK(navmesh_cost_field_cost_from(field, mesh, here, ALL, &cost));
    NEAR(cost, 16, 1.5);
    OK(navmesh_cost_field_find_path(field, mesh, place(mesh, EAST), ALL, path, &goal));
    EXPECT(goal == 0);
    NEAR(length_of(path), 8, 0.01);
    OK(navmesh_cost_field_destroy(field));
}

// The straight line, of 8, runs through the mud.
static float past_the_mud(navmesh_mesh mesh, navmesh_filter filter) {
    return route(mesh, vec3(1, 0, 26), vec3(9, 0, 26), filter).length;
}

static void filters_by_flags_and_costs(navmesh_mesh mesh, bool is_prepared) {
    navmesh_filter_settings settings = navmesh_filter_settings_default();
    navmesh_filter filter;
    navmesh_position position;
    float cost;
    settings.is_prepared = is_prepared;
    OK(navmesh_filter_create(mesh, &settings, &filter));
    OK(navmesh_filter_area_cost(filter, MUD, &cost));
    EXPECT(cost == 4 && past_the_mud(mesh, filter) > 10 && past_the_mud(mesh, ALL) > 10);
    FAILS(navmesh_filter_set_cost(filter, MUD, -2), NAVMESH_INVALID_VALUE, "cost");
    OK(navmesh_filter_set_cost(filter, MUD, 1));
    NEAR(past_the_mud(mesh, filter), 8, 0.01);
    OK(navmesh_filter_set_flags(filter, UINT32_MAX, MUD_FLAG));
    EXPECT(past_the_mud(mesh, filter) > 10);
    EXPECT(navmesh_nearest_within(mesh, IN_MUD, vec3(1, 1, 1), filter, &position) ==
           NAVMESH_NO_GROUND);
    OK(navmesh_filter_destroy(filter));
    EXPECT(navmesh_nearest_within(mesh, WEST, vec3(1, 1, 1), filter, NULL) == NAVMESH_STALE_HANDLE);
}

static bool is_west(void *limit, const navmesh_polygon *polygon) {
    return polygon->centre.x < *(float *)limit;
}

static float likes_mud(void *user, const navmesh_polygon *polygon, float cost) {
    (void)user;
    return polygon->area == MUD ? cost / 8 : cost;
}

static float needs_ticket(void *ticket, const navmesh_link *link, float cost) {
    return link->user_id == *(uint64_t *)ticket ? cost : -1;
}

static navmesh_filter filter_of(navmesh_mesh mesh, navmesh_filter_settings settings) {
    navmesh_filter filter;
    OK(navmesh_filter_create(mesh, &settings, &filter));
    return filter;
}

static void filters_by_callbacks(navmesh_mesh mesh, navmesh_path path) {
    float limit = 14, cost;
    bool can_reach;
    navmesh_filter_settings settings = navmesh_filter_settings_default();
    settings.allows = is_west;
    settings.user = &limit;
    navmesh_filter filter = filter_of(mesh, settings);
    OK(navmesh_can_reach(mesh, place(mesh, WEST), place(mesh, EAST), filter, &can_reach));
    EXPECT(!can_reach);
    OK(navmesh_filter_destroy(filter));
    settings.is_prepared = true;
    FAILS(navmesh_filter_create(mesh, &settings, &filter), NAVMESH_INVALID_VALUE, "is_prepared");

    settings = navmesh_filter_settings_default();
    settings.cost = likes_mud;
    settings.least_cost = 0.5F;
    filter = filter_of(mesh, settings);
    OK(navmesh_find_path_between(mesh, vec3(1, 0, 26), vec3(9, 0, 26), filter, path, NULL));
    OK(navmesh_path_cost(path, mesh, filter, &cost));
    NEAR(cost, 2 + 6 * 0.5, 0.2);
    OK(navmesh_filter_destroy(filter));

    uint64_t ticket = 1;
    navmesh_link link = navmesh_link_default(WEST, EAST);
    navmesh_link_id id;
    navmesh_path_link taken;
    OK(navmesh_mesh_add_link(mesh, &link, &id));
    settings = navmesh_filter_settings_default();
    settings.link_cost = needs_ticket;
    settings.user = &ticket;
    filter = filter_of(mesh, settings);
    NEAR(route(mesh, WEST, EAST, filter).length, WAY_ROUND, 0.5);
    ticket = 0;
    OK(navmesh_find_path_between(mesh, WEST, EAST, filter, path, NULL));
    OK(navmesh_path_links(path, &taken, 1, NULL));
    EXPECT(taken.link == id && taken.entry.point.x == 5 && taken.exit.point.x == 25);
    OK(navmesh_mesh_remove_link(mesh, id));
    OK(navmesh_filter_destroy(filter));
}

static void a_curve_keeps_off_the_wall(navmesh_mesh mesh, navmesh_path path) {
    navmesh_curve curve;
    navmesh_curve_status status;
    navmesh_curve_point middle;
    navmesh_curve_settings settings = navmesh_curve_settings_default();
    navmesh_vec3 points[512];
    size_t count;
    float length;
    settings.wall_distance = 1;
    OK(navmesh_curve_create(&curve));
    OK(navmesh_find_path_between(mesh, WEST, EAST, ALL, path, NULL));
    OK(navmesh_find_curve(mesh, path, ALL, &settings, curve, &status));
    OK(navmesh_curve_length(curve, &length));
    OK(navmesh_curve_sample(curve, mesh, length / 2, &middle));
    EXPECT(status == NAVMESH_CURVE_COMPLETE && middle.link == NAVMESH_NO_ID);
    NEAR(middle.position.point.z, 23.5, 0.2);
    NEAR(middle.direction.x, 1, 0.05);
    OK(navmesh_curve_follow_ground(curve, mesh, points, 512, &count));
    NEAR(points[count - 1].x, 25, 0.01);
    OK(navmesh_curve_destroy(curve));
}

void test_paths(navmesh_mesh mesh) {
    navmesh_path path;
    OK(navmesh_path_create(&path));
    reading_a_path(mesh, path);
    many_at_once(mesh);
    sliced(mesh, path);
    a_curve_keeps_off_the_wall(mesh, path);
    for (int has_tables = 0; has_tables < 2; has_tables++) {
        if (has_tables) OK(navmesh_mesh_build_tables(mesh));
        several_goals(mesh, path);
        filters_by_flags_and_costs(mesh, false);
        filters_by_flags_and_costs(mesh, true);
        filters_by_callbacks(mesh, path);
    }
    OK(navmesh_path_destroy(path));
}
