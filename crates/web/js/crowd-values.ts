// The plain values that crowds take and give, in world units and seconds.

import type { Filter, Point, Vec3 } from "./values.js";

/** One agent's id, or several. */
export type Agents = number | ArrayLike<number>;

export interface CrowdSettings {
  /** The work that a step may spend on searches. Default: 10 for each agent, from 10,000 to 100,000. */
  planningBudget?: number;
  /** How many searches share the budget. Default 4. */
  searches?: number;
}

export interface AgentSettings {
  /** The room that it takes among other agents. Default: the mesh's. */
  radius?: number;
  /** Default: the mesh's. */
  height?: number;
  /** Default 3.5. */
  speed?: number;
  /** Default 8. */
  acceleration?: number;
  /** It has arrived when it stops within this distance of its target. Default 0.1. */
  arrivalDistance?: number;
  /** From 0 to 255. Of two agents, the lower gives way. Default 128. */
  priority?: number;
  /** Default true. */
  pushable?: boolean;
  /** The avoidance layers that it is in, one bit each. Default 1. */
  layers?: number;
  /** The layers whose bodies it avoids. Default: all. */
  avoids?: number;
  filter?: Filter;
  /** Who moves it. With `physics` the crowd only steers; with `game` it is a body for others to avoid. */
  control?: "crowd" | "physics" | "game";
  /** Whether the game carries it across links, and calls `finishLink`. */
  manualLinks?: boolean;
  /** The index of its mesh among the crowd's. Default 0. */
  mesh?: number;
  /** Lets it be larger than the mesh's agent, and so poke through walls. */
  oversized?: boolean;
  /** Yours to use: a whole number. */
  userId?: number;
  /** How far it may be pushed off its place before it walks back. Default 0.1. */
  leeway?: number;
  /** Lets it be wider than the mesh's agent, and keeps it that far from walls. See `NavMesh.setRadii`. */
  keepsRadius?: boolean;
  /** The distance that it prefers to keep from walls. */
  wallDistance?: number;
  /** The radius that it rounds corners with. */
  cornerRadius?: number;
  /** Above 0, it is a vehicle that turns no more tightly. */
  turningRadius?: number;
  mayReverse?: boolean;
  /** The most that it turns in a second, in radians. Default 0, with which it turns at once. */
  turnRate?: number;
  /** The lighter of two agents does more of the dodging. Default 1. */
  mass?: number;
}

export type AgentState =
  | "idle"
  | "planning"
  | "walking"
  | "onLink"
  | "arrived"
  | "blocked"
  | "unreachable"
  | "offMesh"
  | "paused"
  | "unloaded";

export interface Agent {
  state: AgentState;
  point: Vec3;
  velocity: Vec3;
  heading: Vec3 | undefined;
  /** The next corners of its path, three numbers each. */
  corners: Float32Array;
  goal: Vec3 | undefined;
  /** The agent that it follows or surrounds. */
  leader: number | undefined;
  /** Its place in its group. */
  place: Vec3 | undefined;
  /** The link that it is on. */
  link: { link: number; entry: Vec3; exit: Vec3 } | undefined;
  dock: number | undefined;
  settings: Required<Omit<AgentSettings, "filter">>;
}

export interface CrowdEvent {
  agent: number;
  kind:
    | "arrived"
    | "blocked"
    | "unreachable"
    | "unloaded"
    | "offMesh"
    | "displaced"
    | "targetLost"
    | "linkStarted"
    | "linkFinished"
    | "linkCancelled"
    | "areaAhead"
    | "areaEntered"
    | "areaLeft"
    | "areaCancelled"
    | "dockCrossed";
  /** Which area, and where, if the event is about one. */
  area: string | undefined;
  point: Vec3 | undefined;
}

export interface FormationOptions {
  /** A shape, or a place for each member. Default `block`. */
  formation?: "line" | "column" | "block" | "wedge" | "current" | readonly (readonly [right: number, ahead: number])[];
  /** How many walk abreast in a column. Default 2. */
  files?: number;
  /** The way that the group faces at the end. */
  facing?: Point;
  /** The room between members. */
  gap?: number;
}

export interface LinkSettings {
  /** The most agents on it at once. */
  capacity?: number;
  speed?: number;
  /** The seconds that a crossing takes, in place of a speed. */
  duration?: number;
  /** The index of the link's mesh. Default 0. */
  mesh?: number;
}

export interface AreaSettings {
  /** Multiplies the top speed of agents there. */
  speedFactor?: number;
  /** Whether agents report entering and leaving. Default: true if there is a notice. */
  events?: boolean;
  /** Agents also report when they could be there in this many seconds. */
  notice?: number;
}

/** A place at which agents step from one mesh to another, while its two points are near each other. */
export interface Dock {
  /** The index of the mesh on which agents wait, and the point in its own coordinates. */
  shore: number;
  shorePoint: Point;
  /** The same for the mesh that they board. */
  carrier: number;
  carrierPoint: Point;
  /** How near the points must be. Default 0.5. */
  reach?: number;
  /** The distance that an agent would rather walk than cross here. Default 10. */
  cost?: number;
  /** The most agents on the carrier. */
  capacity?: number;
}
