import * as native from "#native";

import type { Geometry, Level, Settings, WorkerOptions } from "./bake-values.js";
import { call } from "./call.js";
import { toUint8Array } from "./files.js";
import { NavMesh } from "./mesh.js";
import type { Bytes } from "./values.js";
import { BakeWorker } from "./worker/client.js";

/** Makes one level of arguments that begin with positions and indices. */
function withLevel(args: unknown[]): unknown[] {
  const [positions, indices, ...rest] = args;
  const isFlat = ArrayBuffer.isView(positions) || (Array.isArray(positions) && typeof positions[0] === "number");
  return isFlat ? [{ positions, indices }, ...rest] : args;
}

/**
 * Bakes a level on this thread. In a page, prefer {@link bakeInWorker}.
 *
 * @example
 * const mesh = bake(positions, indices, { agentRadius: 0.4 });
 */
export function bake(positions: ArrayLike<number>, indices?: ArrayLike<number>, settings?: Settings): NavMesh;
export function bake(level: Level, settings?: Settings): NavMesh;
export function bake(...args: unknown[]): NavMesh {
  const [level, settings] = withLevel(args);
  const { mesh, warnings } = call(() => native.bake(level, settings));
  return NavMesh.of(mesh, warnings);
}

/** Bakes a level in a worker, to the same bytes as {@link bake}. */
export function bakeInWorker(
  positions: ArrayLike<number>,
  indices?: ArrayLike<number>,
  settings?: Settings,
  options?: WorkerOptions,
): Promise<NavMesh>;
export function bakeInWorker(level: Level, settings?: Settings, options?: WorkerOptions): Promise<NavMesh>;
export async function bakeInWorker(...args: unknown[]): Promise<NavMesh> {
  const [level, settings, options] = withLevel(args);
  const worker = new BakeWorker();
  try {
    const { bytes, warnings } = await worker.request("bake", [level, settings], options as WorkerOptions);
    return NavMesh.of(
      call(() => native.Mesh.fromBytes(bytes)),
      warnings,
    );
  } finally {
    worker.close();
  }
}

/** Reads an OBJ file, with one part for each stretch of faces that has the same name and material. */
export function readObj(file: Bytes | string): Geometry[] {
  return call(() => native.readObj(typeof file === "string" ? new TextEncoder().encode(file) : toUint8Array(file)));
}
