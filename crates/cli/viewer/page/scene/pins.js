// Labels that point at places in the view. They are buttons, so they can be dragged or moved by key.

/** @import { Point, PickedPoint } from "../types.js" */
/** @import { Viewport } from "./viewport.js" */

import { latest } from "../api.js";
import { byId, element } from "../dom.js";
import { ARROWS } from "../keys.js";

const KEY_STEP_PIXELS = 8;

export class Pins {
  #viewport;

  /** @param {Viewport} viewport */
  constructor(viewport) {
    this.#viewport = viewport;
  }

  /**
   * Makes a pin, and gives the function that puts it somewhere, or with `null` hides it.
   * @param {string} label
   * @param {(picked: PickedPoint) => void} [onDrag] Without it, the pin cannot be moved.
   * @param {string} [style] A further class.
   */
  add(label, onDrag, style = "") {
    const pin = element("button", { className: `pin ${style}`, hidden: true, disabled: !onDrag }, label);
    byId("pins").append(pin);
    /** @type {Point | null} */
    let point = null;
    const tip = () => point && this.#viewport.project(point);
    const update = () => {
      const at = tip();
      pin.hidden = !at;
      if (at) Object.assign(pin.style, { left: `${at.x}px`, top: `${at.y}px` });
    };
    this.#viewport.afterFrame.push(update);
    if (onDrag) this.#makeMovable(pin, tip, onDrag);
    return (/** @type {Point | null} */ to) => {
      point = to;
      update();
    };
  }

  /**
   * As `add`, for a place that an answer points out. It hangs under its point, clear of the user's pins.
   * @param {string} label
   */
  addMark(label) {
    return this.add(label, undefined, "mark");
  }

  /**
   * @param {HTMLElement} pin
   * @param {() => { x: number, y: number } | null} tip
   * @param {(picked: PickedPoint) => void} onDrag
   */
  #makeMovable(pin, tip, onDrag) {
    let wanted = { x: 0, y: 0 };
    let grip = { x: 0, y: 0 };
    const move = latest(async () => {
      const picked = await this.#viewport.pick(wanted.x, wanted.y);
      if (picked) onDrag(picked);
    });
    pin.onpointerdown = ({ clientX, clientY, pointerId }) => {
      const { x, y } = tip() ?? wanted;
      grip = { x: x - clientX, y: y - clientY };
      pin.setPointerCapture(pointerId);
    };
    pin.onpointermove = ({ clientX, clientY, pointerId }) => {
      if (!pin.hasPointerCapture(pointerId)) return;
      wanted = { x: clientX + grip.x, y: clientY + grip.y };
      move();
    };
    pin.onkeydown = (event) => {
      const [arrow, at] = [ARROWS[event.key], tip()];
      if (!arrow || !at) return;
      event.preventDefault();
      wanted = { x: at.x + KEY_STEP_PIXELS * arrow[0], y: at.y + KEY_STEP_PIXELS * arrow[1] };
      move();
    };
  }
}
