// Puts the page together, and keeps it in step with the server.

/** @import { ToolContext, Point, Status } from "./types.js" */

import { attempt, setBusy, request } from "./api.js";
import { Display } from "./display.js";
import { byId } from "./dom.js";
import { Editor } from "./editor.js";
import { listenToKeys } from "./keys.js";
import { showStats } from "./panels/header.js";
import { showMessages } from "./panels/messages.js";
import { showPlaced } from "./panels/placed.js";
import { showSettings } from "./panels/settings.js";
import { Pins } from "./scene/pins.js";
import { Viewport } from "./scene/viewport.js";
import { CrowdTool } from "./tools/crowd.js";
import { linkTool, seedTool, volumeTool } from "./tools/place.js";
import { inspectTool, pathTool, rayTool, wallsTool } from "./tools/queries.js";
import { Toolbox } from "./tools/toolbox.js";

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
  const context = { viewport, pins: new Pins(viewport), editor: new Editor(), agent };
  const display = new Display(viewport, stages);
  const crowd = new CrowdTool(context);
  const queries = [inspectTool, pathTool, rayTool, wallsTool].map((make) => make(context));
  const volumes = [volumeTool(context, "Obstacle"), volumeTool(context, "Area")];
  const toolbox = new Toolbox(context, [...queries, ...volumes, linkTool(context), seedTool(context), crowd]);
  showSettings(context);
  showPlaced(context);
  listenToKeys(context, { display, toolbox, crowd });

  const markBaking = () => setBusy("bake", status?.progress !== null || !context.editor.isSynced);
  context.editor.listen(markBaking);
  markBaking();
  follow(async (now) => {
    const before = status;
    await updateViewport(context, now, before);
    status = now;
    context.editor.applyStatus(now);
    showStats(now, before);
    showMessages("bake", now.errors);
    showMessages("warnings", now.warnings, "warning");
    display.applyStatus(now, before);
    if (now.versions.mesh !== before?.versions.mesh || now.errors.join() !== before.errors.join()) {
      toolbox.refresh();
      if (now.mesh) crowd.synchronise();
    }
    markBaking();
  });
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
