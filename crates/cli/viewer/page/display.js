// What is drawn over the level, a stage or the finished mesh, and the view's options.

/** @import { Stage, Status } from "./types.js" */
/** @import { Viewport } from "./scene/viewport.js" */

import { latest, request } from "./api.js";
import { numberInput } from "./boxes.js";
import { button, byId, capital, choice, element, field, help, row } from "./dom.js";
import { showCaption, withoutHidden } from "./panels/caption.js";

/** @type {Stage} */
const MESH = { name: "mesh", description: "The finished mesh, with its links and without what was pruned.", replaces_level: false };
const CUT_STEPS = 400;

export class Display {
  #viewport;
  #stages;
  #buttons;
  #stage = MESH;
  /** @type {Status | null} */
  #status = null;
  /** @type {number | null} */
  #radius = null;
  /** @type {Stage} The one that is on the screen, which lags behind the chosen one. */
  #drawn = MESH;
  #colouring = choice(["area", "island", "tile"]);
  #showsLevel = element("input", { type: "checkbox", checked: true });
  #cut = numberInput({ step: 0.25 }, "none");
  #cutSlider = element("input", { type: "range", max: `${CUT_STEPS}`, ariaLabel: "Slide the cut" });

  /**
   * @param {Viewport} viewport
   * @param {Stage[]} stages
   */
  constructor(viewport, stages) {
    this.#viewport = viewport;
    this.#stages = [...stages, MESH];
    this.#buttons = this.#stages.map((stage) =>
      button(capital(stage.name), () => this.#choose(stage), stage.description),
    );
    byId("stages").append(...this.#buttons);
    this.#markChosen();
    this.#buildPanel();
  }

  #buildPanel() {
    const backFaces = element("input", { type: "checkbox" });
    backFaces.onchange = () => this.#viewport.setBackFaces(backFaces.checked);
    this.#showsLevel.onchange = () => this.#updateLevel();
    this.#colouring.onchange = () => this.#choose(MESH);
    this.#cut.oninput = () => this.#setCut(this.#cut.value === "" ? null : Number(this.#cut.value));
    this.#cutSlider.valueAsNumber = CUT_STEPS;
    this.#cutSlider.oninput = () => this.moveCut(0);
    const camera = this.#viewport.camera;
    byId("look").append(
      element("h2", {}, "View"),
      field({ label: "Colour by" }, this.#colouring),
      field({ label: "Cut above", unit: "units", help: "Hides the upper storeys." }, this.#cut, this.#cutSlider),
      field({ label: "Level" }, this.#showsLevel),
      field({ label: "Back faces", help: "Without them, you see into rooms from outside." }, backFaces),
      row(
        button("Frame all", () => camera.frame(), "F"),
        button("From above", () => camera.lookFromAbove(), "T"),
      ),
    );
  }

  /** @param {number} share Of the level's height. */
  moveCut(share) {
    this.#cutSlider.valueAsNumber += share * CUT_STEPS;
    const { min, max } = this.#viewport.camera.bounds;
    const part = this.#cutSlider.valueAsNumber / CUT_STEPS;
    const height = part < 1 ? Number((min.y + part * (max.y - min.y)).toFixed(2)) : null;
    this.#cut.value = String(height ?? "");
    this.#viewport.setCut(height);
  }

  /** @param {number | null} height */
  #setCut(height) {
    const { min, max } = this.#viewport.camera.bounds;
    this.#cutSlider.valueAsNumber = (CUT_STEPS * ((height ?? max.y) - min.y)) / (max.y - min.y || 1);
    this.#viewport.setCut(height);
  }

  /** @param {number | null} radius Has the mesh drawn as a wider agent finds it. */
  setRadius(radius) {
    if (radius === this.#radius) return;
    this.#radius = radius;
    if (this.#stage === MESH) this.#redraw();
  }

  /** @param {number} offset */
  stepStage(offset) {
    const next = this.#stages.indexOf(this.#stage) + offset;
    this.#buttons[next]?.click();
  }

  /**
   * @param {Status} status
   * @param {Status | null} before
   */
  applyStatus(status, before) {
    byId("stages").hidden = !status.recipe;
    for (const stage of this.#buttons.slice(0, -1)) stage.disabled = !status.recipe;
    this.#status = status;
    this.#markOutdated();
    /** @type {("mesh" | "level" | "recipe")[]} */
    const sources = this.#stage === MESH ? ["mesh"] : ["level", "recipe"];
    // A saved file cancels the drawing of a stage, even if it then cannot be read.
    const hasFailed = status.errors.join() !== before?.errors.join();
    if (hasFailed || sources.some((name) => status.versions[name] !== before?.versions[name])) this.#redraw();
  }

  /** @param {Stage} stage */
  #choose(stage) {
    this.#stage = stage;
    this.#markChosen();
    this.#redraw();
  }

  #markChosen() {
    this.#buttons.forEach((each, index) => (each.ariaPressed = String(this.#stages[index] === this.#stage)));
  }

  /** A stage follows the settings even if they fail, so only the mesh fades. */
  #markOutdated() {
    const isOutdated = Boolean(this.#status?.is_out_of_date);
    byId("outdated").hidden = !isOutdated;
    byId("counts").classList.toggle("outdated", isOutdated);
    this.#viewport.canvas.classList.toggle("outdated", isOutdated && this.#drawn === MESH);
  }

  #updateLevel() {
    this.#viewport.showLevel(this.#showsLevel.checked, this.#drawn.replaces_level);
  }

  #redraw = latest(async () => {
    const stage = this.#stage;
    const isWider = stage === MESH && (this.#radius ?? 0) > (this.#status?.mesh?.agent_radius ?? 0);
    const radius = isWider ? this.#radius : null;
    const response = await this.#fetch(stage, radius);
    if (response?.value === null) return;
    const keys = response?.value.legend ?? [];
    const draw = () => this.#viewport.ground.show(response && withoutHidden(response.buffers, keys));
    draw();
    this.#drawn = stage;
    this.#viewport.isGroundEroded = ["regions", "contours", "polygons", "detail", "mesh"].includes(stage.name);
    this.#updateLevel();
    this.#markOutdated();
    const description = isWider ? `The mesh as an agent of radius ${radius} finds it.` : stage.description;
    showCaption(response ? description : "There is no mesh yet.", keys, draw);
    if (response?.value.is_complete === false) {
      const note = help("The level is large, so only a part of this stage is drawn. ");
      note.append(button("Draw round the view's centre", this.#redraw));
      byId("legend").append(note);
    }
  });

  /**
   * @param {Stage} stage
   * @param {number | null} radius
   */
  async #fetch(stage, radius) {
    if (stage !== MESH) return request("stage", { stage: stage.name, centre: this.#viewport.camera.target.toArray() });
    return this.#status?.mesh ? request("mesh", { colouring: this.#colouring.value, radius }) : undefined;
  }
}
