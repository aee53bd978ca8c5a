// The library names settings as a settings file does. The page names them by their labels.

import { GROUPS } from "./fields.js";

const LABELS = new Map(
  Object.values(GROUPS).flatMap((fields) => fields.map(({ path, label }) => [path.replace("settings.", ""), label])),
);

/** @type {[RegExp, string][]} Names that are also plain words can be known only by their places. */
const PHRASES = [
  [/^(\w[\w.]*): (?=must|may|is too)/, "$1 "],
  [/^volumes: | in volumes\b/g, ""],
  [/^seeds: /, "a seed cannot be used: "],
  [/(?<=^|widen |change )bounds\b/g, "Bounds"],
  [/add a point there to seeds/, "add a seed there"],
  [/`fit = "cells"`/, "Fit set to Cells"],
];

/** @param {string} text From the server. What it has in backticks is the user's own, and stays. */
export function inPanelWords(text) {
  const phrased = PHRASES.reduce((result, [pattern, words]) => result.replace(pattern, words), text);
  return phrased.replace(/`[^`]*`|\b[a-z]+(?:[._][a-z]+)+/g, (name) => LABELS.get(name) ?? name);
}
