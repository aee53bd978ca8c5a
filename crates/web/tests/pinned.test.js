// The scene of `benches/tests/pinned/main.rs`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { crc32 } from "node:zlib";

import * as full from "recast-nav";
import * as query from "recast-nav/query";

import { citadelFile, fromCheckout } from "./scenes.js";

await Promise.all([full.init(), query.init()]);
const [level, settings] = [full.readObj(citadelFile()), { agentRadius: 0.4 }];
const hash = (array) => crc32(array).toString(16).padStart(8, "0");

const scenes = {
  "on this thread": async () => full.bake(level, settings),
  "from a worker": () => full.bakeInWorker(level, settings),
  "in a world": async () => (await full.World.bakeInWorker(level, settings)).mesh,
};

for (const [name, make] of Object.entries(scenes)) {
  test(`a bake, a path and a crowd have their pinned hashes ${name}`, async () => {
    const mesh = await make();
    const path = mesh.findPath([8, 0, 48], [4, 12, 4]);
    const crowd = new full.Crowd(mesh);
    for (let index = 0; index < 144; index++) {
      const [x, z] = [4 + 1.5 * (index % 36), 44 + 2 * Math.floor(index / 36)];
      crowd.goTo(crowd.add([x, 0, z]), [64 - x, 0, z - 22]);
    }
    for (let step = 0; step < 300; step++) crowd.step(1 / 32);

    const found = `bake ${hash(mesh.toBytes())}\npath ${hash(path.points)}\ncrowd ${hash(crowd.points())}\n`;
    assert.equal(found, readFileSync(fromCheckout("benches/tests/pinned/hashes.txt"), "utf8"));
  });
}

test("the entry for queries finds the same paths, and names what it lacks", () => {
  const bytes = full.bake(level, settings).toBytes();
  const [small, large] = [query, full].map(({ NavMesh }) => NavMesh.fromBytes(bytes));
  const [starts, goals] = [1, 2].map((seed) => small.randomPoints(200, { seed }));
  [small, large].forEach((mesh) => mesh.buildTables());
  assert.deepEqual(small.findPaths(starts, goals), large.findPaths(starts, goals));
  assert.throws(() => small.toBytes(), { code: "unavailable", message: /toBytes/ });
  assert.throws(() => small.findPaths(starts, goals, { shortest: true }), { code: "unavailable" });
  assert.throws(() => query.NavMesh.fromBytes(large.toSnapshot()), { code: "malformed" });
  assert.throws(() => query.NavMesh.fromBytes(new Uint8Array()), { code: "malformed" });
});
