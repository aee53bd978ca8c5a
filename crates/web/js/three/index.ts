// The entry `recast-nav/three`. It holds no WebAssembly, and serves both other entries.

export { CrowdHelper, NavMeshHelper, PathHelper } from "./helpers.js";
export { levelOf } from "./level.js";
