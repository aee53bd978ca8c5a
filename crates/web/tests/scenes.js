import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const fromCheckout = (path) => join(process.env.CHECKOUT, path);
export const citadelFile = () => readFileSync(fromCheckout("assets/citadel.obj"));

export const AGENT = { agentRadius: 0.5 };

export function floor(width, depth = width) {
  return { positions: [0, 0, 0, 0, 0, depth, width, 0, depth, width, 0, 0], indices: [0, 1, 2, 0, 2, 3] };
}

export function box(low, high) {
  const corner = (number) => [0, 1, 2].map((axis) => ((number >> axis) & 1 ? high : low)[axis]);
  const sides = [
    [2, 6, 7, 3],
    [0, 1, 5, 4],
    [0, 2, 3, 1],
    [4, 5, 7, 6],
    [0, 4, 6, 2],
    [1, 3, 7, 5],
  ];
  return {
    positions: [0, 1, 2, 3, 4, 5, 6, 7].flatMap(corner),
    indices: sides.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]),
    walkable: false,
    solid: true,
  };
}

/** 30 by 30, with a wall at x = 15 that leaves a gap from z = 24 on. */
export const walled = () => [floor(30), box([14.5, 0, 0], [15.5, 3, 24])];
export const [WEST, EAST] = [
  [5, 0, 5],
  [25, 0, 5],
];

export function near(found, expected, tolerance = 0.05) {
  const [a, b] = [found, expected].map((value) => (typeof value === "number" ? [value] : Array.from(value)));
  const isNear = a.length === b.length && a.every((value, at) => Math.abs(value - b[at]) <= tolerance);
  assert.ok(isNear, `${a} is not near ${b}`);
}

/** What `assert.throws` expects of one of our errors. */
export const refusal = (code, message = /./) => ({ name: "NavMeshError", code, message });

export function walk(crowd, seconds) {
  return Array.from({ length: seconds * 30 }, () => crowd.step(1 / 30)).flat();
}

/** Settings that lay a strip of mud across most of a floor 30 wide. */
export const MUDDY = {
  ...AGENT,
  areas: [{ name: "mud", flags: 2 }],
  volumes: [
    {
      box: [
        [14, -1, 0],
        [16, 1, 24],
      ],
      area: "mud",
    },
  ],
};
