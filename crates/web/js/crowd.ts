import * as native from "#native";

import { call, Handle } from "./call.js";
import type {
  Agent,
  Agents,
  AgentSettings,
  AgentState,
  AreaSettings,
  CrowdEvent,
  CrowdSettings,
  Dock,
  FormationOptions,
  LinkSettings,
} from "./crowd-values.js";
import { NavMeshError } from "./errors.js";
import { toUint8Array } from "./files.js";
import { NavMesh } from "./mesh.js";
import type { Bytes, Drawing, Point, Points, Transform } from "./values.js";

function nativeMeshes(mesh: NavMesh | readonly NavMesh[]): native.Mesh[] {
  const meshes = [mesh].flat();
  if (meshes.length === 0 || meshes.length > 256 || !meshes.every((each) => each instanceof NavMesh)) {
    throw new NavMeshError("invalidValue", "a crowd takes a NavMesh, or up to 256, from the entry recast-nav");
  }
  return meshes.map((each) => each.handle.use((inner) => inner));
}

/**
 * Agents that find their paths and avoid each other. They follow edits of their mesh by themselves.
 *
 * An order takes one agent or many, and then one point for all or one for each. The state of all agents comes as
 * arrays in the order of {@link ids}, which are copies: read each once in a frame.
 */
export class Crowd {
  readonly #handle: Handle<native.Crowd>;

