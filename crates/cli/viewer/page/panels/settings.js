// The settings panel: a control for each field, kept in step with the config.

/** @import { ToolContext, Point, BakeConfig } from "../types.js" */
/** @import { Editor } from "../editor.js" */
/** @import { Field } from "./fields.js" */

import { button, byId, choice, element, field, help, numberInput, row } from "../dom.js";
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
  const undo = button("Undo", () => editor.undo(), "Z");
  const revert = () => editor.change((config) => Object.assign(config, structuredClone(editor.opened)));
  const panel = byId("settings");
  for (const { title, controls } of groups) {
    const nodes = controls.map(({ node }) => node);
    panel.append(element("details", { open: OPEN_GROUPS.includes(title) }, element("summary", {}, title), ...nodes));
  }
  const note = help("A grey value follows the agent's size. Empty a box to get it back.");
  panel.append(element("section", {}, row(undo, button("Back to the file's", revert)), note));

  editor.listen(() => {
    const config = editor.config;
    panel.hidden = !config;
    undo.disabled = !editor.canUndo;
    if (config) groups.forEach(({ controls }) => controls.forEach(({ show }) => show(config)));
  });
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
  /** @type {(value: unknown, gesture?: unknown) => void} */
  const set = (value, gesture) =>
    editor.change((config) => {
      const [holder, key] = locate(config, spec.path);
      if (holder) holder[key] = value;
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
 * @typedef {(spec: Field, set: (value: unknown, gesture?: unknown) => void, editor: Editor)
 *   => { node: HTMLElement, show(value: unknown, config: BakeConfig): void }} ControlFactory
 */

/** @type {ControlFactory} */
const switchControl = (spec, set) => {
  const box = element("input", { type: "checkbox" });
  box.onchange = () => set(spec.whenOn ? (box.checked ? spec.whenOn : null) : box.checked);
  return { node: field(spec, box), show: (value) => (box.checked = Boolean(value)) };
};

/** @type {ControlFactory} */
const choiceControl = (spec, set) => {
  const select = choice(spec.choices ?? []);
  select.onchange = () => set(select.value);
  return { node: field(spec, select), show: (value) => (select.value = String(value)) };
};

/** @type {ControlFactory} */
const numberControl = (spec, set, editor) => {
  const input = numberInput();
  const slider = element("input", { type: "range", step: "any", tabIndex: -1, ariaHidden: "true" });
  let gesture = Symbol();
  let shown = "";
  input.onchange = () => {
    if (input.value !== "") set(Number(input.value));
    else if (spec.automatic && !input.validity.badInput) set(null);
    else input.value = shown;
    shown = input.value;
  };
  slider.onpointerdown = () => (gesture = Symbol());
  slider.oninput = () => set(Number(slider.valueAsNumber.toPrecision(2)), gesture);
  return {
    node: field(spec, input, ...(spec.range ? [slider] : [])),
    show(value, { settings }) {
      // What is being typed stays, unless the value itself has changed.
      if (shown !== String(value ?? "")) input.value = shown = String(value ?? "");
      if (spec.automatic) input.placeholder = String(Number(spec.automatic(settings).toPrecision(3)));
      if (spec.range) [slider.min, slider.max] = spec.range(editor.opened?.settings ?? settings).map(String);
      slider.value = shown;
    },
  };
};

/**
 * @param {ToolContext} context
 * @returns {Control}
 */
function boundsControl({ editor, viewport }) {
  const box = element("input", { type: "checkbox" });
  const corners = ["Lowest", "Highest"].map((corner) => {
    const inputs = ["x", "y", "z"].map((axis) => Object.assign(numberInput(), { ariaLabel: `${corner} ${axis}` }));
    const node = element("div", {}, help(`${corner} x, y and z, in units`));
    node.append(element("div", { className: "triple" }, ...inputs));
    return { inputs, node };
  });
  /** @param {number[][] | null} bounds */
  const set = (bounds) => editor.change(({ settings }) => (settings.bounds = /** @type {[Point, Point]} */ (bounds)));
  box.onchange = () => {
    const { min, max } = viewport.camera.bounds;
    set(box.checked ? [min.clone().floor().toArray(), max.clone().ceil().toArray()] : null);
  };
  const read = () => set(corners.map(({ inputs }) => inputs.map((input) => Number(input.value))));
  for (const { node } of corners) node.onchange = read;

  const toggle = field({ label: "Bake only a box", help: "Quicker, while tuning a large level." }, box);
  return {
    node: element("div", { className: "stack" }, toggle, ...corners.map(({ node }) => node)),
    show({ settings: { bounds } }) {
      box.checked = bounds !== null;
      corners.forEach(({ inputs, node }, corner) => {
        node.hidden = !bounds;
        inputs.forEach((input, axis) => (input.value = String(bounds?.[corner][axis] ?? "")));
      });
    },
  };
}
