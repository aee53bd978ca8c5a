import assert from "node:assert/strict";
import { test } from "node:test";

import { bake, init, NavMesh } from "recast-nav";

import { AGENT, EAST, floor, MUDDY, near, refusal, walled, WEST } from "./scenes.js";

await init();
const mesh = bake(walled(), AGENT);
const NOWHERE = [500, 0, 500];
const ROUND_THE_WALL = 2 * Math.hypot(9, 19.5) + 2;

const swamp = () => bake(floor(30), MUDDY);

test("a path is a plain value that goes round the wall", () => {
  for (const options of [undefined, { shortest: true }, { followGround: true }]) {
    const path = mesh.findPath(WEST, { x: 25, y: 0, z: 5 }, options);
    assert.deepEqual(structuredClone(path), path);
    assert.equal(path.status, "complete");
    near(path.length, ROUND_THE_WALL, 0.6);
    near([...path.points.slice(0, 3), ...path.points.slice(-3)], [...WEST, ...EAST]);
  }
});

test("a batch of paths equals the single ones", () => {
  const goals = [EAST, NOWHERE, [6, 0, 9]];
  const { statuses, lengths, offsets, points } = mesh.findPaths(WEST, goals.flat());
  assert.deepEqual(statuses, ["complete", "offMesh", "complete"]);
  goals.forEach((goal, at) => {
    const path = mesh.findPath(WEST, goal);
    assert.deepEqual([lengths[at], points.subarray(offsets[at], offsets[at + 1])], [path.length, path.points]);
  });
  assert.throws(() => mesh.findPaths([WEST, WEST], goals), refusal("invalidValue", /^goals/));
});

test("the nearest goal is the nearest on foot", () => {
  const { goal, path } = mesh.findPathToNearest([13, 0, 5], [NOWHERE, [17, 0, 5], [3, 0, 5]]);
  assert.equal(goal, 2);
  near(path.length, 10);
});

test("a curve keeps from walls", () => {
  const curve = mesh.findCurve(WEST, EAST, { wallDistance: 1.5, spacing: 0.5 });
  assert.equal(curve.status, "complete");
  assert.equal(curve.reversing.length, Math.ceil(curve.length / 0.5) + 1);
  near(curve.points.slice(-3), EAST);
  assert.ok(Math.max(...curve.points.filter((_, at) => at % 3 === 2)) > 25.7);
});

test("surface queries meet the wall a radius before it", () => {
  near(mesh.nearest([14.7, 1, 5]), [14, 0, 5]);
  near(mesh.moveAlongSurface([13, 0, 5], [16, 0, 6]), [14, 0, 6]);
  const ray = mesh.castRay(WEST, EAST);
  near([...ray.point, ...ray.normal, ray.distance, Number(ray.blocked)], [14, 0, 5, -1, 0, 0, 9, 1]);
  assert.deepEqual([mesh.canWalkStraight(WEST, EAST), mesh.canWalkStraight(WEST, [9, 0, 9])], [false, true]);
  near(mesh.nearestWall([12, 0, 12], 5).distance, 2);
  mesh.wallsNear([12, 0, 12], 3).forEach((value, at) => at % 3 === 0 && near(value, 14));
  near(
    mesh.bestPlace([7, 0, 12], 4, ([x]) => x),
    [11, 0, 12],
    1.5,
  );
  assert.equal(
    mesh.bestPlace(WEST, 4, () => undefined),
    undefined,
  );
});

test("a point without ground is no error", () => {
  for (const point of [NOWHERE, [NaN, 0, 0], [Infinity, 0, 0]]) {
    const answers = [mesh.nearest(point), mesh.heightAt(point), mesh.polygonAt(point), mesh.castRay(point, WEST)];
    assert.deepEqual(answers, Array(4).fill(undefined));
    assert.equal(mesh.canReach(WEST, point), false);
    assert.equal(mesh.findCurve(point, WEST).status, "offMesh");
  }
});

test("random points follow their seed and their circle", () => {
  assert.deepEqual(mesh.randomPoints(9, { seed: 1 }), mesh.randomPoints(9, { seed: 1 }));
  assert.notDeepEqual(mesh.randomPoints(9), mesh.randomPoints(9));
  const points = mesh.randomPoints(100, { centre: [13, 0, 9], radius: 5 });
  assert.ok(points.every((value, at) => at % 3 || (value >= 8 && value < 14.1)));
  assert.throws(() => mesh.randomPoints(1, { centre: NOWHERE, radius: 5 }), refusal("noGround"));
});

test("filters refuse and price ground, with tables too and past the 16 that are kept", () => {
  const mesh = swamp();
  mesh.buildTables();
  for (let cost = 50; cost < 70; cost++) {
    assert.ok(mesh.findPath(WEST, EAST, { filter: { costs: { mud: cost } } }).length > 40);
    near(mesh.findPath(WEST, EAST, { filter: { costs: { mud: cost / 50 } } }).length, 20);
  }
  for (const filter of [{ exclude: 2 }, { include: ~2 }]) assert.ok(mesh.findPath(WEST, EAST, { filter }).length > 40);
});

test("links and overrides change paths, read back, and go stale", () => {
  const mesh = swamp();
  const lock = mesh.addOverride({ low: [14, -1, 0], high: [16, 1, 30], onlyArea: "mud", flags: 0 });
  assert.ok(mesh.findPath(WEST, EAST).length > 40);
  const rope = mesh.addLink({ start: [13, 0, 5], end: [17, 0, 5], twoWay: false, userId: 2 ** 50 });
  assert.deepEqual(mesh.findPath(WEST, EAST).links, [{ link: rope, index: 1 }]);
  assert.deepEqual(mesh.findPath(EAST, WEST).links, []);

  const restored = NavMesh.fromBytes(mesh.toSnapshot());
  assert.deepEqual([restored.links(), restored.overrides()], [mesh.links(), mesh.overrides()]);
  assert.equal(restored.links().get(rope).userId, 2 ** 50);
  restored.addOverride(restored.overrides().get(lock));

  mesh.setLink(rope, {
    ...mesh.links().get(rope),
    end: [
      [90, 0, 0],
      [90, 0, 2],
    ],
  });
  assert.deepEqual(mesh.looseLinks(), [rope]);
  mesh.removeLink(rope);
  mesh.removeOverride(lock);
  near(mesh.findPath(WEST, EAST).length, 20);
  assert.throws(() => mesh.removeLink(rope), refusal("stale"));
  assert.throws(() => mesh.removeOverride(lock), refusal("stale"));
});

test("a polygon's flags and area can be set, and a copy keeps the old ones", () => {
  const mesh = swamp();
  const [{ id }, before] = [mesh.polygonAt(WEST), mesh.copy()];
  mesh.setFlags(id, 1 << 31);
  mesh.setArea(id, "mud");
  assert.deepEqual(
    [mesh, before].map((it) => [it.polygonAt(WEST).flags, it.polygonAt(WEST).area]),
    [
      [2 ** 31, "mud"],
      [1, "ground"],
    ],
  );
  assert.ok(mesh.revision > before.revision);
});

test("a wider agent has less ground", () => {
  near(mesh.forRadius(2).castRay(WEST, EAST).point, [12.5, 0, 5]);
});

test("triangles and drawings cover the mesh", () => {
  const { positions, indices } = mesh.toTriangles();
  assert.equal(Math.max(...indices), positions.length / 3 - 1);
  const { lines, triangles } = mesh.drawing("island");
  assert.equal(triangles.positions.length, 3 * indices.length);
  assert.equal(lines.colours.length / 4, lines.positions.length / 3);
});
