// Lines and triangles for the shapes that the user places, in the form that a layer takes.

/** @import { Colour, Point, Shape } from "../types.js" */

import { SIDES, asPrism, roundOutline } from "./shapes.js";

export class DrawingBuilder {
  /** @type {Record<"lines" | "line_colours" | "triangles" | "triangle_colours", number[]>} */
  #numbers = { lines: [], line_colours: [], triangles: [], triangle_colours: [] };

  /**
   * @param {Point[]} points
   * @param {Colour} colour
   */
  polyline(points, colour) {
    for (let end = 1; end < points.length; end++) {
      this.#numbers.lines.push(...points[end - 1], ...points[end]);
      this.#numbers.line_colours.push(...colour);
    }
  }

  /**
   * @param {Point[]} corners Of a convex outline.
   * @param {Colour} colour
   */
  fill(corners, colour) {
    for (let last = 2; last < corners.length; last++) {
      this.#numbers.triangles.push(...corners[0], ...corners[last - 1], ...corners[last]);
      this.#numbers.triangle_colours.push(...colour);
    }
  }

  /**
   * @param {Point} centre
   * @param {number} radius
   * @param {Colour} colour
   */
  circle(centre, radius, colour) {
    const ring = roundOutline(centre, radius).map(([x, z]) => /** @type {Point} */ ([x, centre[1], z]));
    this.polyline([...ring, ring[0]], colour);
  }

  /**
   * @param {Point} foot
   * @param {number} height
   * @param {Colour} colour
   */
  flag(foot, height, colour) {
    /** @type {(aside: number, up: number) => Point} */
    const at = (aside, up) => [foot[0] + aside * height, foot[1] + up * height, foot[2]];
    this.circle(foot, 0.25 * height, colour);
    this.polyline([foot, at(0, 1.5)], colour);
    this.fill([at(0, 1.5), at(0, 1), at(0.7, 1.25)], colour);
  }

  /**
   * @param {[Point, Point]} corners
   * @param {Colour} colour
   */
  box([[left, low, near], [right, high, far]], colour) {
    /** @type {[number, number][]} */
    const outline = [[left, near], [left, far], [right, far], [right, near]];
    this.shape({ prism: { outline, low, high } }, colour, 0);
  }

  /**
   * @param {Shape} shape
   * @param {Colour} colour
   * @param {number} opacity Of its faces, from 0 to 255.
   */
  shape(shape, colour, opacity) {
    const { outline, low, high } = asPrism(shape);
    const [bottom, top] = [low, high].map((y) =>
      [...outline, outline[0]].map(([x, z]) => /** @type {Point} */ ([x, y, z])),
    );
    /** @type {Colour} */
    const fill = [colour[0], colour[1], colour[2], opacity];
    this.polyline(bottom, colour);
    this.polyline(top, colour);
    this.fill(top, fill);
    outline.forEach((_, side) => {
      if (outline.length < SIDES) this.polyline([bottom[side], top[side]], colour);
      this.fill([bottom[side], bottom[side + 1], top[side + 1], top[side]], fill);
    });
  }

  buffers() {
    const { lines, line_colours, triangles, triangle_colours } = this.#numbers;
    return {
      lines: new Uint8Array(new Float32Array(lines).buffer),
      line_colours: new Uint8Array(line_colours),
      triangles: new Uint8Array(new Float32Array(triangles).buffer),
      triangle_colours: new Uint8Array(triangle_colours),
    };
  }
}
