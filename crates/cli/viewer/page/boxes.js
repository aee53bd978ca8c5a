// Boxes to type in: what they take, how their arrows step, and keeping what is half typed.

import { element } from "./dom.js";

/**
 * @typedef {object} NumberRules
 * @property {boolean} [isPositive]
 * @property {number} [least]
 * @property {[number, number]} [whole] The range of a number that must be whole.
 * @property {number} [step] Of the arrows. Without it, the step follows the value.
 */

/** The server's floats hold more, but no setting has any use for it. */
const LARGEST = 1e9;

/** @type {WeakMap<HTMLInputElement, NumberRules>} */
const rulesOf = new WeakMap();
/** @type {{ input: HTMLInputElement, before: string } | null} The box whose text is not yet entered. */
let typing = null;

addEventListener("beforeinput", ({ target }) => {
  if (target instanceof HTMLInputElement && typing?.input !== target) typing = { input: target, before: target.value };
});
for (const ending of ["change", "focusout"]) addEventListener(ending, () => (typing = null), { capture: true });

/** Takes back what is half typed, and says whether there was anything. */
export function discardTyping() {
  if (!typing) return false;
  typing.input.value = typing.before;
  typing.input.dispatchEvent(new Event("input"));
  typing = null;
  return true;
}

/**
 * Puts a value in a box, unless the user is typing there. An equal value leaves the selection alone.
 * @param {HTMLInputElement} input
 * @param {unknown} value
 */
export function showValue(input, value) {
  const text = String(value ?? "");
  if (typing?.input !== input && (input.value !== text || input.validity.badInput)) input.value = text;
}

/**
 * @param {NumberRules} [rules]
 * @param {string} [placeholder]
 */
export function numberInput(rules = {}, placeholder = "") {
  const input = element("input", { type: "number", step: "any", placeholder });
  rulesOf.set(input, rules);
  input.onkeydown = (event) => {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    const value = Number(input.value || input.placeholder) || 0;
    input.value = String(stepped(value, event.key === "ArrowUp" ? 1 : -1, rules));
    for (const name of ["input", "change"]) input.dispatchEvent(new Event(name, { bubbles: true }));
  };
  return input;
}

/**
 * A step is a round number of at most a tenth of the value. Going down, it is that of the values
 * just below, so that the two arrows undo each other.
 * @param {number} value
 * @param {number} direction
 * @param {NumberRules} rules
 */
function stepped(value, direction, { step, whole, least = -Infinity }) {
  const tenth = ((Math.abs(value) || 1) * (1 + 1e-6 * direction)) / 10;
  const decade = 10 ** Math.floor(Math.log10(tenth));
  const next = value + direction * (step ?? (whole ? 1 : tenth < 5 * decade ? decade : 5 * decade));
  const [low, high] = whole ?? [least, Infinity];
  return Math.min(Math.max(Number(next.toPrecision(10)), low), high);
}

/** @param {HTMLInputElement} input */
export const isEmpty = (input) => input.value === "" && !input.validity.badInput;

/**
 * The number in a box, or if it is empty, the one that it shows in grey.
 * @param {HTMLInputElement} input
 * @throws If there is none or it breaks the box's rules. The error names the box by its label.
 */
export function numberIn(input) {
  const { isPositive, least = -Infinity, whole } = rulesOf.get(input) ?? {};
  const value = isEmpty(input) ? parseFloat(input.placeholder) : input.valueAsNumber;
  /** @type {(holds: boolean, demand: string) => void} */
  const require = (holds, demand) => {
    if (!holds) throw new Error(`${input.ariaLabel ?? input.labels?.[0]?.textContent} ${demand}`);
  };
  require(!Number.isNaN(value), "needs a number");
  if (whole) {
    const fits = Number.isInteger(value) && value >= whole[0] && value <= whole[1];
    require(fits, `must be a whole number from ${whole[0]} to ${whole[1]}, not ${value}`);
  }
  require(Math.abs(value) <= LARGEST, "is too large");
  require(!isPositive || value > 0, `must be more than 0, not ${value}`);
  require(value >= least, `must be ${least} or more, not ${value}`);
  return value;
}

/**
 * As `numberIn`, for a box that may be left empty.
 * @param {HTMLInputElement} input
 */
export const optionalNumberIn = (input) => (isEmpty(input) ? null : numberIn(input));
