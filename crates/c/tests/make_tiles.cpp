// Has C++ Detour write the example's tile files: four square rooms, of which one is locked.

#include <DetourAlloc.h>
#include <DetourNavMeshBuilder.h>

#include <fstream>
#include <string>

int main() {
    for (int room = 0; room < 4; room++) {
        const int x = room % 2, z = room / 2;
        const unsigned short corners[] = {0, 0, 0, 0, 0, 10, 10, 0, 10, 10, 0, 0};
        // Its corners, and then for each edge the side of the tile that it lies on.
        const unsigned short polygon[] = {0, 1, 2, 3, 0x8000, 0x8001, 0x8002, 0x8003};
        const unsigned short flags = x == 0 && z == 1 ? 0x11 : 0x01;
        const unsigned char area = 0;

        dtNavMeshCreateParams tile{};
        tile.verts = corners;
        tile.polys = polygon;
        tile.vertCount = tile.nvp = 4;
        tile.polyCount = 1;
        tile.polyFlags = &flags;
        tile.polyAreas = &area;
        tile.tileX = x;
        tile.tileY = z;
        tile.bmin[0] = static_cast<float>(10 * x);
        tile.bmin[2] = static_cast<float>(10 * z);
        for (int axis = 0; axis < 3; axis++) tile.bmax[axis] = tile.bmin[axis] + 10;
        tile.cs = tile.ch = 1;
        tile.walkableHeight = 2;
        tile.walkableClimb = 0.9F;

        unsigned char *data = nullptr;
        int size = 0;
        if (!dtCreateNavMeshData(&tile, &data, &size)) return 1;
        std::ofstream(std::to_string(room) + ".tile", std::ios::binary)
            .write(reinterpret_cast<char *>(data), size);
        dtFree(data);
    }
}
