// The keyboard. The list that the page shows is in index.html.

/** @import { ToolContext } from "./types.js" */
/** @import { CrowdTool } from "./tools/crowd.js" */
/** @import { Toolbox } from "./tools/toolbox.js" */

import { discardTyping } from "./boxes.js";
import { byId } from "./dom.js";
import { TOOL_KEYS } from "./tools/toolbox.js";

/** @type {Record<string, [number, number] | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {ToolContext} context
 * @param {{ toolbox: Toolbox, crowd: CrowdTool }} parts
 */
export function listenToKeys({ viewport, display }, { toolbox, crowd }) {
  const { camera, canvas } = viewport;
  const list = /** @type {HTMLDialogElement} */ (byId("keys"));
  byId("help").onclick = () => list.showModal();

  /** @type {Record<string, ((event: KeyboardEvent) => void) | undefined>} */
  const anywhere = {
    "?": () => list.showModal(),
    "[": () => display.stepStage(-1),
    "]": () => display.stepStage(1),
    "+": () => camera.zoom(0.8),
    "=": () => camera.zoom(0.8),
    "-": () => camera.zoom(1.25),
    ".": () => crowd.step(),
    f: () => camera.frame(),
    t: () => camera.lookFromAbove(),
    p: () => crowd.togglePause(),
    z: ({ shiftKey }) => (shiftKey ? toolbox.redo() : toolbox.undo()),
    pagedown: () => display.moveCut(-0.025),
    pageup: () => display.moveCut(0.025),
    escape: () => toolbox.reset(),
  };
  TOOL_KEYS.forEach((key, index) => (anywhere[key.toLowerCase()] = () => toolbox.choose(index)));
  /** @type {typeof anywhere} The browser's own undo would change a box, but not its setting. */
  const shortcuts = {
    z: (event) => (!event.shiftKey && discardTyping()) || anywhere.z?.(event),
    y: () => toolbox.redo(),
  };

  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("[type=number], [type=text], select");
    // AltGr, which many layouts need for brackets, may be reported as Ctrl and Alt together.
    const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
    const action = (isShortcut ? shortcuts : anywhere)[event.key.toLowerCase()];
    if (!action || (isTyping && !isShortcut) || list.open) return;
    event.preventDefault();
    action(event);
  });

  canvas.addEventListener("pointerdown", () => canvas.classList.remove("steered"));
  canvas.addEventListener("keyup", ({ key }) => key === "Tab" && canvas.classList.add("steered"));
  canvas.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (arrow && event.shiftKey) camera.pan(0.04 * arrow[0], 0.04 * arrow[1]);
    else if (arrow) camera.orbit(0.1 * arrow[0], 0.1 * arrow[1]);
    else if (event.key === "Enter") toolbox.useAt(canvas.clientWidth / 2, canvas.clientHeight / 2, event.shiftKey);
    else return;
    event.preventDefault();
    canvas.classList.add("steered");
  });
}
