// Agents, their orders, their events and their saves.

#include "crowd_scene.h"

static void a_walk_ends_in_an_event(navmesh_mesh mesh, navmesh_crowd crowd) {
    navmesh_agent_settings settings = small();
    settings.user_id = 1ULL << 50;
    navmesh_agent_id id = add(crowd, mesh, WEST, settings);
    navmesh_vec3 corners[2];
    navmesh_polygon_id polygons[64];
    size_t count;
    OK(navmesh_crowd_go_to(crowd, id, EAST));
    run_for(crowd, mesh, 1);
    navmesh_agent agent = agent_of(crowd, id);
    navmesh_agent_details details = details_of(crowd, id);
    EXPECT(agent.id == id && agent.state == NAVMESH_STATE_WALKING && agent.velocity.z > 2);
    EXPECT(details.target_kind == NAVMESH_TARGET_POINT && details.target.x == 25);
    EXPECT(details.has_position && details.link == NAVMESH_NO_ID && details.wanted_velocity.z > 2);
    OK(navmesh_crowd_agent_corners(crowd, id, corners, 2, NULL));
    NEAR(corners[0].z, 22.3, 0.4);
    OK(navmesh_crowd_agent_corridor(crowd, id, polygons, 64, &count));
    EXPECT(count > 3);

    navmesh_event event = run_until(crowd, mesh, NAVMESH_EVENT_ARRIVED);
    EXPECT(event.agent == id && event.user_id == 1ULL << 50);
    NEAR(agent_of(crowd, id).point.x, 25, 0.11);
    OK(navmesh_crowd_remove(crowd, id));
    EXPECT(navmesh_crowd_remove(crowd, id) == NAVMESH_STALE_AGENT);
    EXPECT(navmesh_crowd_agent(crowd, id, NULL) == NAVMESH_STALE_AGENT);
}

static void orders(navmesh_mesh mesh, navmesh_crowd crowd) {
    navmesh_agent_settings settings = small();
    navmesh_agent_id dog = add(crowd, mesh, WEST, settings);
    settings.control = NAVMESH_CONTROL_GAME;
    navmesh_agent_id player = add(crowd, mesh, vec3(9, 0, 9), settings);
    navmesh_agent neighbour;
    OK(navmesh_crowd_follow(crowd, dog, player));
    OK(navmesh_crowd_set_point(crowd, player, vec3(5, 0, 15)));
    EXPECT(navmesh_crowd_set_point(crowd, dog, EAST) == NAVMESH_MOVED_BY_CROWD);
    run_for(crowd, mesh, 6);
    NEAR(agent_of(crowd, dog).point.z, 14, 1);
    EXPECT(details_of(crowd, dog).leader == player && !details_of(crowd, player).has_position);
    OK(navmesh_crowd_neighbours(crowd, dog, &neighbour, 1, NULL));
    EXPECT(neighbour.id == player);
    OK(navmesh_crowd_remove(crowd, player));
    run_until(crowd, mesh, NAVMESH_EVENT_TARGET_LOST);

    settings = details_of(crowd, dog).settings;
    settings.speed = 1;
    OK(navmesh_crowd_retune(crowd, mesh, dog, &settings));
    OK(navmesh_crowd_teleport(crowd, mesh, dog, EAST));
    OK(navmesh_crowd_move_at(crowd, dog, vec3(0, 0, 9)));
    run_for(crowd, mesh, 2);
    NEAR(agent_of(crowd, dog).point.z, 7, 0.2);
    OK(navmesh_crowd_set_paused(crowd, dog, true));
    EXPECT(agent_of(crowd, dog).state == NAVMESH_STATE_PAUSED);
    OK(navmesh_crowd_set_paused(crowd, dog, false));
    OK(navmesh_crowd_stop(crowd, dog));
    EXPECT(details_of(crowd, dog).target_kind == NAVMESH_TARGET_NONE);

    settings.turning_radius = 2;
    OK(navmesh_crowd_retune(crowd, mesh, dog, &settings));
    OK(navmesh_crowd_set_heading(crowd, dog, vec3(-3, 0, 0)));
    EXPECT(agent_of(crowd, dog).heading.x == -1);
    settings.radius = 3;
    FAILS(navmesh_crowd_retune(crowd, mesh, dog, &settings), NAVMESH_TOO_LARGE, "radius");
}

