// Puts the page together, and keeps it in step with the server.

/** @import { Bench, Point, Status } from "./types.js" */

import { ask, attempt, setBusy } from "./api.js";
import { Display } from "./display.js";
import { byId } from "./dom.js";
import { Editor } from "./editor.js";
import { listenToKeys } from "./keys.js";
import { showFacts } from "./panels/header.js";
import { showMessages } from "./panels/messages.js";
import { showPlaced } from "./panels/placed.js";
import { showSettings } from "./panels/settings.js";
import { Pins } from "./scene/pins.js";
import { World } from "./scene/world.js";
import { CrowdTool } from "./tools/crowd.js";
import { linkTool, seedTool, volumeTool } from "./tools/place.js";
import { inspectTool, pathTool, rayTool, wallsTool } from "./tools/probes.js";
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
  const { name, stages } = (await ask("about")).value;
  byId("name").textContent = name;
  document.title = `${name} - navmesh`;

  const world = new World(/** @type {HTMLCanvasElement} */ (byId("canvas")));
  const bench = { world, pins: new Pins(world), editor: new Editor(), agent };
  const display = new Display(world, stages);
  const crowd = new CrowdTool(bench);
  const probes = [inspectTool, pathTool, rayTool, wallsTool].map((make) => make(bench));
  const volumes = [volumeTool(bench, "Obstacle"), volumeTool(bench, "Area")];
  const toolbox = new Toolbox(bench, [...probes, ...volumes, linkTool(bench), seedTool(bench), crowd]);
  showSettings(bench);
  showPlaced(bench);
  listenToKeys(bench, { display, toolbox, crowd });

  const markBaking = () => setBusy("bake", status?.progress !== null || !bench.editor.isHeard);
  bench.editor.listen(markBaking);
  markBaking();
  follow(async (now) => {
    const before = status;
    await updateWorld(bench, now, before);
    status = now;
    bench.editor.hear(now);
    showFacts(now, before);
    showMessages("bake", now.errors);
    showMessages("warnings", now.warnings, "warning");
    display.hear(now, before);
    if (now.versions.mesh !== before?.versions.mesh || now.errors.join() !== before.errors.join()) {
      toolbox.refresh();
      if (now.mesh) crowd.catchUp();
    }
    markBaking();
  });
}

/**
 * @param {Bench} bench
 * @param {Status} now
 * @param {Status | null} before
 */
async function updateWorld({ world }, now, before) {
  if (now.versions.level !== before?.versions.level) {
    const { value, buffers } = await ask("level");
    world.setLevel(buffers);
    levelBounds = value.bounds;
  }
  const bounds = levelBounds ?? now.mesh?.bounds;
  if (bounds) world.camera.setBounds(bounds);
  if (now.mesh) world.setLift(0.5 * (now.mesh.cell_height || 0.05 * (now.mesh.agent_height || 2)));
}

/**
 * Hands over each status as it changes. The server holds a question back until there is news.
 * @param {(status: Status) => Promise<void>} hear
 */
async function follow(hear) {
  try {
    for (;;) await hear((await ask("status", { seen: status?.versions.any })).value);
  } catch (error) {
    console.error(error);
    showMessages("server", ["The viewer has stopped answering. Start `navmesh view` again, and reload this page."]);
  }
}

attempt(start);
