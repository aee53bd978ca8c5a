// The 3D view: the lit level and the layers over it. It is drawn only when something has changed.

/** @import { PickedPoint, Point } from "../types.js" */

import { floats, words, request } from "../api.js";
import * as THREE from "../vendor/three.js";
import { Camera } from "./camera.js";
import { Layer } from "./layer.js";
import { shadeByHeight, shadedHeights } from "./shading.js";

export class Viewport {
  scene = new THREE.Scene();
  /** @type {(() => void)[]} Called after each frame. */
  afterFrame = [];
  /** Whether the ground layer keeps clear of walls, so that it can be pulled forward unseen. */
  isGroundEroded = true;
  /** For the materials of whatever is drawn at its true height. */
  clippingPlanes = [new THREE.Plane(new THREE.Vector3(0, -1, 0))];
  #renderer;
  #level = new THREE.Mesh(
    new THREE.BufferGeometry(),
    shadeByHeight(new THREE.MeshLambertMaterial({ color: 0xd4d0c9, flatShading: true, clippingPlanes: this.clippingPlanes })),
  );
  #isLevelPicked = true;
  /** @type {number | null} */
  #cut = null;
  #lift = 0;
  #isLevelReplaced = false;
  #isStale = false;

  invalidate = () => {
    if (!this.#isStale) requestAnimationFrame(() => this.#isStale && this.#draw());
    this.#isStale = true;
  };

  /** The stage or the mesh. */
  ground = new Layer({ order: 1, lineWidth: 1.4, isLit: true }, this.invalidate);
  /** Volumes, links and seeds. */
  placed = new Layer({ order: 2, lineWidth: 1.6 }, this.invalidate);
  /** The tool's answer. */
  answer = new Layer({ order: 3, lineWidth: 3, showsThrough: true }, this.invalidate);
  #layers = [this.ground, this.placed, this.answer];

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    try {
      this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    } catch (cause) {
      throw new Error("the viewer needs WebGL 2, which this browser does not offer", { cause });
    }
    this.camera = new Camera(canvas, this.invalidate);
    // Together they give level ground its own colour, and each direction of wall another shade.
    const sun = new THREE.DirectionalLight(0xffffff, 1.55);
    sun.position.set(-0.3, 0.8, 0.52);
    const sky = new THREE.HemisphereLight(0xffffff, 0x474e5c, 1.9);
    sky.position.set(0.2, 1, 0);
    this.#level.frustumCulled = false;
    this.scene.add(sun, sky, this.#level, ...this.#layers.map((layer) => layer.group));
    this.#fitCanvas();
    // A new size clears the canvas, and waiting for the next frame would show it empty.
    new ResizeObserver(() => {
      this.#fitCanvas();
      this.#draw();
    }).observe(canvas);
  }

  #fitCanvas() {
    const { clientWidth, clientHeight } = this.canvas;
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(clientWidth, clientHeight, false);
    this.camera.eye.aspect = clientWidth / (clientHeight || 1);
  }

  #draw() {
    this.#isStale = false;
    this.camera.updateMatrices();
    const { min, max } = this.camera.bounds;
    shadedHeights.value.set(min.y, Math.min(max.y, this.#cut ?? max.y));
    // Between its samples the mesh may sink a little, and that should not look like a hole.
    const farthest = this.camera.bounds.distanceToPoint(this.camera.eye.position) + min.distanceTo(max) / 2;
    const pull = this.isGroundEroded ? Math.min((5 * this.#lift) / farthest, 0.01) || 0 : 0;
    for (const layer of this.#layers) {
      layer.lift = layer === this.ground && this.#isLevelReplaced ? 0 : this.#lift;
      layer.face(this.camera.eye.position, pull, this.#cut ?? 0);
    }
    this.#renderer.render(this.scene, this.camera.eye);
    for (const listener of this.afterFrame) listener();
  }

  /** @param {Record<string, Uint8Array<ArrayBuffer>>} buffers */
  setLevel({ vertices, indices }) {
    this.camera.points = floats(vertices);
    this.#level.geometry.dispose();
    this.#level.geometry = new THREE.BufferGeometry()
      .setAttribute("position", new THREE.BufferAttribute(floats(vertices), 3))
      .setIndex(new THREE.BufferAttribute(words(indices), 1));
    this.invalidate();
  }

  /**
   * @param {boolean} isWanted
   * @param {boolean} isReplaced Whether the ground layer is the level in another form.
   */
  showLevel(isWanted, isReplaced) {
    this.#level.visible = isWanted && !isReplaced;
    this.#isLevelPicked = isWanted || isReplaced;
    this.#isLevelReplaced = isReplaced;
    this.setBackFaces(this.#level.material.side === THREE.DoubleSide);
  }

  /** @param {boolean} areShown */
  setBackFaces(areShown) {
    this.#level.material.side = areShown ? THREE.DoubleSide : THREE.FrontSide;
    this.#level.material.needsUpdate = true;
    this.ground.setSide(this.#isLevelReplaced ? this.#level.material.side : THREE.DoubleSide);
    this.invalidate();
  }

  /** @param {number} lift How far the layers lie over the level, which would poke through them. */
  setLift(lift) {
    if (lift !== this.#lift) this.invalidate();
    this.#lift = lift;
  }

  /** @param {number | null} height Everything above it is hidden. */
  setCut(height) {
    this.#cut = height;
    this.#renderer.localClippingEnabled = height !== null;
    this.clippingPlanes[0].constant = height ?? 0;
    this.invalidate();
  }

  /**
   * Where a point is on the canvas, unless it is behind the eye.
   * @param {Point} point
   */
  project(point) {
    const { x, y, z } = new THREE.Vector3(...point).project(this.camera.eye);
    return z > 1 ? null : { x: ((1 + x) / 2) * this.canvas.clientWidth, y: ((1 - y) / 2) * this.canvas.clientHeight };
  }

  /**
   * What is seen at a place on the canvas, if anything.
   * @param {number} x
   * @param {number} y
   * @returns {Promise<PickedPoint | null>}
   */
  async pick(x, y) {
    this.camera.updateMatrices();
    const { eye } = this.camera;
    const across = new THREE.Vector2((2 * x) / this.canvas.clientWidth - 1, 1 - (2 * y) / this.canvas.clientHeight);
    const caster = new THREE.Raycaster();
    caster.setFromCamera(across, eye);
    const [from, to] = [eye.near, eye.far].map((distance) => caster.ray.at(distance, new THREE.Vector3()));
    const cut = this.#cut ?? Infinity;
    if (from.y > cut && to.y > cut) return null;
    if (from.y > cut) from.lerp(to, (from.y - cut) / (from.y - to.y));
    else if (to.y > cut) to.lerp(from, (to.y - cut) / (to.y - from.y));
    const back_faces = this.#level.material.side === THREE.DoubleSide;
    const { value } = await request("pick", { from: from.toArray(), to: to.toArray(), level: this.#isLevelPicked, back_faces });
    return value && { ...value, seenFrom: from.toArray() };
  }
}
