// The settings panel: a control for each field, kept in step with the config.

/** @import { ToolContext, BakeConfig } from "../types.js" */
/** @import { Editor } from "../editor.js" */
/** @import { Field } from "./fields.js" */

import { numberIn, numberInput, optionalNumberIn, showValue } from "../boxes.js";
import { button, byId, choice, element, field, help, row } from "../dom.js";
import { boundsControl } from "./bounds.js";
import { GROUPS } from "./fields.js";

const OPEN_GROUPS = ["Agent", "Voxels"];

/** @typedef {{ node: HTMLElement, show(config: BakeConfig): void }} Control */

/** @param {ToolContext} context */
export function showSettings(context) {
  const { editor } = context;
  const groups = Object.entries(GROUPS).map(([title, fields]) => ({
    title,
    controls: fields.map((each) => control(editor, each)),
  }));
  groups.push({ title: "Bounds", controls: [boundsControl(context)] });
  const revert = () => editor.change((config) => Object.assign(config, structuredClone(editor.opened)));
  const panel = byId("settings");
  for (const { title, controls } of groups) {
    const nodes = controls.map(({ node }) => node);
    panel.append(element("details", { open: OPEN_GROUPS.includes(title) }, element("summary", {}, title), ...nodes));
  }
  const note = help("A grey value follows the agent's size. Empty a box to get it back.");
  panel.append(element("section", {}, row(button("Back to the file's", revert)), note));

  const show = () => {
    const config = editor.config;
    panel.hidden = !config;
    if (config) groups.forEach(({ controls }) => controls.forEach(({ show }) => show(config)));
  };
  editor.listen(show);
  // A box that was being typed in may have missed a change.
  panel.addEventListener("focusout", () => editor.isSynced && show());
}

/**
 * The object that holds a field, unless its group is switched off, and the field's key in it.
 * @param {BakeConfig} config
 * @param {string} path
 * @returns {[Record<string, unknown> | null, string]}
 */
function locate(config, path) {
  const keys = path.split(".");
  const last = keys.pop() ?? "";
  return [keys.reduce((holder, key) => holder?.[key], /** @type {any} */ (config)), last];
}

/**
 * @param {Editor} editor
 * @param {Field} spec
 * @returns {Control}
 */
function control(editor, spec) {
  /** @type {Setter} */
  const set = (read, gesture) =>
    editor.change((config) => {
      const [holder, key] = locate(config, spec.path);
      if (holder) holder[key] = read();
    }, gesture);
  const { node, show } = (spec.unit ? numberControl : spec.choices ? choiceControl : switchControl)(spec, set, editor);
  node.title = spec.path.replace(/^\w+\./, "");
  return {
    node,
    show(config) {
      const [holder, key] = locate(config, spec.path);
      node.hidden = !holder;
      if (holder) show(holder[key], config);
    },
  };
}

/**
 * @typedef {(read: () => unknown, gesture?: symbol) => void} Setter A `read` that throws refuses the change.
 * @typedef {(spec: Field, set: Setter, editor: Editor)
 *   => { node: HTMLElement, show(value: unknown, config: BakeConfig): void }} ControlFactory
 */

/** @type {ControlFactory} */
const switchControl = (spec, set) => {
  const box = element("input", { type: "checkbox" });
  box.onchange = () => set(() => (spec.whenOn ? (box.checked ? spec.whenOn : null) : box.checked));
  return { node: field(spec, box), show: (value) => (box.checked = Boolean(value)) };
};

/** @type {ControlFactory} */
const choiceControl = (spec, set) => {
  const select = choice(spec.choices ?? []);
  select.onchange = () => set(() => select.value);
  return { node: field(spec, select), show: (value) => (select.value = String(value)) };
};

/** @type {ControlFactory} */
const numberControl = (spec, set, editor) => {
  const input = numberInput(spec.rules ?? { least: 0 });
  const slider = element("input", { type: "range", step: "any", tabIndex: -1, ariaHidden: "true" });
  let gesture = Symbol();
  input.onchange = () => set(() => (spec.automatic ? optionalNumberIn : numberIn)(input));
  slider.onpointerdown = () => (gesture = Symbol());
  slider.oninput = () => set(() => Number(slider.valueAsNumber.toPrecision(2)), gesture);
  return {
    node: field(spec, input, ...(spec.range ? [slider] : [])),
    show(value, { settings }) {
      showValue(input, value);
      if (spec.automatic) input.placeholder = String(Number(spec.automatic(settings).toPrecision(3)));
      if (spec.range) [slider.min, slider.max] = spec.range(editor.opened?.settings ?? settings).map(String);
      slider.value = String(value);
    },
  };
};
