// What both entries export.

export { NavMeshError } from "./errors.js";
export { NavMesh } from "./mesh.js";
export { Streamer } from "./stream.js";
export type * from "./values.js";
