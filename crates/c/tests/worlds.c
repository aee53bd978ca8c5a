// Live edits, jobs and saved worlds.

#include "scene.h"

#include <pthread.h>

static void obstacles(navmesh_world world) {
    const navmesh_vec3 corners[] = {{20, 0, 20}, {26, 0, 20}, {20, 0, 26}};
    navmesh_mesh mesh = navmesh_world_mesh(world);
    navmesh_volume volume = navmesh_cylinder(WEST, 1, 2);
    navmesh_volume_id id, listed;
    navmesh_world_changes changes;
    navmesh_position before = place(mesh, WEST);
    size_t pending;
    volume.margin = 1;
    OK(navmesh_world_add_volume(world, &volume, &id));
    OK(navmesh_world_pending_tiles(world, &pending));
    EXPECT(pending == 1 && has_ground(mesh, 5, 5));
    OK(navmesh_world_update(world, &changes));
    EXPECT(changes.tile_count == 1 && !has_ground(mesh, 7.2F, 5) && has_ground(mesh, 8, 5));
    EXPECT(navmesh_mesh_polygon(mesh, before.polygon, NULL) == NAVMESH_STALE_POLYGON);

    // Its long side starts along z, and is turned half way to x.
    volume = navmesh_turned_cuboid(vec3(24, 0, 10), vec3(0.2F, 1, 4), 0.785F);
    OK(navmesh_world_move_volume(world, id, &volume));
    OK(navmesh_world_update_some(world, 1, &changes));
    EXPECT(changes.tile_count == 0 && changes.pending_tiles > 0);
    OK(navmesh_world_update(world, NULL));
    EXPECT(has_ground(mesh, 5, 5) && !has_ground(mesh, 26, 12) && has_ground(mesh, 22, 12));

    volume = navmesh_prism(corners, 3, -1, 1);
    OK(navmesh_world_move_volume(world, id, &volume));
    OK(navmesh_world_update(world, NULL));
    EXPECT(!has_ground(mesh, 22, 22) && has_ground(mesh, 26, 26));
    OK(navmesh_world_volumes(world, &listed, 1, NULL));
    OK(navmesh_world_remove_volume(world, listed));
    EXPECT(navmesh_world_remove_volume(world, id) == NAVMESH_STALE_VOLUME);
    OK(navmesh_world_update(world, NULL));
    OK(navmesh_world_failed_tiles(world, NULL, 0, NULL));
}

static void geometry(navmesh_world world) {
    navmesh_mesh mesh = navmesh_world_mesh(world);
    navmesh_transform transform = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {33, 0, 5}};
    navmesh_level pier;
    navmesh_geometry_id id;
    float height;
    OK(navmesh_level_cuboid(vec3(4, 0.25F, 2), &pier));
    OK(navmesh_world_add_geometry(world, pier, &transform, &id));
    OK(navmesh_level_destroy(pier));
    OK(navmesh_world_update(world, NULL));
    OK(navmesh_height_at(mesh, vec3(35, 0, 5), &height));
    NEAR(height, 0.25, 0.02);
    transform.translation.z = 15;
    OK(navmesh_world_move_geometry(world, id, &transform));
    OK(navmesh_world_update(world, NULL));
    EXPECT(!has_ground(mesh, 35, 5) && has_ground(mesh, 35, 15));
    OK(navmesh_world_remove_geometry(world, id));
    EXPECT(navmesh_world_remove_geometry(world, id) == NAVMESH_STALE_GEOMETRY);
    OK(navmesh_world_regenerate_links(world, NULL));
}

static void saves_keep_edits_that_wait(navmesh_world world) {
    static unsigned char bytes[1 << 17];
    navmesh_volume volume = navmesh_cylinder(EAST, 1, 2);
    navmesh_world copies[3];
    size_t size;
    OK(navmesh_world_add_volume(world, &volume, NULL));
    OK(navmesh_world_to_bytes(world, bytes, sizeof bytes, &size));
    OK(navmesh_world_from_bytes(bytes, size, &copies[0]));
    OK(navmesh_world_save(world, "yard.world"));
    OK(navmesh_world_load("yard.world", &copies[1]));
    OK(navmesh_world_clone(world, &copies[2]));
    for (int index = 0; index < 3; index++) {
        navmesh_mesh mesh = navmesh_world_mesh(copies[index]);
        OK(navmesh_world_update(copies[index], NULL));
        EXPECT(!has_ground(mesh, 25, 5) && has_ground(navmesh_world_mesh(world), 25, 5));
        FAILS(navmesh_mesh_destroy(mesh), NAVMESH_INVALID_VALUE, "world");
        OK(navmesh_world_destroy(copies[index]));
        EXPECT(navmesh_nearest(mesh, WEST, NULL) == NAVMESH_STALE_HANDLE);
    }
}

static void *run_job(void *job) {
    OK(navmesh_job_run(*(navmesh_job *)job));
    return NULL;
}

static void a_whole_bake_on_our_own_threads(navmesh_level level, navmesh_mesh baked) {
    navmesh_settings settings = yard_settings();
    navmesh_world world;
    navmesh_tile_key keys[32];
    navmesh_job jobs[4];
    pthread_t threads[4];
    size_t count;
    OK(navmesh_world_create_unloaded(level, &settings, &world));
    OK(navmesh_world_tile_keys(world, keys, 32, &count));
    OK(navmesh_world_load_tiles(world, keys, count));

    OK(navmesh_world_take_jobs(world, jobs, 1, &count));
    FAILS(navmesh_world_apply(world, jobs, 1, NULL), NAVMESH_INVALID_VALUE, "not been run");
    OK(navmesh_job_destroy(jobs[0]));

    navmesh_world_changes changes;
    do {
        OK(navmesh_world_take_jobs(world, jobs, 4, &count));
        EXPECT(count > 0 && info_of(navmesh_world_mesh(world)).tile_count == 0);
        for (size_t index = 0; index < count; index++)
            EXPECT(pthread_create(&threads[index], NULL, run_job, &jobs[index]) == 0);
        for (size_t index = 0; index < count; index++) pthread_join(threads[index], NULL);
        OK(navmesh_world_apply(world, jobs, count, &changes));
        FAILS(navmesh_world_apply(world, jobs, count, NULL), NAVMESH_STALE_HANDLE, "job");
    } while (changes.pending_tiles > 0);

    navmesh_mesh mesh;
    OK(navmesh_world_pruned_mesh(world, &mesh));
    EXPECT(have_equal_files(mesh, baked));
    OK(navmesh_mesh_destroy(mesh));
    OK(navmesh_world_unload_tiles(world, &(navmesh_tile_key){0, 0, 0}, 1));
    OK(navmesh_world_update(world, NULL));
    EXPECT(!has_ground(navmesh_world_mesh(world), 5, 5));
    OK(navmesh_world_destroy(world));
}

void test_worlds(navmesh_mesh baked) {
    navmesh_level level = floor_level();
    navmesh_settings settings = yard_settings();
    navmesh_world world;
    navmesh_world_changes changes;
    OK(navmesh_world_create(level, &settings, &world));
    OK(navmesh_world_set_cache_limit(world, 1 << 20));
    obstacles(world);
    geometry(world);
    EXPECT(have_equal_files(navmesh_world_mesh(world), baked));
    saves_keep_edits_that_wait(world);
    OK(navmesh_world_reload(world, level, NULL, &changes));
    EXPECT(changes.is_new_mesh && has_ground(navmesh_world_mesh(world), 15, 5));
    OK(navmesh_world_destroy(world));

    a_whole_bake_on_our_own_threads(level, baked);
    OK(navmesh_level_destroy(level));
}
