import assert from "node:assert/strict";
import { test } from "node:test";

import { bake, bakeInWorker, init, NavMesh, readObj } from "recast-nav";

import { AGENT, box, EAST, floor, near, refusal, walled, WEST } from "./scenes.js";

await init();

test("arrays, geometry and lists of it bake alike", async () => {
  const { positions, indices } = floor(20);
  const mesh = bake(new Float32Array(positions), new Uint16Array(indices), AGENT);
  near(mesh.summary().planArea, 19 * 19, 2);
  assert.deepEqual((await bakeInWorker(positions, indices, AGENT)).toBytes(), mesh.toBytes());
  const soup = indices.map((index) => positions.slice(3 * index, 3 * index + 3));
  assert.deepEqual(bake(soup.flat(), undefined, AGENT).toBytes(), mesh.toBytes());
  for (const level of [floor(20), [floor(20)], { positions: soup }]) {
    assert.deepEqual(bake(level, AGENT).toBytes(), mesh.toBytes());
  }
});

test("a transform is a matrix by columns, or an offset", () => {
  const doubled = [2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 100, 3, 0, 1];
  near(
    bake({ ...floor(10), transform: doubled }, AGENT)
      .summary()
      .bounds.flat(),
    [100.5, 3, 0.5, 119.5, 3, 9.5],
  );
  near(bake({ ...floor(10), transform: { x: 0, y: 7, z: 0 } }, AGENT).heightAt([5, 7, 5]), 7);
});

test("areas come from geometry, volumes and headroom", () => {
  const mesh = bake(
    [floor(30), { ...floor(10), transform: [30, 0, 0], area: "road" }, box([20, 2.5, 20], [28, 3, 28])],
    {
      ...AGENT,
      areas: [{ name: "road" }, { name: "mud", flags: 4 }, { name: "low", headroomUnder: 3 }],
      volumes: [
        {
          prism: {
            outline: [
              [2, 2],
              [2, 8],
              [8, 8],
              [8, 2],
            ],
            low: -1,
            high: 1,
          },
          area: "mud",
        },
        { cylinder: { base: [15, 0, 15], radius: 2, height: 2 }, obstacle: true },
      ],
    },
  );
  const areas = [
    [35, 0, 5],
    [5, 0, 5],
    [24, 0, 24],
    [15, 0, 5],
  ].map((point) => mesh.polygonAt(point).area);
  assert.deepEqual(areas, ["road", "mud", "low", "ground"]);
  assert.equal(mesh.polygonAt([5, 0, 5]).flags, 4);
  assert.equal(mesh.heightAt([15, 0, 17.3]), undefined);
});

test("seeds prune, links are generated, and a loose link is a warning", () => {
  const level = [floor(10), { ...floor(10), transform: [11, 0, 0] }];
  assert.equal(bake(level, { ...AGENT, seeds: [WEST] }).heightAt([15, 0, 5]), undefined);
  assert.ok(bake(level, { ...AGENT, generatedLinks: {} }).canReach(WEST, [15, 0, 5]));
  assert.match(bake(level, { links: [{ start: WEST, end: [90, 0, 0] }] }).warnings[0], /no ground/);
});

test("an OBJ file's parts keep their names", () => {
  const parts = readObj("v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\no Yard\nusemtl Grass\nf 1 2 3 4\n");
  assert.deepEqual(
    parts.map((it) => [it.name, it.material, it.positions.length]),
    [["Yard", "Grass", 18]],
  );
  assert.throws(() => readObj("v 0 0 0\nf 1 2 3\n"), { name: "NavMeshError", message: /line 2/ });
});

test("hand-made faces need no bake", () => {
  const mesh = NavMesh.fromPolygons(floor(4).positions, [[0, 1, 2, 3]]);
  near(mesh.findPath([0, 0, 0], [3, 0, 4]).length, 5);
});

test("a worker tells its progress, and leaves this thread free", async () => {
  const reports = [];
  let ticks = 0;
  const timer = setInterval(() => ticks++, 1);
  const mesh = await bakeInWorker(walled(), AGENT, { onProgress: (...report) => reports.push(report) });
  clearInterval(timer);
  assert.ok(ticks > 0);
  assert.deepEqual([reports[0][0], reports.at(-1)[0]], [1, reports[0][1]]);
  assert.equal(mesh.findPath(WEST, EAST).status, "complete");
});

test("a bake in a worker is cancelled by its signal, and rejects with its own errors", async () => {
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await assert.rejects(bakeInWorker(floor(2000), AGENT, options), { name: "AbortError" });
  await assert.rejects(bakeInWorker(floor(20), AGENT, options), { name: "AbortError" });
  await assert.rejects(bakeInWorker(floor(20), { maxSlope: 120 }), refusal("invalidValue", /^maxSlope/));
  await assert.rejects(bakeInWorker(floor(20), AGENT, { onProgress: () => assert.fail("mine") }), /mine/);
});

test("an OBJ file may have any byte-order mark", () => {
  const text = "\ufeffo Café\nv 0 0 0\nv 0 0 9\nv 9 0 9\nf 1 2 3\n";
  for (const bytes of [Buffer.from(text), Buffer.from(text, "utf16le"), Buffer.from(text, "utf16le").swap16()]) {
    assert.equal(readObj(bytes)[0].name, "Café");
  }
});
