// Starts the WebAssembly module, and turns whatever goes wrong inside it into an error that leaves it usable.

import instantiate, { takePanic } from "#native";

import { NavMeshError } from "./errors.js";
import { readFile } from "./files.js";
import type { WasmSource } from "./values.js";

let loading: Promise<void> | undefined;
let loaded: { module: WebAssembly.Module; stacks: WebAssembly.Global[] } | undefined;

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  return WebAssembly.compile(typeof source === "string" || source instanceof URL ? await readFile(source) : source);
}

/** Loads the module once. After a failure, the next call tries again. */
export function load(source: WasmSource): Promise<void> {
  loading ??= (async () => {
    const module = await compile(source);
    const exports = await instantiate({ module_or_path: module });
    const stacks = Object.entries(exports).filter(([name]) => /^stack\d+$/.test(name));
    loaded = { module, stacks: stacks.map(([, pointer]) => pointer) };
  })().catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

export function instance(): NonNullable<typeof loaded> {
  if (!loaded) throw new NavMeshError("notReady", "call `await init()` first");
  return loaded;
}

/** Every call into the module goes through here. */
export function call<T>(work: () => T): T {
  const { stacks } = instance();
  const tops = stacks.map((pointer) => pointer.value);
  try {
    return work();
  } catch (thrown) {
    // Rust does not unwind, so a trap, or an exception from a getter, would keep its share of the stacks for good.
    stacks.forEach((pointer, index) => (pointer.value = tops[index]));
    if (thrown instanceof WebAssembly.RuntimeError) {
      const reason = takePanic() ?? "the module's memory may be used up";
      throw new NavMeshError("internal", `internal error: ${reason}`, { cause: thrown });
    }
    if (thrown instanceof Error || typeof thrown !== "object" || !thrown || !("code" in thrown)) throw thrown;
    const { code, message } = thrown as NavMeshError;
    throw new NavMeshError(code, message);
  }
}

/** An object in the module's memory. wasm-bindgen frees one that is forgotten, once it is collected. */
export class Handle<T extends { free(): void }> {
  #inner: T | undefined;
  readonly #what: string;

  constructor(what: string, inner: T) {
    this.#what = what;
    this.#inner = inner;
  }

  get isFreed(): boolean {
    return !this.#inner;
  }

  use<R>(work: (inner: T) => R): R {
    const inner = this.#inner;
    if (!inner) throw new NavMeshError("stale", `this ${this.#what} has been freed`);
    return call(() => work(inner));
  }

  free(): void {
    const inner = this.#inner;
    this.#inner = undefined;
    try {
      call(() => inner?.free());
    } catch {
      // A call that was interrupted still holds the object, whose memory then stays in use.
    }
  }
}

/** Runs asynchronous work one piece after another. */
export class Sequence {
  #last: Promise<unknown> = Promise.resolve();

  run<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#last.then(work);
    this.#last = result.catch(() => {});
    return result;
  }
}
