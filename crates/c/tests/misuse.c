// Mistakes are errors that say what is wrong, and leave the library usable.

#include "crowd_scene.h"

static void stale_handles(navmesh_mesh mesh) {
    navmesh_path old, paths[100];
    OK(navmesh_path_create(&old));
    OK(navmesh_path_destroy(old));
    for (int index = 0; index < 100; index++) OK(navmesh_path_create(&paths[index]));
    FAILS(navmesh_path_get_info(old, NULL), NAVMESH_STALE_HANDLE, "path was destroyed");
    FAILS(navmesh_path_destroy(old), NAVMESH_STALE_HANDLE, "path");
    for (int index = 0; index < 100; index++) OK(navmesh_path_destroy(paths[index]));

    FAILS(navmesh_nearest((navmesh_mesh){0}, WEST, NULL), NAVMESH_STALE_HANDLE, "is null");
    OK(navmesh_mesh_destroy((navmesh_mesh){0}));
    for (int bit = 0; bit < 64; bit++) {
        navmesh_mesh wrong = {mesh.id ^ (uint64_t)1 << bit ^ (uint64_t)3 << 60};
        EXPECT(navmesh_nearest(wrong, WEST, NULL) == NAVMESH_STALE_HANDLE);
    }
    EXPECT(navmesh_nearest((navmesh_mesh){UINT64_MAX}, WEST, NULL) == NAVMESH_STALE_HANDLE);
    FAILS(navmesh_world_update((navmesh_world){mesh.id}, NULL), NAVMESH_STALE_HANDLE, "world");
}

static void buffers(navmesh_mesh mesh) {
    size_t count = 0;
    navmesh_tile_key *keys = malloc(3 * sizeof *keys);
    keys[1].layer = keys[2].layer = 77;
    FAILS(navmesh_mesh_tiles(mesh, keys, 2, &count), NAVMESH_SHORT_BUFFER, "needs it for 9");
    EXPECT(count == 9 && keys[1].layer == 0 && keys[2].layer == 77);
    FAILS(navmesh_mesh_tiles(mesh, NULL, 5, &count), NAVMESH_INVALID_VALUE, "null");
    EXPECT(count == 0);
    FAILS(navmesh_mesh_tiles(mesh, keys, SIZE_MAX, &count), NAVMESH_INVALID_VALUE, "long");
    free(keys);
}

static void pointers(navmesh_mesh mesh) {
    navmesh_mesh made = mesh;
    navmesh_level level;
    FAILS(navmesh_mesh_load(NULL, &made), NAVMESH_INVALID_VALUE, "path");
    EXPECT(made.id == 0);
    FAILS(navmesh_mesh_clone(mesh, NULL), NAVMESH_INVALID_VALUE, "handle");
    FAILS(navmesh_mesh_from_bytes(NULL, 9, &made), NAVMESH_INVALID_VALUE, "bytes");
    FAILS(navmesh_mesh_add_link(mesh, NULL, NULL), NAVMESH_INVALID_VALUE, "link");
    FAILS(navmesh_mesh_area_id(mesh, "\xFF", NULL), NAVMESH_INVALID_VALUE, "UTF-8");
    FAILS(navmesh_level_create(NULL, 3, NULL, 0, NULL, &level), NAVMESH_INVALID_VALUE, "vertices");
}

static void values(navmesh_mesh mesh) {
    navmesh_position here = place(mesh, WEST), nowhere = {WEST, {{9999, 1, 2}}};
    navmesh_vec3 nan = vec3(NAN, 0, 0);
    const navmesh_filter all = NAVMESH_DEFAULT_FILTER;
    EXPECT(navmesh_nearest(mesh, nan, NULL) == NAVMESH_NO_GROUND);
    EXPECT(navmesh_cast_ray(mesh, here, nan, all, NULL) == NAVMESH_INVALID_VALUE);
    EXPECT(navmesh_cast_ray(mesh, nowhere, EAST, all, NULL) == NAVMESH_STALE_POLYGON);
    EXPECT(navmesh_can_reach(mesh, here, nowhere, all, NULL) == NAVMESH_STALE_POLYGON);
    FAILS(navmesh_mesh_to_bytes(mesh, 99, NULL, 0, NULL), NAVMESH_INVALID_VALUE, "`format` is 99");

    navmesh_level level = floor_level();
    navmesh_mesh made;
    navmesh_settings settings = {.agent_radius = 0.5F};
    FAILS(navmesh_bake(level, &settings, &made), NAVMESH_INVALID_VALUE, "navmesh_settings_default");
    settings = navmesh_settings_default();
    settings.cell_size = NAN;
    FAILS(navmesh_bake(level, &settings, &made), NAVMESH_INVALID_VALUE, "cell_size");
    settings.cell_size = NAVMESH_UNSET;
    settings.partition = 3;
    FAILS(navmesh_bake(level, &settings, &made), NAVMESH_INVALID_VALUE, "partition");
    OK(navmesh_level_destroy(level));
}

#define SURVIVES(call) EXPECT((call) != NAVMESH_PANIC)

