// The eye: it orbits a target, and keeps its depth range tight round what there is to see.

/** @import { Point } from "../types.js" */

import { Box3, OrbitControls, PerspectiveCamera, Spherical, Vector3 } from "../vendor/three.js";

const FIRST_DIRECTION = new Vector3(0.38, 0.8, 0.68);
/** The share of the view that a framed level fills. */
const FILL = 0.92;

export class Camera {
  eye = new PerspectiveCamera(35);
  bounds = new Box3(new Vector3(), new Vector3());
  /** @type {Float32Array} The level's vertices, which frame it more tightly than its bounds. */
  points = new Float32Array();
  #controls;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} onChange
   */
  constructor(canvas, onChange) {
    this.eye.position.copy(FIRST_DIRECTION);
    this.#controls = new OrbitControls(this.eye, canvas);
    this.#controls.zoomToCursor = true;
    // Panning along the ground keeps the target on it, so that zooming never stalls in mid-air.
    this.#controls.screenSpacePanning = false;
    this.#controls.addEventListener("change", onChange);
  }

  get target() {
    return this.#controls.target;
  }

  /**
   * The view stays where it is, unless the level has become quite another size.
   * @param {[Point, Point]} corners
   */
  setBounds([low, high]) {
    const bounds = new Box3(new Vector3(...low), new Vector3(...high));
    const change = bounds.min.distanceTo(this.bounds.min) + bounds.max.distanceTo(this.bounds.max);
    const size = Math.min(...[bounds, this.bounds].map(({ min, max }) => min.distanceTo(max)));
    this.bounds = bounds;
    if (change > size) this.frame();
  }

  /** Keeps the direction, and moves to where everything just fits. */
  frame() {
    const { eye, bounds } = this;
    const [middle, toView] = [bounds.getCenter(new Vector3()), eye.quaternion.clone().invert()];
    const tall = FILL * Math.tan((eye.fov * Math.PI) / 360);
    const spread = new Vector3(tall * eye.aspect, tall, 0);
    // Each side of the view is a plane of known tilt, which is pushed out until it has passed every point.
    const sides = new Box3();
    const [seen, edge] = [new Vector3(), new Vector3()];
    for (const point of this.#extremes()) {
      seen.copy(point).sub(middle).applyQuaternion(toView);
      sides.max.max(edge.copy(seen).addScaledVector(spread, seen.z));
      sides.min.min(edge.copy(seen).addScaledVector(spread, -seen.z));
    }
    const [{ x, y }, size] = [sides.min.clone().lerp(sides.max, 0.5), sides.max.clone().sub(sides.min)];
    const distance = Math.max(size.x / spread.x / 2, size.y / spread.y / 2, 1.1 * sides.max.z, 1e-3);
    this.target.set(x, y, 0).applyQuaternion(eye.quaternion).add(middle);
    eye.position.set(x, y, distance).applyQuaternion(eye.quaternion).add(middle);
    this.#controls.update();
  }

  /** The level's vertices, or without a level, the corners of the bounds. */
  *#extremes() {
    const { points, bounds } = this;
    const point = new Vector3();
    for (let at = 0; at < points.length; at += 3) {
      // A vertex that no triangle uses may lie anywhere.
      if (bounds.distanceToPoint(point.fromArray(points, at)) < 1e-3) yield point;
    }
    if (points.length > 0) return;
    const ends = [bounds.min, bounds.max];
    for (const { x } of ends) for (const { y } of ends) for (const { z } of ends) yield point.set(x, y, z);
  }

  lookFromAbove() {
    this.#move((offset) => Object.assign(offset, { phi: 0, theta: 0 }));
    this.frame();
  }

  /**
   * @param {number} round In radians.
   * @param {number} down
   */
  orbit(round, down) {
    this.#move((offset) => offset.set(offset.radius, offset.phi + down, offset.theta + round));
  }

  /** @param {number} factor */
  zoom(factor) {
    this.#move((offset) => (offset.radius *= factor));
  }

  /**
   * @param {number} right In shares of the distance to the target.
   * @param {number} nearer
   */
  pan(right, nearer) {
    const step = new Vector3(right, 0, nearer).multiplyScalar(this.#controls.getDistance());
    step.applyAxisAngle(this.eye.up, this.#controls.getAzimuthalAngle());
    this.eye.position.add(step);
    this.target.add(step);
    this.#controls.update();
  }

  /** @param {(offset: Spherical) => unknown} change */
  #move(change) {
    const offset = new Spherical().setFromVector3(this.eye.position.clone().sub(this.target));
    change(offset);
    this.eye.position.setFromSpherical(offset.makeSafe()).add(this.target);
    this.#controls.update();
  }

  /** Brings the matrices up to date. */
  updateMatrices() {
    const { eye, bounds } = this;
    const size = bounds.min.distanceTo(bounds.max);
    eye.far = 1.5 * (bounds.distanceToPoint(eye.position) + size) + 1e-3;
    eye.near = Math.max(this.#controls.getDistance() / 100, eye.far / 1e5);
    eye.updateProjectionMatrix();
    eye.updateMatrixWorld();
  }
}
