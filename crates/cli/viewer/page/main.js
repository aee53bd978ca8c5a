// Puts the page together, and keeps it in step with the server.

/** @import { ToolContext, Point, Status } from "./types.js" */

import { attempt, setBusy, request } from "./api.js";
import { Display } from "./display.js";
import { byId } from "./dom.js";
import { Editor } from "./editor.js";
import { listenToKeys } from "./keys.js";
import { showHeader } from "./panels/header.js";
import { inPanelWords } from "./panels/labels.js";
import { showMessages } from "./panels/messages.js";
import { showPlaced } from "./panels/placed.js";
import { showSettings } from "./panels/settings.js";
import { Pins } from "./scene/pins.js";
import { Viewport } from "./scene/viewport.js";
import { CrowdTool } from "./tools/crowd.js";
import { costsTool, inspectTool, rayTool, wallsTool } from "./tools/queries.js";
import { linkTool, seedTool } from "./tools/place.js";
import { routeTools } from "./tools/routes.js";
import { Toolbox } from "./tools/toolbox.js";
import { volumeTool } from "./tools/volumes.js";

/** @type {Status | null} */
let status = null;
/** @type {[Point, Point] | null} */
let levelBounds = null;

/** A mesh that was made by hand may not say how large its agent is. */
function agent() {
  const { agent_height, agent_radius } = status?.recipe?.settings ?? status?.mesh ?? {};
  const height = agent_height || 2;
  return { height, radius: agent_radius || 0.2 * height };
}

async function start() {
  const { name, stages } = (await request("about")).value;
  byId("name").textContent = name;
  document.title = `${name} - navmesh`;

  const viewport = new Viewport(/** @type {HTMLCanvasElement} */ (byId("canvas")));
  const [display, editor] = [new Display(viewport, stages), new Editor()];
  const context = { viewport, display, editor, pins: new Pins(viewport), agent };
  const [crowd, { path, barrier }] = [new CrowdTool(context), routeTools(context)];
  const queries = [inspectTool(context), path, rayTool(context), wallsTool(context)];
  const placing = [volumeTool(context, "Obstacle"), volumeTool(context, "Area"), linkTool(context), seedTool(context)];
  const toolbox = new Toolbox(context, [...queries, ...placing, crowd, barrier, costsTool(context)]);
  const updateHeader = showHeader(editor, toolbox);
  showSettings(context);
  showPlaced(context);
  listenToKeys(context, { toolbox, crowd });

  setBusy("bake", true);
  follow(async (now) => {
    const before = status;
    await updateViewport(context, now, before);
    status = now;
    editor.applyStatus(now);
    updateHeader(now, before);
    showProblems(now);
    display.applyStatus(now, before);
    const hasBaked = now.versions.bake !== before?.versions.bake;
    if (hasBaked) toolbox.refresh();
    if (now.mesh && (hasBaked || now.versions.crowd !== before.versions.crowd)) crowd.synchronise();
    setBusy("bake", now.progress !== null);
  });
}

/**
 * Each bake that fails says so, even if the same words were dismissed before.
 * @param {Status} status
 */
function showProblems({ read_error, bake_error, warnings, versions }) {
  // This one is about a file, so it keeps the file's names for the settings.
  showMessages("read", read_error ? [read_error] : [], "error", versions.bake);
  showMessages("bake", bake_error ? [inPanelWords(bake_error)] : [], "error", versions.bake);
  showMessages("warnings", warnings.map(inPanelWords), "warning");
}

/**
 * @param {ToolContext} context
 * @param {Status} now
 * @param {Status | null} before
 */
async function updateViewport({ viewport }, now, before) {
  if (now.versions.level !== before?.versions.level) {
    const { value, buffers } = await request("level");
    viewport.setLevel(buffers);
    levelBounds = value.bounds;
  }
  const bounds = levelBounds ?? now.mesh?.bounds;
  if (bounds) viewport.camera.setBounds(bounds);
  if (now.mesh) viewport.setLift(0.5 * (now.mesh.cell_height || 0.05 * (now.mesh.agent_height || 2)));
}

/**
 * Hands over each status as it changes. This is long polling: the server replies once something has changed.
 * @param {(status: Status) => Promise<void>} onStatus
 */
async function follow(onStatus) {
  try {
    for (;;) await onStatus((await request("status", { seen: status?.versions.any })).value);
  } catch (error) {
    console.error(error);
    showMessages("server", ["The viewer has stopped answering. Start `navmesh view` again, and reload this page."]);
  }
}

attempt(start);
