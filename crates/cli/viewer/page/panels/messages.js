// Errors and warnings, shown over the view until their cause is gone or they are dismissed.

import { button, byId, element, reason } from "../dom.js";

/** @type {Map<string, { texts: string, occasion: unknown, boxes: HTMLElement[] }>} */
const shown = new Map();

/**
 * Replaces the messages from one source. Those that were dismissed stay away until they change, or
 * arise on another occasion.
 * @param {string} source
 * @param {string[]} texts
 * @param {"error" | "warning"} [kind]
 * @param {unknown} [occasion]
 */
export function showMessages(source, texts, kind = "error", occasion) {
  const before = shown.get(source);
  if (before?.texts === texts.join("\n") && before.occasion === occasion) return;
  before?.boxes.forEach((box) => box.remove());
  const boxes = texts.map((text) => {
    const title = element("b", {}, kind === "error" ? "Error: " : "Warning: ");
    const box = element("div", { className: kind }, element("p", {}, title, text));
    box.append(Object.assign(button("×", () => box.remove()), { ariaLabel: "Dismiss" }));
    return box;
  });
  byId("messages")[kind === "error" ? "prepend" : "append"](...boxes);
  shown.set(source, { texts: texts.join("\n"), occasion, boxes });
}

/**
 * Answers something that the user has just done, even if the same answer was dismissed before.
 * @param {string} source
 * @param {string | null} text With `null`, the source's last answer goes.
 * @param {"error" | "warning"} [kind]
 */
export function announce(source, text, kind) {
  showMessages(source, text === null ? [] : [text], kind, Symbol());
}

/**
 * Shows a failure that has no place of its own.
 * @param {unknown} error
 */
export function report(error) {
  announce("other", reason(error));
}
