// DetourCrowd at RecastDemo's default quality of avoidance.
#include <DetourCrowd.h>

#include "driver.h"

void crowd(const Folder& folder) {
    const Recipe recipe = read_records<Recipe>(folder / "settings")[0];
    const auto pairs = read_records<Pair>(folder / "pairs");
    const Mesh mesh = read_tile_set(folder / "mesh.bin");
    dtCrowd crowd;
    require(crowd.init(int(pairs.size()), recipe.agent_radius, mesh.get()), "make a crowd");
    dtObstacleAvoidanceParams quality = *crowd.getObstacleAvoidanceParams(0);
    quality.velBias = 0.5f, quality.adaptiveDivs = 7, quality.adaptiveRings = 3, quality.adaptiveDepth = 3;
    crowd.setObstacleAvoidanceParams(0, &quality);

    dtCrowdAgentParams agent{};
    agent.radius = recipe.agent_radius, agent.height = recipe.agent_height;
    agent.maxSpeed = 3.5f, agent.maxAcceleration = 8;
    agent.collisionQueryRange = 12 * agent.radius, agent.pathOptimizationRange = 30 * agent.radius;
    agent.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO;
    for (const Pair& pair : pairs) {
        const Point reach{2, 4, 2};
        dtPolyRef polygon = 0;
        Point goal{};
        crowd.getNavMeshQuery()->findNearestPoly(pair.to.data(), reach.data(), crowd.getFilter(0), &polygon, goal.data());
        crowd.requestMoveTarget(crowd.addAgent(pair.from.data(), &agent), polygon, goal.data());
    }

    std::vector<Point> positions(pairs.size());
    for (int step = 1; step <= recipe.steps; step++) {
        timed("step_ms", [&] { crowd.update(1.f / 30, nullptr); });
        if (step % 10) continue;
        for (size_t i = 0; i < pairs.size(); i++) dtVcopy(positions[i].data(), crowd.getAgent(int(i))->npos);
        report_points("agents", positions);
    }
}
