// before.cpp on this library, in C. It reads the same tile files, and needs no baker.

#include <navmesh.h>

#include <stdio.h>
#include <stdlib.h>

enum { LOCKED = 0x10 };

static void check(navmesh_result result) {
    if (result == NAVMESH_OK) return;
    fprintf(stderr, "%s\n", navmesh_error_message());
    exit(1);
}

int main(int count, char **files) {
    // dtNavMeshParams, without the limits. Detour takes the climb from each tile: set it here.
    navmesh_mesh_settings settings = navmesh_mesh_settings_default();
    settings.tile_width = settings.tile_depth = 10;
    settings.max_climb = 0.9F;
    navmesh_mesh mesh;
    check(navmesh_mesh_create(&settings, &mesh));

    for (int index = 1; index < count; index++) {
        static char bytes[1 << 20];
        FILE *file = fopen(files[index], "rb");
        if (!file) return 1;
        size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        // addTile. The bytes are checked, and stay ours.
        check(navmesh_mesh_insert_detour_tile(mesh, bytes, size, NULL));
    }

    navmesh_filter_settings rules = navmesh_filter_settings_default();
    rules.exclude = LOCKED;
    navmesh_filter filter;
    check(navmesh_filter_create(mesh, &rules, &filter));

    // findNearestPoly twice, findPath and findStraightPath. There is no query object to set up.
    navmesh_path path;
    navmesh_path_status status;
    navmesh_vec3 from = {2, 0, 8}, to = {12, 0, 18};
    check(navmesh_path_create(&path));
    check(navmesh_find_path_between(mesh, from, to, filter, path, &status));
    if (status != NAVMESH_PATH_COMPLETE) return 1;

    navmesh_vec3 points[256];
    size_t point_count;
    check(navmesh_path_points(path, points, 256, &point_count));
    for (size_t index = 0; index < point_count; index++)
        printf("%.1f %.1f %.1f\n", points[index].x, points[index].y, points[index].z);

    navmesh_path_destroy(path);
    navmesh_filter_destroy(filter);
    navmesh_mesh_destroy(mesh);
}
