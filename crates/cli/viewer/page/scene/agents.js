// The crowd's bodies: one instanced mesh, however many there are.

/** @import { CrowdState, BinaryResponse } from "../types.js" */
/** @import { Viewport } from "./viewport.js" */

import { floats } from "../api.js";
import * as THREE from "../vendor/three.js";

/** The side view of a pawn of radius and height 1. */
const PROFILE = [[1, 0], [0.85, 0.58], [0.3, 0.7], [0.55, 0.8], [0.5, 0.94], [0, 1]];
/** How far into the future an agent's velocity line reaches, in seconds. */
const VELOCITY_SECONDS = 0.5;

export class Agents {
  #viewport;
  #body = new THREE.LatheGeometry(PROFILE.map(([x, y]) => new THREE.Vector2(x, y)), 10);
  #material = new THREE.MeshLambertMaterial();
  #bodies = new THREE.InstancedMesh(this.#body, this.#material, 0);
  #headings = new THREE.LineSegments(new THREE.BufferGeometry(), new THREE.LineBasicMaterial({ color: 0x0c2038 }));

  /** @param {Viewport} viewport */
  constructor(viewport) {
    this.#viewport = viewport;
    this.#material.clippingPlanes = this.#headings.material.clippingPlanes = viewport.clippingPlanes;
    this.#headings.frustumCulled = false;
    viewport.scene.add(this.#headings);
  }

  /** @param {number} count */
  #resize(count) {
    this.#bodies.removeFromParent().dispose();
    this.#bodies = new THREE.InstancedMesh(this.#body, this.#material, count);
    this.#bodies.frustumCulled = false;
    if (count > 0) this.#viewport.scene.add(this.#bodies);
    this.#headings.geometry.dispose();
    const ends = new THREE.BufferAttribute(new Float32Array(6 * count), 3);
    this.#headings.geometry = new THREE.BufferGeometry().setAttribute("position", ends);
  }

  /**
   * @param {BinaryResponse<CrowdState>} response
   * @param {number} [seconds] Since the step, for frames that come between two.
   */
  show({ value: { radius, height }, buffers }, seconds = 0) {
    const [positions, velocities] = [floats(buffers.positions), floats(buffers.velocities)];
    const count = positions.length / 3;
    if (count === 0 && this.#bodies.count === 0) return;
    if (count !== this.#bodies.count) this.#resize(count);
    const pose = new THREE.Matrix4().makeScale(radius, height, radius);
    const [colour, point, velocity] = [new THREE.Color(), new THREE.Vector3(), new THREE.Vector3()];
    const ends = this.#headings.geometry.getAttribute("position");
    for (let agent = 0; agent < count; agent++) {
      const [red, green, blue] = buffers.colours.subarray(4 * agent);
      this.#bodies.setColorAt(agent, colour.setHex((red << 16) | (green << 8) | blue));
      velocity.fromArray(velocities, 3 * agent);
      point.fromArray(positions, 3 * agent).addScaledVector(velocity, seconds);
      this.#bodies.setMatrixAt(agent, pose.setPosition(point));
      ends.setXYZ(2 * agent, point.x, point.y + 0.2 * height, point.z);
      point.addScaledVector(velocity, VELOCITY_SECONDS);
      ends.setXYZ(2 * agent + 1, point.x, point.y + 0.2 * height, point.z);
    }
    for (const buffer of [this.#bodies.instanceMatrix, this.#bodies.instanceColor, ends]) {
      if (buffer) buffer.needsUpdate = true;
    }
    this.#viewport.invalidate();
  }
}
