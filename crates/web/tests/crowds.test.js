import assert from "node:assert/strict";
import { test } from "node:test";

import { bake, Crowd, init, NavMesh } from "recast-nav";

import { AGENT, EAST, floor, MUDDY, near, refusal, walk, walled, WEST } from "./scenes.js";

await init();
const open = bake(floor(30), MUDDY);
const ROW = [
  [5, 0, 5],
  [5, 0, 7],
  [5, 0, 9],
  [5, 0, 11],
];
const kinds = (events) => events.map((event) => event.kind);

test("agents take orders in bulk, and arrive", () => {
  const crowd = new Crowd(open);
  const ids = crowd.addMany(ROW, { speed: 5 });
  const goals = ROW.map(([, y, z]) => [25, y, z]);
  crowd.goTo(ids, goals);
  const events = walk(crowd, 8);
  assert.deepEqual(new Set(events.map((event) => event.agent)), new Set(ids));
  assert.deepEqual([kinds(events), crowd.states()], Array(2).fill(Array(4).fill("arrived")));
  assert.deepEqual([crowd.ids(), crowd.size], [ids, 4]);
  near(crowd.points(), goals.flat(), 0.15);
  near(crowd.sizes().slice(0, 2), [0.5, 2]);
  near(crowd.agent(ids[1]).goal, goals[1]);
  assert.ok(crowd.drawing().lines.positions.length > 0 && crowd.drawing(ids[0]).lines.positions.length > 0);
});

test("a batch with one bad member does nothing", () => {
  const crowd = new Crowd(open);
  assert.throws(() => crowd.addMany([WEST, [500, 0, 0]]), refusal("noGround"));
  const [gone, kept] = crowd.addMany([WEST, EAST]);
  crowd.remove(gone);
  crowd.add(WEST);
  assert.throws(() => crowd.goTo([kept, gone], [9, 0, 9]), refusal("stale"));
  assert.deepEqual([crowd.size, crowd.has(gone), crowd.has(kept), crowd.agent(kept).state], [2, false, true, "idle"]);
});

test("retuning changes only what it names, and a filter sends an agent round the mud", () => {
  const crowd = new Crowd(open);
  const id = crowd.add(WEST, { radius: 0.3, mass: 4 });
  const { settings } = crowd.agent(id);
  crowd.retune(id, { speed: 6, filter: { exclude: 2 } });
  assert.deepEqual(crowd.agent(id).settings, { ...settings, speed: 6 });
  near([settings.radius, settings.mass], [0.3, 4]);
  crowd.goTo(id, EAST);
  walk(crowd, 3);
  assert.ok(crowd.agent(id).point[2] > 15);
});

test("direct orders move, turn, pause and stop", () => {
  const crowd = new Crowd(open);
  const [id, player] = [crowd.add(WEST), crowd.add(EAST, { control: "game" })];
  crowd.moveAt(id, [0, 0, 2]);
  walk(crowd, 1);
  near(crowd.velocities().slice(0, 3), [0, 0, 2]);
  crowd.setPaused(id);
  assert.equal(crowd.states()[0], "paused");
  crowd.setPaused(id, false);
  crowd.stop(id);
  crowd.teleport(id, [20, 0, 20]);
  crowd.setHeading(id, [1, 0, 0]);
  crowd.face(player, [-1, 0, 0]);
  crowd.setPoint(player, [25, 0, 25]);
  walk(crowd, 1);
  near([...crowd.points(), ...crowd.headings()], [20, 0, 20, 25, 0, 25, 1, 0, 0, -1, 0, 0]);
  crowd.follow(id, player);
  walk(crowd, 4);
  near(crowd.agent(id).point, [25, 0, 25], 1.5);
  assert.throws(() => crowd.setPoint(id, WEST), refusal("movedByCrowd", new RegExp(String(id))));
});

