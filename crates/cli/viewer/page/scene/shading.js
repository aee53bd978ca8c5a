// Darkens surfaces toward the bottom of the level. Under plain lights, parallel walls have one
// shade and melt into each other, and so do the floors of two storeys.

import { Vector2 } from "../vendor/three.js";

/** The lowest and highest height that is shown. */
export const shadedHeights = { value: new Vector2(0, 1) };

const SHADE = `
  float upright = 1.0 - abs((vec4(normal, 0.0) * viewMatrix).y);
  float height = cameraPosition.y - (vec4(vViewPosition, 0.0) * viewMatrix).y;
  float share = clamp((height - heights.x) / max(heights.y - heights.x, 1e-6), 0.0, 1.0);
  diffuseColor.rgb *= mix(mix(0.94, 1.12, share), mix(0.6, 1.55, sqrt(share)), upright);
`;

/** @param {import("../vendor/three.js").MeshLambertMaterial} material */
export function shadeByHeight(material) {
  material.onBeforeCompile = (shader) => {
    shader.uniforms.heights = shadedHeights;
    const lighting = "#include <lights_lambert_fragment>";
    shader.fragmentShader = `uniform vec2 heights;\n${shader.fragmentShader.replace(lighting, SHADE + lighting)}`;
  };
  return material;
}
