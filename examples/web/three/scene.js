// An ordinary three.js scene: a glazed knot, and lamps that are far brighter than white.

import * as THREE from "three/webgpu";

export const camera = new THREE.PerspectiveCamera(35, 1, 0.1, 100);
camera.position.set(0, 2.6, 9);
camera.lookAt(0, 1.35, 0);

export const scene = new THREE.Scene();
scene.background = new THREE.Color("#16283a");
scene.fog = new THREE.Fog(scene.background, 8, 26);

const material = (color, roughness) => new THREE.MeshStandardMaterial({ color, roughness });
const floor = new THREE.Mesh(new THREE.CircleGeometry(40).rotateX(-Math.PI / 2), material("#59616b", 0.45));
const knot = new THREE.Mesh(new THREE.TorusKnotGeometry(0.85, 0.29, 200, 32), material("#e8e2d6", 0.2));
knot.position.y = 1.6;
scene.add(floor, knot, new THREE.HemisphereLight("#7fb2e5", "#2a1a10", 0.6));

const lamps = ["#ff8a30", "#ffd9a0", "#38b6ff"].map((color) => {
  const glow = new THREE.MeshBasicMaterial({ color: new THREE.Color(color).multiplyScalar(40) });
  return new THREE.PointLight(color, 14).add(new THREE.Mesh(new THREE.SphereGeometry(0.09), glow));
});
scene.add(...lamps);

export function animate(time) {
  knot.rotation.y = 0.2 * time;
  lamps.forEach((lamp, index) => {
    const angle = 0.4 * time + 2.1 * index;
    lamp.position.setFromCylindricalCoords(2.6, angle, 1.5 + Math.sin(1.5 * angle + index));
  });
}