  /** Further meshes are other sizes of agent, or moving ground. */
  constructor(mesh: NavMesh | readonly NavMesh[], settings?: CrowdSettings) {
    const meshes = nativeMeshes(mesh);
    this.#handle = new Handle(
      "crowd",
      call(() => new native.Crowd(settings)),
    );
    this.#handle.use((crowd) => meshes.forEach((each) => crowd.addMesh(each)));
  }

  /** Goes on bit for bit, with the same ids, if the mesh comes from a snapshot or a saved world of the same moment. */
  static fromBytes(bytes: Bytes, mesh: NavMesh | readonly NavMesh[]): Crowd {
    const restored = new Crowd(mesh);
    restored.#handle.use((crowd) => crowd.restore(toUint8Array(bytes)));
    return restored;
  }

  /** The agents and their orders, without the mesh. */
  toBytes(): Uint8Array {
    return this.#handle.use((crowd) => crowd.toBytes());
  }

  /** Gives its memory back now, and not at some later garbage collection. */
  free(): void {
    this.#handle.free();
  }

  /** Moves the agents to another bake of their level. They keep their orders. */
  replaceMesh(mesh: NavMesh | readonly NavMesh[]): void {
    const meshes = nativeMeshes(mesh);
    this.#handle.use((crowd) => {
      crowd.clearMeshes();
      meshes.forEach((each) => crowd.addMesh(each));
    });
  }

  /** Moves all agents on, and tells what happened to them. */
  step(seconds: number): CrowdEvent[] {
    return this.#handle.use((crowd) => crowd.step(seconds));
  }

  /** Puts an agent on the ground nearest to a point, and returns its id. */
  add(point: Point, settings?: AgentSettings): number {
    return this.#handle.use((crowd) => crowd.add(point, settings));
  }

  /** Adds an agent at each point, or none if one of them fails. */
  addMany(points: Points, settings?: AgentSettings): Float64Array {
    return this.#handle.use((crowd) => crowd.addMany(points, settings));
  }

  /** Changes these settings, and leaves the rest. */
  retune(agents: Agents, settings: AgentSettings): void {
    this.#handle.use((crowd) => crowd.retune(agents, settings));
  }

  remove(agents: Agents): void {
    this.#handle.use((crowd) => crowd.remove(agents));
  }

  /** With `mesh`, the points are on that mesh, in its own coordinates. */
  goTo(agents: Agents, points: Points, options?: { mesh?: number }): void {
    this.#handle.use((crowd) => crowd.goTo(agents, points, options));
  }

  follow(agents: Agents, leader: number): void {
    this.#handle.use((crowd) => crowd.follow(agents, leader));
  }

  /** Sends agents to one point in formation, at the pace of the slowest. */
  goTogether(agents: Agents, point: Point, options?: FormationOptions): void {
    this.#handle.use((crowd) => crowd.goTogether(agents, point, options));
  }

  /** Gives each agent a place round another, and keeps it there as that one moves. */
  surround(agents: Agents, body: number): void {
    this.#handle.use((crowd) => crowd.surround(agents, body));
  }

  /** Walks with no goal, as under a stick. */
  moveAt(agents: Agents, velocities: Points): void {
    this.#handle.use((crowd) => crowd.moveAt(agents, velocities));
  }

  stop(agents: Agents): void {
    this.#handle.use((crowd) => crowd.stop(agents));
  }

  /** A paused agent stands still, and keeps its order. */
  setPaused(agents: Agents, paused = true): void {
    this.#handle.use((crowd) => crowd.setPaused(agents, paused));
  }

  teleport(agents: Agents, points: Points): void {
    this.#handle.use((crowd) => crowd.teleport(agents, points));
  }

  /** Tells where the game or its physics has moved agents. */
  setPoint(agents: Agents, points: Points): void {
    this.#handle.use((crowd) => crowd.setPoint(agents, points));
  }

  /** Turns agents at once. */
  setHeading(agents: Agents, directions: Points): void {
    this.#handle.use((crowd) => crowd.setHeading(agents, directions));
  }

  /** The way that agents turn to, at their own rate, when they stand. */
  face(agents: Agents, directions: Points): void {
    this.#handle.use((crowd) => crowd.face(agents, directions));
  }

  /** Tells that the game has carried agents across their links. */
  finishLink(agents: Agents): void {
    this.#handle.use((crowd) => crowd.finishLink(agents));
  }

  /** For the link with an id, or for all links of the area with a name. */
  setLinkSettings(link: number | string, settings: LinkSettings): void {
    this.#handle.use((crowd) => crowd.setLinkSettings(link, settings));
  }

  setAreaSettings(area: string, settings: AreaSettings): void {
    this.#handle.use((crowd) => crowd.setAreaSettings(area, settings));
  }

  /** Moves and turns the mesh with this index, with the agents on it. */
  setTransform(mesh: number, transform: Transform): void {
    this.#handle.use((crowd) => crowd.setTransform(mesh, transform));
  }

  /** Returns its id. */
  addDock(dock: Dock): number {
    return this.#handle.use((crowd) => crowd.addDock(dock));
  }

  removeDock(id: number): void {
    this.#handle.use((crowd) => crowd.removeDock(id));
  }

  setDockLocked(id: number, locked = true): void {
    this.#handle.use((crowd) => crowd.setDockLocked(id, locked));
  }

  /** `boarding` and `leaving` count the agents that mean to cross. */
  dockStatus(id: number): { isOpen: boolean; isInUse: boolean; boarding: number; leaving: number } {
    return this.#handle.use((crowd) => crowd.dockStatus(id));
  }

  /** How many agents there are. */
  get size(): number {
    return this.#handle.use((crowd) => crowd.size());
  }

  has(id: number): boolean {
    return this.#handle.use((crowd) => crowd.has(id));
  }

  ids(): Float64Array {
    return this.#handle.use((crowd) => crowd.ids());
  }

  states(): AgentState[] {
    return this.#handle.use((crowd) => crowd.states());
  }

  /** Three numbers for each agent: where its feet are. */
  points(): Float32Array {
    return this.#handle.use((crowd) => crowd.points());
  }

  velocities(): Float32Array {
    return this.#handle.use((crowd) => crowd.velocities());
  }

  /** The way that each agent faces, or zeros if it has no heading. */
  headings(): Float32Array {
    return this.#handle.use((crowd) => crowd.headings());
  }

  /** Two numbers for each agent: its radius and its height. */
  sizes(): Float32Array {
    return this.#handle.use((crowd) => crowd.sizes());
  }

  /** All about one agent. */
  agent(id: number): Agent {
    return this.#handle.use((crowd) => crowd.agent(id));
  }

  /** All agents, or the path, the neighbours and the walls of one. */
  drawing(id?: number): Drawing {
    return this.#handle.use((crowd) => crowd.drawing(id));
  }
}
