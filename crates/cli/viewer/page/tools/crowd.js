// The crowd tool. The crowd and its clock are the server's, so every tab shows the same one.

/** @import { ToolContext, CrowdState, BinaryResponse, Key, PickedPoint, Tool } from "../types.js" */

import { attempt, latest, request } from "../api.js";
import { numberIn, numberInput } from "../boxes.js";
import { button, choice, element, definitionList, field, figure, legend, place, problem, reason, row } from "../dom.js";
import { report } from "../panels/messages.js";
import { Agents } from "../scene/agents.js";
import { COLOURS, movedNote } from "./query.js";

const STEP_SECONDS = 1 / 30;
const CLICKS = ["add agents", "set the goal", "follow one"];
const FORMATIONS = ["none", "line", "column", "block", "wedge"];

/** @implements {Tool} */
export class CrowdTool {
  label = "Crowd";
  help = "Click to drop agents, then click where they should go. Shift-click follows the nearest agent.";
  #context;
  #agents;
  #goalPin;
  #movedPin;
  #agentPin;
  #click = choice(CLICKS);
  #count = numberInput({ whole: [1, 10_000] }, "50");
  #speed = numberInput({ isPositive: true });
  #formation = choice(FORMATIONS);
  #pause = button("Pause", () => this.togglePause(), "P");
  #box = element("div", { className: "answer stack" });
  #problem = element("p", { className: "problem", role: "status" });
  #isChosen = false;
  #isRunning = false;
  /** @type {BinaryResponse<CrowdState> | null} */
  #last = null;
  /** When that came. */
  #lastTime = 0;
  /** @type {Promise<unknown>} Orders go one at a time, so that an old answer never replaces a new one. */
  #queue = Promise.resolve();

  panel = [
    field({ label: "A click will" }, this.#click),
    field({ label: "Add", unit: "agents" }, this.#count),
    field({ label: "Speed", unit: "units/s" }, this.#speed),
    field({ label: "Formation" }, this.#formation),
    row(this.#pause, button("Step", () => this.step(), "."), button("Remove all", () => this.#clear())),
    this.#problem,
    this.#box,
  ];

  /** @param {ToolContext} context */
  constructor(context) {
    this.#context = context;
    this.#agents = new Agents(context.viewport);
    this.#goalPin = context.pins.add("Crowd's goal", ({ point }) => this.#order(() => ({ order: "go", point })));
    this.#movedPin = context.pins.addMark("Moved goal");
    this.#agentPin = context.pins.add("Agent");
    this.#formation.onchange = () => {
      const formation = this.#formation.selectedIndex > 0 ? this.#formation.value : null;
      this.#order(() => ({ order: "form", formation }));
    };
  }

  /**
   * @param {PickedPoint} picked
   * @param {boolean} other
   */
  async use({ point }, other) {
    if (other || this.#click.value === CLICKS[2]) return this.#order(() => ({ order: "select", point }));
    if (this.#click.value === CLICKS[1]) return this.#order(() => ({ order: "go", point }));
    await this.#order(() => ({ order: "add", point, count: numberIn(this.#count), speed: numberIn(this.#speed) }));
    if (this.#hasAgents && !this.#last?.value.goal) this.#click.value = CLICKS[1];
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

  /** Fetches the crowd as it stands, which another tab may have changed. */
  synchronise = latest(() => this.#send(() => ({ order: "watch" })));

  togglePause() {
    this.#order(() => ({ order: "pause", is_paused: !this.#last?.value.is_paused }));
  }

  step() {
    this.#order(() => ({ order: "pause", is_paused: true }));
    this.#order(() => ({ order: "step", steps: 1 }));
  }

  #clear() {
    this.reset();
    this.#order(() => ({ order: "clear" }));
  }

  get #hasAgents() {
    return Boolean(this.#last?.buffers.positions.length);
  }

  /** @param {() => object} order Called when its turn comes. */
  #order(order) {
    return attempt(async () => {
      const refusal = (/** @type {unknown} */ error) => `Nothing was done: ${reason(error)}.`;
      this.#problem.textContent = await this.#send(order).then(() => "", refusal);
    });
  }

  /** @param {() => object} order */
  #send(order) {
    const sent = this.#queue.then(async () => {
      const before = this.#last?.value.formation;
      this.#last = await request("crowd", order());
      // Setting it at every step would undo a choice that is on its way.
      if (this.#last.value.formation !== before) this.#formation.value = this.#last.value.formation ?? FORMATIONS[0];
      this.#lastTime = performance.now();
      this.#agents.show(this.#last);
      this.#show();
      this.#run();
    });
    this.#queue = sent.catch(() => {});
    return sent;
  }

  async #run() {
    if (this.#isRunning) return;
    this.#isRunning = true;
    try {
      while (this.#last && !this.#last.value.is_paused && this.#hasAgents) {
        const seconds = this.#last.value.since_step + (performance.now() - this.#lastTime) / 1000;
        if (seconds < STEP_SECONDS) this.#agents.show(this.#last, seconds);
        else await this.#send(() => ({ order: "watch" }));
        await new Promise(requestAnimationFrame);
      }
    } catch (error) {
      report(error);
    }
    this.#isRunning = false;
  }

  #show() {
    const crowd = this.#isChosen ? this.#last?.value : undefined;
    this.#goalPin(crowd?.goal_moved?.from ?? crowd?.goal ?? null);
    this.#movedPin(crowd?.goal_moved?.to ?? null);
    const [x, y, z] = crowd?.selected?.position ?? [0, 0, 0];
    this.#agentPin(crowd?.selected ? [x, y + crowd.height, z] : null);
    if (!crowd) return;
    const action = crowd.is_paused ? "Run" : "Pause";
    // New text under a pressed button would cancel the click.
    if (this.#pause.textContent !== action) this.#pause.textContent = action;
    this.#context.viewport.answer.show(this.#last?.buffers);
    this.#box.replaceChildren(...notes(crowd), ...describe(crowd));
  }
}

/**
 * Where the crowd is not as it was asked for.
 * @param {CrowdState} crowd
 */
function notes({ last_drop: [placed, wanted], spacing, goal_moved }) {
  const why = `the island has no more free ground for agents that stand ${figure(spacing, 2)} units apart`;
  return [
    ...(placed < wanted ? [problem(`Only ${figure(placed)} of ${figure(wanted)} fit: ${why}.`)] : []),
    ...(goal_moved ? [movedNote("goal", goal_moved)] : []),
  ];
}

/** @param {CrowdState} crowd */
function describe({ states, steps, step_ms, selected, formation, goal }) {
  const groups = Object.entries(states);
  if (groups.length === 0) return [];
  /** @type {Key[]} */
  const keys = groups.map(([state, [count, colour]]) => ({ label: `${figure(count)} ${spaced(state)}`, colours: [colour] }));
  if (formation && goal) keys.push({ label: "Places in the formation", colours: COLOURS.second, is_line: true });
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
    // A member of a group has no whole path of its own.
    ["Path left", formation ? null : `${figure(selected.remaining, 2)} units`],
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
