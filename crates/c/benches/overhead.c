// The C side of overhead.rs, which loads it as a shared object.

#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier): POSIX names it

#include "../tests/check.h"

#include <time.h>

enum { THREADS = 2, MOST_POINTS = 4096, MOST_AGENTS = 1000 };

// Threads share the mesh and the filter, and each has the rest to itself.
static navmesh_mesh mesh;
static navmesh_filter filter;
static struct {
    navmesh_path path;
    navmesh_crowd crowd;
    navmesh_vec3 points[MOST_POINTS];
    navmesh_agent agents[MOST_AGENTS];
} own[THREADS];

double thread_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void set_up(const void *snapshot, size_t size) {
    OK(navmesh_start_workers(1, NULL, NULL));
    OK(navmesh_mesh_from_bytes(snapshot, size, &mesh));
    OK(navmesh_filter_create(mesh, NULL, &filter));
    for (int thread = 0; thread < THREADS; thread++) OK(navmesh_path_create(&own[thread].path));
}

// These two return a sum of their results, to show that both sides did the same work.
double find_paths(size_t thread, const navmesh_position *ends, size_t count) {
    double sum = 0;
    for (size_t index = 0; index < count; index += 2) {
        size_t points;
        OK(navmesh_find_path(mesh, ends[index], ends[index + 1], filter, own[thread].path, NULL));
        OK(navmesh_path_points(own[thread].path, own[thread].points, MOST_POINTS, &points));
        for (size_t point = 0; point < points; point++) sum += own[thread].points[point].x;
    }
    return sum;
}

double step(size_t thread) {
    double sum = 0;
    size_t count;
    OK(navmesh_crowd_step(own[thread].crowd, mesh, 1.0F / 32));
    OK(navmesh_crowd_agents(own[thread].crowd, own[thread].agents, MOST_AGENTS, &count));
    for (size_t index = 0; index < count; index++) sum += own[thread].agents[index].point.x;
    return sum;
}

void start_crowd(size_t thread, const navmesh_position *ends, size_t count) {
    OK(navmesh_crowd_destroy(own[thread].crowd));
    OK(navmesh_crowd_create(NULL, &own[thread].crowd));
    for (size_t index = 0; index < count; index += 2) {
        navmesh_agent_id id;
        OK(navmesh_crowd_add(own[thread].crowd, mesh, ends[index].point, NULL, &id));
        OK(navmesh_crowd_go_to(own[thread].crowd, id, ends[index + 1].point));
    }
}
