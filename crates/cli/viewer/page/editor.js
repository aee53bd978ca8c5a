// The bake's config as the page has it. Each change goes to the server, which bakes it or refuses it.

/** @import { BakeConfig, Status } from "./types.js" */

import { latest, request } from "./api.js";
import { reason } from "./dom.js";
import { showMessages } from "./panels/messages.js";

const UNDO_DEPTH = 200;

export class Editor {
  /** @type {BakeConfig | null} A mesh that is baked already has none. */
  config = null;
  /** @type {BakeConfig | null} The one that the files and flags give. */
  opened = null;
  /** @type {BakeConfig | null} The last one that the server took. */
  #accepted = null;
  /** @type {BakeConfig[]} */
  #history = [];
  /** @type {unknown} */
  #lastGesture;
  /** The versions of the last config that was sent, and of the last that was taken over. */
  #sentVersion = -1;
  #appliedVersion = -1;
  /** @type {Status | null} */
  #status = null;
  #isUnsent = false;
  /** @type {(() => void)[]} */
  #listeners = [];

  /** @param {() => void} listener */
  listen(listener) {
    this.#listeners.push(listener);
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  /**
   * @param {(config: BakeConfig) => void} edit
   * @param {unknown} [gesture] Changes in a row with the same gesture are undone together.
   */
  change(edit, gesture = Symbol()) {
    if (!this.config) return;
    if (gesture !== this.#lastGesture) this.#history = [...this.#history, this.config].slice(-UNDO_DEPTH);
    this.#lastGesture = gesture;
    const config = structuredClone(this.config);
    edit(config);
    this.#propose(config);
  }

  undo() {
    const earlier = this.#history.pop();
    this.#lastGesture = undefined;
    if (earlier) this.#propose(earlier);
  }

  /**
   * Takes over the server's config: one from a saved file or another tab, or the page's own with
   * its defaults filled in.
   * @param {Status} status
   */
  applyStatus(status) {
    this.#status = status;
    this.opened = status.opened_recipe;
    if (!this.isSynced || status.versions.recipe === this.#appliedVersion) return;
    this.#appliedVersion = status.versions.recipe;
    this.#accepted = status.recipe;
    this.#show(status.recipe);
  }

  /** Whether the last status is from after the page's last change. */
  get isSynced() {
    return !this.#isUnsent && this.#status !== null && this.#status.versions.recipe >= this.#sentVersion;
  }

  /** @param {BakeConfig} config */
  #propose(config) {
    this.#isUnsent = true;
    this.#show(config);
    this.#send();
  }

  /** @param {BakeConfig | null} config */
  #show(config) {
    this.config = config;
    for (const listener of this.#listeners) listener();
  }

  #send = latest(async () => {
    const sent = this.config;
    try {
      this.#sentVersion = (await request("recipe", sent ?? {})).value;
      this.#accepted = sent;
      showMessages("recipe", []);
    } catch (error) {
      showMessages("recipe", [`${reason(error)}. The change was not made.`]);
      if (this.#history.at(-1) === this.#accepted) this.#history.pop();
      this.#lastGesture = undefined;
    }
    if (this.config !== sent) return;
    this.#isUnsent = false;
    this.#show(this.#accepted);
    if (this.#status) this.applyStatus(this.#status);
  });
}
