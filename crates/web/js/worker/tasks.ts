// What a worker can be asked to do, and the messages about that.

import * as native from "#native";

import type { TileKey } from "../values.js";

type Progress = (done: number, total: number) => void;

/** A method of a world, and its arguments. */
export type Edit = [
  method: `${"add" | "move" | "remove"}${"Volume" | "Geometry"}` | "addObstacle" | "loadTile" | "unloadTile",
  args: unknown[],
];

export function applyEdit(world: native.World, [method, args]: Edit): unknown {
  return Reflect.apply(world[method], world, args);
}

/** The copy of the world that this worker bakes for. */
let world: native.World;

export const tasks = {
  bake([level, settings]: [unknown, unknown], progress: Progress): { bytes: Uint8Array; warnings: string[] } {
    const { mesh, warnings } = native.bake(level, settings, progress);
    return { bytes: mesh.toSnapshot(), warnings };
  },

  bakeWorld([level, settings]: [unknown, unknown], progress: Progress): Uint8Array {
    world = new native.World(level, settings, true, progress);
    return world.toBytes();
  },

  /** First brings the copy up to date, from a saved world or by the edits since the last time. */
  bakeTiles([changes, keys]: [Uint8Array | Edit[], TileKey[]]): (Uint8Array | undefined)[] {
    if (Array.isArray(changes)) {
      changes.forEach((edit) => applyEdit(world, edit));
    } else {
      world?.free();
      world = native.World.fromBytes(changes);
    }
    return keys.map((key) => world.bakeTile(key));
  },
};

export type Tasks = typeof tasks;

export interface Request {
  module: WebAssembly.Module;
  task: keyof Tasks;
  input: unknown;
}

export type Reply =
  { progress: [done: number, total: number] } | { result: unknown } | { error: { code: string; message: string } };
