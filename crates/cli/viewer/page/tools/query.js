// What all tools that only ask have in common: pins, and an answer that follows them and the mesh.

/** @import { ToolContext, Colour, Key, BinaryResponse, Moved, PickedPoint, Point, Tool } from "../types.js" */

import { latest } from "../api.js";
import { capital, element, figure, legend, place, problem, reason } from "../dom.js";
import { coverCaption } from "../panels/caption.js";
import { inPanelWords } from "../panels/labels.js";

/** @type {Record<string, Colour[]>} As the server's look over plain ground. */
export const COLOURS = {
  main: [[213, 94, 0, 255]],
  second: [[20, 20, 28, 255]],
  curve: [[0, 120, 60, 255]],
  fill: [[176, 220, 245, 255]],
};

/**
 * @typedef {object} Answer
 * @property {BinaryResponse<unknown>} [response] It has the drawing.
 * @property {Node[]} nodes
 * @property {Key[]} [keys]
 * @property {string} [covers] If the drawing hides the mesh, what the caption says instead.
 * @property {Record<string, Moved | null | undefined>} [moves] By what was moved, such as "goal".
 * @property {Record<string, Point | undefined>} [marks] Places to point out, by their labels.
 */

/**
 * @typedef {object} QuerySpec
 * @property {string} label
 * @property {string} help
 * @property {string[]} pins The first click places the first, and later clicks the last.
 * @property {PickedPoint[]} [picks] Where the pins are, if another tool shares them.
 * @property {HTMLElement[]} [controls] A change in one asks again.
 * @property {() => number | null} [radius] The agent's, for which the mesh is drawn.
 * @property {boolean} [needsSettings]
 * @property {(picks: PickedPoint[]) => Promise<Answer>} answer
 */

/** @type {(what: string, moved: Moved) => HTMLElement} */
export const movedNote = (what, { distance, to }) =>
  problem(`The ${what} is not on the mesh. It was moved by ${figure(distance, 2)} units, to ${place(to)}.`);

/**
 * @param {ToolContext} context
 * @param {QuerySpec} query
 * @returns {Tool}
 */
export function queryTool({ viewport, display, pins }, { label, help, picks = [], controls = [], ...query }) {
  let isChosen = false;
  const box = element("div", { className: "answer stack", role: "status" });
  /** @type {Map<string, (to: Point | null) => void>} */
  const markers = new Map();
  /** @param {Answer["marks"]} marks */
  const showMarks = (marks = {}) => {
    for (const name of Object.keys(marks)) if (!markers.has(name)) markers.set(name, pins.addMark(name));
    markers.forEach((move, name) => move(marks[name] ?? null));
  };
  /** @param {Answer} answer */
  const show = ({ response, nodes, keys, covers, moves = {}, marks }) => {
    const moved = Object.entries(moves).flatMap(([what, move]) => (move ? [{ what, move }] : []));
    viewport.answer.show(response?.buffers);
    coverCaption(covers);
    showMarks({ ...marks, ...Object.fromEntries(moved.map(({ what, move }) => [`Moved ${what}`, move.to])) });
    box.replaceChildren(...moved.map(({ what, move }) => movedNote(what, move)), ...nodes, ...(keys ? [legend(keys)] : []));
  };
  /** @returns {Promise<Answer>} */
  const ask = async () => {
    display.setRadius(query.radius?.() ?? null);
    return picks.length === query.pins.length ? query.answer(picks) : { nodes: [] };
  };
  const update = latest(async () => {
    if (!isChosen) return;
    box.ariaBusy = "true";
    const answer = await ask().catch((error) => ({ nodes: [problem(`${capital(inPanelWords(reason(error)))}.`)] }));
    box.ariaBusy = "false";
    if (isChosen) show(answer);
  });
  /** @type {(index: number, picked: PickedPoint) => void} */
  const put = (index, picked) => {
    picks[index] = picked;
    refresh();
  };
  const movers = query.pins.map((name, index) => pins.add(name, (picked) => put(index, picked)));
  function refresh() {
    isChosen = true;
    movers.forEach((move, index) => move(picks[index]?.point ?? null));
    update();
  }
  for (const control of controls) control.addEventListener("change", update);
  return {
    label,
    help,
    needsSettings: query.needsSettings,
    panel: [...controls, box],
    refresh,
    use: (picked, other) => put(other ? 0 : Math.min(picks.length, movers.length - 1), picked),
    leave() {
      isChosen = false;
      movers.forEach((move) => move(null));
      showMarks();
      coverCaption();
      display.setRadius(null);
    },
    reset() {
      picks.length = 0;
      refresh();
    },
  };
}
