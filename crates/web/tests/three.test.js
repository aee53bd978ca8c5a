import assert from "node:assert/strict";
import { test } from "node:test";

import { bake, Crowd, init, World } from "recast-nav";
import { CrowdHelper, levelOf, NavMeshHelper, PathHelper } from "recast-nav/three";
import * as THREE from "three";

import { AGENT, floor, near } from "./scenes.js";

await init();
const plane = (side) => new THREE.PlaneGeometry(side, side).rotateX(-Math.PI / 2);
const at = (x, y, z) => new THREE.Matrix4().makeTranslation(x, y, z);

test("meshes, instances and batches land where they are drawn", () => {
  const group = new THREE.Group();
  group.position.set(100, 5, 0);
  group.scale.x = -1;
  new THREE.Scene().add(group).position.y = 1;

  const instanced = new THREE.InstancedMesh(plane(6).toNonIndexed(), undefined, 3);
  [10, 20, 30].forEach((x, id) => instanced.setMatrixAt(id, at(x, 0, 0)));
  instanced.count = 2;
  const batch = new THREE.BatchedMesh(9, 99, 99);
  const [, small] = [plane(50), plane(6)].map((shape) => batch.addGeometry(shape));
  const ids = [40, 50, 60].map((x) => [batch.addInstance(small), x]);
  ids.forEach(([id, x]) => batch.setMatrixAt(id, at(x, 0, 0)));
  batch.deleteInstance(ids[0][0]).setVisibleAt(ids[2][0], false);
  const hidden = new THREE.Mesh(plane(200));
  hidden.visible = false;
  group.add(new THREE.Mesh(plane(6)), instanced, batch, hidden, new THREE.Line(plane(200)));

  const mesh = bake(levelOf(group), AGENT);
  const found = [0, 10, 20, 30, 40, 50, 60].filter((x) => mesh.heightAt([100 - x, 6, 0]) !== undefined);
  assert.deepEqual(found, [0, 10, 20, 50]);
  near(mesh.summary().planArea, 4 * 25, 2);
  assert.equal(levelOf(group, (each) => !each.visible).length, 1);
});

test("interleaved, normalised positions are read, and a mesh gets its area", () => {
  const corners = new Int8Array([0, 0, 0, 9, 0, 0, 127, 9, 127, 0, 0, 9]);
  const position = new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(corners, 4), 3, 0, true);
  const pond = new THREE.Mesh(new THREE.BufferGeometry().setAttribute("position", position));
  pond.scale.setScalar(20);
  const mesh = bake(
    levelOf(pond, () => ({ area: "water" })),
    { ...AGENT, areas: [{ name: "water" }] },
  );
  assert.equal(mesh.polygonAt(new THREE.Vector3(5, 0, 5)).area, "water");
  near(mesh.summary().bounds[1][0], 18.8, 0.5);
});

test("helpers follow the mesh, a path and a crowd, and are never baked", () => {
  const world = new World(floor(30), AGENT);
  const crowd = new Crowd(world.mesh);
  const helpers = [new NavMeshHelper(world.mesh), new PathHelper("red", 2), new CrowdHelper(crowd)];
  const boundsOf = (helper) => {
    const { min, max } = new THREE.Box3().setFromObject(helper);
    return [...min, ...max];
  };
  world.addObstacle({
    box: [
      [20, 0, -1],
      [31, 2, 31],
    ],
  });
  world.update();
  crowd.addMany([5, 0, 5, 9, 0, 7]);
  helpers[0].update();
  helpers[1].update(world.mesh.findPath([5, 0, 5], [9, 0, 5]));
  helpers[2].update();
  near(boundsOf(helpers[0]), [0.5, 0, 0.5, 19.5, 0, 29.5], 0.15);
  near(boundsOf(helpers[1]), [5, 0, 4, 9, 0, 6], 0.15);
  near(boundsOf(helpers[2]), [4.5, 0, 4.5, 9.5, 2, 7.5]);
  assert.deepEqual(levelOf(new THREE.Scene().add(...helpers)), []);
  helpers.forEach((helper) => helper.dispose());
});
