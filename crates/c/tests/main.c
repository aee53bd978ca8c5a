// Runs the tests of the C interface. Each gets a fresh clone of the yard, and must leave nothing
// behind.

#include "scene.h"

#define TESTS(X)                                                                                   \
    X(threads)                                                                                     \
    X(baking)                                                                                      \
    X(meshes)                                                                                      \
    X(files) X(paths) X(surface) X(crowds) X(bodies) X(groups) X(moving_ground) X(worlds) X(misuse)

#define DECLARE(name) void test_##name(navmesh_mesh mesh);
TESTS(DECLARE)
void start_workers(void);

static void run(const char *name, void (*test)(navmesh_mesh), navmesh_mesh original) {
    fprintf(stderr, "%s\n", name);
    navmesh_mesh mesh;
    OK(navmesh_mesh_clone(original, &mesh));
    test(mesh);
    OK(navmesh_mesh_destroy(mesh));
    EXPECT(navmesh_object_count() == 1);
}

int main(void) {
    EXPECT(strcmp(navmesh_version(), VERSION) == 0);
    start_workers();
    navmesh_mesh original = yard();
#define RUN(name) run(#name, test_##name, original);
    TESTS(RUN)
    OK(navmesh_mesh_destroy(original));
}
