// The mesh in figures, and its downloads.

/** @import { MeshStats, Status } from "../types.js" */

import { attempt, request } from "../api.js";
import { button, byId, capital, element, definitionList, figure, help } from "../dom.js";
import { showMessages } from "./messages.js";

const FILES = [
  { extension: "toml", label: "Settings", title: "A file from which `navmesh bake` makes this same mesh" },
  { extension: "nav", label: "Mesh (.nav)", title: "The mesh as a .nav file" },
  { extension: "bin", label: "Detour", title: "The mesh as a tile set for C++ Detour" },
  { extension: "glb", label: "glTF", title: "The mesh's surface, for a modelling tool" },
];

const downloads = FILES.map(({ extension, label, title }) =>
  button(label, () => attempt(() => download(extension)), title),
);
const report = element("details");
byId("downloads").append("Download", ...downloads);
byId("report").append(report);

/** @param {string} extension */
async function download(extension) {
  const { value, buffers } = await request("download", { extension });
  const href = URL.createObjectURL(new Blob([buffers.file]));
  element("a", { href, download: value.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  showMessages("download", value.warnings, "warning");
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
export function showStats({ mesh, progress, recipe: config, triangles, versions }, before) {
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
  if (mesh?.bake_ms) counts.push(element("span", {}, "baked in ", element("b", {}, `${figure(mesh.bake_ms, 1)} ms`)));
  byId("counts").replaceChildren(...counts);
  for (const each of downloads) each.disabled = !mesh;
  downloads[0].hidden = !config;
  report.hidden = !mesh?.bake_ms;
  if (mesh) showReport(mesh);
}

/** @param {MeshStats} mesh */
function showReport({ stages_ms, removed }) {
  report.replaceChildren(
    element("summary", {}, "Bake report"),
    help("Time in each stage, added up over all threads."),
    definitionList(stages_ms.map(([stage, time]) => [capital(stage), `${figure(time, 2)} ms`])),
    help("Square units of ground that were removed because..."),
    definitionList(removed.map(([why, area]) => [why, figure(area, 1)])),
  );
}
