import * as native from "#native";

import { call, Handle } from "./call.js";
import { NavMeshError } from "./errors.js";
import { readFile, toUint8Array } from "./files.js";
import type {
  Bytes,
  Colouring,
  Curve,
  CurveOptions,
  Drawing,
  Link,
  MeshSummary,
  Override,
  Path,
  PathOptions,
  Paths,
  Point,
  Points,
  Polygon,
  QueryOptions,
  Ray,
  Vec3,
} from "./values.js";

/** Refuses a call whose code the entry `recast-nav/query` leaves out. */
function requireFullEntry(name: string): void {
  if (!("fromPolygons" in native.Mesh)) throw new NavMeshError("unavailable", `recast-nav/query has no ${name}`);
}

/**
 * The walkable ground of a level, and every query on it.
 *
 * Points first snap to the ground within one agent height sideways and two up and down. A point without ground is no
 * error: it gives `undefined`, `false` or a path that is `offMesh`.
 */
export class NavMesh {
  /** @internal */
  readonly handle: Handle<native.Mesh>;
  /** What its bake found doubtful, such as a link with no ground at one end. */
  readonly warnings: readonly string[];

  private constructor(mesh: unknown, warnings: string[]) {
    if (!(mesh instanceof native.Mesh)) throw new TypeError("a NavMesh comes from a bake, or from NavMesh.load");
    this.handle = new Handle("mesh", mesh);
    this.warnings = warnings;
  }

  /** @internal */
  static of(mesh: native.Mesh, warnings: string[] = []): NavMesh {
    return new NavMesh(mesh, warnings);
  }

  /** Reads a `.nav` file, a snapshot, or a mesh of C++ Detour. `recast-nav/query` reads only the first. */
  static fromBytes(bytes: Bytes): NavMesh {
    return NavMesh.of(call(() => native.Mesh.fromBytes(toUint8Array(bytes))));
  }

  /** As {@link fromBytes}, from a URL or, in Node, a path. */
  static async load(source: string | URL): Promise<NavMesh> {
    const bytes = await readFile(source);
    try {
      return NavMesh.fromBytes(bytes);
    } catch (error) {
      throw error instanceof NavMeshError ? new NavMeshError(error.code, `${source}: ${error.message}`) : error;
    }
  }

  /** Makes a mesh of hand-made faces, each a list of indices, with no bake. Not in `recast-nav/query`. */
  static fromPolygons(
    positions: Points,
    faces: readonly ArrayLike<number>[],
    agent?: { agentRadius?: number; agentHeight?: number; maxClimb?: number },
  ): NavMesh {
    requireFullEntry("fromPolygons");
    return NavMesh.of(call(() => native.Mesh.fromPolygons(positions, faces, agent)));
  }

  /** A `.nav` file, to ship or to stream. It does not keep ids. Not in `recast-nav/query`. */
  toBytes(): Uint8Array {
    requireFullEntry("toBytes");
    return this.handle.use((mesh) => mesh.toBytes());
  }

  /** Bytes for a saved game, which keep all ids and whether there are search tables. Not in `recast-nav/query`. */
  toSnapshot(): Uint8Array {
    requireFullEntry("toSnapshot");
    return this.handle.use((mesh) => mesh.toSnapshot());
  }

  /** A mesh that later edits of this one do not reach. The two share their memory. */
  copy(): NavMesh {
    return NavMesh.of(this.handle.use((mesh) => mesh.copy()));
  }

  /** Gives its memory back now, and not at some later garbage collection. A crowd or a world keeps what it needs. */
  free(): void {
    this.handle.free();
  }

  /** Its agent and its size. This looks at every polygon. */
  summary(): MeshSummary {
    return this.handle.use((mesh) => mesh.summary());
  }

  /** Rises with every edit. */
  get revision(): number {
    return this.handle.use((mesh) => mesh.revision());
  }

  /** The surface, with its heights. */
  toTriangles(): { positions: Float32Array; indices: Uint32Array } {
    return this.handle.use((mesh) => mesh.toTriangles());
  }

  /** The polygons, walls and links. */
  drawing(colouring: Colouring = "area"): Drawing {
    return this.handle.use((mesh) => mesh.drawing(colouring));
  }

  /** Makes long searches tens of times faster. The tables then follow every edit. */
  buildTables(): void {
    this.handle.use((mesh) => mesh.buildTables());
  }

  /**
   * Keeps meshes for these wider agents up to date, for {@link forRadius} and for agents with `keepsRadius`.
   * Not in `recast-nav/query`.
   */
  setRadii(radii: ArrayLike<number>): void {
    requireFullEntry("setRadii");
    this.handle.use((mesh) => mesh.setRadii(radii));
  }

  /** The ground as it now is for a wider agent. Not in `recast-nav/query`. */
  forRadius(radius: number): NavMesh {
    requireFullEntry("forRadius");
    return NavMesh.of(this.handle.use((mesh) => mesh.forRadius(radius)));
  }

  findPath(start: Point, goal: Point, options?: PathOptions): Path {
    return this.handle.use((mesh) => mesh.findPath(start, goal, options));
  }

  /** Many paths in one call. One start or one goal stands for all. */
  findPaths(starts: Points, goals: Points, options?: PathOptions): Paths {
    return this.handle.use((mesh) => mesh.findPaths(starts, goals, options));
  }

