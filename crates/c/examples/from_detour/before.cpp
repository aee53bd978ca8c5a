// A small program on C++ Detour: it loads the tile files named on its command line, and prints a
// path that keeps out of locked rooms. after.c and after.cpp are the same program on this library.

#include <DetourAlloc.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <vector>

constexpr unsigned short locked = 0x10;
constexpr int max_polygons = 256;

int main(int count, char **files) {
    dtNavMeshParams parameters{};
    parameters.tileWidth = parameters.tileHeight = 10;
    parameters.maxTiles = 64;
    parameters.maxPolys = 1024;
    dtNavMesh mesh;
    if (dtStatusFailed(mesh.init(&parameters))) return 1;

    for (int index = 1; index < count; index++) {
        std::ifstream file(files[index], std::ios::binary);
        const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
        auto *data = static_cast<unsigned char *>(dtAlloc(bytes.size(), DT_ALLOC_PERM));
        std::copy(bytes.begin(), bytes.end(), data);
        const int size = static_cast<int>(bytes.size());
        if (dtStatusFailed(mesh.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr))) return 1;
    }

    dtNavMeshQuery query;
    if (dtStatusFailed(query.init(&mesh, 2048))) return 1;
    dtQueryFilter filter;
    filter.setExcludeFlags(locked);

    const float from[3] = {2, 0, 8}, to[3] = {12, 0, 18}, reach[3] = {2, 4, 2};
    float start[3], end[3];
    dtPolyRef first = 0, last = 0;
    query.findNearestPoly(from, reach, &filter, &first, start);
    query.findNearestPoly(to, reach, &filter, &last, end);
    if (!first || !last) return 1;

    dtPolyRef polygons[max_polygons];
    int polygon_count = 0;
    const dtStatus status =
        query.findPath(first, last, start, end, &filter, polygons, &polygon_count, max_polygons);
    if (dtStatusFailed(status) || dtStatusDetail(status, DT_PARTIAL_RESULT)) return 1;

    float points[max_polygons][3];
    int point_count = 0;
    query.findStraightPath(start, end, polygons, polygon_count, points[0], nullptr, nullptr,
                           &point_count, max_polygons);
    for (int index = 0; index < point_count; index++)
        std::printf("%.1f %.1f %.1f\n", points[index][0], points[index][1], points[index][2]);
}
