// The recipe as the page has it. Each change goes to the server, which bakes it or refuses it.

/** @import { Recipe, Status } from "./types.js" */

import { ask, latest } from "./api.js";
import { reason } from "./dom.js";
import { showMessages } from "./panels/messages.js";

const UNDO_DEPTH = 200;

export class Editor {
  /** @type {Recipe | null} A mesh that is baked already has none. */
  recipe = null;
  /** @type {Recipe | null} The one that the files and flags give. */
  opened = null;
  /** @type {Recipe | null} The last one that the server took. */
  #accepted = null;
  /** @type {Recipe[]} */
  #history = [];
  /** @type {unknown} */
  #lastGesture;
  /** The versions of the last recipe that was sent, and of the last that was taken over. */
  #sentVersion = -1;
  #heardVersion = -1;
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
   * @param {(recipe: Recipe) => void} edit
   * @param {unknown} [gesture] Changes in a row with the same gesture are undone together.
   */
  change(edit, gesture = Symbol()) {
    if (!this.recipe) return;
    if (gesture !== this.#lastGesture) this.#history = [...this.#history, this.recipe].slice(-UNDO_DEPTH);
    this.#lastGesture = gesture;
    const recipe = structuredClone(this.recipe);
    edit(recipe);
    this.#propose(recipe);
  }

  undo() {
    const earlier = this.#history.pop();
    this.#lastGesture = undefined;
    if (earlier) this.#propose(earlier);
  }

  /**
   * Takes over the server's recipe: one from a saved file or another tab, or the page's own with
   * its defaults filled in.
   * @param {Status} status
   */
  hear(status) {
    this.#status = status;
    this.opened = status.opened_recipe;
    if (!this.isHeard || status.versions.recipe === this.#heardVersion) return;
    this.#heardVersion = status.versions.recipe;
    this.#accepted = status.recipe;
    this.#show(status.recipe);
  }

  /** Whether the last status is from after the page's last change. */
  get isHeard() {
    return !this.#isUnsent && this.#status !== null && this.#status.versions.recipe >= this.#sentVersion;
  }

  /** @param {Recipe} recipe */
  #propose(recipe) {
    this.#isUnsent = true;
    this.#show(recipe);
    this.#send();
  }

  /** @param {Recipe | null} recipe */
  #show(recipe) {
    this.recipe = recipe;
    for (const listener of this.#listeners) listener();
  }

  #send = latest(async () => {
    const sent = this.recipe;
    try {
      this.#sentVersion = (await ask("recipe", sent ?? {})).value;
      this.#accepted = sent;
      showMessages("recipe", []);
    } catch (error) {
      showMessages("recipe", [`${reason(error)}. The change was not made.`]);
      if (this.#history.at(-1) === this.#accepted) this.#history.pop();
      this.#lastGesture = undefined;
    }
    if (this.recipe !== sent) return;
    this.#isUnsent = false;
    this.#show(this.#accepted);
    if (this.#status) this.hear(this.#status);
  });
}
