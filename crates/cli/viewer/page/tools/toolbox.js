// The row of tools. It hands clicks in the view to the chosen one.

/** @import { ToolContext, Tool } from "../types.js" */

import { attempt } from "../api.js";
import { button, byId, element, help, once } from "../dom.js";

/** A press that moves further than this is a drag, which turns the view. */
const CLICK_PIXELS = 4;
export const TOOL_KEYS = [..."123456789BC"];

export class Toolbox {
  /** @type {(() => void)[]} Called whenever `canUndo` may have changed. */
  afterUse = [];
  #viewport;
  #editor;
  #tools;
  #buttons;
  #chosen;
  /** Clicks and undos are used in the order in which they were made, however their answers arrive. */
  #clicks = Promise.resolve();

  /**
   * @param {ToolContext} context
   * @param {Tool[]} tools
   */
  constructor({ viewport, editor }, tools) {
    this.#viewport = viewport;
    this.#editor = editor;
    this.#tools = tools;
    this.#chosen = tools[0];
    this.#buttons = tools.map((tool, index) => button(tool.label, () => this.choose(index), `Key ${TOOL_KEYS[index]}`));
    byId("tools").append(...this.#buttons);
    this.choose(0);
    editor.listen(() => tools.forEach((tool, index) => (this.#buttons[index].disabled = !!tool.needsSettings && !editor.config)));

    let pressed = { x: NaN, y: NaN };
    viewport.canvas.addEventListener("pointerdown", ({ offsetX, offsetY }) => (pressed = { x: offsetX, y: offsetY }));
    once(viewport.canvas).addEventListener("click", ({ offsetX, offsetY, shiftKey }) => {
      if (Math.hypot(offsetX - pressed.x, offsetY - pressed.y) <= CLICK_PIXELS) this.useAt(offsetX, offsetY, shiftKey);
    });
  }

  /** @param {number} index */
  choose(index) {
    if (this.#buttons[index].disabled) return;
    this.#chosen.leave();
    this.#viewport.answer.show();
    const tool = (this.#chosen = this.#tools[index]);
    this.#buttons.forEach((each, other) => (each.ariaPressed = String(other === index)));
    byId("tool").replaceChildren(element("h2", {}, tool.label), help(tool.help), ...tool.panel);
    tool.refresh();
    this.#notify();
  }

  refresh() {
    this.#chosen.refresh();
  }

  reset() {
    this.#chosen.reset();
    this.#notify();
  }

  get canUndo() {
    return Boolean(this.#chosen.unfinished?.length) || this.#editor.canUndo;
  }

  /** Takes back the last click of something unfinished, or else the last change. */
  undo() {
    this.#inTurn(() => (this.#chosen.unfinished?.pop() ? this.refresh() : this.#editor.undo()));
  }

  redo() {
    this.#inTurn(() => this.#editor.redo());
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {boolean} other
   */
  useAt(x, y, other) {
    const [tool, picking] = [this.#chosen, this.#viewport.pick(x, y)];
    this.#inTurn(async () => {
      const picked = await picking;
      if (picked && tool === this.#chosen) await tool.use(picked, other);
    });
  }

  /** @param {() => unknown} action */
  #inTurn(action) {
    const earlier = this.#clicks;
    this.#clicks = attempt(() => earlier.then(action).finally(() => this.#notify()));
  }

  #notify() {
    for (const listener of this.afterUse) listener();
  }
}
