// The plain values that meshes take and give. Y is up, and lengths are in world units.

/** A point or a direction, as three numbers or as a three.js vector. */
export type Point = ArrayLike<number> | { x: number; y: number; z: number };
/** Three numbers for each point, or an array of points, or one point. */
export type Points = ArrayLike<number> | readonly Point[] | Point;
export type Vec3 = [x: number, y: number, z: number];
/** A 4 by 4 matrix by columns, as in `Matrix4.elements` of three.js, or an offset. */
export type Transform = ArrayLike<number> | Point;
export type Bytes = Uint8Array | ArrayBuffer;
export type TileKey = [x: number, z: number, layer: number];
/** Where the `.wasm` file is, or its contents. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

/** Refuses ground by its flags, and prices it by its area. */
export interface Filter {
  /** Ground must have one of these flags. Default: all. */
  include?: number;
  /** Ground must have none of these flags. Default: none. */
  exclude?: number;
  /** The cost of a unit of distance by the area's name, in place of that which was baked. */
  costs?: Record<string, number>;
}

export interface QueryOptions {
  /** A mesh keeps search tables for the last 16 filters that it has been given. */
  filter?: Filter;
}

export interface PathOptions extends QueryOptions {
  /** Uses the exact search, which is slower and ignores the costs of areas. Not in `recast-nav/query`. */
  shortest?: boolean;
  /** Adds points so that the path lies on stairs and hills. */
  followGround?: boolean;
}

/** An `unreachable` or `unloaded` path ends as near as it can, and one that is `offMesh` is empty. */
export type PathStatus = "complete" | "unreachable" | "unloaded" | "offMesh";

export interface Path {
  status: PathStatus;
  length: number;
  /** Three numbers for each point. */
  points: Float32Array;
  /** The off-mesh links that it takes, each with the index of the point at which it is entered. */
  links: { link: number; index: number }[];
}

export interface Paths {
  statuses: PathStatus[];
  lengths: Float32Array;
  /** Path `i` has `points.subarray(offsets[i], offsets[i + 1])`. */
  offsets: Uint32Array;
  points: Float32Array;
}

export interface CurveOptions extends QueryOptions {
  /** The distance to keep from walls, where there is room. */
  wallDistance?: number;
  /** The radius to round corners with, where there is room. */
  cornerRadius?: number;
  /** Above 0, the curve is a vehicle's, and never turns more tightly. */
  turningRadius?: number;
  /** The way that the vehicle faces at the start. */
  heading?: Point;
  mayReverse?: boolean;
  /** The distance between samples. Default 0.25. */
  spacing?: number;
}

export interface Curve {
  status: PathStatus | "noRoom" | "budgetSpent";
  length: number;
  /** Three numbers for each sample. */
  points: Float32Array;
  directions: Float32Array;
  /** 1 for each sample at which the vehicle drives backwards. */
  reversing: Uint8Array;
}

export interface Ray {
  /** Whether a wall ended it early. */
  blocked: boolean;
  point: Vec3;
  /** That of the wall. */
  normal: Vec3 | undefined;
  distance: number;
}

export interface Polygon {
  /** It goes stale when the polygon's tile changes. */
  id: bigint;
  area: string;
  flags: number;
  /** Polygons that can reach each other have the same. */
  island: number | undefined;
  corners: Float32Array;
}

/** An off-mesh link, such as a ladder, a jump or a teleporter. */
export interface Link {
  /** A point, or an edge of two for a wide link. */
  start: Point | readonly [Point, Point];
  end: Point | readonly [Point, Point];
  /** How far each end looks for ground. */
  radius?: number;
  /** Default true. */
  twoWay?: boolean;
  /** Default: its length, at the cost of its area. */
  cost?: number;
  area?: string;
  /** Default: those of its area. */
  flags?: number;
  /** Yours to use. Unlike its id, it is kept in a `.nav` file. */
  userId?: number;
  /** The radius of the widest agent that may take it. */
  maxRadius?: number;
}

/** Changes the flags or the area of the polygons in a box, also after their tiles are baked or loaded again. */
export interface Override {
  low: Point;
  high: Point;
  /** Limits it to polygons that were baked with this area. */
  onlyArea?: string;
  /** 0 closes them. */
  flags?: number;
  clearFlags?: number;
  setFlags?: number;
  area?: string;
  userId?: number;
}

export interface MeshSummary {
  agentRadius: number;
  agentHeight: number;
  maxClimb: number;
  polygonCount: number;
  /** The area as seen from above. */
  planArea: number;
  bounds: [low: Vec3, high: Vec3] | undefined;
  tiles: TileKey[];
}

/** Debug geometry for any renderer: three numbers and four bytes of sRGB and opacity for each vertex. */
export interface Drawing {
  lines: { positions: Float32Array; colours: Uint8Array };
  triangles: { positions: Float32Array; colours: Uint8Array };
}

export type Colouring = "area" | "island" | "tile";
