import assert from "node:assert/strict";
import { test } from "node:test";

import { bake, Crowd, init, World } from "recast-nav";

import { AGENT, box, EAST, floor, near, refusal, walk, walled, WEST } from "./scenes.js";

await init();
const GAP = {
  box: [
    [14, 0, 23],
    [16, 2, 31],
  ],
};
const barrel = (x, z) => ({ cylinder: { base: [x, 0, z], radius: 1, height: 2 } });

test("an obstacle shows at the update, as in a fresh bake, and a crowd follows", () => {
  const world = new World(walled(), AGENT);
  const crowd = new Crowd(world.mesh);
  crowd.goTo(crowd.add(WEST), EAST);
  const door = world.addObstacle(GAP);
  assert.ok(world.pendingTiles > 1 && world.mesh.canReach(WEST, EAST));
  assert.deepEqual(world.update({ maxTiles: 1 }), []);
  assert.ok(world.update().length > 0);
  assert.deepEqual(world.mesh.toBytes(), bake(walled(), { ...AGENT, volumes: [{ ...GAP, obstacle: true }] }).toBytes());
  walk(crowd, 12);
  assert.deepEqual(crowd.states(), ["unreachable"]);
  world.removeVolume(door);
  world.update();
  walk(crowd, 20);
  assert.deepEqual(crowd.states(), ["arrived"]);
  assert.throws(() => world.moveVolume(door, GAP), refusal("stale"));
});

test("a box turns as three.js turns it", () => {
  const world = new World(floor(30), AGENT);
  world.addObstacle({
    box: [
      [8, 0, 14.5],
      [22, 2, 15.5],
    ],
    angle: Math.PI / 4,
  });
  world.update();
  assert.deepEqual([world.mesh.heightAt([18, 0, 12]), world.mesh.heightAt([18, 0, 18])], [undefined, 0]);
});

test("only loaded tiles have ground", () => {
  const world = new World(floor(60), AGENT, { loaded: false });
  world.loadTile(world.tileAt(WEST));
  assert.deepEqual(world.update(), [[0, 0, 0]]);
  assert.deepEqual([world.mesh.heightAt(WEST), world.mesh.heightAt([50, 0, 50])], [0, undefined]);
  assert.ok(world.tileKeys().length >= 16);
});

test("updates in a worker equal those here, through any mix of edits, updates and saves", async () => {
  const level = [floor(60), { ...floor(20), transform: [62, 0, 0] }];
  const settings = { ...AGENT, tileSize: 32, seeds: [WEST], areas: [{ name: "mud", cost: 3 }], generatedLinks: {} };
  let worlds = [new World(level, settings), await World.bakeInWorker(level, settings)];
  assert.deepEqual(worlds[1].mesh.toBytes(), bake(level, settings).toBytes());
  const both = (edit) => {
    const [first, second] = worlds.map(edit);
    assert.deepEqual(second, first);
    return first;
  };
  both((world) => world.mesh.buildTables());
  const crate = both((world) => world.addGeometry(box([0, 0, 0], [3, 3, 3])));
  const mud = both((world) => world.addVolume({ ...barrel(9, 9), area: "mud", margin: 2 }));
  const obstacles = [];
  let seed = 1;
  const random = (end) => (seed = (seed * 48271) % 2147483647) % end;
  const edits = [
    (world, x, z) => world.moveGeometry(crate, [x, 0, z]),
    (world, x, z) => world.moveVolume(mud, barrel(x, z)),
    (world, x, z) => world.unloadTile(world.tileAt([x, 0, z])),
    (world) => world.tileKeys().forEach((key) => world.loadTile(key)),
    (world, x, z) => world.mesh.addOverride({ low: [x, -1, z], high: [x + 1, 1, z + 1], setFlags: 8 }),
  ];
  for (let round = 0; round < 30; round++) {
    const [edit, x, z] = [edits[random(edits.length)], 8 + random(55), 8 + random(20)];
    both((world) => edit(world, x, z));
    obstacles.push(both((world) => world.addObstacle(barrel(x, z))));
    if (round % 3 === 2) both((world) => world.removeVolume(obstacles[round - 2]));
    if (round === 20) worlds = worlds.map((world) => World.fromBytes(world.toBytes()));
    assert.deepEqual(await (round % 7 === 3 ? worlds[1].update() : worlds[1].updateInWorker()), worlds[0].update());
    both((world) => world.mesh.toSnapshot());
  }
  both((world) => world.removeGeometry(crate));
  both((world) => world.regenerateLinks());
});

test("the worker sees an edit as it was made, and a later one in the next update", async () => {
  const world = await World.bakeInWorker(floor(200), AGENT);
  const shape = barrel(9, 9);
  world.addObstacle(shape);
  world.addObstacle({
    box: [
      [0, 0, 100],
      [200, 2, 150],
    ],
  });
  shape.cylinder.base[0] = 30;
  let later;
  await world.updateInWorker({ onProgress: () => (later ??= world.addObstacle(barrel(9, 13))) });
  const heights = () =>
    [
      [9, 0, 9],
      [30, 0, 9],
      [9, 0, 13],
    ].map((point) => world.mesh.heightAt(point));
  assert.deepEqual(heights(), [undefined, 0, 0]);
  const [first, second] = await Promise.all([world.updateInWorker(), world.updateInWorker()]);
  assert.deepEqual([first.length > 0, second, heights()], [true, [], [undefined, 0, undefined]]);
});

test("a cancelled update changes nothing, and the next one does its work", async () => {
  const world = new World(floor(200), AGENT);
  const [before, controller] = [world.mesh.revision, new AbortController()];
  world.addObstacle({
    box: [
      [0, 0, 50],
      [200, 2, 150],
    ],
  });
  const update = world.updateInWorker({ signal: controller.signal, onProgress: () => controller.abort() });
  await assert.rejects(update, { name: "AbortError" });
  assert.equal(world.mesh.revision, before);
  await world.updateInWorker();
  assert.equal(world.pendingTiles, 0);
  near(world.mesh.summary().planArea, 2 * 199 * 49, 30);
});

test("freeing a world ends its update", async () => {
  const world = await World.bakeInWorker(floor(200), AGENT);
  world.addObstacle({
    box: [
      [0, 0, 50],
      [200, 2, 150],
    ],
  });
  await assert.rejects(world.updateInWorker({ onProgress: () => setTimeout(() => world.free()) }), refusal("stale"));
});
