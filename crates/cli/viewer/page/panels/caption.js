// The words under the view: what is drawn, and a legend whose entries hide and show their colours.

/** @import { Key } from "../types.js" */

import { words } from "../api.js";
import { byId, element, legend } from "../dom.js";

/** @typedef {Record<string, Uint8Array<ArrayBuffer>>} Buffers */

/** @type {Set<string>} The labels that are switched off. They stay off from bake to bake. */
const hidden = new Set();

/**
 * @param {string} description
 * @param {Key[]} keys
 * @param {() => void} onToggle
 */
export function showCaption(description, keys, onToggle) {
  const list = legend(keys);
  [...list.children].forEach((item, index) => {
    const { label, colours } = keys[index];
    if (colours.length > 1) return;
    const toggle = element("button", { title: "Hide or show", ariaPressed: `${!hidden.has(label)}` }, ...item.childNodes);
    toggle.onclick = () => {
      if (!hidden.delete(label)) hidden.add(label);
      toggle.ariaPressed = `${!hidden.has(label)}`;
      onToggle();
    };
    item.append(toggle);
  });
  byId("description").textContent = description;
  byId("legend").replaceChildren(list);
}

/** @param {string} [text] Shown over the caption, while something covers what that describes. */
export function coverCaption(text = "") {
  byId("cover").textContent = text;
}

/**
 * A drawing without the lines and triangles whose keys are switched off.
 * @param {Buffers} buffers
 * @param {Key[]} keys
 * @returns {Buffers}
 */
export function withoutHidden(buffers, keys) {
  const kept = { ...buffers };
  for (const [shape, size] of Object.entries({ line: 6, triangle: 9 })) {
    const off = keys.filter((key) => hidden.has(key.label) && key.is_line === (shape === "line"));
    if (off.length === 0) continue;
    const unwanted = words(new Uint8Array(off.flatMap((key) => key.colours[0])));
    const isShown = (/** @type {number} */ colour) => !unwanted.includes(colour);
    const colours = words(buffers[`${shape}_colours`]);
    const points = words(buffers[`${shape}s`]).filter((_, index) => isShown(colours[Math.floor(index / size)]));
    kept[`${shape}s`] = new Uint8Array(points.buffer);
    kept[`${shape}_colours`] = new Uint8Array(colours.filter(isShown).buffer);
  }
  return kept;
}
