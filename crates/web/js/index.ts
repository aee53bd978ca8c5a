// The entry `recast-nav`.

import { load } from "./call.js";
import type { WasmSource } from "./values.js";

export { bake, bakeInWorker, readObj } from "./bake.js";
export type * from "./bake-values.js";
export { Crowd } from "./crowd.js";
export type * from "./crowd-values.js";
export * from "./runtime.js";
export { World } from "./world.js";

/** Loads the WebAssembly module, by default from beside this script. Await it once, before any other call. */
export function init(source?: WasmSource): Promise<void> {
  return load(source ?? new URL("./index.wasm", import.meta.url));
}