static void in_bulk(navmesh_mesh mesh, navmesh_crowd crowd) {
    const navmesh_vec3 points[] = {WEST, EAST, {99, 0, 99}}, moved[] = {{6, 0, 6}, {26, 0, 6}};
    navmesh_agent_settings settings = small();
    navmesh_agent_id ids[3];
    navmesh_agent agents[2];
    size_t count;
    settings.control = NAVMESH_CONTROL_PHYSICS;
    FAILS(navmesh_crowd_add_many(crowd, mesh, points, 3, &settings, ids), NAVMESH_NO_GROUND,
          "item 2");
    OK(navmesh_crowd_agents(crowd, NULL, 0, &count));
    OK(navmesh_crowd_add_many(crowd, mesh, points, 2, &settings, ids));
    OK(navmesh_crowd_set_point_many(crowd, ids, moved, 2));
    run_for(crowd, mesh, 1);
    OK(navmesh_crowd_agents(crowd, agents, 2, &count));
    EXPECT(count == 2 && agents[1].point.x == 26 && (uint32_t)agents[1].id == 1);

    OK(navmesh_crowd_remove(crowd, ids[0]));
    FAILS(navmesh_crowd_move_at_many(crowd, ids, points, 2), NAVMESH_STALE_AGENT, "item 0");
    EXPECT(details_of(crowd, ids[1]).target_kind == NAVMESH_TARGET_VELOCITY);
}

static void links(navmesh_mesh mesh, navmesh_crowd crowd) {
    navmesh_link link = navmesh_link_default(vec3(13, 0, 5), vec3(17, 0, 5));
    navmesh_link_settings slow = navmesh_link_settings_default();
    navmesh_link_id link_id;
    slow.speed = 0.5F;
    OK(navmesh_mesh_add_link(mesh, &link, &link_id));
    OK(navmesh_crowd_set_area_link_settings(crowd, 0, &slow));
    navmesh_agent_settings settings = small();
    navmesh_agent_id id = add(crowd, mesh, WEST, settings);
    OK(navmesh_crowd_go_to(crowd, id, EAST));
    run_until(crowd, mesh, NAVMESH_EVENT_LINK_STARTED);
    run_for(crowd, mesh, 4);
    NEAR(agent_of(crowd, id).point.x, 15, 0.4);
    run_until(crowd, mesh, NAVMESH_EVENT_LINK_FINISHED);

    slow.duration = -5;
    FAILS(navmesh_crowd_set_link_settings(crowd, mesh, link_id, &slow), NAVMESH_INVALID_VALUE,
          "duration");
    settings.manual_links = true;
    OK(navmesh_crowd_retune(crowd, mesh, id, &settings));
    OK(navmesh_crowd_go_to(crowd, id, WEST));
    run_until(crowd, mesh, NAVMESH_EVENT_LINK_STARTED);
    EXPECT(details_of(crowd, id).link == link_id && details_of(crowd, id).link_exit.x == 13);
    OK(navmesh_crowd_finish_link(crowd, id));
    EXPECT(navmesh_crowd_finish_link(crowd, id) == NAVMESH_NOT_ON_LINK);
}

static bool is_west(void *user, const navmesh_polygon *polygon) {
    (void)user;
    return polygon->centre.x < 14;
}