test("a group forms a line, and surrounds", () => {
  const crowd = new Crowd(open);
  const ids = crowd.addMany(ROW);
  crowd.goTogether(ids, [22, 0, 15], { formation: "line", facing: [1, 0, 0] });
  walk(crowd, 15);
  near(
    crowd.points().filter((_, at) => at % 3 === 0),
    Array(4).fill(22),
    0.3,
  );
  crowd.surround(ids.slice(1), ids[0]);
  assert.equal(crowd.agent(ids[1]).leader, ids[0]);
  crowd.goTogether(ids[0], [10, 0, 10], { formation: [[0, 3]], facing: [1, 0, 0] });
  walk(crowd, 15);
  near(crowd.agent(ids[0]).point, [13, 0, 10], 0.3);
});

test("areas announce agents", () => {
  const crowd = new Crowd(open);
  crowd.setAreaSettings("mud", { speedFactor: 0.5, notice: 1 });
  crowd.goTo(crowd.add(WEST), EAST);
  const events = walk(crowd, 10);
  assert.deepEqual(kinds(events), ["areaAhead", "areaEntered", "areaLeft", "arrived"]);
  assert.equal(events[1].area, "mud");
});

test("the game or the crowd carries agents over links", () => {
  const mesh = bake(walled(), AGENT);
  const link = mesh.addLink({ start: [13, 0, 5], end: [17, 0, 5] });
  const crowd = new Crowd(mesh);
  const id = crowd.add([12, 0, 5], { manualLinks: true });
  crowd.goTo(id, [18, 0, 5]);
  assert.deepEqual(kinds(walk(crowd, 4)), ["linkStarted"]);
  assert.equal(crowd.agent(id).link.link, link);
  crowd.finishLink(id);
  assert.deepEqual(kinds(walk(crowd, 3)), ["arrived"]);
  crowd.retune(id, { manualLinks: false });
  crowd.setLinkSettings(link, { duration: 5 });
  crowd.goTo(id, [12, 0, 5]);
  assert.deepEqual([kinds(walk(crowd, 4)), kinds(walk(crowd, 4))], [["linkStarted"], ["linkFinished", "arrived"]]);
});

test("an agent boards moving ground at a dock, once that is open", () => {
  const crowd = new Crowd([open, bake(floor(8), AGENT)]);
  crowd.setTransform(1, [30, 0, 0]);
  const dock = crowd.addDock({ shore: 0, shorePoint: [29.5, 0, 4], carrier: 1, carrierPoint: [0.5, 0, 4], reach: 1.5 });
  crowd.setDockLocked(dock);
  const id = crowd.add(EAST);
  crowd.goTo(id, [5, 0, 4], { mesh: 1 });
  walk(crowd, 4);
  assert.deepEqual([crowd.dockStatus(dock).isOpen, crowd.agent(id).settings.mesh], [false, 0]);
  crowd.setDockLocked(dock, false);
  assert.ok(kinds(walk(crowd, 8)).includes("dockCrossed"));
  crowd.setTransform(1, [60, 0, 0]);
  walk(crowd, 1);
  near(crowd.agent(id).point, [65, 0, 4], 0.15);
  crowd.removeDock(dock);
  assert.throws(() => crowd.dockStatus(dock), refusal("stale"));
});

test("a wide agent keeps its radius", () => {
  const mesh = bake(walled(), AGENT);
  const crowd = new Crowd(mesh);
  assert.throws(() => crowd.add(WEST, { radius: 2 }), refusal("tooLarge"));
  mesh.setRadii([2]);
  near(crowd.agent(crowd.add([13.5, 0, 9], { radius: 2, keepsRadius: true })).point, [12.5, 0, 9]);
});

test("a saved crowd goes on bit for bit, and orders outlive a new mesh", () => {
  const crowd = new Crowd(open);
  const ids = crowd.addMany(ROW, { filter: { exclude: 2 } });
  crowd.goTogether(ids, EAST);
  walk(crowd, 2);
  const restored = Crowd.fromBytes(crowd.toBytes(), NavMesh.fromBytes(open.toSnapshot()));
  assert.deepEqual(walk(restored, 3), walk(crowd, 3));
  assert.deepEqual([restored.ids(), restored.points()], [ids, crowd.points()]);
  assert.throws(() => Crowd.fromBytes(crowd.toBytes().slice(0, 99), open), refusal("malformed"));

  crowd.replaceMesh(bake(floor(40), AGENT));
  walk(crowd, 20);
  assert.deepEqual(crowd.states(), Array(4).fill("arrived"));
});
