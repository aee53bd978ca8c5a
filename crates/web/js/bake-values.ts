// The plain values that bakes take. Settings have the names, units and defaults of the settings file.

import type { Link, Point, Points, Transform } from "./values.js";

/** Triangles. Those that are counter-clockwise from above can be ground. */
export interface Geometry {
  positions: Points;
  /** Three for each triangle. Without them, each three positions are one. */
  indices?: ArrayLike<number>;
  transform?: Transform;
  /** The name of one of the settings' areas. */
  area?: string;
  /** If false, it only blocks the way. */
  walkable?: boolean;
  /** If true, no ground lies inside it. */
  solid?: boolean;
  /** For you to pick parts by. The bake ignores these two. */
  name?: string;
  material?: string;
}

export type Level = Geometry | readonly Geometry[];

/** An upright convex shape. A box's `angle` turns it about its middle, in radians, as `rotation.y` does. */
export type VolumeShape =
  | { box: readonly [Point, Point]; angle?: number }
  | { cylinder: { base: Point; radius: number; height: number } }
  | { prism: { outline: readonly (readonly [x: number, z: number])[]; low: number; high: number } };

/** Marks the ground in a shape with an area, or blocks it. `margin` grows it as seen from above. */
export type Volume = VolumeShape & ({ area: string } | { obstacle: true }) & { margin?: number };

export interface Area {
  name: string;
  /** From 0 to 255. Default: the lowest that is free. */
  id?: number;
  /** That of a unit of distance. Default 1. */
  cost?: number;
  /** Default 1. */
  flags?: number;
  /** Gives the area to all ground with less headroom than this. */
  headroomUnder?: number;
}

/** Which drops and jumps become links by themselves. */
export interface GeneratedLinkSettings {
  /** Default 4. */
  maxDrop?: number;
  /** Default 1.25. */
  maxRise?: number;
  /** Default 4. */
  maxDistance?: number;
  /** Default 0.5. */
  arcHeight?: number;
  /** The least distance between links that join the same two places. Default 4. */
  spacing?: number;
  /** How much shorter than the walk a link must be. Default 5. */
  minSaving?: number;
  area?: string;
  flags?: number;
  /** Whether each link is as wide as its ledge. */
  wide?: boolean;
}

/** The defaults suit a human in metres. For most levels, the first three are all there is to set. */
export interface Settings {
  /** The headroom that the agent needs. Default 2. */
  agentHeight?: number;
  /** How far the mesh stays from walls and ledges. Default 0.6. */
  agentRadius?: number;
  /** The highest step that the agent can take. Default 0.9. */
  maxClimb?: number;
  /** In degrees. Default 45. */
  maxSlope?: number;
  /** The width of a voxel. Default: half the radius. */
  cellSize?: number;
  /** Default: a tenth of the agent's height. */
  cellHeight?: number;
  /** In cells. Default 64. */
  tileSize?: number;
  /** Whether the agent's numbers hold exactly, or round to cells as in C++ Recast. Default `exact`. */
  fit?: "exact" | "cells";
  /** The widest crack that carries the agent. Default: half the radius. */
  maxCrack?: number;
  /** Whether closed shapes are solid, so that no ground lies inside crates. Default false. */
  fillClosedShapes?: boolean;
  /** Ground that cannot be reached from any of these is dropped. */
  seeds?: Points;
  /** Islands with less area are dropped. Default 0. */
  minIslandArea?: number;
  /** The box to bake. Default: the whole level. */
  bounds?: readonly [low: Point, high: Point];
  areas?: readonly Area[];
  volumes?: readonly Volume[];
  links?: readonly Link[];
  generatedLinks?: GeneratedLinkSettings;
  filterLowObstacles?: boolean;
  filterLedges?: boolean;
  filterLowCeilings?: boolean;
  smoothAreas?: boolean;
  partition?: "watershed" | "monotone" | "layers";
  minRegionArea?: number;
  mergeRegionArea?: number;
  maxEdgeLength?: number;
  maxEdgeError?: number;
  maxCorners?: number;
  detailSpacing?: number;
  detailError?: number;
}

export interface WorkerOptions {
  /** Is told how many tiles are baked. */
  onProgress?: (done: number, total: number) => void;
  /** Cancels the work, whose promise then rejects with the signal's reason. */
  signal?: AbortSignal;
}
