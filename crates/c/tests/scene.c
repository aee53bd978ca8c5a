#include "scene.h"

navmesh_level floor_level(void) {
    const float vertices[] = {0, 0, 0, 0, 0, 30, 30, 0, 30, 30, 0, 0};
    const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
    navmesh_level level;
    OK(navmesh_level_create(vertices, 4, triangles, 2, NULL, &level));
    return level;
}

navmesh_settings yard_settings(void) {
    static navmesh_area mud;
    static navmesh_volume volumes[2];
    mud = navmesh_area_default(MUD, "mud");
    mud.cost = 4;
    mud.flags = MUD_FLAG;
    volumes[0] = navmesh_cuboid(vec3(14, -1, -1), vec3(16, 3, 22));
    volumes[1] = navmesh_cuboid(vec3(2, -1, 24), vec3(8, 1, 28));
    volumes[1].is_obstacle = false;
    volumes[1].area = MUD;

    navmesh_settings settings = navmesh_settings_default();
    settings.agent_radius = 0.5F;
    settings.tile_size = 40;
    settings.areas = &mud;
    settings.area_count = 1;
    settings.volumes = volumes;
    settings.volume_count = 2;
    return settings;
}

navmesh_mesh yard(void) {
    navmesh_level level = floor_level();
    navmesh_settings settings = yard_settings();
    navmesh_mesh mesh;
    OK(navmesh_bake(level, &settings, &mesh));
    OK(navmesh_level_destroy(level));
    return mesh;
}

navmesh_position place(navmesh_mesh mesh, navmesh_vec3 point) {
    navmesh_position position;
    OK(navmesh_nearest(mesh, point, &position));
    return position;
}

navmesh_path_info route(navmesh_mesh mesh, navmesh_vec3 from, navmesh_vec3 to,
                        navmesh_filter filter) {
    navmesh_path path;
    navmesh_path_info info;
    OK(navmesh_path_create(&path));
    OK(navmesh_find_path_between(mesh, from, to, filter, path, NULL));
    OK(navmesh_path_get_info(path, &info));
    OK(navmesh_path_destroy(path));
    return info;
}

navmesh_mesh_info info_of(navmesh_mesh mesh) {
    navmesh_mesh_info info;
    OK(navmesh_mesh_get_info(mesh, &info));
    return info;
}

bool has_ground(navmesh_mesh mesh, float x, float z) {
    navmesh_result result = navmesh_height_at(mesh, vec3(x, 0, z), NULL);
    EXPECT(result == NAVMESH_OK || result == NAVMESH_NO_GROUND);
    return result == NAVMESH_OK;
}

unsigned char *bytes_of(navmesh_mesh mesh, navmesh_format format, size_t *size) {
    EXPECT(navmesh_mesh_to_bytes(mesh, format, NULL, 0, size) == NAVMESH_SHORT_BUFFER);
    unsigned char *bytes = malloc(*size);
    OK(navmesh_mesh_to_bytes(mesh, format, bytes, *size, size));
    return bytes;
}

bool have_equal_files(navmesh_mesh first, navmesh_mesh second) {
    size_t sizes[2];
    unsigned char *a = bytes_of(first, NAVMESH_FORMAT_NAV, &sizes[0]);
    unsigned char *b = bytes_of(second, NAVMESH_FORMAT_NAV, &sizes[1]);
    bool are_equal = sizes[0] == sizes[1] && memcmp(a, b, sizes[0]) == 0;
    free(a);
    free(b);
    return are_equal;
}
