// The header's rules for threads.

#include "scene.h"

#include <pthread.h>

enum { READERS = 4, ROUNDS = 300 };

typedef struct {
    navmesh_worker_fn run;
    void *worker;
} Worker;

static void *work(void *worker) {
    ((Worker *)worker)->run(((Worker *)worker)->worker);
    return NULL;
}

// Makes the first worker's thread, and leaves the second to the library.
static bool spawn(void *user, navmesh_worker_fn run, void *worker) {
    static Worker first;
    pthread_t thread;
    if (++*(int *)user > 1) return false;
    first = (Worker){run, worker};
    return pthread_create(&thread, NULL, work, &first) == 0 && pthread_detach(thread) == 0;
}

void start_workers(void) {
    int asked = 0;
    FAILS(navmesh_start_workers(100000, NULL, NULL), NAVMESH_INVALID_VALUE, "count");
    OK(navmesh_start_workers(2, spawn, &asked));
    EXPECT(asked == 2);
    FAILS(navmesh_start_workers(2, NULL, NULL), NAVMESH_INVALID_VALUE, "already");
}

// Each search also makes and destroys a path, so the tables change under the other threads.
static void *search(void *mesh) {
    EXPECT(*navmesh_error_message() == 0);
    for (int round = 0; round < ROUNDS; round++)
        NEAR(route(*(navmesh_mesh *)mesh, WEST, EAST, NAVMESH_DEFAULT_FILTER).length, WAY_ROUND,
             0.5);
    navmesh_release_thread_memory();
    return NULL;
}

static void readers_share_a_snapshot_while_the_original_is_edited(navmesh_mesh mesh) {
    navmesh_mesh snapshot;
    pthread_t readers[READERS];
    OK(navmesh_mesh_clone(mesh, &snapshot));
    for (int index = 0; index < READERS; index++)
        EXPECT(pthread_create(&readers[index], NULL, search, &snapshot) == 0);
    for (int round = 0; round < ROUNDS; round++) {
        navmesh_link link = navmesh_link_default(WEST, EAST);
        navmesh_link_id id;
        OK(navmesh_mesh_add_link(mesh, &link, &id));
        OK(navmesh_mesh_remove_link(mesh, id));
    }
    for (int index = 0; index < READERS; index++) pthread_join(readers[index], NULL);
    OK(navmesh_mesh_destroy(snapshot));
}

static void *ask_until_it_is_gone(void *mesh) {
    navmesh_result result;
    do result = navmesh_nearest(*(navmesh_mesh *)mesh, WEST, NULL);
    while (result == NAVMESH_OK || result == NAVMESH_BUSY);
    EXPECT(result == NAVMESH_STALE_HANDLE);
    return NULL;
}

static void destroying_under_a_reader_is_an_error_for_one_of_them(navmesh_mesh mesh) {
    for (int round = 0; round < 20; round++) {
        navmesh_mesh doomed;
        navmesh_result result;
        pthread_t reader;
        OK(navmesh_mesh_clone(mesh, &doomed));
        EXPECT(pthread_create(&reader, NULL, ask_until_it_is_gone, &doomed) == 0);
        route(mesh, WEST, EAST, NAVMESH_DEFAULT_FILTER);
        do result = navmesh_mesh_destroy(doomed);
        while (result == NAVMESH_BUSY);
        OK(result);
        pthread_join(reader, NULL);
    }
}

typedef struct {
    navmesh_mesh mesh;
    navmesh_path path;
    navmesh_filter filter;
    int calls;
} Outer;

static bool call_back_in(void *user, const navmesh_polygon *polygon) {
    Outer *outer = user;
    outer->calls++;
    NEAR(route(outer->mesh, WEST, EAST, NAVMESH_DEFAULT_FILTER).length, WAY_ROUND, 0.5);
    FAILS(navmesh_mesh_set_flags(outer->mesh, polygon->id, 0), NAVMESH_BUSY, "mesh");
    FAILS(navmesh_mesh_destroy(outer->mesh), NAVMESH_BUSY, "mesh");
    FAILS(navmesh_filter_destroy(outer->filter), NAVMESH_BUSY, "filter");
    FAILS(navmesh_path_get_info(outer->path, NULL), NAVMESH_BUSY, "path");
    return true;
}

static void a_callback_may_read_but_not_change_what_is_in_use(navmesh_mesh mesh) {
    Outer outer = {.mesh = mesh};
    navmesh_filter_settings settings = navmesh_filter_settings_default();
    settings.allows = call_back_in;
    settings.user = &outer;
    navmesh_path_info info;
    OK(navmesh_filter_create(mesh, &settings, &outer.filter));
    OK(navmesh_path_create(&outer.path));
    OK(navmesh_find_path_between(mesh, WEST, EAST, outer.filter, outer.path, NULL));
    OK(navmesh_path_get_info(outer.path, &info));
    EXPECT(outer.calls > 0);
    NEAR(info.length, WAY_ROUND, 0.5);
    OK(navmesh_filter_destroy(outer.filter));
    OK(navmesh_path_destroy(outer.path));
}

void test_threads(navmesh_mesh mesh) {
    readers_share_a_snapshot_while_the_original_is_edited(mesh);
    destroying_under_a_reader_is_an_error_for_one_of_them(mesh);
    a_callback_may_read_but_not_change_what_is_in_use(mesh);
}
