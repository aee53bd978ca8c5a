// Calls each function of docs/c.md. One that is not called is an unused function, and so an error.

#include "check.h"

#define check OK
#include <snippets.inc>

static float cost_of_way(navmesh_mesh mesh, navmesh_filter filter) {
    navmesh_path path;
    float cost;
    OK(navmesh_path_create(&path));
    OK(navmesh_find_path_between(mesh, vec3(5, 0, 5), vec3(25, 0, 5), filter, path, NULL));
    OK(navmesh_path_cost(path, mesh, filter, &cost));
    OK(navmesh_path_destroy(path));
    return cost;
}

static void edits_and_filters(navmesh_world world) {
    navmesh_mesh mesh = navmesh_world_mesh(world);
    navmesh_volume_id barrel = drop_barrel(world, vec3(15, 0, 5));
    EXPECT(cost_of_way(mesh, NAVMESH_DEFAULT_FILTER) > 20.1);
    OK(navmesh_world_remove_volume(world, barrel));
    update_with_jobs(world);
    NEAR(cost_of_way(mesh, NAVMESH_DEFAULT_FILTER), 20, 0.01);

    navmesh_vec3 danger = {10, 0, 10};
    navmesh_filter wary = make_wary_filter(mesh, &danger);
    EXPECT(cost_of_way(mesh, wary) > 30);
    navmesh_box doorway = {{25, -1, 25}, {26, 1, 26}};
    add_ladder_and_lock_door(mesh, vec3(5, 0, 5), vec3(25, 0, 5), doorway);
    NEAR(cost_of_way(mesh, wary), 8, 0.01);
    EXPECT(navmesh_nearest_within(mesh, doorway.low, vec3(0, 2, 0), wary, NULL) ==
           NAVMESH_NO_GROUND);
    OK(navmesh_filter_destroy(wary));
}

static void crowds(navmesh_mesh mesh) {
    static navmesh_vertex vertices[4096];
    navmesh_crowd crowd, restored;
    navmesh_agent_id id;
    navmesh_vec3 point;
    size_t size;
    OK(navmesh_crowd_create(NULL, &crowd));
    OK(navmesh_crowd_add(crowd, mesh, vec3(5, 0, 15), NULL, &id));
    march(crowd, &id, 1, vec3(9, 0, 15));
    void *bytes = save_crowd(crowd, &size);
    OK(navmesh_crowd_from_bytes(bytes, size, &restored));
    free(bytes);
    int arrivals = 0;
    for (int frame = 0; frame < 150; frame++) arrivals += run_frame(restored, mesh, &point);
    EXPECT(arrivals == 1 && point.x > 8.8);
    EXPECT(fill_vertex_buffer(mesh, crowd, vertices, 4096) > 0);
    OK(navmesh_crowd_destroy(crowd));
    OK(navmesh_crowd_destroy(restored));
}

static void files(void) {
    navmesh_mesh whole = bake_project("citadel.toml", "human");
    OK(navmesh_mesh_save(whole, "project.nav"));
    navmesh_mesh part = stream_round("project.nav", vec3(8, 0, 48));
    OK(navmesh_nearest(part, vec3(8, 0, 48), NULL));
    EXPECT(navmesh_nearest(part, vec3(4, 12, 4), NULL) == NAVMESH_NO_GROUND);
    OK(navmesh_mesh_destroy(whole));
    OK(navmesh_mesh_destroy(part));
}

int main(void) {
    navmesh_level level = make_level();
    navmesh_world world;
    OK(navmesh_world_create(level, NULL, &world));
    edits_and_filters(world);
    crowds(navmesh_world_mesh(world));
    files();
    OK(navmesh_world_destroy(world));
    OK(navmesh_level_destroy(level));
    EXPECT(navmesh_object_count() == 0);
}
