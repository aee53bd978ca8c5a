import {
  BufferAttribute,
  BufferGeometry,
  CapsuleGeometry,
  Color,
  type ColorRepresentation,
  DoubleSide,
  Group,
  InstancedMesh,
  LineBasicMaterial,
  LineSegments,
  type Material,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  SRGBColorSpace,
  Vector3,
} from "three";

import type { Crowd } from "../crowd.js";
import type { AgentState } from "../crowd-values.js";
import type { NavMesh } from "../mesh.js";
import type { Colouring, Drawing } from "../values.js";

/** The mesh lies on the ground, or slightly under it at bends, so what is drawn of it is lifted by this much. */
const LIFT = 0.1;

/** What `levelOf` leaves out. */
export class Helper extends Group {
  /** Frees its buffers and materials on the graphics card. */
  dispose(): void {
    for (const child of this.children as Mesh<BufferGeometry, Material>[]) {
      child.geometry.dispose();
      child.material.dispose();
      if (child instanceof InstancedMesh) child.dispose();
    }
  }
}

function setGeometry(object: Mesh | LineSegments, positions: Float32Array, colours?: Uint8Array): void {
  object.geometry.dispose();
  object.geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3));
  if (!colours) return;
  const [linear, colour] = [Float32Array.from(colours, (byte) => byte / 255), new Color()];
  for (let at = 0; at < linear.length; at += 4) {
    colour.setRGB(linear[at], linear[at + 1], linear[at + 2], SRGBColorSpace).toArray(linear, at);
  }
  object.geometry.setAttribute("color", new BufferAttribute(linear, 4));
}

/** Draws a mesh's polygons, walls and links. */
export class NavMeshHelper extends Helper {
  readonly #surface = new Mesh(
    new BufferGeometry(),
    new MeshBasicMaterial({ vertexColors: true, transparent: true, opacity: 0.55, depthWrite: false }),
  );
  readonly #lines = new LineSegments(
    new BufferGeometry(),
    new LineBasicMaterial({ vertexColors: true, transparent: true }),
  );
  readonly #mesh: NavMesh;
  readonly #colouring: Colouring;
  #revision = NaN;

  constructor(mesh: NavMesh, colouring: Colouring = "area") {
    super();
    this.#mesh = mesh;
    this.#colouring = colouring;
    this.#surface.position.y = LIFT;
    this.#lines.position.y = 1.1 * LIFT;
    this.add(this.#surface, this.#lines);
    this.update();
  }

  /** Draws the mesh again if it has changed, and so may be called in every frame. */
  update(): void {
    if (this.#revision === this.#mesh.revision) return;
    this.#revision = this.#mesh.revision;
    const { lines, triangles }: Drawing = this.#mesh.drawing(this.#colouring);
    setGeometry(this.#surface, triangles.positions, triangles.colours);
    setGeometry(this.#lines, lines.positions, lines.colours);
  }
}

/** Draws a path or a curve as a band. Find a path with `followGround`, or it cuts through stairs and hills. */
export class PathHelper extends Helper {
  readonly #band: Mesh;
  readonly #width: number;

  constructor(colour: ColorRepresentation = 0xd55e00, width = 0.25) {
    super();
    this.#width = width;
    this.#band = new Mesh(new BufferGeometry(), new MeshBasicMaterial({ color: colour, side: DoubleSide }));
    this.#band.position.y = 1.4 * LIFT;
    this.add(this.#band);
  }

  /** Shows a path, or none. */
  update(path?: { points: Float32Array }): void {
    const [points, corners] = [path?.points ?? [], [] as number[]];
    const [from, to, side] = [new Vector3(), new Vector3(), new Vector3()];
    for (let at = 3; at < points.length; at += 3) {
      from.fromArray(points, at - 3);
      to.fromArray(points, at);
      side.set(to.z - from.z, 0, from.x - to.x).setLength(this.#width / 2);
      for (const [end, sign] of [
        [from, 1],
        [from, -1],
        [to, 1],
        [to, 1],
        [from, -1],
        [to, -1],
      ] as const) {
        corners.push(end.x + sign * side.x, end.y, end.z + sign * side.z);
      }
    }
    setGeometry(this.#band, Float32Array.from(corners));
  }
}

const STATE_COLOURS: Partial<Record<AgentState, number>> = {
  planning: 0x0072b2,
  walking: 0x0072b2,
  onLink: 0xcc79a7,
  arrived: 0x009e73,
  blocked: 0xe69f00,
  unreachable: 0xd55e00,
  offMesh: 0xd55e00,
};
const OTHER_STATES = 0x999999;

/** Draws each agent as a capsule of its size, coloured by its state. It needs a light in the scene. */
export class CrowdHelper extends Helper {
  readonly #crowd: Crowd;
  // With a radius and a height of 1, standing on the origin.
  #bodies = new InstancedMesh(
    new CapsuleGeometry(1, 2, 4, 12).translate(0, 2, 0).scale(1, 0.25, 1),
    new MeshLambertMaterial(),
    0,
  );

  constructor(crowd: Crowd) {
    super();
    this.#crowd = crowd;
    this.add(this.#bodies);
    this.update();
  }

  /** Call it after each step. */
  update(): void {
    const [points, sizes, states] = [this.#crowd.points(), this.#crowd.sizes(), this.#crowd.states()];
    if (states.length > this.#bodies.instanceMatrix.count) {
      this.#bodies.removeFromParent().dispose();
      this.#bodies = new InstancedMesh(this.#bodies.geometry, this.#bodies.material, 2 * states.length);
      this.add(this.#bodies);
    }
    const [bodies, matrix, colour] = [this.#bodies, new Matrix4(), new Color()];
    states.forEach((state, row) => {
      matrix.makeScale(sizes[2 * row], sizes[2 * row + 1], sizes[2 * row]);
      bodies.setMatrixAt(row, matrix.setPosition(points[3 * row], points[3 * row + 1], points[3 * row + 2]));
      bodies.setColorAt(row, colour.setHex(STATE_COLOURS[state] ?? OTHER_STATES));
    });
    bodies.count = states.length;
    bodies.boundingSphere = null;
    bodies.instanceMatrix.needsUpdate = true;
    if (bodies.instanceColor) bodies.instanceColor.needsUpdate = true;
  }
}
