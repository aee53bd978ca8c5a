// Rays, moves, walls, explorations, random places and corridors.

#include "scene.h"

#define ALL NAVMESH_DEFAULT_FILTER

static bool is_same(navmesh_polygon_id a, navmesh_polygon_id b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

static void rays_and_moves(navmesh_mesh mesh) {
    navmesh_position here = place(mesh, WEST), end;
    navmesh_polygon_id polygons[32];
    navmesh_ray ray;
    size_t count;
    bool can_walk;
    OK(navmesh_cast_ray(mesh, here, EAST, ALL, &ray));
    EXPECT(ray.is_blocked && !ray.is_unloaded);
    NEAR(ray.distance, 8.5, 0.05);
    NEAR(ray.fraction, 8.5 / 20, 0.01);
    NEAR(ray.wall.normal.x, -1, 0.01);
    OK(navmesh_trace_ray(mesh, here, EAST, ALL, polygons, 32, &count));
    EXPECT(count >= 2 && is_same(polygons[count - 1], ray.position.polygon));
    OK(navmesh_can_walk_straight(mesh, here, ray.position, ALL, &can_walk));
    EXPECT(can_walk);

    OK(navmesh_move_along_surface(mesh, here, vec3(15, 0, 12), ALL, &end));
    NEAR(end.point.x, 13.5, 0.05);
    NEAR(end.point.z, 12, 0.05);
    OK(navmesh_trace_move(mesh, here, vec3(15, 0, 12), ALL, polygons, 32, &count));
    EXPECT(is_same(polygons[0], here.polygon) && is_same(polygons[count - 1], end.polygon));
}

static void walls(navmesh_mesh mesh) {
    navmesh_position here = place(mesh, vec3(12, 0, 15));
    navmesh_wall_hit hit;
    navmesh_wall found[16];
    navmesh_polygon_id polygons[32];
    size_t count;
    EXPECT(navmesh_nearest_wall(mesh, here, 1, ALL, &hit) == NAVMESH_NOT_FOUND);
    OK(navmesh_nearest_wall(mesh, here, INFINITY, ALL, &hit));
    NEAR(hit.distance, 1.5, 0.05);
    OK(navmesh_walls_near(mesh, here, 2, ALL, found, 16, &count));
    EXPECT(count > 0);
    NEAR(found[0].start.x, 13.5, 0.05);
    OK(navmesh_walls_of(mesh, hit.wall.polygon, ALL, found, 16, &count));
    EXPECT(count > 0 && is_same(found[0].polygon, hit.wall.polygon));
    OK(navmesh_neighbourhood(mesh, here, 3, ALL, polygons, 32, &count));
    EXPECT(count >= 2 && is_same(polygons[0], here.polygon));
}

static void exploring(navmesh_mesh mesh, navmesh_path path) {
    const navmesh_vec3 everything[] = {{0, 0, 0}, {30, 0, 0}, {30, 0, 30}, {0, 0, 30}};
    navmesh_position here = place(mesh, WEST);
    navmesh_exploration exploration;
    navmesh_reached reached[256];
    size_t count;
    OK(navmesh_exploration_create(&exploration));
    OK(navmesh_exploration_within_circle(exploration, mesh, here, 14, ALL));
    EXPECT(navmesh_exploration_path_to(exploration, mesh, place(mesh, EAST), path) ==
           NAVMESH_NOT_FOUND);
    OK(navmesh_exploration_within_shape(exploration, mesh, here, everything, 4, ALL));
    OK(navmesh_exploration_path_to(exploration, mesh, place(mesh, EAST), path));
    OK(navmesh_exploration_reached(exploration, reached, 256, &count));
    EXPECT(count == info_of(mesh).polygon_count && reached[0].cost == 0);
    EXPECT(is_same(reached[0].parent, here.polygon) && is_same(reached[1].parent, here.polygon));
    OK(navmesh_exploration_destroy(exploration));
}

static bool score_by_x(void *least, const navmesh_place *tried, float *score) {
    *score = tried->position.point.x;
    return *score >= *(float *)least;
}

static void the_best_place_is_on_this_side_of_the_wall(navmesh_mesh mesh) {
    navmesh_position here = place(mesh, WEST);
    navmesh_place best;
    float least = 0;
    OK(navmesh_best_place(mesh, here, 15, 1, ALL, score_by_x, &least, &best));
    NEAR(best.position.point.x, 13.5, 0.05);
    least = 14;
    EXPECT(navmesh_best_place(mesh, here, 15, 1, ALL, score_by_x, &least, &best) ==
           NAVMESH_NOT_FOUND);
}

static float next_random(void *user) {
    uint32_t *state = user;
    *state = *state * 1664525 + 1013904223;
    return (float)(*state >> 8) / (1 << 24);
}

static void random_places(navmesh_mesh mesh) {
    navmesh_sampler sampler;
    navmesh_position places[400];
    uint32_t seed = 1;
    OK(navmesh_sampler_create(&sampler));
    EXPECT(navmesh_sampler_sample(sampler, mesh, next_random, &seed, places, 1) ==
           NAVMESH_NO_GROUND);
    OK(navmesh_sampler_cover_mesh(sampler, mesh, ALL));
    OK(navmesh_sampler_sample(sampler, mesh, next_random, &seed, places, 400));
    int in_the_east = 0;
    for (int index = 0; index < 400; index++) in_the_east += places[index].point.x > 15;
    NEAR(in_the_east, 200, 40);
    OK(navmesh_sampler_cover_circle(sampler, mesh, place(mesh, WEST), 2, ALL));
    OK(navmesh_sampler_sample(sampler, mesh, next_random, &seed, places, 400));
    for (int index = 0; index < 400; index++) NEAR(places[index].point.x, 5, 2);
    OK(navmesh_sampler_destroy(sampler));
}

static void a_corridor_is_walked_and_cut(navmesh_mesh mesh, navmesh_path path) {
    navmesh_corridor corridor;
    navmesh_position position;
    navmesh_waypoint corner;
    navmesh_polygon_id polygons[64];
    size_t count;
    bool answer;
    OK(navmesh_corridor_create(place(mesh, WEST), &corridor));
    OK(navmesh_find_path_between(mesh, WEST, EAST, ALL, path, NULL));
    OK(navmesh_corridor_set_path(corridor, mesh, path));
    OK(navmesh_corridor_move_goal_to(corridor, mesh, vec3(26, 0, 5), ALL, NULL));
    OK(navmesh_corridor_shortcut_towards(corridor, mesh, vec3(13, 0, 22), ALL, NULL));
    OK(navmesh_corridor_replan_ahead(corridor, mesh, 4, ALL, NULL));
    for (int turn = 0; turn < 8; turn++) {
        OK(navmesh_corridor_corners(corridor, &corner, 1, &count));
        OK(navmesh_corridor_move_to(corridor, mesh, corner.position.point, ALL, NULL));
    }
    OK(navmesh_corridor_position(corridor, &position));
    EXPECT(count == 1 && corner.kind == NAVMESH_WAYPOINT_END && position.point.x == 26);
    EXPECT(navmesh_corridor_cross_link(corridor, mesh, NULL) == NAVMESH_NOT_FOUND);

    OK(navmesh_corridor_set_path(corridor, mesh, path));
    OK(navmesh_corridor_polygons(corridor, polygons, 64, &count));
    OK(navmesh_mesh_set_flags(mesh, polygons[count - 1], 0));
    OK(navmesh_corridor_is_valid(corridor, mesh, ALL, 1, &answer));
    EXPECT(answer);
    OK(navmesh_corridor_is_valid(corridor, mesh, ALL, SIZE_MAX, &answer));
    EXPECT(!answer);
    OK(navmesh_corridor_trim(corridor, mesh, ALL, &answer));
    OK(navmesh_corridor_goal(corridor, &position));
    EXPECT(answer && is_same(position.polygon, polygons[count - 2]));
    OK(navmesh_corridor_reset(corridor, position));
    OK(navmesh_corridor_polygons(corridor, polygons, 1, NULL));
    OK(navmesh_corridor_destroy(corridor));
}

void test_surface(navmesh_mesh mesh) {
    navmesh_path path;
    OK(navmesh_path_create(&path));
    rays_and_moves(mesh);
    walls(mesh);
    exploring(mesh, path);
    the_best_place_is_on_this_side_of_the_wall(mesh);
    random_places(mesh);
    a_corridor_is_walked_and_cut(mesh, path);
    OK(navmesh_path_destroy(path));
}
