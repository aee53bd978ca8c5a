// Detour's nearest points, paths and rays, with the largest node pool that it allows.
#include <algorithm>

#include "driver.h"

namespace {

constexpr int LONGEST_PATH = 1 << 15;

struct Position { dtPolyRef polygon = 0; Point point{}; };

struct Queries {
    Mesh mesh;
    std::vector<Pair> pairs;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    std::vector<dtPolyRef> corridor = std::vector<dtPolyRef>(LONGEST_PATH);

    explicit Queries(const Folder& folder) : mesh(read_tile_set(folder / "mesh.bin")), pairs(read_records<Pair>(folder / "pairs")) {
        query.init(mesh.get(), 65535);
    }

    std::vector<Position> snap(Point Pair::*end) const {
        const Point reach{2, 4, 2};
        std::vector<Position> found(pairs.size());
        for (size_t i = 0; i < pairs.size(); i++)
            query.findNearestPoly((pairs[i].*end).data(), reach.data(), &filter, &found[i].polygon, found[i].point.data());
        return found;
    }
};

}  // namespace

void paths(const Folder& folder) {
    Queries q(folder);
    const auto starts = q.snap(&Pair::from), goals = q.snap(&Pair::to);
    std::vector<Point> corners(LONGEST_PATH);
    std::vector<std::vector<Point>> found(starts.size());
    repeated("search_ms", [&] {
        for (size_t i = 0; i < starts.size(); i++) {
            const float *from = starts[i].point.data(), *to = goals[i].point.data();
            int polygons = 0, count = 0;
            q.query.findPath(starts[i].polygon, goals[i].polygon, from, to, &q.filter, q.corridor.data(), &polygons, LONGEST_PATH);
            if (!polygons || q.corridor[polygons - 1] != goals[i].polygon) continue;
            q.query.findStraightPath(from, to, q.corridor.data(), polygons, corners[0].data(), nullptr, nullptr, &count, LONGEST_PATH);
            found[i].assign(corners.begin(), corners.begin() + count);
        }
    });
    for (const auto& path : found) report_points("path", path);
}

void rays(const Folder& folder) {
    Queries q(folder);
    std::vector<Position> starts;
    repeated("nearest_ms", [&] { starts = q.snap(&Pair::from); });
    std::vector<Point> stops(starts.size());
    repeated("ray_ms", [&] {
        for (size_t i = 0; i < starts.size(); i++) {
            const float *from = starts[i].point.data(), *to = q.pairs[i].to.data();
            float share = 0, normal[3];
            int polygons = 0;
            q.query.raycast(starts[i].polygon, from, to, &q.filter, &share, normal, q.corridor.data(), &polygons, LONGEST_PATH);
            dtVlerp(stops[i].data(), from, to, std::min(share, 1.f));
        }
    });
    report_points("stops", stops);
}
