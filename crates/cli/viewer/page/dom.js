// Builds elements. Strings only ever become text nodes, so names from a level cannot become markup.

/** @import { Key, Point } from "./types.js" */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string)[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (made);
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {string} [title]
 */
export const button = (label, onclick, title = "") =>
  element("button", { type: "button", onclick: () => onclick(), title }, label);

/** @param {Node[]} children */
export const row = (...children) => element("div", { className: "row" }, ...children);

/** @param {string} text */
export const help = (text) => element("p", { className: "help" }, text);

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {unknown} error */
export const reason = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {number} value
 * @param {number} [decimals]
 */
export const figure = (value, decimals = 0) =>
  value.toLocaleString("en", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
    signDisplay: "negative",
  });

/**
 * A point as the command line takes it, but for the spaces.
 * @param {Point} point
 */
export const place = (point) => point.map((along) => Number(along.toFixed(2))).join(", ");

let controls = 0;

/**
 * A control with its label, its unit and a line of help.
 * @param {{ label: string, unit?: string, help?: string }} words
 * @param {HTMLElement} control
 * @param {HTMLElement[]} extras
 */
export function field(words, control, ...extras) {
  control.id = `control-${++controls}`;
  const label = element("label", { htmlFor: control.id }, words.label);
  const made = element("div", { className: "field" }, label, control);
  if (words.unit) made.append(element("span", { className: "unit" }, words.unit));
  made.append(...extras);
  if (words.help) {
    made.append(element("p", { className: "help", id: `${control.id}-help` }, words.help));
    control.setAttribute("aria-describedby", `${control.id}-help`);
  }
  return made;
}

/** @param {string[]} values */
export const choice = (values) =>
  element("select", {}, ...values.map((value) => element("option", { value }, capital(value))));

/** @param {string} text */
export const problem = (text) => element("p", { className: "problem" }, text);

/** @type {WeakSet<EventTarget>} */
const actingOnce = new WeakSet();
let isRepeatIgnored = false;

// The first click may have removed its target, so the second is caught wherever it lands.
addEventListener(
  "click",
  (event) => {
    if (event.detail <= 1) isRepeatIgnored = event.composedPath().some((target) => actingOnce.has(target));
    else if (isRepeatIgnored) {
      event.stopPropagation();
      event.preventDefault();
    }
  },
  { capture: true },
);

/**
 * Makes a double click on an element count as one click.
 * @template {HTMLElement} Target
 * @param {Target} target
 */
export function once(target) {
  actingOnce.add(target);
  return target;
}

/**
 * Names and values. Those without a value are left out.
 * @param {[string, string | null][]} pairs
 */
export function definitionList(pairs) {
  const cells = pairs.flatMap(([name, value]) =>
    value === null ? [] : [element("dt", {}, name), element("dd", {}, value)],
  );
  return element("dl", { className: "facts" }, ...cells);
}

/** @param {Key[]} keys */
export function legend(keys) {
  const entries = keys.map(({ label, colours, is_line }) => {
    const swatches = element("span", { className: is_line ? "swatches line" : "swatches" });
    for (const [red, green, blue, opacity] of colours) {
      swatches.appendChild(element("i")).style.background = `rgb(${red} ${green} ${blue} / ${opacity / 255})`;
    }
    return element("li", {}, swatches, element("span", { title: label }, label));
  });
  return element("ul", { className: "legend" }, ...entries);
}
