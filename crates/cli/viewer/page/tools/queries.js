// The inspector, and the tools for rays, walls and costs.

/** @import { ToolContext, Responses } from "../types.js" */

import { request } from "../api.js";
import { element, definitionList, figure, help, place, problem } from "../dom.js";
import { inPanelWords } from "../panels/labels.js";
import { COLOURS, queryTool } from "./query.js";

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
      return { response, nodes: [element("p", {}, inPanelWords(sentence)), about] };
    },
  });

/** @param {Responses["ray"]} ray */
function rayOutcome({ is_blocked, under_target: gap }) {
  if (gap === null) return element("p", {}, is_blocked ? "The ray hits a wall." : "The way is clear.");
  return problem(`The ray hits no wall, but ends ${figure(Math.abs(gap), 2)} units ${gap > 0 ? "under" : "over"} the target.`);
}

/** @param {ToolContext} context */
export const rayTool = (context) =>
  queryTool(context, {
    label: "Ray",
    help: "Click a start and a target, to walk a straight line along the ground. Shift-click moves the start.",
    pins: ["From", "Toward"],
    async answer([from, to]) {
      const response = await request("ray", { from: from.point, to: to.point });
      const { distance, end, polygons, start_moved, under_target } = response.value;
      const about = definitionList([
        ["Distance", `${figure(distance, 2)} units`],
        ["Ends at", place(end)],
        ["Polygons", figure(polygons)],
      ]);
      return {
        response,
        nodes: [rayOutcome(response.value), about],
        keys: [
          { label: "Ray", colours: COLOURS.main, is_line: true },
          { label: "Wall and its normal", colours: COLOURS.second, is_line: true },
        ],
        moves: { start: start_moved },
        marks: { "Ray's end": under_target === null ? undefined : end },
      };
    },
  });

/** @param {ToolContext} context */
export const wallsTool = (context) =>
  queryTool(context, {
    label: "Walls",
    help: "Click the mesh to find the nearest wall.",
    pins: ["Centre"],
    async answer([picked]) {
      const response = await request("walls", picked);
      const { distance, point, moved } = response.value;
      return {
        response,
        nodes: [definitionList([["Distance", `${figure(distance, 2)} units`], ["Wall at", place(point)]])],
        keys: [
          { label: "Nearest wall", colours: COLOURS.second, is_line: true },
          { label: "Clear ground", colours: COLOURS.fill },
        ],
        moves: { centre: moved },
      };
    },
  });

/** @param {ToolContext} context */
export const costsTool = (context) =>
  queryTool(context, {
    label: "Costs",
    help: "Click a goal, to colour all ground by what the way from there to it costs.",
    pins: ["Goal"],
    async answer([picked]) {
      const response = await request("costs", picked);
      const { highest, bands, band_width, unreachable, goal_moved } = response.value;
      const limit = (/** @type {number} */ band) => Number((band * band_width).toPrecision(4));
      const keys = bands.map((colour, band) => ({ label: `${limit(band)} to ${limit(band + 1)}`, colours: [colour] }));
      if (unreachable) keys.push({ label: "No way to the goal", colours: [unreachable] });
      const note = help("These are estimates, which can be a little above what the path costs.");
      return {
        response,
        nodes: [definitionList([["Highest cost", figure(highest, 1)]]), note],
        keys,
        covers: "The cost of the way to the goal, and in black, the links.",
        moves: { goal: goal_moved },
      };
    },
  });
