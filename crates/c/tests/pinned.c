// Repeats the scene whose hashes the Rust tests pin. The build without the baker loads the mesh
// that the run with it has saved.

#include "check.h"

enum { AGENTS = 144 };

static unsigned long crc32(const void *bytes, size_t size) {
    uint32_t crc = 0xFFFFFFFF;
    for (size_t index = 0; index < size; index++) {
        crc ^= ((const unsigned char *)bytes)[index];
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
    }
    return ~crc;
}

static navmesh_mesh citadel(void) {
    navmesh_mesh mesh;
#if BAKER
    navmesh_level level;
    navmesh_settings settings = navmesh_settings_default();
    settings.agent_radius = 0.4F;
    OK(navmesh_level_load("citadel.obj", NULL, &level));
    OK(navmesh_bake(level, &settings, &mesh));
    OK(navmesh_mesh_save(mesh, "pinned.nav"));
#else
    OK(navmesh_mesh_load("pinned.nav", &mesh));
#endif
    return mesh;
}

static unsigned long bake_hash(navmesh_mesh mesh) {
    static unsigned char bytes[1 << 20];
    size_t size;
    OK(navmesh_mesh_to_bytes(mesh, NAVMESH_FORMAT_NAV, bytes, sizeof bytes, &size));
    return crc32(bytes, size);
}

static unsigned long path_hash(navmesh_mesh mesh) {
    navmesh_path path;
    navmesh_vec3 points[256];
    size_t count;
    OK(navmesh_path_create(&path));
    OK(navmesh_find_path_between(mesh, vec3(8, 0, 48), vec3(4, 12, 4), NAVMESH_DEFAULT_FILTER, path,
                                 NULL));
    OK(navmesh_path_points(path, points, 256, &count));
    return crc32(points, count * sizeof *points);
}

static unsigned long crowd_hash(navmesh_mesh mesh) {
    navmesh_vec3 points[AGENTS], goals[AGENTS];
    for (int index = 0; index < AGENTS; index++) {
        int row = index / 36, column = index % 36;
        points[index] = vec3(4 + 1.5F * (float)column, 0, 44 + 2 * (float)row);
        goals[index] = vec3(64 - points[index].x, 0, points[index].z - 22);
    }
    navmesh_crowd crowd;
    navmesh_agent_id ids[AGENTS];
    navmesh_agent_settings settings = navmesh_agent_settings_default();
    settings.radius = 0.4F;
    OK(navmesh_crowd_create(NULL, &crowd));
    OK(navmesh_crowd_add_many(crowd, mesh, points, AGENTS, &settings, ids));
    OK(navmesh_crowd_go_to_many(crowd, ids, goals, AGENTS));
    for (int step = 0; step < 300; step++) OK(navmesh_crowd_step(crowd, mesh, 1.0F / 32));

    navmesh_agent agents[AGENTS];
    OK(navmesh_crowd_agents(crowd, agents, AGENTS, NULL));
    for (int index = 0; index < AGENTS; index++) points[index] = agents[index].point;
    return crc32(points, sizeof points);
}

int main(void) {
    navmesh_mesh mesh = citadel();
    char found[64], pinned[64] = {0};
    snprintf(found, sizeof found, "bake %08lx\npath %08lx\ncrowd %08lx\n", bake_hash(mesh),
             path_hash(mesh), crowd_hash(mesh));
    fputs(found, stdout);

    FILE *file = fopen("hashes.txt", "rb");
    EXPECT(file && fread(pinned, 1, sizeof pinned - 1, file) > 0 && fclose(file) == 0);
    EXPECT(strcmp(found, pinned) == 0);
}
