// The geometry of the shapes that the user places.

/** @import { Point, Prism, Shape } from "../types.js" */

export const SIDES = 32;

/**
 * @param {Point} centre
 * @param {number} radius
 * @returns {[number, number][]}
 */
export const roundOutline = ([x, , z], radius) =>
  Array.from({ length: SIDES }, (_, side) => {
    const angle = (2 * Math.PI * side) / SIDES;
    return [x + radius * Math.sin(angle), z + radius * Math.cos(angle)];
  });

/**
 * @param {Shape} shape
 * @returns {Prism}
 */
export function asPrism(shape) {
  if ("prism" in shape) return shape.prism;
  const { base, radius, height } = shape.cylinder;
  return { outline: roundOutline(base, radius), low: base[1], high: base[1] + height };
}

/** @param {Prism} prism @returns {number} As seen from above. The sign gives the winding. */
export const signedArea = ({ outline }) =>
  outline.reduce((sum, [x, z], corner) => {
    const [nextX, nextZ] = outline[(corner + 1) % outline.length];
    return sum + (x * nextZ - nextX * z) / 2;
  }, 0);

/**
 * Whether a segment comes within about `margin` of a convex prism. Its ends may be the same point.
 * @param {Prism} prism
 * @param {[Point, Point]} ends
 * @param {number} margin
 */
export function meets(prism, ends, margin) {
  const { outline, low, high } = prism;
  const winding = Math.sign(signedArea(prism)) || 1;
  /** @type {((point: Point) => number)[]} How far a point is outside each face. */
  const faces = [([, y]) => low - y, ([, y]) => y - high];
  outline.forEach(([fromX, fromZ], corner) => {
    const [toX, toZ] = outline[(corner + 1) % outline.length];
    const [alongX, alongZ] = [toX - fromX, toZ - fromZ];
    faces.push(([x, , z]) => (winding * (alongZ * (x - fromX) - alongX * (z - fromZ))) / (Math.hypot(alongX, alongZ) || 1));
  });
  let [enters, leaves] = [0, 1];
  for (const face of faces) {
    const [start, end] = ends.map((point) => face(point) - margin);
    if (start > 0 && end > 0) return false;
    if (start > 0) enters = Math.max(enters, start / (start - end));
    if (end > 0) leaves = Math.min(leaves, start / (start - end));
  }
  return enters <= leaves;
}

/** @type {(from: Point, to: Point) => number} */
export const distance = (from, to) => Math.hypot(...from.map((along, axis) => along - to[axis]));

/**
 * @param {Point} point
 * @param {[Point, Point]} segment Its ends may be the same point.
 */
export function distanceToSegment(point, [from, to]) {
  const along = from.reduce((sum, start, axis) => sum + (point[axis] - start) * (to[axis] - start), 0);
  const share = Math.min(Math.max(along / distance(from, to) ** 2 || 0, 0), 1);
  return distance(point, /** @type {Point} */ (from.map((start, axis) => start + share * (to[axis] - start))));
}
