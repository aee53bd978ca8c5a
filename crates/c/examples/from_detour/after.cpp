// before.cpp on this library, in C++. It reads the same tile files, and needs no baker.

#include <navmesh.hpp>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <vector>

constexpr uint32_t locked = 0x10;

int main(int count, char **files) {
    navmesh::MeshSettings settings = navmesh_mesh_settings_default();
    settings.tile_width = settings.tile_depth = 10;
    settings.max_climb = 0.9F;
    navmesh::Mesh mesh = navmesh::Mesh::create(settings).or_abort();

    for (int index = 1; index < count; index++) {
        std::ifstream file(files[index], std::ios::binary);
        const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
        if (auto tile = mesh.insert_detour_tile(bytes); !tile) {
            std::fprintf(stderr, "%s: %s\n", files[index], tile.message());
            return 1;
        }
    }

    navmesh::FilterSettings rules = navmesh_filter_settings_default();
    rules.exclude = locked;
    const navmesh::Filter filter = navmesh::Filter::create(mesh, rules).or_abort();

    navmesh::Path path = navmesh::Path::create().or_abort();
    const auto status = mesh.find_path_between({2, 0, 8}, {12, 0, 18}, path, filter);
    if (!status || *status != NAVMESH_PATH_COMPLETE) return 1;

    std::vector<navmesh::Vec3> points;
    for (const navmesh::Vec3 point : *path.points(points))
        std::printf("%.1f %.1f %.1f\n", point.x, point.y, point.z);
}
