import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";

import { bake, init, NavMesh, Streamer } from "recast-nav";

import { AGENT, floor, refusal, WEST } from "./scenes.js";

await init();
const bytes = bake(floor(200), AGENT).toBytes();
const FAR = [190, 0, 190];

const served = { bytes: 0, isDown: false };
const server = createServer(({ url, headers }, response) => {
  if (served.isDown || url === "/missing.nav") return response.writeHead(404).end();
  const range = url === "/ranges.nav" && headers.range?.match(/(\d+)-(\d+)/);
  const body = range ? bytes.subarray(Number(range[1]), Number(range[2]) + 1) : bytes;
  served.bytes += body.length;
  response.writeHead(range ? 206 : 200).end(body);
});
await once(server.listen(0, "127.0.0.1"), "listening");
after(() => server.close());
const urlOf = (name) => `http://127.0.0.1:${server.address().port}/${name}`;

test("tiles follow a point, from every kind of source", async () => {
  writeFileSync("streamed.nav", bytes);
  for (const source of [urlOf("ranges.nav"), new URL(urlOf("whole.nav")), new Blob([bytes]), "streamed.nav"]) {
    const streamer = await Streamer.open(source);
    assert.deepEqual(await streamer.update(WEST, { radius: 5 }), { loaded: [[0, 0, 0]], unloaded: [] });
    assert.equal(streamer.mesh.heightAt(WEST), 0);
    assert.deepEqual((await streamer.update([FAR], { radius: 30 })).unloaded, [[0, 0, 0]]);
    assert.equal(streamer.mesh.findPath(FAR, WEST).status, "unloaded");
    await streamer.update(WEST, { radius: 999 });
    assert.equal(streamer.mesh.findPath(FAR, WEST).status, "complete");
  }
});

test("only what is needed is fetched, and a failed fetch changes nothing", async () => {
  const streamer = await Streamer.open(urlOf("ranges.nav"));
  served.bytes = 0;
  await streamer.update(WEST, { radius: 5 });
  assert.ok(served.bytes > 0 && served.bytes < bytes.length / 100);
  served.isDown = true;
  await streamer.update(WEST, { radius: 5 });
  await assert.rejects(streamer.update(FAR, { radius: 5 }), refusal("io", /404/));
  served.isDown = false;
  assert.equal(streamer.mesh.heightAt(WEST), 0);
  assert.equal((await streamer.update(FAR, { radius: 1 })).unloaded.length, 1);
});

test("a missing or damaged file is named", async () => {
  await assert.rejects(NavMesh.load(urlOf("missing.nav")), refusal("io", /missing\.nav/));
  await assert.rejects(NavMesh.load("missing.nav"), /missing\.nav/);
  await assert.rejects(NavMesh.load("package.json"), refusal("malformed", /^package\.json/));
  await assert.rejects(Streamer.open(new Blob([bytes.slice(0, 99)])), refusal("malformed"));
  const cut = await Streamer.open(new Blob([bytes.slice(0, -9)]));
  await assert.rejects(cut.update(WEST, { radius: 999 }), refusal("malformed", /cut short/));
});
