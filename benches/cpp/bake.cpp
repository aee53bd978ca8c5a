// The library's standard pipeline, from triangles in memory to a mesh that answers queries.
#include <DetourNavMeshBuilder.h>

#include <algorithm>

#include "driver.h"

namespace {

struct TileData { unsigned char* bytes = nullptr; int size = 0; };

TileData bake_tile(const TiledLevel& level, int index) {
    const rcConfig& config = level.config;
    rcContext context(false);
    const auto open = level.voxelise(index);
    require(rcBuildDistanceField(&context, *open), "measure distances");
    require(rcBuildRegions(&context, *open, config.borderSize, config.minRegionArea, config.mergeRegionArea), "build regions");
    rcContourSet contours;
    require(rcBuildContours(&context, *open, config.maxSimplificationError, config.maxEdgeLen, contours), "trace contours");
    if (!contours.nconts) return {};
    rcPolyMesh polygons;
    require(rcBuildPolyMesh(&context, contours, config.maxVertsPerPoly, polygons), "build polygons");
    if (!polygons.npolys) return {};
    rcPolyMeshDetail* detail = rcAllocPolyMeshDetail();
    require(rcBuildPolyMeshDetail(&context, polygons, *open, config.detailSampleDist, config.detailSampleMaxError, *detail), "build detail");

    std::fill_n(polygons.flags, polygons.npolys, 1);
    std::fill_n(polygons.areas, polygons.npolys, 0);
    dtNavMeshCreateParams p{};
    p.verts = polygons.verts, p.vertCount = polygons.nverts;
    p.polys = polygons.polys, p.polyCount = polygons.npolys, p.nvp = polygons.nvp;
    p.polyAreas = polygons.areas, p.polyFlags = polygons.flags;
    p.detailMeshes = detail->meshes;
    p.detailVerts = detail->verts, p.detailVertsCount = detail->nverts;
    p.detailTris = detail->tris, p.detailTriCount = detail->ntris;
    p.walkableHeight = level.recipe.agent_height, p.walkableRadius = level.recipe.agent_radius, p.walkableClimb = level.recipe.max_climb;
    p.tileX = index % level.columns, p.tileY = index / level.columns;
    p.cs = config.cs, p.ch = config.ch, p.buildBvTree = true;
    dtVcopy(p.bmin, polygons.bmin), dtVcopy(p.bmax, polygons.bmax);
    TileData tile;
    require(dtCreateNavMeshData(&p, &tile.bytes, &tile.size), "pack a tile");
    rcFreePolyMeshDetail(detail);
    return tile;
}

Mesh bake_level(TiledLevel& level) {
    level.bin();
    std::vector<TileData> tiles;
    int most_polygons = 1;
    for (int index = 0; index < int(level.bins.size()); index++) {
        const TileData tile = level.bins[index].empty() ? TileData{} : bake_tile(level, index);
        if (!tile.bytes) continue;
        most_polygons = std::max(most_polygons, ((dtMeshHeader*)tile.bytes)->polyCount);
        tiles.push_back(tile);
    }
    const dtNavMeshParams parameters = level.mesh_parameters(int(tiles.size()), most_polygons);
    auto mesh = std::make_unique<dtNavMesh>();
    require(!tiles.empty() && dtStatusSucceed(mesh->init(&parameters)), "fit the tiles in 32-bit references");
    for (const TileData& tile : tiles) mesh->addTile(tile.bytes, tile.size, DT_TILE_FREE_DATA, 0, nullptr);
    return mesh;
}

std::vector<Point> ground_of(const dtMeshTile& tile) {
    std::vector<Point> corners;
    for (int index = 0; index < tile.header->polyCount; index++) {
        const dtPoly& polygon = tile.polys[index];
        const dtPolyDetail& detail = tile.detailMeshes[index];
        for (int corner = 0; corner < 3 * detail.triCount; corner++) {
            const int vertex = tile.detailTris[4 * (detail.triBase + corner / 3) + corner % 3];
            const float* point = vertex < polygon.vertCount ? &tile.verts[3 * polygon.verts[vertex]]
                                                            : &tile.detailVerts[3 * (detail.vertBase + vertex - polygon.vertCount)];
            corners.push_back({point[0], point[1], point[2]});
        }
    }
    return corners;
}

}  // namespace

void bake(const Folder& folder) {
    TiledLevel level(folder);
    Mesh baked;
    repeated("bake_ms", [&] { baked.reset(), baked = bake_level(level); });
    report("peak_bytes", memory("VmHWM"));

    const dtNavMesh& mesh = *baked;
    int polygons = 0;
    for (int index = 0; index < mesh.getMaxTiles(); index++) {
        polygons += mesh.getTile(index)->header->polyCount;
        report_points("ground", ground_of(*mesh.getTile(index)));
    }
    report("polygons", polygons);
    write_tile_set(mesh, folder / "mesh.bin");
}
