// The top of the page: the profile, the mesh in figures, and Undo and Redo.

/** @import { Editor } from "../editor.js" */
/** @import { MeshStats, Status } from "../types.js" */
/** @import { Toolbox } from "../tools/toolbox.js" */

import { button, byId, capital, element, definitionList, figure, help } from "../dom.js";
import { showDownloads } from "./downloads.js";

const report = element("details");
byId("report").append(report);

/**
 * Builds the header, and gives the function that keeps it up to date.
 * @param {Editor} editor
 * @param {Toolbox} toolbox
 */
export function showHeader(editor, toolbox) {
  const profiles = /** @type {HTMLSelectElement} */ (byId("profile"));
  profiles.onchange = () => editor.chooseProfile(profiles.value);
  const [undo, redo] = [button("Undo", () => toolbox.undo(), "Z"), button("Redo", () => toolbox.redo(), "Shift and Z")];
  byId("history").append(undo, redo);
  const showHistory = () => {
    byId("history").hidden = !editor.config;
    [undo.disabled, redo.disabled] = [!toolbox.canUndo, !editor.canRedo];
  };
  editor.listen(showHistory);
  toolbox.afterUse.push(showHistory);
  const updateDownloads = showDownloads(editor);

  return (/** @type {Status} */ status, /** @type {Status | null} */ before) => {
    byId("profiles").hidden = status.profiles.length === 0;
    if (status.versions.recipe !== before?.versions.recipe) {
      profiles.replaceChildren(...status.profiles.map((name) => new Option(name, name, false, name === status.profile)));
    }
    updateDownloads(status);
    showStats(status, before);
  };
}

/**
 * @param {number} value
 * @param {string} noun
 */
const count = (value, noun) => element("span", {}, element("b", {}, figure(value)), ` ${noun}${value === 1 ? "" : "s"}`);

/**
 * @param {Status} status
 * @param {Status | null} before
 */
function showStats({ mesh, progress, triangles, versions }, before) {
  const bar = /** @type {HTMLProgressElement} */ (byId("progress"));
  bar.hidden = !progress;
  if (progress) bar.value = progress[0] / (progress[1] || 1);
  if (versions.mesh === before?.versions.mesh && triangles === before.triangles) return;

  const counts = triangles > 0 ? [count(triangles, "triangle")] : [];
  if (mesh) {
    counts.push(count(mesh.polygons, "polygon"), count(mesh.tiles, "tile"), count(mesh.islands, "island"));
    if (mesh.links > 0) counts.push(count(mesh.links, "link"));
    counts.push(count(Math.round(mesh.area), "square unit"));
  }
  const time = mesh?.update?.ms ?? mesh?.bake_ms;
  if (time) counts.push(element("span", {}, mesh?.update ? "updated in " : "baked in ", element("b", {}, `${figure(time, 1)} ms`)));
  byId("counts").replaceChildren(...counts);
  report.hidden = !mesh?.bake_ms;
  if (mesh) showReport(mesh);
}

/** @param {MeshStats} mesh */
function showReport({ stages_ms, removed, update }) {
  const tiles = update && count(update.tiles, "tile").textContent;
  report.replaceChildren(
    element("summary", {}, "Bake report"),
    ...(tiles ? [help(`The last change baked ${tiles} again. These figures are of the whole bake before it.`)] : []),
    help("Time in each stage, added up over all threads."),
    definitionList(stages_ms.map(([stage, time]) => [capital(stage), `${figure(time, 2)} ms`])),
    help("Square units of ground that were removed because..."),
    definitionList(removed.map(([why, area]) => [why, figure(area, 1)])),
  );
}
