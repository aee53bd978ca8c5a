// The row of tools. It hands clicks in the view to the chosen one.

/** @import { ToolContext, Tool } from "../types.js" */

import { attempt } from "../api.js";
import { button, byId, element, help } from "../dom.js";

/** A press that moves further than this is a drag, which turns the view. */
const CLICK_PIXELS = 4;

export class Toolbox {
  #viewport;
  #tools;
  #buttons;
  #chosen;
  /** Clicks are used in the order in which they were made, however their answers arrive. */
  #clicks = Promise.resolve();

  /**
   * @param {ToolContext} context
   * @param {Tool[]} tools
   */
  constructor({ viewport, editor }, tools) {
    this.#viewport = viewport;
    this.#tools = tools;
    this.#chosen = tools[0];
    this.#buttons = tools.map((tool, index) => button(tool.label, () => this.choose(index), `Key ${index + 1}`));
    byId("tools").append(...this.#buttons);
    this.choose(0);
    editor.listen(() => tools.forEach((tool, index) => (this.#buttons[index].disabled = !!tool.edits && !editor.config)));

    let pressed = { x: NaN, y: NaN };
    viewport.canvas.addEventListener("pointerdown", ({ offsetX, offsetY }) => (pressed = { x: offsetX, y: offsetY }));
    viewport.canvas.addEventListener("click", ({ offsetX, offsetY, shiftKey }) => {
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
  }

  refresh() {
    this.#chosen.refresh();
  }

  reset() {
    this.#chosen.reset();
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {boolean} other
   */
  useAt(x, y, other) {
    const [tool, earlier] = [this.#chosen, this.#clicks];
    this.#clicks = attempt(async () => {
      const [picked] = await Promise.all([this.#viewport.pick(x, y), earlier]);
      if (picked && tool === this.#chosen) tool.use(picked, other);
    });
  }
}
