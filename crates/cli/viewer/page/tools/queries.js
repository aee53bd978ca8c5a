// The tools that change nothing: the inspector, and the path, ray and wall queries.

/** @import { ToolContext, Colour, Key, BinaryResponse, PathStats, PickedPoint, Tool } from "../types.js" */

import { latest, request } from "../api.js";
import { capital, element, definitionList, figure, legend, place, reason } from "../dom.js";

/** @type {Record<string, Colour[]>} As the server's look over plain ground. */
const COLOURS = { main: [[213, 94, 0, 255]], second: [[20, 20, 28, 255]], fill: [[176, 220, 245, 255]] };

/**
 * @typedef {object} QuerySpec
 * @property {string} label
 * @property {string} help
 * @property {string[]} pins The first click places the first, and later clicks the last.
 * @property {Key[]} [keys]
 * @property {(picks: PickedPoint[]) => Promise<[BinaryResponse<unknown>, ...Node[]]>} answer
 */

/**
 * A tool whose answer follows its pins and the mesh.
 * @param {ToolContext} context
 * @param {QuerySpec} query
 * @returns {Tool}
 */
function queryTool({ viewport, pins }, { label, help, keys, ...query }) {
  /** @type {PickedPoint[]} */
  let picks = [];
  let isChosen = false;
  const box = element("div", { className: "answer stack", role: "status" });
  const update = latest(async () => {
    /** @type {[BinaryResponse<unknown> | undefined, ...Node[]]} */
    let answer = [undefined];
    try {
      if (picks.length === query.pins.length) answer = await query.answer(picks);
    } catch (error) {
      answer.push(element("p", { className: "problem" }, `${capital(reason(error))}.`));
    }
    const [response, ...nodes] = answer;
    if (!isChosen) return;
    viewport.answer.show(response?.buffers);
    box.replaceChildren(...nodes, ...(response && keys ? [legend(keys)] : []));
  });
  /** @type {(index: number, picked: PickedPoint) => void} */
  const put = (index, picked) => {
    picks[index] = picked;
    refresh();
  };
  const movers = query.pins.map((name, index) => pins.add(name, (picked) => put(index, picked)));
  function refresh() {
    isChosen = true;
    movers.forEach((move, index) => move(picks[index]?.point ?? null));
    update();
  }
  return {
    label,
    help,
    panel: [box],
    refresh,
    use: (picked, other) => put(other ? 0 : Math.min(picks.length, movers.length - 1), picked),
    leave() {
      isChosen = false;
      movers.forEach((move) => move(null));
    },
    reset() {
      picks = [];
      refresh();
    },
  };
}

/** @param {ToolContext} context */
export const inspectTool = (context) =>
  queryTool(context, {
    label: "Inspect",
    help: "Click a spot to learn which polygon it is, or why it is not walkable.",
    pins: ["Here"],
    async answer([picked]) {
      const response = await request("inspect", picked);
      const { why, polygon, part, material } = response.value;
      const sentence = why ?? (polygon ? "This spot is on the mesh." : "This spot is not on the mesh.");
      const about = definitionList([
        ["Point", place(picked.point)],
        ["Part", part],
        ["Material", material],
        ["Polygon", polygon && `${polygon.index}, with ${polygon.corners} corners`],
        ["Tile", polygon && `${polygon.tile[0]}, ${polygon.tile[1]}, layer ${polygon.tile[2]}`],
        ["Area", polygon && polygon.area],
        ["Flags", polygon && `0x${polygon.flags.toString(16)}`],
        ["Island", polygon && String(polygon.island ?? "none")],
        ["Size", polygon && `${figure(polygon.size, 2)} units²`],
      ]);
      return [response, element("p", {}, sentence), about];
    },
  });

/** @type {[string, (path: PathStats) => string][]} */
const PATH_ROWS = [
  ["Length", (path) => figure(path.length, 2)],
  ["In plan", (path) => figure(path.plan_length, 2)],
  ["Cost", (path) => figure(path.cost, 2)],
  ["Points", (path) => figure(path.points)],
  ["Polygons", (path) => figure(path.polygons)],
];

/** @param {ToolContext} context */
export const pathTool = (context) =>
  queryTool(context, {
    label: "Path",
    help: "Click a start and a goal, then drag either. Shift-click moves the start.",
    pins: ["Start", "Goal"],
    keys: [
      { label: "Default", colours: COLOURS.main, is_line: true },
      { label: "Shortest", colours: COLOURS.second, is_line: true },
      { label: "The default's corridor", colours: COLOURS.fill },
    ],
    async answer([from, to]) {
      const response = await request("path", { from: from.point, to: to.point });
      const paths = [response.value.default, response.value.shortest];
      const titles = ["", "Default", "Shortest"].map((title) => element("th", { scope: "col" }, title));
      const rows = PATH_ROWS.map(([name, text]) =>
        element("tr", {}, element("th", { scope: "row" }, name), ...paths.map((path) => element("td", {}, text(path)))),
      );
      const { is_complete, status } = paths[0];
      const headline = is_complete ? "The path reaches the goal." : `The path stops short: ${status}.`;
      return [
        response,
        element("p", { className: is_complete ? "" : "problem" }, headline),
        element("table", {}, element("thead", {}, element("tr", {}, ...titles)), element("tbody", {}, ...rows)),
      ];
    },
  });

/** @param {ToolContext} context */
export const rayTool = (context) =>
  queryTool(context, {
    label: "Ray",
    help: "Click a start and a target, to walk a straight line along the ground. Shift-click moves the start.",
    pins: ["From", "Toward"],
    keys: [
      { label: "Ray", colours: COLOURS.main, is_line: true },
      { label: "Wall and its normal", colours: COLOURS.second, is_line: true },
    ],
    async answer([from, to]) {
      const response = await request("ray", { from: from.point, to: to.point });
      const { is_blocked, distance, end, polygons } = response.value;
      return [
        response,
        element("p", {}, is_blocked ? "The ray hits a wall." : "The way is clear."),
        definitionList([
          ["Distance", `${figure(distance, 2)} units`],
          ["Ends at", place(end)],
          ["Polygons", figure(polygons)],
        ]),
      ];
    },
  });

/** @param {ToolContext} context */
export const wallsTool = (context) =>
  queryTool(context, {
    label: "Walls",
    help: "Click the mesh to find the nearest wall.",
    pins: ["Centre"],
    keys: [
      { label: "Nearest wall", colours: COLOURS.second, is_line: true },
      { label: "Clear ground", colours: COLOURS.fill },
    ],
    async answer([picked]) {
      const response = await request("walls", picked);
      const { distance, point } = response.value;
      return [response, definitionList([["Distance", `${figure(distance, 2)} units`], ["Wall at", place(point)]])];
    },
  });
