// What navmesh.hpp adds to the C interface: ownership, results, spans and buffers.

#include "scene.h"

#include <navmesh.hpp>

#include <array>
#include <random>
#include <thread>

using namespace navmesh;

static_assert(!std::is_copy_constructible_v<Mesh> && std::is_nothrow_move_constructible_v<Mesh>);
static_assert(sizeof(Crowd) == sizeof(navmesh_crowd));
static_assert(!std::is_convertible_v<const std::vector<Vec3> &, Span<Vec3>>);

// Made before main and destroyed after it, when the main thread's own storage has gone.
static struct Global {
    Path path = *Path::create();
    Mesh mesh;
    ~Global() {
        EXPECT(*mesh.find_path_between(WEST, EAST, path) == NAVMESH_PATH_COMPLETE);
        EXPECT(mesh.nearest({99, 0, 99}).code() == NAVMESH_NO_GROUND);
    }
} global;

static void objects_own_their_handles(const Mesh &mesh) {
    const std::size_t before = navmesh_object_count();
    {
        Mesh first = *mesh.clone(), second = *mesh.clone();
        const MeshRef replaced(second.handle());
        second = std::move(first);
        EXPECT(navmesh_object_count() == before + 1);
        EXPECT(replaced.nearest(WEST).code() == NAVMESH_STALE_HANDLE && second.nearest(WEST).ok());
        Mesh &itself = second;
        second = std::move(itself);
        const Mesh adopted(second.release());
        EXPECT(!second.nearest(WEST) && has_ground(adopted, 5, 5));
    }
    EXPECT(navmesh_object_count() == before);
}

static void a_result_keeps_its_own_message() {
    const auto missing = Mesh::load("absent.nav");
    const auto other = Level::create({0, 0});
    EXPECT(!missing && missing.code() == NAVMESH_IO && strstr(missing.message(), "absent.nav"));
    EXPECT(missing->nearest(WEST).code() == NAVMESH_STALE_HANDLE);
    EXPECT(Level::sphere(2).or_abort().bounds().or_abort().high.y > 1);
    EXPECT(!other && strstr(other.message(), "multiples of 3"));
}

static void buffers_of_every_kind(const Mesh &mesh) {
    std::vector<TileKey> grown, shrunk(50);
    std::array<TileKey, 16> roomy{};
    TileKey two[2];
    EXPECT(mesh.tiles(grown).ok() && grown.size() == 9);
    EXPECT(mesh.tiles(shrunk)->size() == 9 && shrunk.size() == 9);
    EXPECT(mesh.tiles(roomy)->size() == 9 && roomy[8].x == grown[8].x);
    EXPECT(mesh.tiles(two).code() == NAVMESH_SHORT_BUFFER && mesh.tiles(two)->size() == 2);
    EXPECT(mesh.tiles({roomy.data(), 3})->size() == 3);
    EXPECT(!Mesh().tiles(grown) && grown.empty());

    std::vector<uint8_t> bytes;
    const Mesh loaded = *Mesh::from_bytes(*mesh.to_bytes(NAVMESH_FORMAT_SNAPSHOT, bytes));
    EXPECT(*loaded.can_reach(*mesh.nearest(WEST), *mesh.nearest(EAST)));

    std::vector<Vec3> points;
    PathInfo infos[2];
    NearestPlace places[2];
    EXPECT(mesh.find_paths({WEST, WEST}, {EAST, {5, 0, 9}}, infos, points).ok());
    EXPECT(points.size() == infos[0].point_count + 2 && points.back().z == 9);
    EXPECT(mesh.find_paths({WEST}, {EAST}, infos, points).code() == NAVMESH_INVALID_VALUE);
    EXPECT(mesh.nearest_many({{99, 0, 0}, EAST}, places).ok() && places[1].is_found);
}

static void lambdas_score_places(const Mesh &mesh) {
    const Position here = *mesh.nearest(WEST);
    const auto furthest = [](const Place &place) { return place.distance; };
    NEAR(mesh.best_place(here, 3, 0.25F, furthest)->distance, 3, 0.2);
    EXPECT(mesh.best_place(here, 3, 1, [](const Place &) { return std::nullopt; }).code() ==
           NAVMESH_NOT_FOUND);
}

static void a_small_game() {
    const Level level =
        *Level::create({0, 0, 0, 0, 0, 30, 30, 0, 30, 30, 0, 0}, {0, 1, 2, 0, 2, 3});
    World world = *World::create(level);
    Crowd crowd = *Crowd::create();
    Sampler sampler = *Sampler::create();
    Position starts[2];
    AgentId ids[2];
    EXPECT(sampler.cover_circle(world.mesh(), *world.mesh().nearest(WEST), 3).ok());
    auto random = [engine = std::minstd_rand()]() mutable {
        return std::generate_canonical<float, 24>(engine);
    };
    EXPECT(sampler.sample(world.mesh(), random, starts).ok() &&
           starts[0].point.x != starts[1].point.x);
    const Position first = starts[0];
    EXPECT(sampler.sample(world.mesh(), random, starts).ok() && starts[0].point.x != first.point.x);
    EXPECT(crowd.add_many(world.mesh(), {starts[0].point, starts[1].point}, ids).ok());
    EXPECT(crowd.go_to_many(ids, {EAST, EAST}).ok() && !crowd.go_to_many(ids, {EAST}));

    EXPECT(world.add_volume(navmesh_cuboid({14, -1, -1}, {16, 3, 31})).ok());
    navmesh_job room[16];
    const Span<navmesh_job> jobs = *world.take_jobs(room);
    std::thread([jobs] {
        for (const navmesh_job job : jobs) OK(navmesh_job_run(job));
    }).join();
    EXPECT(world.apply(jobs)->tile_count == 2);

    std::vector<Agent> agents;
    EXPECT(crowd.step(world.mesh(), 1).ok() && crowd.agents(agents)->size() == 2);
    for (const Agent &agent : agents) EXPECT(agent.state == NAVMESH_STATE_UNREACHABLE);
}

int main() {
    global.mesh = Mesh(yard());
    NEAR(route(global.mesh, WEST, EAST, {}).length, WAY_ROUND, 0.5);
    objects_own_their_handles(global.mesh);
    a_result_keeps_its_own_message();
    buffers_of_every_kind(global.mesh);
    lambdas_score_places(global.mesh);
    a_small_game();
    EXPECT(navmesh_object_count() == 2);
}
