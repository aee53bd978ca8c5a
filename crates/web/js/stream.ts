import * as native from "#native";

import { call, Handle, Sequence } from "./call.js";
import { openRanges, type ReadRange } from "./files.js";
import { NavMesh } from "./mesh.js";
import type { Points, TileKey } from "./values.js";

/** Enough of a file to tell the size of its head. */
const FIRST_BYTES = 64;

type Range = [start: number, end: number];

/** Tiles that lie side by side in the file come in one request. */
function merged(ranges: Range[]): Range[] {
  const result: Range[] = [];
  for (const [start, end] of ranges.sort((a, b) => a[0] - b[0])) {
    const last = result.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else result.push([start, end]);
  }
  return result;
}

/** Holds only those tiles of a `.nav` file that are near some points, and fetches them by range requests. */
export class Streamer {
  /** The tiles that are loaded. A path that leaves them is `unloaded`, and heads the right way. */
  readonly mesh: NavMesh;
  readonly #handle: Handle<native.Streamer>;
  readonly #read: ReadRange;
  readonly #updates = new Sequence();

  private constructor(read: ReadRange, head: Uint8Array) {
    this.#read = read;
    this.#handle = new Handle(
      "streamer",
      call(() => new native.Streamer(head)),
    );
    this.mesh = NavMesh.of(this.#handle.use((streamer) => streamer.mesh()));
  }

  /** Reads the head of the file at a URL, in a `Blob` or, in Node, at a path. */
  static async open(source: string | URL | Blob): Promise<Streamer> {
    const read = await openRanges(source);
    const start = await read(0, FIRST_BYTES);
    const size = call(() => native.Streamer.headSize(start));
    return new Streamer(read, await read(0, size));
  }

  /**
   * Loads the tiles within `radius` of any point, and unloads those that are `margin` further from all, which is a
   * quarter of the radius by default. The mesh changes at once when all have come, and not at all if one fails.
   */
  async update(
    points: Points,
    options: { radius: number; margin?: number },
  ): Promise<{ loaded: TileKey[]; unloaded: TileKey[] }> {
    // The game's vectors move on while the tiles are fetched.
    const wanted = structuredClone([points, options] as const);
    return this.#updates.run(async () => {
      const ranges = merged(this.#handle.use((streamer) => streamer.missing(...wanted)));
      const parts = await Promise.all(ranges.map((range) => this.#read(...range)));
      return this.#handle.use((streamer) => {
        parts.forEach((bytes, index) => streamer.supply(ranges[index][0], bytes));
        return streamer.update(...wanted);
      });
    });
  }

  /** Gives its memory and its mesh's back now, and not at some later garbage collection. */
  free(): void {
    this.#handle.free();
    this.mesh.free();
  }
}
