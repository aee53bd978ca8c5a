// The menu of files to download.

/** @import { Editor } from "../editor.js" */
/** @import { Status } from "../types.js" */

import { attempt, request } from "../api.js";
import { button, byId, element, once } from "../dom.js";
import { showMessages } from "./messages.js";

const FILES = [
  { label: "Settings", title: "A file for `navmesh bake`, with all that is set and placed", file: { extension: "toml" } },
  { label: "Mesh (.nav)", title: "The mesh as a .nav file", file: { extension: "nav" } },
  { label: "Detour, 32-bit", title: "A tile set for C++ Detour as it is usually built", file: { extension: "bin" } },
  { label: "Detour, 64-bit", title: "For a Detour built with DT_POLYREF64", file: { extension: "bin", references_64: true } },
  { label: "glTF", title: "The mesh's surface, for a modelling tool", file: { extension: "glb" } },
];

/**
 * Fills the menu, and gives the function that keeps it up to date.
 * @param {Editor} editor
 */
export function showDownloads(editor) {
  const menu = byId("downloads");
  /** @param {object} file */
  const download = async (file) => {
    menu.hidePopover();
    await editor.sent;
    const { value, buffers } = await request("download", file);
    const href = URL.createObjectURL(new Blob([buffers.file]));
    element("a", { href, download: value.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    showMessages("download", value.warnings, "warning", Symbol());
  };
  const [settings, ...meshes] = FILES.map(({ label, title, file }) => button(label, () => attempt(() => download(file)), title));
  once(menu).append(settings, ...meshes);
  return (/** @type {Status} */ { recipe, mesh }) => {
    settings.hidden = !recipe;
    for (const each of meshes) each.disabled = !mesh;
  };
}
