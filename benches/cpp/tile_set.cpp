// The tile-set file that RecastDemo saves, and what loading one costs.
#include "driver.h"

namespace {

struct SetHeader { int magic, version, tiles; dtNavMeshParams parameters; };
struct TileHeader { dtTileRef reference; int size; };

}  // namespace

Mesh read_tile_set(const Folder& file) {
    std::ifstream in(file, std::ios::binary);
    SetHeader header;
    auto mesh = std::make_unique<dtNavMesh>();
    require(in.read((char*)&header, sizeof header) && dtStatusSucceed(mesh->init(&header.parameters)), "open a tile set");
    for (TileHeader tile; in.read((char*)&tile, sizeof tile);) {
        auto* data = (unsigned char*)dtAlloc(tile.size, DT_ALLOC_PERM);
        in.read((char*)data, tile.size);
        require(dtStatusSucceed(mesh->addTile(data, tile.size, DT_TILE_FREE_DATA, tile.reference, nullptr)), "add a tile");
    }
    return mesh;
}

void write_tile_set(const dtNavMesh& mesh, const Folder& file) {
    std::ofstream out(file, std::ios::binary);
    const SetHeader header{0x4D534554, 1, mesh.getMaxTiles(), *mesh.getParams()};
    out.write((const char*)&header, sizeof header);
    for (int index = 0; index < header.tiles; index++) {
        const dtMeshTile* tile = mesh.getTile(index);
        const TileHeader entry{mesh.getTileRef(tile), tile->dataSize};
        out.write((const char*)&entry, sizeof entry).write((const char*)tile->data, tile->dataSize);
    }
}

// Several copies are kept, so that pages and passing buffers count for little.
void load(const Folder& folder) {
    std::vector<Mesh> copies(16);
    const double before = memory("RssAnon");
    for (Mesh& copy : copies) timed("load_ms", [&] { copy = read_tile_set(folder / "mesh.bin"); });
    report("mesh_bytes", (memory("RssAnon") - before) / copies.size());
    report("file_bytes", std::filesystem::file_size(folder / "mesh.bin"));
}
