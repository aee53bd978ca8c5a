// The same work in each library's own terms. The agent is 2 high and 0.6 in radius; cells are 0.3 by 0.2.

import * as cat from "navcat";
import * as blocks from "navcat/blocks";
import * as recast from "recast-navigation";
import * as generators from "recast-navigation/generators";

import { bake, Crowd, World } from "../dist/index.js";
import { house, merge } from "./levels.js";

await recast.init();

const BODY = {
  radius: 0.6,
  height: 2,
  maxAcceleration: 8,
  maxSpeed: 3.5,
  collisionQueryRange: 7.2,
  pathOptimizationRange: 18,
  separationWeight: 0,
};
/** Anticipate turns, avoid obstacles, and optimise visibility and topology, as RecastDemo does by default. */
const UPDATE_FLAGS = 1 | 2 | 8 | 16;
const REACH = [2, 4, 2];

/** The length of a line of `[x, y, z]`, or NaN if it ends short of the goal. */
function lengthOf(points, goal) {
  const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));
  if (points.length === 0 || distance(points.at(-1), goal) > 1.5) return NaN;
  return points.slice(1).reduce((sum, point, at) => sum + distance(point, points[at]), 0);
}

export const ours = {
  name: "recast-nav",
  bakers: [(level) => bake(level)],
  /** The surface that the peers give. */
  bakeWithCells: (level) => bake(level, { fit: "cells" }),
  changedGround(level, houses) {
    const world = new World(level);
    const { mesh } = world;
    mesh.buildTables();
    houses.forEach((each) => world.addGeometry(each));
    world.update();
    return {
      mesh,
      edit(x, z) {
        const id = world.addGeometry(house(x, z));
        world.update();
        world.removeGeometry(id);
        world.update();
      },
      findPath: (start, goal) => mesh.findPath(start, goal),
      lengthOf: (path) => (path.status === "complete" ? path.length : NaN),
      crowd(trips) {
        const crowd = new Crowd(mesh);
        crowd.goTo(
          crowd.addMany(trips.map((trip) => trip[0])),
          trips.map((trip) => trip[1]),
        );
        return { step: (seconds) => (crowd.step(seconds), crowd.points()), free: () => crowd.free() };
      },
    };
  },
};

const RECAST = {
  cs: 0.3,
  ch: 0.2,
  walkableSlopeAngle: 45,
  walkableHeight: 10,
  walkableClimb: 4,
  walkableRadius: 2,
  maxEdgeLen: 40,
};
const vector = ([x, y, z]) => ({ x, y, z });

function recastMesh(generate, { positions, indices }, more) {
  const { navMesh, error } = generate(positions, indices, { ...RECAST, ...more });
  if (!navMesh) throw new Error(error);
  return Object.assign(navMesh, { free: () => navMesh.destroy() });
}

export const recastNavigation = {
  name: "recast-navigation",
  bakers: [
    (level) => recastMesh(generators.generateTiledNavMesh, level, { tileSize: 64 }),
    (level) => recastMesh(generators.generateSoloNavMesh, level),
  ],
  changedGround(level, houses) {
    const mesh = this.bakers[0](merge([level, ...houses]));
    // Its default limits would cut long paths short.
    const query = new recast.NavMeshQuery(mesh, { maxNodes: 65535 });
    const options = { halfExtents: vector(REACH), maxPathPolys: 1024 };
    return {
      findPath: (start, goal) => query.computePath(vector(start), vector(goal), options),
      lengthOf: ({ path }, goal) =>
        lengthOf(
          path.map(({ x, y, z }) => [x, y, z]),
          goal,
        ),
      crowd(trips) {
        const crowd = new recast.Crowd(mesh, { maxAgents: trips.length, maxAgentRadius: BODY.radius });
        const agents = trips.map(([start]) => crowd.addAgent(vector(start), { ...BODY, updateFlags: UPDATE_FLAGS }));
        agents.forEach((agent, at) => agent.requestMoveTarget(vector(trips[at][1])));
        const points = new Float32Array(3 * trips.length);
        const step = (seconds) => {
          crowd.update(seconds);
          agents.forEach(
            (agent, at) => ({ x: points[3 * at], y: points[3 * at + 1], z: points[3 * at + 2] } = agent.position()),
          );
          return points;
        };
        return { step, free: () => crowd.destroy() };
      },
    };
  },
};

const NAVCAT = {
  cellSize: 0.3,
  cellHeight: 0.2,
  tileSizeVoxels: 64,
  tileSizeWorld: 64 * 0.3,
  walkableRadiusVoxels: 2,
  walkableRadiusWorld: 0.6,
  walkableClimbVoxels: 4,
  walkableClimbWorld: 0.9,
  walkableHeightVoxels: 10,
  walkableHeightWorld: 2,
  walkableSlopeAngleDegrees: 45,
  borderSize: 5,
  minRegionArea: 64,
  mergeRegionArea: 400,
  maxSimplificationError: 1.3,
  maxEdgeLength: 40,
  maxVerticesPerPoly: 6,
  detailSampleDistance: 1.8,
  detailSampleMaxError: 0.2,
};

export const navcat = {
  name: "navcat",
  bakers: [
    (level) => blocks.generateTiledNavMesh(level, NAVCAT).navMesh,
    (level) => blocks.generateSoloNavMesh(level, { ...NAVCAT, borderSize: 0 }).navMesh,
  ],
  changedGround(level, houses) {
    const [mesh, queryFilter] = [this.bakers[0](merge([level, ...houses])), cat.DEFAULT_QUERY_FILTER];
    return {
      findPath: (start, goal) => cat.findPath(mesh, start, goal, REACH, queryFilter),
      lengthOf: ({ path }, goal) =>
        lengthOf(
          path.map((point) => point.position),
          goal,
        ),
      crowd(trips) {
        const crowd = blocks.crowd.create(BODY.radius);
        const agents = trips.map(([start, goal]) => {
          // It moves the array that it is given.
          const id = blocks.crowd.addAgent(crowd, mesh, [...start], {
            ...BODY,
            updateFlags: UPDATE_FLAGS,
            queryFilter,
          });
          const target = cat.findNearestPoly(cat.createFindNearestPolyResult(), mesh, goal, REACH, queryFilter);
          blocks.crowd.requestMoveTarget(crowd, id, target.nodeRef, target.position);
          return crowd.agents[id];
        });
        const points = new Float32Array(3 * trips.length);
        const step = (seconds) => {
          blocks.crowd.update(crowd, mesh, seconds);
          agents.forEach((agent, at) => points.set(agent.position, 3 * at));
          return points;
        };
        return { step };
      },
    };
  },
};
