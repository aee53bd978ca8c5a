// Click to walk a character, drop crates in its way, and watch a crowd go round them.

import { Crowd, init, World } from "recast-nav";
import { CrowdHelper, levelOf, NavMeshHelper, PathHelper } from "recast-nav/three";
import * as THREE from "three";

import { block, makeView, makeYard } from "./scene.js";

const START = [-16, 0, 10];
const CRATE = 2;

const status = /** @type {HTMLElement} */ (document.querySelector("[role=status]"));
const { scene, camera, renderer } = makeView();
const [yard, crates] = [makeYard(), new THREE.Group()];

await init();
const world = await World.bakeInWorker(
  levelOf(yard),
  { agentRadius: 0.4, agentHeight: 1.8, maxClimb: 0.4, seeds: [START], fillClosedShapes: true },
  { onProgress: (done, total) => (status.textContent = `Baking: ${done} of ${total} tiles`) },
);
const { mesh } = world;

const crowd = new Crowd(mesh);
const hero = crowd.add(START, { speed: 7, acceleration: 20, priority: 255 });
const others = crowd.addMany(mesh.randomPoints(60, { seed: 1 }), { speed: 2.5 });
crowd.goTo(others, mesh.randomPoints(others.length, { seed: 2 }));

const [ground, path, bodies] = [new NavMeshHelper(mesh), new PathHelper(), new CrowdHelper(crowd)];
const marker = new THREE.Mesh(
  new THREE.ConeGeometry(0.5, 1).rotateX(Math.PI),
  new THREE.MeshLambertMaterial({ color: 0xd55e00 }),
);
scene.add(yard, crates, ground, path, bodies, marker);

/** @param {THREE.Intersection} hit */
function dropOrLiftCrate({ object, point }) {
  if (object.parent === crates) {
    world.removeVolume(object.userData.obstacle);
    crates.remove(object);
  } else {
    const crate = block([CRATE, CRATE, CRATE], point.toArray(), 0xa9713c);
    const { min, max } = new THREE.Box3().setFromObject(crate);
    crate.userData.obstacle = world.addObstacle({ box: [min, max] });
    crates.add(crate);
  }
  world.updateInWorker();
}

renderer.domElement.addEventListener("click", ({ clientX, clientY }) => {
  const ray = new THREE.Raycaster();
  ray.setFromCamera(new THREE.Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight), camera);
  const [hit] = ray.intersectObjects([yard, crates]);
  if (!hit) return;
  if (new FormData(document.forms[0]).get("tool") === "crate") dropOrLiftCrate(hit);
  else crowd.goTo(hero, mesh.nearest(hit.point) ?? hit.point);
});

let [lastTime, arrivals] = [performance.now(), 0];
renderer.setAnimationLoop(() => {
  const seconds = Math.min((performance.now() - lastTime) / 1000, 0.25);
  lastTime = performance.now();
  for (const { agent, kind } of crowd.step(seconds)) {
    if (agent === hero || !["arrived", "unreachable", "blocked"].includes(kind)) continue;
    if (kind === "arrived") arrivals++;
    crowd.goTo(agent, mesh.randomPoints(1));
  }

  const { point, goal, state } = crowd.agent(hero);
  marker.position.fromArray(point).y += 2.6;
  path.update(goal && mesh.findPath(point, goal, { followGround: true }));
  ground.update();
  bodies.update();
  const area = mesh.summary().planArea.toFixed(0);
  status.textContent = `Character: ${state} · Ground: ${area} m² · Errands done: ${arrivals}`;
  renderer.render(scene, camera);
});