static void extreme_number(navmesh_mesh original, float odd) {
    const navmesh_filter all = NAVMESH_DEFAULT_FILTER;
    const navmesh_vec3 far = {odd, odd, odd};
    navmesh_position here = place(original, WEST), adrift = {far, here.polygon};
    navmesh_mesh mesh, wider;
    navmesh_path path;
    navmesh_corridor corridor;
    navmesh_crowd crowd;
    navmesh_link link = navmesh_link_default(WEST, far);
    navmesh_override change = navmesh_override_default(WEST, far);
    OK(navmesh_mesh_clone(original, &mesh));
    OK(navmesh_path_create(&path));
    OK(navmesh_corridor_create(adrift, &corridor));
    OK(navmesh_crowd_create(NULL, &crowd));
    navmesh_agent_id id = add(crowd, mesh, WEST, small());
    SURVIVES(navmesh_mesh_column_at(mesh, far, NULL));
    SURVIVES(navmesh_polygon_closest_point(mesh, here.polygon, far, NULL));
    SURVIVES(navmesh_nearest_within(mesh, WEST, far, all, NULL));
    SURVIVES(navmesh_nearest_on_island(mesh, far, far, UINT32_MAX, NULL));
    SURVIVES(navmesh_polygons_in_box(mesh, (navmesh_box){WEST, far}, all, NULL, 0, NULL));
    SURVIVES(navmesh_find_path(mesh, adrift, here, all, path, NULL));
    SURVIVES(navmesh_find_shortest_path(mesh, here, adrift, all, path, NULL));
    SURVIVES(navmesh_find_path_between(mesh, WEST, far, all, path, NULL));
    SURVIVES(navmesh_move_along_surface(mesh, adrift, EAST, all, NULL));
    SURVIVES(navmesh_nearest_wall(mesh, adrift, odd, all, NULL));
    SURVIVES(navmesh_corridor_corners(corridor, &(navmesh_waypoint){0}, 1, NULL));
    SURVIVES(navmesh_corridor_move_to(corridor, mesh, EAST, all, NULL));
    SURVIVES(navmesh_corridor_replan_ahead(corridor, mesh, SIZE_MAX, all, NULL));
    SURVIVES(navmesh_corridor_trim(corridor, mesh, all, NULL));
    SURVIVES(navmesh_mesh_add_link(mesh, &link, NULL));
    SURVIVES(navmesh_mesh_add_override(mesh, &change, NULL));
    SURVIVES(navmesh_mesh_for_radius(mesh, odd, &wider));
    SURVIVES(navmesh_crowd_go_to(crowd, id, far));
    SURVIVES(navmesh_crowd_step(crowd, mesh, odd));
    OK(navmesh_crowd_step(crowd, mesh, 0.1F));
    OK(navmesh_crowd_destroy(crowd));
    OK(navmesh_corridor_destroy(corridor));
    OK(navmesh_path_destroy(path));
    OK(navmesh_mesh_destroy(wider));
    OK(navmesh_mesh_destroy(mesh));
}

// Programs that are built keep working only while these stay as they are.
static void sizes_of_structs_with_room_to_grow(void) {
    if (sizeof(void *) != 8) return;
    EXPECT(sizeof(navmesh_mesh_settings) == 64);
    EXPECT(sizeof(navmesh_mesh_info) == 168);
    EXPECT(sizeof(navmesh_polygon) == 60);
    EXPECT(sizeof(navmesh_link) == 152);
    EXPECT(sizeof(navmesh_override) == 88);
    EXPECT(sizeof(navmesh_stream_settings) == 48);
    EXPECT(sizeof(navmesh_filter_settings) == 96);
    EXPECT(sizeof(navmesh_path_info) == 32);
    EXPECT(sizeof(navmesh_curve_settings) == 64);
    EXPECT(sizeof(navmesh_crowd_settings) == 48);
    EXPECT(sizeof(navmesh_agent_settings) == 160);
    EXPECT(sizeof(navmesh_link_settings) == 48);
    EXPECT(sizeof(navmesh_formation) == 80);
    EXPECT(sizeof(navmesh_agent) == 64);
    EXPECT(sizeof(navmesh_agent_details) == 344);
    EXPECT(sizeof(navmesh_event) == 64);
    EXPECT(sizeof(navmesh_area_settings) == 48);
    EXPECT(sizeof(navmesh_dock) == 80);
    EXPECT(sizeof(navmesh_level_settings) == 120);
    EXPECT(sizeof(navmesh_volume) == 120);
    EXPECT(sizeof(navmesh_generated_links) == 64);
    EXPECT(sizeof(navmesh_area) == 48);
    EXPECT(sizeof(navmesh_settings) == 384);
}

void test_misuse(navmesh_mesh mesh) {
    stale_handles(mesh);
    buffers(mesh);
    pointers(mesh);
    values(mesh);
    const float extremes[] = {NAN, INFINITY, -INFINITY, 3e38F, -1e9F, 1e-45F};
    for (int index = 0; index < 6; index++) extreme_number(mesh, extremes[index]);
    sizes_of_structs_with_room_to_grow();
    NEAR(route(mesh, WEST, EAST, NAVMESH_DEFAULT_FILTER).length, WAY_ROUND, 0.5);
}
