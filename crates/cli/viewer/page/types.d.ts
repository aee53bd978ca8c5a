// What the server says, and what the parts of the page expect of each other.

export type Point = [number, number, number];
export type Colour = [number, number, number, number];

/** A response: a value, and buffers by name. */
export interface BinaryResponse<Value> {
  value: Value;
  buffers: Record<string, Uint8Array<ArrayBuffer>>;
}

export interface Key {
  label: string;
  colours: Colour[];
  is_line?: boolean;
}

export interface Stage {
  name: string;
  description: string;
  replaces_level: boolean;
}

export interface Prism {
  outline: [number, number][];
  low: number;
  high: number;
}

export type Shape = { cylinder: { base: Point; radius: number; height: number } } | { prism: Prism };

export interface Volume {
  shape: Shape;
  effect: "obstacle" | { area: number };
  margin?: number;
}

export interface Link {
  start: Point;
  end: Point;
  radius: number;
  two_way: boolean;
  /** Those of a wide link, whose start and end are their middles. */
  edges?: [[Point, Point], [Point, Point]];
}

/** The library's settings. Those that only the settings panel touches are not listed. */
export interface Settings {
  agent_height: number;
  agent_radius: number;
  fit: "exact" | "cells";
  cell_size: number | null;
  cell_height: number | null;
  bounds: [Point, Point] | null;
  areas: { id: number; name: string; cost: number; flags: number }[];
  volumes: Volume[];
  links: Link[];
  seeds: Point[];
}

/** All that the page can set about a bake. The API calls it a "recipe". */
export interface BakeConfig {
  settings: Settings;
  conversion: { up: "y" | "z"; scale: number };
}

export interface MeshStats {
  tiles: number;
  polygons: number;
  links: number;
  islands: number;
  area: number;
  bounds: [Point, Point] | null;
  agent_radius: number;
  agent_height: number;
  cell_height: number;
  bake_ms: number | null;
  stages_ms: [string, number][];
  removed: [string, number][];
  update: { tiles: number; ms: number } | null;
}

export interface Status {
  versions: { any: number; level: number; recipe: number; mesh: number; bake: number; crowd: number };
  progress: [number, number] | null;
  errors: string[];
  read_error: string | null;
  bake_error: string | null;
  is_out_of_date: boolean;
  warnings: string[];
  recipe: BakeConfig | null;
  opened_recipe: BakeConfig | null;
  profile: string | null;
  profiles: string[];
  triangles: number;
  mesh: MeshStats | null;
}

/** A place that was pointed at. */
export interface PickedPoint {
  point: Point;
  triangle?: number;
  /** Where the line of sight to it begins. */
  seenFrom: Point;
}

/** A point that was not on the mesh, and the place that stands in for it. */
export interface Moved {
  from: Point;
  to: Point;
  distance: number;
}

export interface PathStats {
  status: string;
  is_complete: boolean;
  length: number;
  plan_length: number;
  cost: number;
  points: number;
  polygons: number;
}

export interface Inspection {
  why: string | null;
  setting: string | null;
  part: string | null;
  material: string | null;
  polygon: {
    index: number;
    tile: Point;
    area: string;
    flags: number;
    island: number | null;
    corners: number;
    size: number;
  } | null;
}

export interface CrowdState {
  steps: number;
  step_ms: number;
  states: Record<string, [number, Colour]>;
  goal: Point | null;
  goal_moved: Moved | null;
  is_paused: boolean;
  /** In seconds. */
  since_step: number;
  /** How many agents found room, and how many were wanted. */
  last_drop: [number, number];
  spacing: number;
  formation: string | null;
  radius: number;
  height: number;
  selected: { index: number; state: string; position: Point; velocity: Point; remaining: number } | null;
}

type Diagram = { legend: Key[]; is_complete: boolean };

/** The value that each route returns. */
export interface Responses {
  about: { name: string; stages: Stage[] };
  status: Status;
  edit: { version: number; before: BakeConfig; after: BakeConfig };
  profile: number;
  level: { bounds: [Point, Point] | null };
  mesh: Diagram;
  stage: Diagram | null;
  pick: Omit<PickedPoint, "seenFrom"> | null;
  inspect: Inspection;
  path: {
    default: PathStats;
    shortest: PathStats;
    curve: Pick<PathStats, "status" | "is_complete" | "plan_length"> | null;
    start_moved: Moved | null;
    goal_moved: Moved | null;
  };
  barrier: { explanation: string; at?: Point; start_moved?: Moved | null; goal_moved?: Moved | null };
  costs: { highest: number; band_width: number; bands: Colour[]; unreachable: Colour | null; goal_moved: Moved | null };
  ray: {
    is_blocked: boolean;
    distance: number;
    end: Point;
    polygons: number;
    start_moved: Moved | null;
    under_target: number | null;
  };
  walls: { distance: number; point: Point; moved: Moved | null };
  crowd: CrowdState;
  download: { name: string; warnings: string[] };
}

export interface Tool {
  label: string;
  help: string;
  /** Whether it needs the settings, which a baked mesh does not have. */
  needsSettings?: boolean;
  /** The clicks that have not yet made anything. */
  unfinished?: Point[];
  panel: Node[];
  /** A click in the view. With Shift held, `other` is true. */
  use(spot: PickedPoint, other: boolean): void | Promise<void>;
  /** It was chosen, or something that it shows has changed while it is chosen. */
  refresh(): void;
  /** Another tool was chosen. */
  leave(): void;
  /** Forget the clicks so far. */
  reset(): void;
}

/** What tools work with. */
export interface ToolContext {
  viewport: import("./scene/viewport.js").Viewport;
  display: import("./display.js").Display;
  pins: import("./scene/pins.js").Pins;
  editor: import("./editor.js").Editor;
  /** The size of the agent that the mesh is for. */
  agent(): { radius: number; height: number };
}
