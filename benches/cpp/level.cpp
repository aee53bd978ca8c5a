// The steps that a bake and a tile cache share.
#include <algorithm>
#include <cmath>

#include "driver.h"

TiledLevel::TiledLevel(const Folder& folder)
    : recipe(read_records<Recipe>(folder / "settings")[0]),
      vertices(read_records<Point>(folder / "vertices")),
      triangles(read_records<Triangle>(folder / "triangles")) {
    config.cs = recipe.cell_size;
    config.ch = recipe.cell_height;
    config.walkableSlopeAngle = 45;
    config.walkableHeight = int(ceilf(recipe.agent_height / config.ch - 1e-4f));
    config.walkableClimb = int(recipe.max_climb / config.ch + 1e-4f);
    config.walkableRadius = int(ceilf(recipe.agent_radius / config.cs - 1e-4f));
    config.maxEdgeLen = int(12 / config.cs);
    config.maxSimplificationError = 1.3f;
    config.minRegionArea = 64;
    config.mergeRegionArea = 400;
    config.maxVertsPerPoly = 6;
    config.detailSampleDist = 6 * config.cs;
    config.detailSampleMaxError = config.ch;
    config.borderSize = recipe.tile_size ? config.walkableRadius + 3 : 0;
}

// Exact binning, which is kinder to the library than RecastDemo's chunk tree.
void TiledLevel::bin() {
    float *low = config.bmin, *high = config.bmax;
    rcCalcBounds(vertices[0].data(), int(vertices.size()), low, high);
    // Tiles start at the world's origin, as ours do, so that both sides bake the same cells.
    if (const double side = recipe.tile_size * double(config.cs))
        for (int axis : {0, 2}) low[axis] = float(std::floor(low[axis] / side) * side);
    low[1] = float(std::floor(low[1] / double(config.ch)) * config.ch);
    int width, depth;
    rcCalcGridSize(low, high, config.cs, &width, &depth);
    config.tileSize = recipe.tile_size ? int(recipe.tile_size) : std::max(width, depth);
    config.width = config.height = config.tileSize + 2 * config.borderSize;
    columns = (width + config.tileSize - 1) / config.tileSize;
    rows = (depth + config.tileSize - 1) / config.tileSize;

    const float side = config.tileSize * config.cs, margin = config.borderSize * config.cs;
    bins.assign(size_t(columns) * rows, {});
    for (const Triangle& triangle : triangles) {
        auto span = [&](int axis, int count) {
            auto [least, most] = std::minmax({vertices[triangle[0]][axis], vertices[triangle[1]][axis], vertices[triangle[2]][axis]});
            return std::pair{std::max(0, int((least - margin - low[axis]) / side)), std::min(count - 1, int((most + margin - low[axis]) / side))};
        };
        const auto [left, right] = span(0, columns);
        const auto [back, front] = span(2, rows);
        for (int z = back; z <= front; z++)
            for (int x = left; x <= right; x++) bins[z * columns + x].push_back(triangle);
    }
}

dtNavMeshParams TiledLevel::mesh_parameters(int tiles, int polygons) const {
    const float side = config.tileSize * config.cs;
    return {{config.bmin[0], config.bmin[1], config.bmin[2]}, side, side, tiles, polygons};
}

rcConfig TiledLevel::tile_config(int index) const {
    const float side = config.tileSize * config.cs, margin = config.borderSize * config.cs;
    const float x = config.bmin[0] + index % columns * side, z = config.bmin[2] + index / columns * side;
    rcConfig tile = config;
    dtVset(tile.bmin, x - margin, config.bmin[1], z - margin);
    dtVset(tile.bmax, x + side + margin, config.bmax[1], z + side + margin);
    return tile;
}

std::unique_ptr<rcCompactHeightfield> TiledLevel::voxelise(int index) const {
    const rcConfig tile = tile_config(index);
    const int* corners = bins[index][0].data();
    const int vertex_count = int(vertices.size()), count = int(bins[index].size());
    rcContext context(false);
    rcHeightfield solid;
    std::vector<unsigned char> areas(count);
    require(rcCreateHeightfield(&context, solid, tile.width, tile.height, tile.bmin, tile.bmax, tile.cs, tile.ch), "allocate");
    rcMarkWalkableTriangles(&context, tile.walkableSlopeAngle, vertices[0].data(), vertex_count, corners, count, areas.data());
    require(rcRasterizeTriangles(&context, vertices[0].data(), vertex_count, corners, areas.data(), count, solid, tile.walkableClimb), "rasterise");
    rcFilterLowHangingWalkableObstacles(&context, tile.walkableClimb, solid);
    rcFilterLedgeSpans(&context, tile.walkableHeight, tile.walkableClimb, solid);
    rcFilterWalkableLowHeightSpans(&context, tile.walkableHeight, solid);
    auto open = std::make_unique<rcCompactHeightfield>();
    require(rcBuildCompactHeightfield(&context, tile.walkableHeight, tile.walkableClimb, solid, *open), "compact");
    require(rcErodeWalkableArea(&context, tile.walkableRadius, *open), "erode");
    return open;
}