static void filters_and_saves(navmesh_mesh mesh, navmesh_crowd crowd) {
    static unsigned char bytes[1 << 17];
    navmesh_filter_settings rules = navmesh_filter_settings_default();
    navmesh_agent_settings settings = small();
    navmesh_filter filter;
    navmesh_crowd restored, clone;
    size_t size;
    rules.allows = is_west;
    OK(navmesh_filter_create(mesh, &rules, &filter));
    OK(navmesh_crowd_add_filter(crowd, filter, &settings.filter));
    navmesh_agent_id id = add(crowd, mesh, WEST, settings);
    OK(navmesh_crowd_go_to(crowd, id, EAST));
    run_until(crowd, mesh, NAVMESH_EVENT_UNREACHABLE);

    OK(navmesh_crowd_to_bytes(crowd, bytes, sizeof bytes, &size));
    for (size_t cut = 0; cut < size; cut += 37)
        EXPECT(navmesh_crowd_from_bytes(bytes, cut, &restored) == NAVMESH_MALFORMED);
    OK(navmesh_crowd_from_bytes(bytes, size, &restored));
    OK(navmesh_crowd_clone(crowd, &clone));
    EXPECT(navmesh_crowd_step(restored, mesh, 0.1F) == NAVMESH_MISSING_FILTER);
    EXPECT(navmesh_crowd_set_filter(restored, 1ULL << 32, filter) == NAVMESH_UNKNOWN_FILTER);
    OK(navmesh_crowd_set_filter(restored, settings.filter, filter));
    OK(navmesh_filter_destroy(filter));
    run_for(clone, mesh, 1);
    run_for(restored, mesh, 1);
    EXPECT(agent_of(clone, id).point.x == agent_of(restored, id).point.x);
    EXPECT(agent_of(clone, id).point.x > agent_of(crowd, id).point.x);
    OK(navmesh_crowd_destroy(clone));
    OK(navmesh_crowd_destroy(restored));

    OK(navmesh_filter_create(mesh, NULL, &filter));
    OK(navmesh_crowd_set_filter(crowd, settings.filter, filter));
    OK(navmesh_filter_destroy(filter));
    run_until(crowd, mesh, NAVMESH_EVENT_ARRIVED);
}

static void two_meshes_and_a_drawing(navmesh_mesh mesh, navmesh_crowd crowd) {
    const navmesh_mesh meshes[] = {mesh, mesh};
    navmesh_agent_settings settings = small();
    navmesh_drawing drawing;
    size_t before, after;
    settings.mesh = 1;
    navmesh_agent_id id = add(crowd, mesh, WEST, settings);
    OK(navmesh_crowd_go_to(crowd, id, EAST));
    EXPECT(navmesh_crowd_step(crowd, mesh, 1) == NAVMESH_MISSING_MESH);
    OK(navmesh_crowd_mesh_replaced(crowd));
    OK(navmesh_crowd_step_on(crowd, meshes, 2, 1));
    EXPECT(agent_of(crowd, id).point.z > 6);

    OK(navmesh_drawing_create(&drawing));
    OK(navmesh_draw_agents(drawing, crowd));
    navmesh_drawing_triangles(drawing, NULL, 0, &before);
    OK(navmesh_draw_intentions(drawing, crowd, mesh, id));
    navmesh_drawing_triangles(drawing, NULL, 0, &after);
    EXPECT(before > 0 && after > before);
    OK(navmesh_drawing_destroy(drawing));
}

// The last of each is right only if none before it is missing.
static void names(void) {
    EXPECT(strcmp(navmesh_path_status_name(NAVMESH_PATH_OFF_MESH), "off_mesh") == 0);
    EXPECT(strcmp(navmesh_state_name(NAVMESH_STATE_UNLOADED), "unloaded") == 0);
    EXPECT(strcmp(navmesh_event_kind_name(NAVMESH_EVENT_DOCK_CROSSED), "dock_crossed") == 0);
    EXPECT(strcmp(navmesh_state_name(99), "unknown") == 0);
}

void test_crowds(navmesh_mesh mesh) {
    navmesh_crowd crowd;
    navmesh_crowd_settings settings = navmesh_crowd_settings_default();
    settings.searches = 0;
    FAILS(navmesh_crowd_create(&settings, &crowd), NAVMESH_INVALID_VALUE, "searches");

    names();
    with_a_crowd(mesh, a_walk_ends_in_an_event);
    with_a_crowd(mesh, orders);
    with_a_crowd(mesh, in_bulk);
    with_a_crowd(mesh, links);
    with_a_crowd(mesh, filters_and_saves);
    with_a_crowd(mesh, two_meshes_and_a_drawing);
}
