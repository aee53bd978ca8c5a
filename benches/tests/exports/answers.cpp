// Prints Detour's answers for each pair of points in a folder, on the tile set there.
#include <algorithm>

#include "../../cpp/driver.h"

int main(int, char** arguments) {
    const Folder folder = arguments[1];
    const Mesh mesh = read_tile_set(folder / "mesh.bin");
    dtNavMeshQuery query;
    query.init(mesh.get(), 65535);
    const dtQueryFilter filter;
    const Point reach{2, 4, 2};
    std::vector<dtPolyRef> way(4096);
    for (const Pair& pair : read_records<Pair>(folder / "pairs")) {
        Point from{}, to{}, stop{}, slid{}, normal{};
        dtPolyRef start = 0, goal = 0;
        int count = 0;
        float share = 0;
        query.findNearestPoly(pair.from.data(), reach.data(), &filter, &start, from.data());
        query.findNearestPoly(pair.to.data(), reach.data(), &filter, &goal, to.data());
        query.raycast(start, from.data(), pair.to.data(), &filter, &share, normal.data(), way.data(), &count, way.size());
        dtVlerp(stop.data(), from.data(), pair.to.data(), std::min(share, 1.f));
        query.moveAlongSurface(start, from.data(), pair.to.data(), &filter, slid.data(), way.data(), &count, way.size());
        query.findPath(start, goal, from.data(), to.data(), &filter, way.data(), &count, way.size());
        report_points(count && way[count - 1] == goal ? "joined" : "apart", {from, to, stop, slid});
    }
}
