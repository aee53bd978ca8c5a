// One drawing from the server, on the graphics card.

import { floats, words } from "../api.js";
import * as THREE from "../vendor/three.js";
import { shadeByHeight } from "./shading.js";

/** A wide line costs six triangles, so past this many they are all one pixel wide. */
const MAX_WIDE_LINES = 100_000;

const LINEAR = Float32Array.from({ length: 256 }, (_, value) => {
  return new THREE.Color().setRGB(value / 255, 0, 0, THREE.SRGBColorSpace).r;
});

/**
 * Colours as the shaders want them: linear, and one for each vertex.
 * @param {Uint8Array} colours
 * @param {number} repeats
 */
function vertexColours(colours, repeats) {
  const linear = new Uint16Array(colours.length * repeats);
  for (let from = 0, to = 0; from < colours.length; from += 4) {
    for (let vertex = 0; vertex < repeats; vertex++) {
      for (let channel = 0; channel < 3; channel++) linear[to++] = 65535 * LINEAR[colours[from + channel]];
      linear[to++] = 257 * colours[from + 3];
    }
  }
  return new THREE.BufferAttribute(linear, 4, true);
}

/**
 * @param {Float32Array} points
 * @param {Uint8Array} colours
 * @param {number} corners Of each line or triangle.
 */
const geometry = (points, colours, corners) =>
  new THREE.BufferGeometry()
    .setAttribute("position", new THREE.BufferAttribute(points, 3))
    .setAttribute("color", vertexColours(colours, corners));

export class Layer {
  group = new THREE.Group();
  /** How far it lies above its true height. */
  lift = 0;
  #fills = new THREE.Group();
  #lines = new THREE.Group();
  #style;
  #onChange;
  #materials;
  /** Where the fills and the lines are cut. */
  #cuts = [0, 1].map(() => new THREE.Plane(new THREE.Vector3(0, -1, 0)));

  /**
   * @param {{ order: number, lineWidth: number, isLit?: boolean, showsThrough?: boolean }} style
   *   A layer of a higher order wins where two lie in the same place.
   * @param {() => void} onChange
   */
  constructor(style, onChange) {
    this.#style = style;
    this.#onChange = onChange;
    this.group.add(this.#fills, this.#lines);
    this.#fills.matrixAutoUpdate = this.#lines.matrixAutoUpdate = false;
    const fill = { vertexColors: true, side: THREE.DoubleSide, clippingPlanes: [this.#cuts[0]] };
    const translucent = { transparent: true, depthWrite: false };
    const line = { vertexColors: true, clippingPlanes: [this.#cuts[1]], ...translucent };
    const wide = { ...line, linewidth: style.lineWidth, clipping: true };
    this.#materials = {
      fill: style.isLit
        ? shadeByHeight(new THREE.MeshLambertMaterial({ ...fill, flatShading: true }))
        : new THREE.MeshBasicMaterial({ ...fill, ...translucent }),
      thin: new THREE.LineBasicMaterial(line),
      wide: new THREE.LineMaterial(wide),
      hidden: new THREE.LineMaterial({ ...wide, depthFunc: THREE.GreaterDepth, opacity: 0.2 }),
    };
  }

  /** @param {THREE.Side} side The faces of its triangles that are drawn. */
  setSide(side) {
    Object.assign(this.#materials.fill, { side, needsUpdate: true });
  }

  /** @param {Record<string, Uint8Array<ArrayBuffer>>} [buffers] Without any, the layer is emptied. */
  show(buffers) {
    for (const group of [this.#fills, this.#lines]) {
      group.children.forEach((child) => /** @type {THREE.Mesh} */ (child).geometry.dispose());
      group.clear();
    }
    if (buffers?.triangles.length) {
      const triangles = geometry(floats(buffers.triangles), buffers.triangle_colours, 3);
      this.#add(this.#fills, new THREE.Mesh(triangles, this.#materials.fill));
    }
    if (buffers?.lines.length) this.#addLines(floats(buffers.lines), buffers.line_colours);
    this.#onChange();
  }

  /**
   * Opaque lines are wide, and faint ones thin.
   * @param {Float32Array} points
   * @param {Uint8Array<ArrayBuffer>} colours
   */
  #addLines(points, colours) {
    const all = Array.from({ length: colours.length / 4 }, (_, line) => line);
    const isWide = (/** @type {number} */ line) => all.length <= MAX_WIDE_LINES && colours[4 * line + 3] === 255;
    const gather = (/** @type {number[]} */ lines) => {
      const [ends, packed] = [new Float32Array(6 * lines.length), words(colours)];
      lines.forEach((line, index) => ends.set(points.subarray(6 * line, 6 * line + 6), 6 * index));
      return { ends, tints: new Uint8Array(Uint32Array.from(lines, (line) => packed[line]).buffer) };
    };

    const thin = gather(all.filter((line) => !isWide(line)));
    this.#add(this.#lines, new THREE.LineSegments(geometry(thin.ends, thin.tints, 2), this.#materials.thin));
    const { ends, tints } = gather(all.filter(isWide));
    if (ends.length === 0) return;
    const linear = ends.map((_, index) => LINEAR[tints[4 * Math.floor(index / 6) + (index % 3)]]);
    const wide = new THREE.LineSegmentsGeometry().setPositions(ends).setColors(linear);
    this.#add(this.#lines, new THREE.LineSegments2(wide, this.#materials.wide));
    if (this.#style.showsThrough) this.#add(this.#lines, new THREE.LineSegments2(wide, this.#materials.hidden));
  }

  /**
   * @param {THREE.Group} group
   * @param {THREE.Object3D} object
   */
  #add(group, object) {
    object.frustumCulled = false;
    object.renderOrder = 2 * this.#style.order + (group === this.#lines ? 1 : 0);
    group.add(object);
  }

  /**
   * Shrinks the layer a little toward the eye. That moves no pixel, but wins the depth test against
   * the ground that it lies on, at any distance.
   * @param {THREE.Vector3} eye
   * @param {number} leastPull As a share of the distance.
   * @param {number} cut The true height above which it is hidden. The cut moves with the layer.
   */
  face(eye, leastPull, cut) {
    [this.#fills, this.#lines].forEach((group, extra) => {
      const pull = leastPull + 0.0008 * (this.#style.order + extra);
      group.matrix.makeScale(1 - pull, 1 - pull, 1 - pull);
      group.matrix.setPosition(pull * eye.x, pull * eye.y + this.lift * (1 + 0.25 * extra), pull * eye.z);
      group.matrixWorldNeedsUpdate = true;
      this.#cuts[extra].constant = new THREE.Vector3(0, cut, 0).applyMatrix4(group.matrix).y;
    });
  }
}
