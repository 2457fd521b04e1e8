// three.js draws its scene as linear light, and a Frameloom finish turns that into the canvas's picture.

import * as THREE from "three/webgpu";
import { load } from "./look/frameloom.js";
import { animate, camera, scene } from "./scene.js";

const canvas = document.querySelector("canvas");
const slider = document.querySelector("input");

const adapter = await navigator.gpu?.requestAdapter();
if (!adapter) throw Error((document.body.textContent = "This page needs WebGPU."));
const device = await adapter.requestDevice();

const renderer = await new THREE.WebGPURenderer({ canvas, device }).init();
// three.js neither tone maps nor encodes what it draws to a render target. It resolves the samples itself.
const hdr = new THREE.RenderTarget(1, 1, { type: THREE.HalfFloatType, samples: 4 });
renderer.setRenderTarget(hdr);

// three.js premultiplies, and configures its canvas so. That matters once the scene has no background.
const finish = await load(device, "./look/", { sourceAlpha: "premultiplied", targetAlpha: "premultiplied" });

slider.value = finish.get("controls.halation");
slider.oninput = () => finish.set("controls.halation", slider.valueAsNumber);

function resize() {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
  hdr.setSize(canvas.width, canvas.height);
  camera.aspect = innerWidth / innerHeight;
  camera.zoom = Math.min(camera.aspect, 1);
  camera.updateProjectionMatrix();
}
addEventListener("resize", resize);
resize();

renderer.setAnimationLoop((milliseconds) => {
  if (renderer.getPixelRatio() !== devicePixelRatio) resize(); // the window has moved to another screen
  const time = milliseconds / 1000;
  animate(time);
  renderer.render(scene, camera);
  const source = renderer.backend.get(hdr.texture).texture; // a new GPUTexture after each resize
  finish.render({ source, target: renderer.getContext().getCurrentTexture(), time });
});
