// Every setting that has a control, with its words.

/** @import { Settings } from "../types.js" */

/**
 * @typedef {object} Field
 * @property {string} path Its place in the config.
 * @property {string} label
 * @property {string} help
 * @property {string} [unit] A number has one.
 * @property {import("../boxes.js").NumberRules} [rules] The server checks the rest.
 * @property {string[]} [choices]
 * @property {(opened: Settings) => [number, number]} [range] The ends of its slider.
 * @property {(settings: Settings) => number} [automatic] What it is when it is left empty.
 * @property {object} [whenOn] For a group that can be switched off: what switching it on sends.
 */

/** @param {Settings} settings */
const cell = ({ cell_size, fit, agent_radius: radius, agent_height: height }) =>
  cell_size ??
  (fit === "exact" && radius > 0
    ? Math.max(Math.min(radius, height) / 2, radius / 16, height / 40)
    : Math.max(radius / 2, height / 20));
/** @param {Settings} settings */
const cellHeight = (settings) => settings.cell_height ?? settings.agent_height / 10;

/**
 * @param {string} name
 * @param {string} label
 * @param {string} help
 * @param {Partial<Field>} [rest]
 * @returns {Field}
 */
const setting = (name, label, help, rest) => ({ path: `settings.${name}`, label, help, ...rest });

/**
 * @param {number} low
 * @param {number} high
 * @returns {Partial<Field>} A length whose slider is in proportion to the agent that was opened.
 */
const inHeights = (low, high) => ({
  unit: "units",
  range: ({ agent_height }) => [low * agent_height, high * agent_height],
});

const length = { unit: "units" };

/** @type {Record<string, Field[]>} */
export const GROUPS = {
  Agent: [
    setting("agent_height", "Height", "The headroom that it needs.", inHeights(0.25, 2.75)),
    setting("agent_radius", "Radius", "How far the mesh stays from walls.", inHeights(0, 1)),
    setting("max_climb", "Climb", "The highest step that it can take.", inHeights(0, 1)),
    setting("max_slope", "Slope", "The steepest ground that it walks.", {
      unit: "degrees",
      rules: { step: 1 },
      range: () => [0, 90],
    }),
  ],
  Voxels: [
    setting("fit", "Fit", "True to the agent, or rounded to cells as in Recast.", { choices: ["exact", "cells"] }),
    setting("max_crack", "Crack width", "Narrower cracks carry the agent.", {
      ...length,
      automatic: (settings) => settings.agent_radius / 2,
    }),
    setting("cell_size", "Cell size", "Smaller is truer, and slower.", { ...length, automatic: cell }),
    setting("cell_height", "Cell height", "How finely steps are measured.", { ...length, automatic: cellHeight }),
    setting("tile_size", "Tile size", "The side of a tile, from 8 to 1024.", { unit: "cells", rules: { whole: [8, 1024] } }),
  ],
  Filters: [
    setting("filter_low_obstacles", "Step onto low obstacles", "Kerbs count as ground, however steep."),
    setting("filter_ledges", "Remove ledges", "Ground at the edge of a drop."),
    setting("filter_low_ceilings", "Remove low ceilings", "Ground without headroom."),
    setting("fill_closed_shapes", "Fill closed shapes", "No ground inside crates and walls."),
    setting("smooth_areas", "Smooth areas", "Removes specks and ragged edges."),
  ],
  Regions: [
    setting("partition", "Partition", "How the ground is cut up.", { choices: ["watershed", "monotone", "layers"] }),
    setting("min_region_area", "Least area", "Smaller patches are dropped.", {
      unit: "units²",
      automatic: (settings) => 64 * cell(settings) ** 2,
    }),
    setting("min_island_area", "Least island", "Without seeds, smaller islands are pruned.", { unit: "units²" }),
    setting("merge_region_area", "Merge below", "Smaller regions join a neighbour.", {
      unit: "units²",
      automatic: (settings) => (settings.fit === "exact" ? 800 : 400) * cell(settings) ** 2,
    }),
  ],
  Polygons: [
    setting("max_edge_length", "Edge length", "The longest wall edge; 0 for no limit.", length),
    setting("max_edge_error", "Edge error", "How far an outline may stray.", {
      ...length,
      automatic: (settings) =>
        settings.fit === "exact"
          ? Math.min(Math.max(0.42 * settings.agent_radius, 0.84 * cell(settings)), 1.3 * cell(settings))
          : 1.3 * cell(settings),
    }),
    setting("max_corners", "Corners", "The most for a polygon, from 3 to 6.", { unit: "at most", rules: { whole: [3, 6] } }),
  ],
  Detail: [
    setting("detail_spacing", "Sample spacing", "Between height samples; 0 for none.", {
      ...length,
      automatic: (settings) => 6 * cell(settings),
    }),
    setting("detail_error", "Height error", "How far the mesh may lie from them.", { ...length, automatic: cellHeight }),
  ],
  "Jumps and drops": [
    setting("generated_links", "Generate links", "Finds gaps and ledges to leap.", { whenOn: {} }),
    setting("generated_links.wide", "Wide links", "One for each straight ledge, and not a row."),
    setting("generated_links.max_drop", "Drop", "How far down a link may lead.", length),
    setting("generated_links.max_rise", "Rise", "How far up it may lead.", length),
    setting("generated_links.max_distance", "Distance", "The longest, seen from above.", length),
    setting("generated_links.arc_height", "Arc height", "How high the feet rise.", length),
    setting("generated_links.spacing", "Spacing", "Between links that join the same places.", length),
    setting("generated_links.min_saving", "Least saving", "How much shorter than walking.", length),
  ],
  Level: [
    { path: "conversion.up", label: "Up axis", help: "The axis that points up in the file.", choices: ["y", "z"] },
    { path: "conversion.scale", label: "Scale", help: "0.01 turns centimetres into metres.", unit: "times" },
  ],
};
