// The C++ library's driver. benches/src/driver.rs describes its input and output.
#pragma once
#include <DetourCommon.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

using Point = std::array<float, 3>;
using Triangle = std::array<int, 3>;
using Folder = std::filesystem::path;
using Mesh = std::unique_ptr<dtNavMesh>;

struct Pair { Point from, to; };
struct Recipe { float agent_height, agent_radius, max_climb, cell_size, cell_height, tile_size, steps; };

inline void require(bool done, const char* what) {
    if (done) return;
    fprintf(stderr, "the C++ library failed to %s\n", what);
    exit(1);
}

template <class Record>
std::vector<Record> read_records(const Folder& file) {
    std::vector<Record> records(std::filesystem::file_size(file) / sizeof(Record));
    std::ifstream(file, std::ios::binary).read((char*)records.data(), records.size() * sizeof(Record));
    return records;
}

inline void report(const char* key, double value) { printf("%s %.9g\n", key, value); }

inline void report_points(const char* key, const std::vector<Point>& points) {
    printf("%s", key);
    for (const Point& point : points) printf(" %.9g %.9g %.9g", point[0], point[1], point[2]);
    puts("");
}

// Runs `work`, and prints and returns how many milliseconds it took.
template <class Work>
double timed(const char* key, Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    report(key, taken.count());
    return taken.count();
}

// Times `work` up to five times, while a third of a second lasts.
template <class Work>
void repeated(const char* key, Work work) {
    double spent = 0;
    for (int round = 0; round < 5 && spent <= 300; round++) spent += timed(key, work);
}

// A field of this process's memory in bytes, as Linux counts it.
inline double memory(const std::string& field) {
    std::ifstream status("/proc/self/status");
    for (std::string line; getline(status, line);)
        if (line.rfind(field, 0) == 0) return 1024 * atof(line.c_str() + field.size() + 1);
    return 0;
}

// A level cut into tiles, each with exactly the triangles that reach it.
struct TiledLevel {
    Recipe recipe;
    std::vector<Point> vertices;
    std::vector<Triangle> triangles;
    rcConfig config{};
    int columns = 0, rows = 0;
    std::vector<std::vector<Triangle>> bins;

    explicit TiledLevel(const Folder& folder);
    void bin();
    dtNavMeshParams mesh_parameters(int tiles, int polygons) const;
    rcConfig tile_config(int index) const;
    // Rasterises, filters and erodes one tile.
    std::unique_ptr<rcCompactHeightfield> voxelise(int index) const;
};

Mesh read_tile_set(const Folder& file);
void write_tile_set(const dtNavMesh& mesh, const Folder& file);

void bake(const Folder&), load(const Folder&), paths(const Folder&), rays(const Folder&);
void crowd(const Folder&), obstacles(const Folder&);
