// Detour's nearest points, paths and rays, with the largest node pool that it allows.
#include <algorithm>
#include <cmath>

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
        int area = 0;
        for (float cost : read_records<float>(folder / "costs")) filter.setAreaCost(area++, cost);
    }

    // As we count it: distance seen from above, or along a link, times the area's cost.
    double cost(const Point& from, const Point& to, const std::vector<dtPolyRef>& way) const {
        if (way.empty()) return NAN;
        std::vector<Point> points(3 * way.size() + 2);
        std::vector<dtPolyRef> entered(points.size());
        int count = 0;
        query.findStraightPath(from.data(), to.data(), way.data(), way.size(), points[0].data(), nullptr, entered.data(), &count,
                               points.size(), DT_STRAIGHTPATH_ALL_CROSSINGS);
        double sum = 0;
        for (int i = 0; i + 1 < count; i++) {
            const dtMeshTile* tile;
            const dtPoly* polygon;
            require(dtStatusSucceed(mesh->getTileAndPolyByRef(entered[i] ? entered[i] : way.back(), &tile, &polygon)), "cost a path");
            const auto distance = polygon->getType() == DT_POLYTYPE_GROUND ? dtVdist2D : dtVdist;
            sum += distance(points[i].data(), points[i + 1].data()) * filter.getAreaCost(polygon->getArea());
        }
        return sum;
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
    std::vector<std::vector<dtPolyRef>> ways(starts.size());
    repeated("search_ms", [&] {
        for (size_t i = 0; i < starts.size(); i++) {
            const float *from = starts[i].point.data(), *to = goals[i].point.data();
            int polygons = 0, count = 0;
            q.query.findPath(starts[i].polygon, goals[i].polygon, from, to, &q.filter, q.corridor.data(), &polygons, LONGEST_PATH);
            if (!polygons || q.corridor[polygons - 1] != goals[i].polygon) continue;
            q.query.findStraightPath(from, to, q.corridor.data(), polygons, corners[0].data(), nullptr, nullptr, &count, LONGEST_PATH);
            found[i].assign(corners.begin(), corners.begin() + count);
            ways[i].assign(q.corridor.begin(), q.corridor.begin() + polygons);
        }
    });
    for (const auto& path : found) report_points("path", path);
    for (size_t i = 0; i < ways.size(); i++) report("cost", q.cost(starts[i].point, goals[i].point, ways[i]));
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
