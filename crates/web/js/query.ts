// The entry `recast-nav/query`: what a game needs to load a baked mesh and ask it.

import { load } from "./call.js";
import type { WasmSource } from "./values.js";

export * from "./runtime.js";

/** Loads the WebAssembly module, by default from beside this script. Await it once, before any other call. */
export function init(source?: WasmSource): Promise<void> {
  return load(source ?? new URL("./query.wasm", import.meta.url));
}
