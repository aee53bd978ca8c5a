import { type BatchedMesh, type InstancedMesh, Matrix4, type Mesh, type Object3D, Vector3 } from "three";

import type { Geometry } from "../bake-values.js";
import { Helper } from "./helpers.js";

type Role = Pick<Geometry, "area" | "walkable" | "solid">;
type Triangles = Pick<Geometry, "positions" | "indices">;

/** Some of a mesh's triangles as they are drawn, whatever their attributes' layout, morphs and bones. */
function triangles(mesh: Mesh, start: number, count: number): Triangles {
  const { index, attributes } = mesh.geometry;
  const length = Math.max(0, Math.min(count, (index ?? attributes.position).count - start));
  const indices = Uint32Array.from({ length: length - (length % 3) }, (_, at) => index?.getX(start + at) ?? start + at);
  const first = indices.reduce((least, each) => Math.min(least, each), Infinity);
  const end = indices.reduce((most, each) => Math.max(most, each + 1), 0);
  const [positions, point] = [new Float32Array(3 * Math.max(0, end - first)), new Vector3()];
  for (let vertex = first; vertex < end; vertex++) {
    mesh.getVertexPosition(vertex, point).toArray(positions, 3 * (vertex - first));
  }
  return { positions, indices: indices.map((each) => each - first) };
}

function* batchInstances(batch: BatchedMesh): Generator<[Triangles, Matrix4]> {
  const shapes = new Map<number, Triangles>();
  for (let id = 0; id < batch.maxInstanceCount; id++) {
    try {
      if (!batch.getVisibleAt(id)) continue;
    } catch {
      // Nothing else tells that an id is not in use.
      continue;
    }
    const shapeId = batch.getGeometryIdAt(id);
    const { start, count } = batch.getGeometryRangeAt(shapeId)!;
    if (!shapes.has(shapeId)) shapes.set(shapeId, triangles(batch, start, count));
    yield [shapes.get(shapeId)!, batch.getMatrixAt(id, new Matrix4())];
  }
}

/** Each copy that a mesh draws, with its place within the mesh. */
function* instances(mesh: Mesh): Generator<[Triangles, Matrix4]> {
  if ("isBatchedMesh" in mesh) return yield* batchInstances(mesh as BatchedMesh);
  const shape = triangles(mesh, mesh.geometry.drawRange.start, mesh.geometry.drawRange.count);
  if (!("isInstancedMesh" in mesh)) return yield [shape, new Matrix4()];
  const { count, instanceMatrix } = mesh as InstancedMesh;
  for (let id = 0; id < count; id++) yield [shape, new Matrix4().fromArray(instanceMatrix.array, 16 * id)];
}

/**
 * The meshes under an object as a level, in world space, with all their instances.
 *
 * @param describe Gives a mesh its area or its role, or returns `false` to leave it out. Without it, invisible objects
 * are left out; with it, it sees those too, such as a collision mesh.
 * @example
 * const mesh = bake(levelOf(scene, (mesh) => (mesh.name === "pond" ? { area: "water" } : mesh.visible)), settings);
 */
export function levelOf(root: Object3D, describe?: (mesh: Mesh) => Role | boolean | undefined): Geometry[] {
  const level: Geometry[] = [];
  const visit = (object: Object3D): void => {
    if (object instanceof Helper || !(describe || object.visible)) return;
    const mesh = object as Mesh;
    const role = mesh.isMesh && mesh.geometry.hasAttribute("position") ? (describe?.(mesh) ?? true) : false;
    for (const [shape, place] of role ? instances(mesh) : []) {
      const transform = place.premultiply(mesh.matrixWorld).elements;
      level.push({ ...shape, transform, name: mesh.name, ...(role as Role) });
    }
    object.children.forEach(visit);
  };
  root.updateWorldMatrix(true, false);
  // Unlike the call above, this one also binds skinned meshes.
  root.updateMatrixWorld(true);
  visit(root);
  return level;
}
