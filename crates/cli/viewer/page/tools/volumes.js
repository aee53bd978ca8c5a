// The tools that place obstacles and areas.

/** @import { ToolContext, Point, Settings, Shape } from "../types.js" */

import { isEmpty, numberIn, numberInput, showValue } from "../boxes.js";
import { button, choice, element, field, once } from "../dom.js";
import { placeTool, rounded } from "./place.js";

const MAX_AREA_ID = 255;

/**
 * @param {string} kind
 * @param {Point[]} points
 * @param {{ width: number, height: number, depth: number }} size It reaches `depth` under the ground.
 * @returns {Shape}
 */
function shapeOf(kind, points, { width, height, depth }) {
  const heights = points.map(([, y]) => y);
  const low = rounded(Math.min(...heights) - depth);
  const high = rounded(Math.max(...heights) + height);
  const [[x, , z], half] = [points[0], width / 2];
  if (kind === "cylinder") return { cylinder: { base: [x, low, z], radius: half, height: rounded(high - low) } };
  const square = [[-1, -1], [-1, 1], [1, 1], [1, -1]].map(([dx, dz]) => [x + dx * half, 0, z + dz * half]);
  return { prism: { outline: (kind === "box" ? square : points).map(([x, , z]) => [rounded(x), rounded(z)]), low, high } };
}

/**
 * The area with this name, which is added if it is new.
 * @param {Settings} settings
 * @param {string} name
 */
function areaNamed({ areas }, name) {
  const known = areas.find((area) => area.name === name);
  if (known ? known.id === 0 : name.toLowerCase() === "ground") {
    throw new Error(`Name cannot be "${name}", which is all plain ground`);
  }
  if (known) return known;
  const area = { id: 1, name, cost: 1, flags: 1 };
  while (areas.some(({ id }) => id === area.id)) area.id++;
  if (area.id > MAX_AREA_ID) throw new Error(`Name must be that of a known area, since there can be ${MAX_AREA_ID} at most`);
  areas.push(area);
  return area;
}

/**
 * The controls that choose an area. A known area shows its cost, and takes a new one at once.
 * @param {ToolContext} context
 */
function areaControls({ editor }) {
  const name = element("input", { type: "text", value: "water", placeholder: "water" });
  const cost = numberInput({ isPositive: true }, "4");
  const names = element("datalist", { id: "area-names" });
  name.setAttribute("list", names.id);
  const trimmed = () => name.value.trim() || name.placeholder;
  const known = () => editor.config?.settings.areas.find((area) => area.name === trimmed());
  /** @param {Settings} settings */
  const id = (settings) => Object.assign(areaNamed(settings, trimmed()), { cost: numberIn(cost) }).id;
  const show = () => {
    const marked = editor.config?.settings.areas.filter((area) => area.id !== 0) ?? [];
    names.replaceChildren(...marked.map((area) => element("option", { value: area.name })));
    if (known()) showValue(cost, known()?.cost);
  };
  editor.listen(show);
  name.oninput = show;
  cost.onchange = () => (isEmpty(cost) || !known() ? show() : editor.change(({ settings }) => id(settings)));
  const costWords = { label: "Cost", unit: "times", help: "Of walking here, against plain ground." };
  return { id, panel: [field({ label: "Name" }, name), names, field(costWords, cost)] };
}

/**
 * @param {ToolContext} context
 * @param {"Obstacle" | "Area"} label
 */
export function volumeTool(context, label) {
  const area = label === "Area" ? areaControls(context) : null;
  const kind = choice(["cylinder", "box", "outline"]);
  const [width, height] = [numberInput({ isPositive: true }), numberInput({ isPositive: true })];
  const close = once(button("Close the outline", () => tool.finish()));
  const widthField = field({ label: "Width", unit: "units" }, width);
  const tool = placeTool(context, {
    label,
    help: `Click to ${area ? "mark the ground" : "block the way"}. An outline takes a click for each corner, and must be convex; Z takes back a corner.`,
    panel: [...(area?.panel ?? []), field({ label: "Shape" }, kind), widthField, field({ label: "Height", unit: "units" }, height), close],
    isComplete: (points) => kind.value !== "outline" && points.length > 0,
    add(settings, points) {
      // An area must hold the ground, on a slope too. An obstacle that sank in would take the headroom below.
      const depth = area ? 0.25 * context.agent().height : 0;
      const shape = shapeOf(kind.value, points, { width: widthField.hidden ? 0 : numberIn(width), height: numberIn(height), depth });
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
