import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

import { bake, Crowd, init, NavMesh, NavMeshError, World } from "recast-nav";

import { AGENT, EAST, floor, refusal, walk, walled, WEST } from "./scenes.js";

assert.throws(() => bake(floor(9)), refusal("notReady"));
await assert.rejects(init("missing.wasm"), /missing\.wasm/);
await init();
const mesh = bake(walled(), AGENT);

test("an error names the argument or the setting", () => {
  const cases = [
    [() => bake(floor(9), { agentRadius: -1 }), /^agentRadius: must/],
    [() => bake(floor(9), { agentRadius: "1" }), /^agentRadius must be a number/],
    [() => bake(floor(9), { agentradius: 1 }), /`agentradius` is unknown.*agentRadius/],
    [() => bake(floor(9), { fit: "tight" }), /^fit must be one of: exact, cells/],
    [() => bake(floor(9), { links: [{ start: WEST }] }), /^links\[0\]: end must be given/],
    [() => bake([floor(9), { ...floor(9), area: "lava" }]), /^level\[1\]: area: no area is called `lava`/],
    [() => bake([0, 0, 0], [0, 0, -1]), /indices\[2\] must be a whole number/],
    [() => mesh.findPath([1, 2], EAST), /^start must be a point/],
    [() => mesh.findPath(WEST, EAST, { filter: { exlude: 1 } }), /^filter: `exlude` is unknown/],
    [() => new Crowd(mesh).add(WEST, { turnRate: -1 }), /turnRate must/],
    [() => new Crowd({}), /takes a NavMesh/],
  ];
  for (const [mistake, message] of cases) assert.throws(mistake, refusal("invalidValue", message));
  assert.throws(() => bake(floor(0.5)), refusal("nothingWalkable"));
  assert.throws(() => NavMesh.fromBytes(mesh.toBytes().slice(0, -1)), refusal("malformed"));
});

test("no method breaks on any of these arguments", () => {
  const world = new World(walled(), AGENT);
  const crowd = new Crowd(world.mesh);
  const odd = [undefined, null, NaN, -1, 1e30, "x", 5n, {}, [], [NaN, 0, 0], [3e38, 0, 0], WEST, crowd.add(WEST)];
  for (const object of [world.mesh, world, crowd]) {
    const methods = Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(object)));
    for (const [name, { value }] of methods) {
      if (!value || ["constructor", "free", "updateInWorker"].includes(name)) continue;
      for (const args of odd.flatMap((first) => odd.map((second) => [first, second]))) {
        try {
          value.apply(object, args);
        } catch (error) {
          const isClean = error instanceof TypeError || (error instanceof NavMeshError && error.code !== "internal");
          assert.ok(isClean, `${name}(${args}): ${error}`);
        }
      }
    }
  }
  world.update();
  crowd.goTo(crowd.add(WEST), EAST);
  assert.equal(walk(crowd, 20).at(-1).kind, "arrived");
});

test("running out of memory is an error, after which all works", () => {
  assert.throws(() => bake({ positions: { length: 3 * 2 ** 28 } }), NavMeshError);
  assert.equal(bake(walled(), AGENT).findPath(WEST, EAST).status, "complete");
});

test("exceptions that pass through the module do not use up its stack", () => {
  const point = {
    get x() {
      throw new RangeError("mine");
    },
  };
  for (let round = 0; round < 10_000; round++) assert.throws(() => mesh.findPath(point, EAST), RangeError);
  assert.equal(mesh.findPath(WEST, EAST).status, "complete");
});

test("a trap spoils only the object that was being changed", (context) => {
  const [spoilt, other] = [new Crowd(mesh), new Crowd(mesh)];
  [spoilt, other].forEach((crowd) => crowd.goTo(crowd.add(WEST), [7, 0, 5]));
  const set = context.mock.method(Reflect, "set", () => assert.fail(new WebAssembly.RuntimeError("unreachable")));
  assert.throws(() => walk(spoilt, 3), refusal("internal"));
  set.mock.restore();
  assert.throws(() => spoilt.step(0.1), refusal("internal", /make a new one/));
  spoilt.free();
  assert.equal(walk(other, 3)[0].kind, "arrived");
});

test("what is freed says so, and a crowd keeps its mesh", () => {
  const own = mesh.copy();
  const crowd = new Crowd(own);
  own.free();
  own.free();
  assert.throws(() => own.nearest(WEST), refusal("stale", /freed/));
  assert.throws(() => new Crowd(own), refusal("stale"));
  crowd.goTo(crowd.add(WEST), [7, 0, 5]);
  assert.equal(walk(crowd, 3)[0].kind, "arrived");
});

test("what is forgotten is freed by the garbage collector", async () => {
  setFlagsFromString("--expose-gc");
  const [collect, bytes] = [runInNewContext("gc"), bake(floor(300), AGENT).toBytes()];
  // A copy of the package whose memory no other test has grown.
  const fresh = await import(`${import.meta.resolve("recast-nav")}?fresh`);
  await fresh.init();
  const sizes = [];
  for (let round = 0; round < 12; round++) {
    for (let count = 0; count < 10; count++) new fresh.Crowd(fresh.NavMesh.fromBytes(bytes));
    collect();
    await new Promise((resolve) => setTimeout(resolve, 10));
    sizes.push(process.memoryUsage().external);
  }
  assert.ok(sizes.at(-1) - sizes[2] < 20 * bytes.length, `${sizes} with ${bytes.length} bytes in a mesh`);
});
