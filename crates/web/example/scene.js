// What the page shows, apart from navigation: a yard with walls and a terrace.

import * as THREE from "three";

/** @type {(size: [number, number, number], foot: [number, number, number], colour: number) => THREE.Mesh} */
export function block(size, [x, y, z], colour) {
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(...size), new THREE.MeshLambertMaterial({ color: colour }));
  mesh.position.set(x, y + size[1] / 2, z);
  return mesh;
}

/** @returns {THREE.Group} */
export function makeYard() {
  const ramp = block([10.3, 0.3, 4], [4.05, 0.95, -11], 0xcfc6b4);
  ramp.rotation.z = Math.atan2(2.5, 10);
  const pillars = new THREE.InstancedMesh(
    new THREE.CylinderGeometry(0.6, 0.6, 3),
    new THREE.MeshLambertMaterial({ color: 0xb5aa98 }),
    6,
  );
  for (let id = 0; id < pillars.count; id++) {
    pillars.setMatrixAt(id, new THREE.Matrix4().makeTranslation(6 + 5 * (id % 3), 1.5, 4 + 6 * Math.floor(id / 3)));
  }
  return new THREE.Group().add(
    block([44, 1, 32], [0, -1, 0], 0xe4dfd3),
    block([13, 2.5, 11], [15.5, 0, -10.5], 0xcfc6b4),
    block([1, 2.5, 11], [-7, 0, -10.5], 0xb5aa98),
    block([1, 2.5, 12], [-7, 0, 5], 0xb5aa98),
    block([8, 2.5, 1], [-11.5, 0, 3], 0xb5aa98),
    ramp,
    pillars,
  );
}

/** @returns {{ scene: THREE.Scene, camera: THREE.PerspectiveCamera, renderer: THREE.WebGLRenderer }} */
export function makeView() {
  const [scene, camera] = [new THREE.Scene(), new THREE.PerspectiveCamera(40)];
  const sun = new THREE.DirectionalLight(0xffffff, 1.8);
  sun.position.set(-2, 5, 3);
  scene.add(sun, new THREE.HemisphereLight(0xffffff, 0x665f55, 1.5));
  scene.background = new THREE.Color(0xf4f6f8);

  const renderer = new THREE.WebGLRenderer({ antialias: true });
  document.body.append(renderer.domElement);
  const resize = () => {
    renderer.setPixelRatio(devicePixelRatio);
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.position.set(0, 38, 36).multiplyScalar(Math.max(1, 1.6 / camera.aspect));
    camera.lookAt(0, 0, 0);
    camera.updateProjectionMatrix();
  };
  addEventListener("resize", resize);
  resize();
  return { scene, camera, renderer };
}
