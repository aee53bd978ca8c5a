// What all tools that add to the config have in common, and the two for links and seeds.

/** @import { ToolContext, Link, PickedPoint, Point, Settings, Tool } from "../types.js" */

import { numberIn, numberInput } from "../boxes.js";
import { element, field } from "../dom.js";
import { placedItems } from "../panels/placed.js";
import { DrawingBuilder } from "../scene/drawing.js";

/** Keeps the settings file readable. @param {number} value */
export const rounded = (value) => Number(value.toFixed(3));

/**
 * @typedef {object} PlacementSpec
 * @property {string} label
 * @property {string} help
 * @property {Node[]} panel
 * @property {(points: Point[]) => boolean} isComplete Whether these clicks are enough.
 * @property {(settings: Settings, points: Point[]) => void} add
 * @property {(points: Point[]) => void} [refresh]
 */

/**
 * A tool that gathers clicks until they make something. Shift-click removes one of its kind.
 * @param {ToolContext} context
 * @param {PlacementSpec} placement
 * @returns {Tool & { finish(): Promise<void> }}
 */
export function placeTool({ viewport, editor, agent }, { label, help, panel, ...placement }) {
  /** @type {Point[]} */
  const points = [];
  const refresh = () => {
    const drawing = new DrawingBuilder();
    drawing.polyline(points, [213, 94, 0, 255]);
    for (const point of points) drawing.circle(point, 0.15 * agent().height, [213, 94, 0, 255]);
    viewport.answer.show(drawing.buffers());
    placement.refresh?.(points);
  };
  const reset = () => {
    points.length = 0;
    refresh();
  };
  // The clicks outlive a refusal, so that one of them can be taken back.
  const finish = async () => {
    if (await editor.change(({ settings }) => placement.add(settings, [...points]))) reset();
  };
  /** @param {PickedPoint} picked */
  const remove = (picked) => {
    const items = editor.config ? placedItems(editor.config.settings) : [];
    const ranked = items.filter(({ kind }) => kind === label.toLowerCase()).map((item) => ({ item, rank: item.rank(picked) }));
    const [hit] = ranked.filter(({ rank }) => rank < Infinity).reverse().sort((a, b) => a.rank - b.rank);
    if (hit) editor.change(({ settings }) => hit.item.remove(settings));
  };
  return {
    label,
    help: `${help} Shift-click on one removes it.`,
    needsSettings: true,
    panel,
    unfinished: points,
    refresh,
    reset,
    finish,
    leave: () => (points.length = 0),
    async use(picked, other) {
      if (other) return remove(picked);
      // After a refusal, the click takes the place of the last one.
      if (placement.isComplete(points)) points.pop();
      points.push(/** @type {Point} */ (picked.point.map(rounded)));
      refresh();
      if (placement.isComplete(points)) await finish();
    },
  };
}

/** @param {ToolContext} context */
export function linkTool(context) {
  const [twoWay, radius] = [element("input", { type: "checkbox", checked: true }), numberInput({ least: 0 })];
  const wide = element("input", { type: "checkbox" });
  const tool = placeTool(context, {
    label: "Link",
    help: "Click the two ends of a jump, a ladder or a lift.",
    panel: [
      field({ label: "Both ways" }, twoWay),
      field({ label: "Wide", help: "Click both ends of one edge, then both of the other." }, wide),
      field({ label: "Reach", unit: "units", help: "How far each end looks for ground." }, radius),
    ],
    isComplete: (points) => points.length === (wide.checked ? 4 : 2),
    add({ links }, points) {
      // The server takes a wide link's start and end from its edges.
      const [[start, end], edges] = [points, wide.checked ? edgesOf(points) : undefined];
      links.push({ start, end, edges, radius: numberIn(radius), two_way: twoWay.checked });
    },
    refresh: () => (radius.placeholder = String(rounded(0.5 * context.agent().height))),
  });
  wide.onchange = tool.reset;
  return tool;
}

/**
 * Two edges that run the same way, in whichever order their ends were clicked.
 * @param {Point[]} points
 * @returns {Link["edges"]}
 */
function edgesOf([first, second, third, fourth]) {
  const agreement = [0, 2].reduce((sum, axis) => sum + (second[axis] - first[axis]) * (fourth[axis] - third[axis]), 0);
  return [[first, second], agreement < 0 ? [fourth, third] : [third, fourth]];
}

/** @param {ToolContext} context */
export const seedTool = (context) =>
  placeTool(context, {
    label: "Seed",
    help: "Click ground that matters. Whatever no seed can reach is pruned.",
    panel: [],
    isComplete: () => true,
    add: ({ seeds }, [point]) => seeds.push(point),
  });
