// The bake's config as the page has it, and this tab's history of changes to it.
//
// A change goes to the server as the config before and after, and the server applies only the
// difference. So neither a change nor its undoing disturbs what a file or another tab has done.

/** @import { BakeConfig, Status } from "./types.js" */

import { attempt, request, setBusy } from "./api.js";
import { capital, reason } from "./dom.js";
import { inPanelWords } from "./panels/labels.js";
import { announce } from "./panels/messages.js";

/** @typedef {{ from: BakeConfig, to: BakeConfig, profile: string | null, gesture?: symbol }} Change */

const UNDO_DEPTH = 200;

/** @type {(first: unknown, second: unknown) => boolean} */
export const isSame = (first, second) => JSON.stringify(first) === JSON.stringify(second);

export class Editor {
  /** @type {BakeConfig | null} With the changes that are on their way. A baked mesh has none. */
  config = null;
  /** @type {Status | null} */
  #status = null;
  /** @type {Change[]} */
  #done = [];
  /** @type {Change[]} */
  #undone = [];
  /** @type {Change | null} The last change, until it is sent. */
  #unsent = null;
  /** Requests go one at a time, in order. */
  #queue = Promise.resolve(true);
  #waiting = 0;
  /** The versions of the config that the last request made, and of the last that was shown. */
  #sentVersion = -1;
  #shownVersion = -1;
  /** @type {(() => void)[]} */
  #listeners = [];

  /** @param {() => void} listener Called whenever the page and the server have come to agree. */
  listen(listener) {
    this.#listeners.push(listener);
  }

  /** The config that the files and flags give. */
  get opened() {
    return this.#status?.opened_recipe ?? null;
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  /** Whether the last status is from after the page's last change. */
  get isSynced() {
    return this.#waiting === 0 && this.#status !== null && this.#status.versions.recipe >= this.#sentVersion;
  }

  /** Resolves once the server has every change so far. */
  get sent() {
    return this.#queue;
  }

  /**
   * @param {(config: BakeConfig) => void} edit It may throw, to refuse the change.
   * @param {symbol} [gesture] Changes in a row with the same gesture are undone together.
   * @returns {Promise<boolean>} Whether the change was made.
   */
  change(edit, gesture = Symbol()) {
    if (!this.config) return Promise.resolve(false);
    const change = { from: this.config, to: structuredClone(this.config), profile: this.#status?.profile ?? null, gesture };
    try {
      edit(change.to);
    } catch (error) {
      return this.#enqueue(() => Promise.reject(error));
    }
    this.config = change.to;
    if (this.#unsent?.gesture === gesture) {
      this.#unsent.to = change.to;
      return this.#queue;
    }
    this.#unsent = change;
    return this.#enqueue(async () => {
      if (this.#unsent === change) this.#unsent = null;
      const made = await this.#send(change, "replace");
      if (made) this.#remember({ ...made, gesture });
    });
  }

  undo() {
    this.#enqueue(() => this.#reverse(this.#done, this.#undone));
  }

  redo() {
    this.#enqueue(() => this.#reverse(this.#undone, this.#done));
  }

  /** @param {string} name */
  chooseProfile(name) {
    this.#enqueue(async () => (this.#sentVersion = (await request("profile", { name })).value));
  }

  /**
   * Takes over the server's config, which also has the changes of saved files and other tabs.
   * @param {Status} status
   */
  applyStatus(status) {
    this.#status = status;
    setBusy(this, !this.isSynced);
    if (!this.isSynced || status.versions.recipe === this.#shownVersion) return;
    this.#shownVersion = status.versions.recipe;
    this.config = status.recipe;
    for (const listener of this.#listeners) listener();
  }

  /** @param {Change} change */
  #remember(change) {
    const last = this.#done.at(-1);
    if (last && last.gesture === change.gesture && isSame(last.to, change.from)) last.to = change.to;
    else this.#done = [...this.#done, change].slice(-UNDO_DEPTH);
    this.#undone = [];
  }

  /**
   * Takes back the last change of one list, and notes that in the other.
   * @param {Change[]} source
   * @param {Change[]} target
   */
  async #reverse(source, target) {
    const last = source.pop();
    if (!last) return;
    const made = await this.#send({ ...last, from: last.to, to: last.from }, "keep");
    if (made) target.push(made);
    else announce("edit", "A saved file or another tab has replaced that change, so all stays as it is.", "warning");
  }

  /**
   * @param {Change} change
   * @param {"replace" | "keep"} on_conflict What becomes of a setting that has been changed since.
   * @returns {Promise<Change | null>} What the server did, if anything.
   */
  async #send({ from, to, profile }, on_conflict) {
    const { version, before, after } = (await request("edit", { from, to, profile, on_conflict })).value;
    this.#sentVersion = version;
    return isSame(before, after) ? null : { from: before, to: after, profile };
  }

  /** @param {() => Promise<unknown>} work */
  #enqueue(work) {
    this.#waiting++;
    this.#queue = this.#queue.then(async () => {
      announce("edit", null);
      const isDone = await work().then(() => true, refuse);
      this.#waiting--;
      // The controls show the server's config again even if a refusal has left that as it was.
      this.#shownVersion = -1;
      if (this.#status) this.applyStatus(this.#status);
      return isDone;
    });
    attempt(() => this.#queue);
    return this.#queue;
  }
}

/** @param {unknown} error */
function refuse(error) {
  announce("edit", `${capital(inPanelWords(reason(error)))}. The change was not made.`);
  return false;
}
