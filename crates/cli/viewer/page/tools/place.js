// The tools that add to the config: obstacles, areas, links and seeds.

/** @import { ToolContext, Point, Settings, Shape, Tool } from "../types.js" */

import { button, choice, element, field, numberIn, numberInput } from "../dom.js";
import { placedItems } from "../panels/placed.js";
import { DrawingBuilder } from "../scene/drawing.js";

/** Keeps the settings file readable. @param {number} value */
const rounded = (value) => Number(value.toFixed(3));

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
 * A tool that gathers clicks until they make something. Shift-click removes the nearest of its kind.
 * @param {ToolContext} context
 * @param {PlacementSpec} placement
 * @returns {Tool & { finish(): void }}
 */
function placeTool({ viewport, editor, agent }, { label, help, panel, ...placement }) {
  /** @type {Point[]} */
  let points = [];
  const refresh = () => {
    const drawing = new DrawingBuilder();
    drawing.polyline(points, [213, 94, 0, 255]);
    for (const point of points) drawing.circle(point, 0.15 * agent().height, [213, 94, 0, 255]);
    viewport.answer.show(drawing.buffers());
    placement.refresh?.(points);
  };
  const reset = () => {
    points = [];
    refresh();
  };
  const finish = () => {
    editor.change(({ settings }) => placement.add(settings, points));
    reset();
  };
  /** @param {Point} point */
  const removeNearest = (point) => {
    const items = editor.config ? placedItems(editor.config.settings) : [];
    /** @param {{ points: Point[] }} placed */
    const gap = (placed) => Math.min(...placed.points.map((at) => Math.hypot(...at.map((along, axis) => along - point[axis]))));
    const [nearest] = items.filter(({ kind }) => kind === label.toLowerCase()).sort((a, b) => gap(a) - gap(b));
    if (nearest) editor.change(({ settings }) => nearest.remove(settings));
  };
  return {
    label,
    help: `${help} Shift-click removes the nearest.`,
    edits: true,
    panel,
    refresh,
    reset,
    finish,
    leave: () => (points = []),
    use({ point }, other) {
      if (other) return removeNearest(point);
      points.push(/** @type {Point} */ (point.map(rounded)));
      return placement.isComplete(points) ? finish() : refresh();
    },
  };
}

/**
 * @param {string} kind
 * @param {Point[]} points
 * @param {{ width: number, height: number }} size
 * @returns {Shape}
 */
function shapeOf(kind, points, { width, height }) {
  const heights = points.map(([, y]) => y);
  // It reaches under the ground too, so that it still holds all of a slope.
  const low = rounded(Math.min(...heights) - 0.25 * height);
  const high = rounded(Math.max(...heights) + height);
  const [[x, , z], half] = [points[0], width / 2];
  if (kind === "cylinder") return { cylinder: { base: [x, low, z], radius: half, height: rounded(high - low) } };
  const square = [[-1, -1], [-1, 1], [1, 1], [1, -1]].map(([dx, dz]) => [x + dx * half, 0, z + dz * half]);
  return { prism: { outline: (kind === "box" ? square : points).map(([x, , z]) => [rounded(x), rounded(z)]), low, high } };
}

/**
 * The id of the area with this name, which is added if it is new.
 * @param {Settings} settings
 * @param {string} name
 * @param {number} cost
 */
function areaNamed({ areas }, name, cost) {
  const known = areas.find((area) => area.name === name);
  if (known) return Object.assign(known, { cost }).id;
  let id = name === "ground" ? 0 : 1;
  while (areas.some((area) => area.id === id)) id++;
  areas.push({ id, name, cost, flags: 1 });
  return id;
}

/**
 * The controls that choose an area. A known area shows its cost, and takes a new one at once.
 * @param {ToolContext} context
 */
function areaControls({ editor }) {
  const name = element("input", { type: "text", value: "water", placeholder: "water" });
  const cost = Object.assign(numberInput(), { placeholder: "4" });
  const names = element("datalist", { id: "area-names" });
  name.setAttribute("list", names.id);
  const known = () => editor.config?.settings.areas.find((area) => area.name === name.value);
  /** @param {Settings} settings */
  const id = (settings) => areaNamed(settings, name.value || name.placeholder, numberIn(cost));
  const show = () => {
    names.replaceChildren(...(editor.config?.settings.areas ?? []).map((area) => element("option", { value: area.name })));
    cost.value = String(known()?.cost ?? cost.value);
  };
  editor.listen(show);
  name.oninput = show;
  cost.onchange = () => known() && editor.change(({ settings }) => id(settings));
  const costWords = { label: "Cost", unit: "times", help: "Of walking here, against plain ground." };
  return { id, panel: [field({ label: "Name" }, name), names, field(costWords, cost)] };
}

/**
 * @param {ToolContext} context
 * @param {"Obstacle" | "Area"} label
 */
export function volumeTool(context, label) {
  const area = label === "Area" ? areaControls(context) : null;
  const [kind, width, height] = [choice(["cylinder", "box", "outline"]), numberInput(), numberInput()];
  const close = button("Close the outline", () => tool.finish());
  const widthField = field({ label: "Width", unit: "units" }, width);
  const tool = placeTool(context, {
    label,
    help: `Click to ${area ? "mark the ground" : "block the way"}. An outline takes a click for each corner, and must be convex.`,
    panel: [...(area?.panel ?? []), field({ label: "Shape" }, kind), widthField, field({ label: "Height", unit: "units" }, height), close],
    isComplete: () => kind.value !== "outline",
    add(settings, points) {
      const shape = shapeOf(kind.value, points, { width: numberIn(width), height: numberIn(height) });
      settings.volumes.push({ shape, effect: area ? { area: area.id(settings) } : "obstacle" });
    },
    refresh(points) {
      width.placeholder = String(rounded((area ? 4 : 1.5) * context.agent().height));
      height.placeholder = String(rounded((area ? 0.5 : 1) * context.agent().height));
      widthField.hidden = kind.value === "outline";
      close.hidden = kind.value !== "outline";
      close.disabled = points.length < 3;
    },
  });
  kind.onchange = tool.reset;
  return tool;
}

/** @param {ToolContext} context */
export function linkTool(context) {
  const [twoWay, radius] = [element("input", { type: "checkbox", checked: true }), numberInput()];
  return placeTool(context, {
    label: "Link",
    help: "Click the two ends of a jump, a ladder or a lift.",
    panel: [
      field({ label: "Both ways" }, twoWay),
      field({ label: "Reach", unit: "units", help: "How far each end looks for ground." }, radius),
    ],
    isComplete: (points) => points.length === 2,
    add: ({ links }, [start, end]) => links.push({ start, end, radius: numberIn(radius), two_way: twoWay.checked }),
    refresh: () => (radius.placeholder = String(rounded(0.5 * context.agent().height))),
  });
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
