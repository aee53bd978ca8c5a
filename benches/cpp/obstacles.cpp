// DetourTileCache adding and removing a cylinder at the start of each pair.
#include <DetourNavMeshBuilder.h>
#include <DetourTileCache.h>
#include <DetourTileCacheBuilder.h>

#include <algorithm>
#include <cstring>

#include "driver.h"

namespace {

// Layers are kept uncompressed, which is the cache's fastest setting.
struct NoCompression : dtTileCacheCompressor {
    int maxCompressedSize(const int size) override { return size; }
    dtStatus compress(const unsigned char* in, const int size, unsigned char* out, const int, int* written) override {
        memcpy(out, in, *written = size);
        return DT_SUCCESS;
    }
    dtStatus decompress(const unsigned char* in, const int size, unsigned char* out, const int room, int* written) override {
        return compress(in, size, out, room, written);
    }
};

struct WalkableFlags : dtTileCacheMeshProcess {
    void process(dtNavMeshCreateParams* tile, unsigned char*, unsigned short* flags) override { std::fill_n(flags, tile->polyCount, 1); }
};

void add_layers(const TiledLevel& level, int index, dtTileCache& cache) {
    rcContext context(false);
    rcHeightfieldLayerSet layers;
    // It refuses a tile with too many regions. RecastDemo leaves such a tile empty, and so do we.
    if (!rcBuildHeightfieldLayers(&context, *level.voxelise(index), level.config.borderSize, level.config.walkableHeight, layers)) return;
    for (int number = 0; number < layers.nlayers; number++) {
        const rcHeightfieldLayer& layer = layers.layers[number];
        dtTileCacheLayerHeader header{};
        header.magic = DT_TILECACHE_MAGIC, header.version = DT_TILECACHE_VERSION;
        header.tx = index % level.columns, header.ty = index / level.columns, header.tlayer = number;
        dtVcopy(header.bmin, layer.bmin), dtVcopy(header.bmax, layer.bmax);
        header.width = layer.width, header.height = layer.height;
        header.minx = layer.minx, header.maxx = layer.maxx, header.miny = layer.miny, header.maxy = layer.maxy;
        header.hmin = layer.hmin, header.hmax = layer.hmax;
        unsigned char* data;
        int size;
        require(dtStatusSucceed(dtBuildTileCacheLayer(cache.getCompressor(), &header, layer.heights, layer.areas, layer.cons, &data, &size)), "pack a layer");
        require(dtStatusSucceed(cache.addTile(data, size, DT_COMPRESSEDTILE_FREE_DATA, nullptr)), "cache a layer");
    }
}

}  // namespace

void obstacles(const Folder& folder) {
    TiledLevel level(folder);
    level.bin();
    const Recipe& recipe = level.recipe;
    dtTileCacheParams p{};
    dtVcopy(p.orig, level.config.bmin);
    p.cs = recipe.cell_size, p.ch = recipe.cell_height, p.width = p.height = level.config.tileSize;
    p.walkableHeight = recipe.agent_height, p.walkableRadius = recipe.agent_radius, p.walkableClimb = recipe.max_climb;
    p.maxSimplificationError = level.config.maxSimplificationError;
    p.maxTiles = 8 * int(level.bins.size()), p.maxObstacles = 128;

    dtTileCacheAlloc allocator;
    NoCompression compressor;
    WalkableFlags flags;
    dtTileCache cache;
    dtNavMesh mesh;
    const dtNavMeshParams parameters = level.mesh_parameters(p.maxTiles, 256);
    require(dtStatusSucceed(cache.init(&p, &allocator, &compressor, &flags)) && dtStatusSucceed(mesh.init(&parameters)), "make a tile cache");
    for (int index = 0; index < int(level.bins.size()); index++) {
        if (level.bins[index].empty()) continue;
        add_layers(level, index, cache);
        cache.buildNavMeshTilesAt(index % level.columns, index / level.columns, &mesh);
    }

    auto settle = [&] {
        for (bool settled = false; !settled;) require(dtStatusSucceed(cache.update(0, &mesh, &settled)), "update");
    };
    const auto pairs = read_records<Pair>(folder / "pairs");
    repeated("edits_ms", [&] {
        for (Pair pair : pairs) {
            dtObstacleRef obstacle;
            pair.from[1] -= 0.5f;
            // The cache does not grow obstacles by the agent's radius, so its user must.
            cache.addObstacle(pair.from.data(), 1 + recipe.agent_radius, 2, &obstacle);
            settle();
            cache.removeObstacle(obstacle);
            settle();
        }
    });
}
