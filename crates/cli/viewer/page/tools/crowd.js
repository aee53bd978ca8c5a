// The crowd tool. The server steps the agents; this asks for as many steps as the clock has used up.

/** @import { ToolContext, CrowdState, BinaryResponse, PickedPoint, Tool } from "../types.js" */

import { attempt, request } from "../api.js";
import { button, choice, element, definitionList, field, figure, legend, numberIn, numberInput, place, reason, row } from "../dom.js";
import { report } from "../panels/messages.js";
import { Agents } from "../scene/agents.js";

const STEP_MS = 1000 / 30;
/** A slower machine runs in slow motion, and does not fall ever further behind. */
const MAX_STEPS = 8;
const CLICKS = ["add agents", "set the goal", "follow one"];

/** @implements {Tool} */
export class CrowdTool {
  label = "Crowd";
  help = "Click to drop agents, then click where they should go. Shift-click follows the nearest agent.";
  #context;
  #agents;
  #goalPin;
  #agentPin;
  #click = choice(CLICKS);
  #count = Object.assign(numberInput(), { placeholder: "50" });
  #speed = numberInput();
  #pause = button("Pause", () => this.togglePause(), "P");
  #box = element("div", { className: "answer stack" });
  #problem = element("p", { className: "problem", role: "status" });
  #isChosen = false;
  #isPaused = false;
  #isRunning = false;
  /** @type {BinaryResponse<CrowdState> | null} */
  #last = null;
  /** @type {Promise<unknown>} Orders go one at a time, so that an old answer never replaces a new one. */
  #queue = Promise.resolve();

  panel = [
    field({ label: "A click will" }, this.#click),
    field({ label: "Add", unit: "agents" }, this.#count),
    field({ label: "Speed", unit: "units/s" }, this.#speed),
    row(this.#pause, button("Step", () => this.step(), "."), button("Remove all", () => this.#clear())),
    this.#problem,
    this.#box,
  ];

  /** @param {ToolContext} context */
  constructor(context) {
    this.#context = context;
    this.#agents = new Agents(context.viewport);
    this.#goalPin = context.pins.add("Crowd's goal", ({ point }) => this.#order({ order: "go", point }));
    this.#agentPin = context.pins.add("Agent");
  }

  /**
   * @param {PickedPoint} picked
   * @param {boolean} other
   */
  use({ point }, other) {
    if (other || this.#click.value === CLICKS[2]) this.#order({ order: "select", point });
    else if (this.#click.value === CLICKS[1]) this.#order({ order: "go", point });
    else {
      const count = Math.max(0, Math.round(numberIn(this.#count)));
      this.#order({ order: "add", point, count, speed: numberIn(this.#speed) }, () => {
        if (!this.#last?.value.goal) this.#click.value = CLICKS[1];
      });
    }
  }

  refresh() {
    this.#isChosen = true;
    this.#speed.placeholder = String(Number((1.75 * this.#context.agent().height).toPrecision(3)));
    this.#show();
  }

  leave() {
    this.#isChosen = false;
    this.#show();
  }

  reset() {
    this.#click.value = CLICKS[0];
  }

  /** Fetches the crowd as it stands, which may be from before this page was loaded. */
  synchronise() {
    this.#order({ order: "step", steps: 0 });
  }

  togglePause() {
    this.#setPaused(!this.#isPaused);
    this.#run();
  }

  step() {
    this.#setPaused(true);
    this.#order({ order: "step", steps: 1 });
  }

  #clear() {
    this.reset();
    this.#order({ order: "clear" });
  }

  /** @param {boolean} isPaused */
  #setPaused(isPaused) {
    this.#isPaused = isPaused;
    this.#pause.textContent = isPaused ? "Run" : "Pause";
  }

  /**
   * @param {object} order
   * @param {() => void} [then]
   */
  #order(order, then) {
    attempt(async () => {
      try {
        await this.#send(order);
        this.#problem.textContent = "";
        then?.();
        this.#run();
      } catch (error) {
        this.#problem.textContent = `Nothing was done: ${reason(error)}.`;
      }
    });
  }

  /** @param {object} order */
  #send(order) {
    const sent = this.#queue.then(async () => {
      this.#last = await request("crowd", order);
      this.#agents.show(this.#last);
      this.#show();
    });
    this.#queue = sent.catch(() => {});
    return sent;
  }

  async #run() {
    if (this.#isRunning) return;
    this.#isRunning = true;
    let simulated = performance.now();
    try {
      while (!this.#isPaused && this.#last?.buffers.positions.length) {
        const due = Math.floor((performance.now() - simulated) / STEP_MS);
        simulated += due * STEP_MS;
        if (due > 0) await this.#send({ order: "step", steps: Math.min(due, MAX_STEPS) });
        this.#agents.show(this.#last, Math.min(performance.now() - simulated, STEP_MS) / 1000);
        await new Promise(requestAnimationFrame);
      }
    } catch (error) {
      this.#setPaused(true);
      report(error);
    }
    this.#isRunning = false;
  }

  #show() {
    const crowd = this.#isChosen ? this.#last?.value : undefined;
    this.#goalPin(crowd?.goal ?? null);
    const [x, y, z] = crowd?.selected?.position ?? [0, 0, 0];
    this.#agentPin(crowd?.selected ? [x, y + crowd.height, z] : null);
    if (!crowd) return;
    this.#context.viewport.answer.show(this.#last?.buffers);
    this.#box.replaceChildren(...describe(crowd));
  }
}

/** @param {CrowdState} crowd */
function describe({ states, steps, step_ms, selected }) {
  const groups = Object.entries(states);
  if (groups.length === 0) return [];
  const keys = groups.map(([state, [count, colour]]) => ({ label: `${figure(count)} ${spaced(state)}`, colours: [colour] }));
  const clock = definitionList([
    ["Step", figure(steps)],
    ["Time for a step", `${figure(step_ms, 2)} ms`],
  ]);
  if (!selected) return [legend(keys), clock];
  const agent = definitionList([
    ["Agent", `${selected.index}, ${spaced(selected.state)}`],
    ["Position", place(selected.position)],
    ["Velocity", place(selected.velocity)],
    ["Speed", `${figure(Math.hypot(...selected.velocity), 2)} units/s`],
    ["Path left", `${figure(selected.remaining, 2)} units`],
  ]);
  const lines = legend([
    { label: "Path", colours: [[213, 94, 0, 255]], is_line: true },
    { label: "Wanted velocity", colours: [[240, 228, 66, 255]], is_line: true },
    { label: "Neighbours", colours: [[204, 121, 167, 255]], is_line: true },
  ]);
  return [legend(keys), clock, agent, lines];
}

/** Turns "OffMesh" into "off mesh". @param {string} name */
const spaced = (name) => name.replace(/\B[A-Z]/g, " $&").toLowerCase();
