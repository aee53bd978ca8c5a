import * as native from "#native";

import type { Level, Settings, Volume, VolumeShape, WorkerOptions } from "./bake-values.js";
import { call, Handle, Sequence } from "./call.js";
import { NavMeshError } from "./errors.js";
import { toUint8Array } from "./files.js";
import { NavMesh } from "./mesh.js";
import type { Bytes, Point, TileKey, Transform } from "./values.js";
import { BakeWorker } from "./worker/client.js";
import { applyEdit, type Edit } from "./worker/tasks.js";

/** The tiles of one request to the worker. Progress is told, and a signal heeded, between two requests. */
const TILES_AT_A_TIME = 16;
/** After this many edits that the worker has not seen, it gets the whole world in their place. */
const MOST_UNSENT_EDITS = 10_000;

const forgottenWorkers = new FinalizationRegistry((worker: BakeWorker) => worker.close());

/**
 * A level whose mesh follows edits. An edit only notes which tiles it touches, and an update bakes those again.
 *
 * @example
 * const world = await World.bakeInWorker(level, { agentRadius: 0.4 });
 * world.addObstacle({ cylinder: { base: [9, 0, 9], radius: 0.5, height: 1.2 } });
 * await world.updateInWorker();
 */
export class World {
  /** The ground as the last update left it. Links and overrides are added here. */
  readonly mesh: NavMesh;
  readonly #handle: Handle<native.World>;
  readonly #updates = new Sequence();
  #worker = new BakeWorker();
  /** The edits that the worker's copy of the world lacks, if it has a copy. */
  #unsent: Edit[] | undefined;

  /** Bakes a level on this thread. With `loaded: false`, no tile is baked until {@link loadTile} asks for it. */
  constructor(level: Level, settings?: Settings, options?: { loaded?: boolean }) {
    const bake = (): native.World => new native.World(level, settings, options?.loaded ?? true);
    this.#handle = new Handle("world", level instanceof native.World ? level : call(bake));
    this.mesh = NavMesh.of(this.#handle.use((world) => world.mesh()));
    forgottenWorkers.register(this, this.#worker);
  }

  /** Bakes a level in a worker, which then stays for {@link updateInWorker}. */
  static async bakeInWorker(level: Level, settings?: Settings, options?: WorkerOptions): Promise<World> {
    const worker = new BakeWorker();
    try {
      const world = World.fromBytes(await worker.request("bakeWorld", [level, settings], options));
      [world.#worker, world.#unsent] = [worker, []];
      forgottenWorkers.register(world, worker);
      return world;
    } catch (error) {
      worker.close();
      throw error;
    }
  }

  /** Goes on bit for bit as the world that was saved, with the same ids. */
  static fromBytes(bytes: Bytes): World {
    return new World(call(() => native.World.fromBytes(toUint8Array(bytes))) as never);
  }

  /** The level, the settings, the mesh and all edits. */
  toBytes(): Uint8Array {
    return this.#handle.use((world) => world.toBytes());
  }

  /** Ends its worker, and gives its memory and its mesh's back now, not at some later garbage collection. */
  free(): void {
    this.#worker.close(new NavMeshError("stale", "this world has been freed"));
    this.#handle.free();
    this.mesh.free();
  }

  #edit(method: Edit[0], ...args: unknown[]): number {
    // The game may change its arrays and vectors before the worker hears of them.
    const edit: Edit = [method, this.#unsent ? structuredClone(args) : args];
    const id = this.#handle.use((world) => applyEdit(world, edit));
    if (this.#unsent && this.#unsent.push(edit) > MOST_UNSENT_EDITS) this.#unsent = undefined;
    return id as number;
  }

  /** Blocks the way, and returns the volume's id. */
  addObstacle(shape: VolumeShape): number {
    return this.#edit("addObstacle", shape);
  }

  /** Returns its id. Where two areas overlap, the later wins. */
  addVolume(volume: Volume): number {
    return this.#edit("addVolume", volume);
  }

  moveVolume(id: number, shape: VolumeShape): void {
    this.#edit("moveVolume", id, shape);
  }

  removeVolume(id: number): void {
    this.#edit("removeVolume", id);
  }

  /** Adds ground or walls, such as a bridge, and returns their id. */
  addGeometry(level: Level, transform: Transform = [0, 0, 0]): number {
    return this.#edit("addGeometry", level, transform);
  }

  moveGeometry(id: number, transform: Transform): void {
    this.#edit("moveGeometry", id, transform);
  }

  removeGeometry(id: number): void {
    this.#edit("removeGeometry", id);
  }

  /** The tiles that have geometry, loaded or not. */
  tileKeys(): TileKey[] {
    return this.#handle.use((world) => world.tileKeys());
  }

  tileAt(point: Point): TileKey {
    return this.#handle.use((world) => world.tileAt(point));
  }

  loadTile(key: Readonly<TileKey>): void {
    this.#edit("loadTile", key);
  }

  unloadTile(key: Readonly<TileKey>): void {
    this.#edit("unloadTile", key);
  }

  /** How many tiles must be baked before the mesh shows every edit. */
  get pendingTiles(): number {
    return this.#handle.use((world) => world.pendingTiles());
  }

  /** Bakes the tiles that wait, or some of them, on this thread. Returns those that changed. */
  update(options?: { maxTiles?: number }): TileKey[] {
    return this.#handle.use((world) => world.update(options));
  }

  /**
   * As {@link update}, in a worker. Meanwhile the mesh stays as it was, and the world takes further edits, which wait
   * for the next call. Calls run in turn. The tiles of one that is cancelled come up again in the next.
   */
  updateInWorker(options: WorkerOptions = {}): Promise<TileKey[]> {
    return this.#updates.run(async () => {
      options.signal?.throwIfAborted();
      try {
        return await this.#runJobs(
          this.#handle.use((world) => world.takeJobs()),
          options,
        );
      } finally {
        if (!this.#handle.isFreed) this.#handle.use((world) => world.dropJobs());
      }
    });
  }

  async #runJobs(keys: TileKey[], { signal, onProgress }: WorkerOptions): Promise<TileKey[]> {
    const finish = (tiles: unknown[]): TileKey[] => this.#handle.use((world) => world.finishJobs(tiles));
    if (keys.length === 0) return finish([]);
    const changes = this.#unsent ?? this.toBytes();
    this.#unsent = [];
    const changed = new Map<string, TileKey>();
    for (let done = 0; done < keys.length;) {
      const some = keys.slice(done, done + TILES_AT_A_TIME);
      const tiles = await this.#worker.request("bakeTiles", [done ? [] : changes, some]).catch((error: unknown) => {
        this.#unsent = undefined;
        throw error;
      });
      signal?.throwIfAborted();
      finish(tiles).forEach((key) => changed.set(String(key), key));
      done += some.length;
      onProgress?.(done, keys.length);
    }
    return [...changed.values()];
  }

  /** Updates, and then finds all generated links afresh, on this thread. An update only removes and restores them. */
  regenerateLinks(): TileKey[] {
    return this.#handle.use((world) => world.regenerateLinks());
  }
}
