// The six boxes of the bounds. They make one value, which may pass through states that cannot work
// while it is typed, so those stay in the boxes with a note and are not sent.

/** @import { ToolContext, Point } from "../types.js" */
/** @import { Control } from "./settings.js" */

import { numberIn, numberInput, showValue } from "../boxes.js";
import { element, field, help, problem, reason } from "../dom.js";
import { isSame } from "../editor.js";

const AXES = ["x", "y", "z"];

/**
 * @param {ToolContext} context
 * @returns {Control}
 */
export function boundsControl({ editor, viewport }) {
  const toggle = element("input", { type: "checkbox" });
  const note = Object.assign(problem(""), { role: "status" });
  const corners = ["Lowest", "Highest"].map((corner) => {
    const inputs = AXES.map((axis) => Object.assign(numberInput({ step: 1 }), { ariaLabel: `${corner} ${axis}` }));
    const triple = element("div", { className: "triple" }, ...inputs);
    return { inputs, node: element("div", {}, help(`${corner} x, y and z, in units`), triple) };
  });
  /** @type {unknown} The bounds that were in force when the note was written. */
  let inForce;

  /** @param {number[][] | null} bounds */
  const set = (bounds) => {
    note.textContent = "";
    editor.change(({ settings }) => (settings.bounds = /** @type {[Point, Point]} */ (bounds)));
  };
  toggle.onchange = () => {
    const { min, max } = viewport.camera.bounds;
    set(toggle.checked ? [min.clone().floor().toArray(), max.clone().ceil().toArray()] : null);
  };
  const read = () => {
    try {
      const [low, high] = corners.map(({ inputs }) => inputs.map(numberIn));
      const axis = AXES.find((_, index) => low[index] > high[index]);
      if (axis) throw new Error(`Lowest ${axis} must not be above Highest ${axis}`);
      set([low, high]);
    } catch (error) {
      note.textContent = `${reason(error)}. Until then, the last good bounds hold.`;
      inForce = editor.config?.settings.bounds;
    }
  };
  for (const { node } of corners) node.onchange = read;

  const words = { label: "Bake only a box", help: "Quicker, while tuning a large level." };
  return {
    node: element("div", { className: "stack" }, field(words, toggle), ...corners.map(({ node }) => node), note),
    show({ settings: { bounds } }) {
      if (note.textContent && isSame(bounds, inForce)) return;
      note.textContent = "";
      toggle.checked = bounds !== null;
      corners.forEach(({ inputs, node }, corner) => {
        node.hidden = !bounds;
        inputs.forEach((input, axis) => showValue(input, bounds?.[corner][axis]));
      });
    },
  };
}
