// The tools that only ask: what is here, which way, how far.

/** @import { Bench, Colour, Key, Parcel, PathFacts, Spot, Tool } from "../types.js" */

import { ask, latest } from "../api.js";
import { capital, element, facts, figure, legend, place, reason } from "../dom.js";

/** @type {Record<string, Colour[]>} As the server's look over plain ground. */
const INK = { main: [[213, 94, 0, 255]], second: [[20, 20, 28, 255]], veil: [[176, 220, 245, 255]] };

/**
 * @typedef {object} Probe
 * @property {string} label
 * @property {string} help
 * @property {string[]} pins The first click places the first, and later clicks the last.
 * @property {Key[]} [keys]
 * @property {(spots: Spot[]) => Promise<[Parcel<unknown>, ...Node[]]>} answer
 */

/**
 * A tool whose answer follows its pins and the mesh.
 * @param {Bench} bench
 * @param {Probe} probe
 * @returns {Tool}
 */
function probeTool({ world, pins }, { label, help, keys, ...probe }) {
  /** @type {Spot[]} */
  let spots = [];
  let isChosen = false;
  const box = element("div", { className: "answer stack", role: "status" });
  const update = latest(async () => {
    /** @type {[Parcel<unknown> | undefined, ...Node[]]} */
    let answer = [undefined];
    try {
      if (spots.length === probe.pins.length) answer = await probe.answer(spots);
    } catch (error) {
      answer.push(element("p", { className: "problem" }, `${capital(reason(error))}.`));
    }
    const [parcel, ...nodes] = answer;
    if (!isChosen) return;
    world.answer.show(parcel?.buffers);
    box.replaceChildren(...nodes, ...(parcel && keys ? [legend(keys)] : []));
  });
  /** @type {(index: number, spot: Spot) => void} */
  const put = (index, spot) => {
    spots[index] = spot;
    refresh();
  };
  const movers = probe.pins.map((name, index) => pins.add(name, (spot) => put(index, spot)));
  function refresh() {
    isChosen = true;
    movers.forEach((move, index) => move(spots[index]?.point ?? null));
    update();
  }
  return {
    label,
    help,
    panel: [box],
    refresh,
    use: (spot, other) => put(other ? 0 : Math.min(spots.length, movers.length - 1), spot),
    leave() {
      isChosen = false;
      movers.forEach((move) => move(null));
    },
    reset() {
      spots = [];
      refresh();
    },
  };
}

/** @param {Bench} bench */
export const inspectTool = (bench) =>
  probeTool(bench, {
    label: "Inspect",
    help: "Click a spot to learn which polygon it is, or why it is not walkable.",
    pins: ["Here"],
    async answer([spot]) {
      const parcel = await ask("inspect", spot);
      const { why, polygon, part, material } = parcel.value;
      const sentence = why ?? (polygon ? "This spot is on the mesh." : "This spot is not on the mesh.");
      const about = facts([
        ["Point", place(spot.point)],
        ["Part", part],
        ["Material", material],
        ["Polygon", polygon && `${polygon.index}, with ${polygon.corners} corners`],
        ["Tile", polygon && `${polygon.tile[0]}, ${polygon.tile[1]}, layer ${polygon.tile[2]}`],
        ["Area", polygon && polygon.area],
        ["Flags", polygon && `0x${polygon.flags.toString(16)}`],
        ["Island", polygon && String(polygon.island ?? "none")],
        ["Size", polygon && `${figure(polygon.size, 2)} units²`],
      ]);
      return [parcel, element("p", {}, sentence), about];
    },
  });

/** @type {[string, (path: PathFacts) => string][]} */
const PATH_ROWS = [
  ["Length", (path) => figure(path.length, 2)],
  ["In plan", (path) => figure(path.plan_length, 2)],
  ["Cost", (path) => figure(path.cost, 2)],
  ["Points", (path) => figure(path.points)],
  ["Polygons", (path) => figure(path.polygons)],
];

/** @param {Bench} bench */
export const pathTool = (bench) =>
  probeTool(bench, {
    label: "Path",
    help: "Click a start and a goal, then drag either. Shift-click moves the start.",
    pins: ["Start", "Goal"],
    keys: [
      { label: "Default", colours: INK.main, is_line: true },
      { label: "Shortest", colours: INK.second, is_line: true },
      { label: "The default's corridor", colours: INK.veil },
    ],
    async answer([from, to]) {
      const parcel = await ask("path", { from: from.point, to: to.point });
      const paths = [parcel.value.default, parcel.value.shortest];
      const titles = ["", "Default", "Shortest"].map((title) => element("th", { scope: "col" }, title));
      const rows = PATH_ROWS.map(([name, text]) =>
        element("tr", {}, element("th", { scope: "row" }, name), ...paths.map((path) => element("td", {}, text(path)))),
      );
      const { is_complete, status } = paths[0];
      const verdict = is_complete ? "The path reaches the goal." : `The path stops short: ${status}.`;
      return [
        parcel,
        element("p", { className: is_complete ? "" : "problem" }, verdict),
        element("table", {}, element("thead", {}, element("tr", {}, ...titles)), element("tbody", {}, ...rows)),
      ];
    },
  });

/** @param {Bench} bench */
export const rayTool = (bench) =>
  probeTool(bench, {
    label: "Ray",
    help: "Click a start and a target, to walk a straight line along the ground. Shift-click moves the start.",
    pins: ["From", "Toward"],
    keys: [
      { label: "Ray", colours: INK.main, is_line: true },
      { label: "Wall and its normal", colours: INK.second, is_line: true },
    ],
    async answer([from, to]) {
      const parcel = await ask("ray", { from: from.point, to: to.point });
      const { is_blocked, distance, end, polygons } = parcel.value;
      return [
        parcel,
        element("p", {}, is_blocked ? "The ray hits a wall." : "The way is clear."),
        facts([
          ["Distance", `${figure(distance, 2)} units`],
          ["Ends at", place(end)],
          ["Polygons", figure(polygons)],
        ]),
      ];
    },
  });

/** @param {Bench} bench */
export const wallsTool = (bench) =>
  probeTool(bench, {
    label: "Walls",
    help: "Click the mesh to find the nearest wall.",
    pins: ["Centre"],
    keys: [
      { label: "Nearest wall", colours: INK.second, is_line: true },
      { label: "Clear ground", colours: INK.veil },
    ],
    async answer([spot]) {
      const parcel = await ask("walls", spot);
      const { distance, point } = parcel.value;
      return [parcel, facts([["Distance", `${figure(distance, 2)} units`], ["Wall at", place(point)]])];
    },
  });
