// The two tools about a way from one place to another: the path, and what bars it. They share
// their pins and their agent, so that the second explains the first.

/** @import { ToolContext, PathStats, PickedPoint, Responses } from "../types.js" */
/** @import { Answer } from "./query.js" */

import { request } from "../api.js";
import { numberInput, optionalNumberIn } from "../boxes.js";
import { definitionList, element, field, figure, problem } from "../dom.js";
import { inPanelWords } from "../panels/labels.js";
import { COLOURS, queryTool } from "./query.js";

/** @type {[string, (path: PathStats) => string][]} */
const PATH_ROWS = [
  ["Length", (path) => figure(path.length, 2)],
  ["In plan", (path) => figure(path.plan_length, 2)],
  ["Cost", (path) => figure(path.cost, 2)],
  ["Points", (path) => figure(path.points)],
  ["Polygons", (path) => figure(path.polygons)],
];

const CURVE_FIELDS = {
  wall_distance: { label: "Wall distance", unit: "units" },
  corner_radius: { label: "Corner radius", unit: "units" },
  turning_radius: { label: "Turning radius", unit: "units", help: "Each of these three makes a curve." },
};

/** @param {ToolContext} context */
export function routeTools(context) {
  const radiusBox = numberInput({ least: 0 });
  const radiusField = field({ label: "Agent radius", unit: "units", help: "A wider agent needs no new bake." }, radiusBox);
  const radius = () => {
    radiusBox.placeholder = String(context.agent().radius);
    return optionalNumberIn(radiusBox);
  };
  const shaping = Object.entries(CURVE_FIELDS).map(([name, words]) => {
    const box = numberInput({ least: 0 }, "0");
    return { name, box, node: field(words, box) };
  });
  const curve = () => {
    const given = shaping.map(({ name, box }) => [name, optionalNumberIn(box) ?? 0]);
    return given.some(([, value]) => value) ? Object.fromEntries(given) : null;
  };
  /** @param {PickedPoint[]} picks */
  const ends = ([from, to]) => ({ from: from.point, to: to.point, radius: radius() });
  const shared = { pins: ["Start", "Goal"], picks: [], radius };

  const path = queryTool(context, {
    ...shared,
    label: "Path",
    help: "Click a start and a goal, then drag either. Shift-click moves the start.",
    controls: [radiusField, ...shaping.map(({ node }) => node)],
    async answer(picks) {
      const response = await request("path", { ...ends(picks), curve: curve() });
      return { response, ...describePath(response.value, context.editor.config !== null) };
    },
  });
  const barrier = queryTool(context, {
    ...shared,
    label: "Barrier",
    help: "Click two islands to learn what parts them. This bakes the level several times.",
    controls: [radiusField],
    needsSettings: true,
    async answer(picks) {
      const asked = ends(picks);
      const response = await request("barrier", asked);
      const { explanation, at, start_moved, goal_moved } = response.value;
      return {
        response,
        nodes: [element("p", {}, inPanelWords(asked.radius ? explanation.replaceAll("agent_radius", "Agent radius") : explanation))],
        keys: at && [{ label: "From mesh to mesh, over the barrier", colours: COLOURS.main, is_line: true }],
        moves: { start: start_moved, goal: goal_moved },
        marks: { Barrier: at },
      };
    },
  });
  return { path, barrier };
}

/**
 * @param {Responses["path"]} value
 * @param {boolean} canExplain Whether the Barrier tool can be used.
 * @returns {Answer}
 */
function describePath({ default: usual, shortest, curve, start_moved, goal_moved }, canExplain) {
  const titles = ["", "Default", "Shortest"].map((title) => element("th", { scope: "col" }, title));
  const rows = PATH_ROWS.map(([name, text]) =>
    element("tr", {}, element("th", { scope: "row" }, name), ...[usual, shortest].map((path) => element("td", {}, text(path)))),
  );
  /** @type {Node[]} */
  const nodes = [
    usual.is_complete
      ? element("p", {}, goal_moved ? "The path ends there." : "The path reaches the goal.")
      : problem(`The path stops short: ${usual.status}.${canExplain ? " The Barrier tool says why." : ""}`),
    element("table", {}, element("thead", {}, element("tr", {}, ...titles)), element("tbody", {}, ...rows)),
  ];
  const keys = [
    { label: "Default", colours: COLOURS.main, is_line: true },
    { label: "Shortest", colours: COLOURS.second, is_line: true },
    { label: "The default's corridor", colours: COLOURS.fill },
  ];
  if (curve) {
    nodes.push(definitionList([["Curve, in plan", figure(curve.plan_length, 2)]]));
    if (!curve.is_complete) nodes.push(problem(`The curve stops short: ${curve.status}.`));
    keys.unshift({ label: "Curve", colours: COLOURS.curve, is_line: true });
  }
  return { nodes, keys, moves: { start: start_moved, goal: goal_moved } };
}