  /** The index of the goal that is cheapest to walk to, and the path there. */
  findPathToNearest(start: Point, goals: Points, options?: QueryOptions): { goal: number; path: Path } | undefined {
    return this.handle.use((mesh) => mesh.findPathToNearest(start, goals, options));
  }

  /** A path that keeps from walls, rounds its corners, or suits a vehicle. Not in `recast-nav/query`. */
  findCurve(start: Point, goal: Point, options?: CurveOptions): Curve {
    requireFullEntry("findCurve");
    return this.handle.use((mesh) => mesh.findCurve(start, goal, options));
  }

  canReach(start: Point, goal: Point, options?: QueryOptions): boolean {
    return this.handle.use((mesh) => mesh.canReach(start, goal, options));
  }

  /** The nearest point of the ground. `reach` says how far to look along each axis. */
  nearest(point: Point, options?: QueryOptions & { reach?: Point }): Vec3 | undefined {
    return this.handle.use((mesh) => mesh.nearest(point, options));
  }

  /** The height of the ground right under or over a point. */
  heightAt(point: Point): number | undefined {
    return this.handle.use((mesh) => mesh.heightAt(point));
  }

  /** The nearest polygon. */
  polygonAt(point: Point, options?: QueryOptions): Polygon | undefined {
    return this.handle.use((mesh) => mesh.polygonAt(point, options));
  }

  /** Where a step ends that slides along walls. */
  moveAlongSurface(start: Point, end: Point, options?: QueryOptions): Vec3 | undefined {
    return this.handle.use((mesh) => mesh.moveAlongSurface(start, end, options));
  }

  /** Follows the ground in a straight line, as seen from above, and stops at the first wall. */
  castRay(start: Point, end: Point, options?: QueryOptions): Ray | undefined {
    return this.handle.use((mesh) => mesh.castRay(start, end, options));
  }

  canWalkStraight(start: Point, goal: Point, options?: QueryOptions): boolean {
    return this.handle.use((mesh) => mesh.canWalkStraight(start, goal, options));
  }

  nearestWall(
    point: Point,
    radius: number,
    options?: QueryOptions,
  ): { point: Vec3; normal: Vec3; distance: number } | undefined {
    return this.handle.use((mesh) => mesh.nearestWall(point, radius, options));
  }

  /** Six numbers for each wall: its two ends. */
  wallsNear(point: Point, radius: number, options?: QueryOptions): Float32Array | undefined {
    return this.handle.use((mesh) => mesh.wallsNear(point, radius, options));
  }

  /**
   * The place with the highest score within a walk of `distance`, such as to flee or to hide. A score of `undefined`
   * rules a place out. Places lie `spacing` apart, which is 1 by default.
   */
  bestPlace(
    centre: Point,
    distance: number,
    score: (point: Vec3, distance: number) => number | undefined,
    options?: QueryOptions & { spacing?: number },
  ): Vec3 | undefined {
    const { points, distances }: Record<string, Float32Array> = this.handle.use((mesh) =>
      mesh.places(centre, distance, options),
    );
    const pointAt = (index: number): Vec3 => [points[3 * index], points[3 * index + 1], points[3 * index + 2]];
    let best: Vec3 | undefined;
    let highest = -Infinity;
    distances.forEach((walk, index) => {
      const value = score(pointAt(index), walk) ?? -Infinity;
      if (value > highest) [best, highest] = [pointAt(index), value];
    });
    return best;
  }

  /**
   * Three numbers for each point, drawn evenly from the whole mesh, or from the ground that can be walked to within a
   * circle. The same `seed`, a whole number, gives the same points.
   */
  randomPoints(
    count: number,
    options?: QueryOptions & { seed?: number; centre?: Point; radius?: number },
  ): Float32Array {
    const seed = options?.seed ?? Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
    return this.handle.use((mesh) => mesh.randomPoints(count, { ...options, seed }));
  }

  /** The change goes with the polygon's tile. For one that lasts, use {@link addOverride}. */
  setFlags(polygon: bigint, flags: number): void {
    this.handle.use((mesh) => mesh.setFlags(polygon, flags));
  }

  /** As {@link setFlags}. */
  setArea(polygon: bigint, area: string): void {
    this.handle.use((mesh) => mesh.setArea(polygon, area));
  }

  /** Returns its id. */
  addLink(link: Link): number {
    return this.handle.use((mesh) => mesh.addLink(link));
  }

  setLink(id: number, link: Link): void {
    this.handle.use((mesh) => mesh.setLink(id, link));
  }

  removeLink(id: number): void {
    this.handle.use((mesh) => mesh.removeLink(id));
  }

  /** All links, by id. */
  links(): Map<number, Link> {
    return new Map(this.handle.use((mesh) => mesh.links()));
  }

  /** The ids of the links that have an end without ground. */
  looseLinks(): number[] {
    return this.handle.use((mesh) => mesh.looseLinks());
  }

  /** Returns its id. */
  addOverride(override: Override): number {
    return this.handle.use((mesh) => mesh.addOverride(override));
  }

  removeOverride(id: number): void {
    this.handle.use((mesh) => mesh.removeOverride(id));
  }

  /** All overrides, by id. */
  overrides(): Map<number, Override> {
    return new Map(this.handle.use((mesh) => mesh.overrides()));
  }
}
