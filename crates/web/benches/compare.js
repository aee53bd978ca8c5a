// Sets the package beside recast-navigation and navcat. It prints the tables of `docs/performance.md`.
// Usage, after `npm run build` in the folder above: npm ci && node compare.js [SIDE OF THE TOWN]

import { readFileSync } from "node:fs";

import { init, NavMesh, readObj, World } from "../dist/index.js";
import { navcat, ours, recastNavigation } from "./libraries.js";
import { house, merge, random, town } from "./levels.js";

const ROUNDS = 3;
const TOWN_SIDE = Number(process.argv[2] ?? 500);
const [PATHS, PATHS_AN_EDIT] = [200, 10];
const [AGENTS, STEPS] = [500, 150];

await init();
const libraries = [ours, recastNavigation, navcat];

/** Processor time in ms, which other programs on the machine disturb less than they do the clock. */
function time(work) {
  const before = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(before);
  return { ms: (user + system) / 1000, result };
}

/** The sides take turns, and each one's fastest round counts. The first also warms up the compilers. */
function fastest(sides, rounds = ROUNDS) {
  const runs = Array.from({ length: rounds + 1 }, () => sides.map((side) => side()));
  return sides.map((_, side) => runs.map((run) => run[side]).sort((a, b) => a.ms - b.ms)[0]);
}

const figure = (value) => String(Number(value.toPrecision(3)));
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

function report(work, [own, ...peers]) {
  const best = Math.min(...peers.map((peer) => peer.ms));
  row(work, ...[own, ...peers].map((side) => figure(side.ms)), `${(best / own.ms).toFixed(1)}×`);
}

function compareBakes(name, level, rounds) {
  const modes = libraries.flatMap((library) => library.bakers.map((bake) => ({ library, bake })));
  modes.push({ bake: ours.bakeWithCells });
  const side =
    ({ bake }) =>
    () => {
      const { ms, result } = time(() => bake(level));
      result.free?.();
      return { ms };
    };
  const times = fastest(modes.map(side), rounds);
  const best = (library) => ({
    ms: Math.min(...times.filter((_, at) => modes[at].library === library).map((it) => it.ms)),
  });
  report(`Bake ${name}, ${level.indices.length / 3} triangles`, libraries.map(best));
  report('The same with `fit: "cells"`', [times.at(-1), ...libraries.slice(1).map(best)]);
}

/** Pairs of points on the town's ground that are joined, and at least `distance` apart. */
function errands(mesh, count, distance) {
  const [points, pairs] = [mesh.randomPoints(40 * count, { seed: 1 }), []];
  for (let at = 0; pairs.length < count; at += 6) {
    const [start, goal] = [at, at + 3].map((first) => Array.from(points.subarray(first, first + 3)));
    if (Math.hypot(start[0] - goal[0], start[2] - goal[2]) > distance && mesh.canReach(start, goal))
      pairs.push([start, goal]);
  }
  return pairs;
}

const citadel = merge(readObj(readFileSync(new URL("../../../assets/citadel.obj", import.meta.url))));
const { level, houses } = town(TOWN_SIDE);
const notes = [];

row("Work, in ms", ...libraries.map((library) => library.name), "Speed beside the faster peer");
row("---", ...Array(4).fill("---:"));
compareBakes("the citadel", citadel, 10);
compareBakes("the town", level, 1);

const grounds = libraries.map((library) => library.changedGround(level, houses));
const pairs = errands(grounds[0].mesh, PATHS, TOWN_SIDE / 2);
const findPaths = (ground) => () => {
  const [total, next] = [{ ms: 0, updates: 0, lengths: [] }, random(2)];
  for (let first = 0; first < PATHS; first += PATHS_AN_EDIT) {
    total.updates += time(() => ground.edit?.(next() * TOWN_SIDE, next() * TOWN_SIDE)).ms;
    const { ms, result } = time(() =>
      pairs.slice(first, first + PATHS_AN_EDIT).map((pair) => ground.findPath(...pair)),
    );
    total.ms += ms / PATHS;
    total.lengths.push(...result.map((path, at) => ground.lengthOf(path, pairs[first + at][1])));
  }
  return total;
};
const paths = fastest(grounds.map(findPaths), 2 * ROUNDS);
report("A long path in the changing town", paths);
paths.forEach(({ lengths }, side) => {
  const ratios = lengths.map((length, at) => length / paths[0].lengths[at]).filter(Number.isFinite);
  const mean = ratios.reduce((sum, ratio) => sum + ratio) / ratios.length;
  notes.push(`${libraries[side].name}: ${ratios.length} of ${PATHS} paths complete, ${mean.toFixed(3)} of our length`);
});
notes.push(
  `our update for one house, with the tables' repair: ${figure(paths[0].updates / ((2 * PATHS) / PATHS_AN_EDIT))} ms`,
);

const trips = errands(grounds[0].mesh, AGENTS, 30);
const walk = (ground) => () => {
  const crowd = ground.crowd(trips);
  const { ms, result } = time(() => Array.from({ length: STEPS }, () => crowd.step(1 / 30)).at(-1));
  crowd.free?.();
  const moved = trips.map(([start], at) => Math.hypot(result[3 * at] - start[0], result[3 * at + 2] - start[2]));
  return { ms: ms / STEPS, moved: moved.reduce((sum, each) => sum + each) / AGENTS };
};
const crowds = fastest(grounds.map(walk), 2);
report(`A step of ${AGENTS} agents in the town`, crowds);
crowds.forEach(({ moved }, side) => notes.push(`${libraries[side].name}: agents moved ${figure(moved)} m on average`));

// What a worker leaves to the calling thread.
const world = await World.bakeInWorker(level);
const [snapshot, saved] = [world.mesh.toSnapshot(), world.toBytes()];
const loads = fastest(
  [() => NavMesh.fromBytes(snapshot), () => World.fromBytes(saved)].map((load) => () => time(() => load().free())),
);
notes.push(`taking in a baked mesh: ${figure(loads[0].ms)} ms; a baked world: ${figure(loads[1].ms)} ms`);
notes.push(`building the tables: ${figure(time(() => world.mesh.buildTables()).ms)} ms`);
const pauses = [];
for (const [[x, , z]] of pairs.slice(0, 21)) {
  const before = performance.eventLoopUtilization();
  world.addGeometry(house(x, z));
  await world.updateInWorker();
  pauses.push(performance.eventLoopUtilization(before).active);
}
notes.push(
  `the calling thread's share of a house's update: ${figure(pauses.sort((a, b) => a - b)[10])} ms by the clock`,
);
console.log(`\n${notes.join("\n")}`);
