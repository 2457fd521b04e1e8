// Draws each frame of a <video> through a Frameloom finish, which glitches like a tape while the visitor seeks.

import { load } from "./look/frameloom.js";
import { startPlayer } from "./player.js";

const FADE = 400; // milliseconds, from the end of a seek to a clean picture

const video = document.querySelector("video");
const canvas = document.querySelector("canvas");

const adapter = await navigator.gpu?.requestAdapter();
if (!adapter) throw Error((document.body.textContent = "This page needs WebGPU."));
const device = await adapter.requestDevice();
const context = canvas.getContext("webgpu");
context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat() });

const finish = await load(device, "./look/");
finish.set("controls.fringe", 2.5);
finish.set("controls.noise", 0.8);
finish.set("controls.strength", 0);

let mediaTime = 0; // of the frame that the video shows, unlike its currentTime
let glitchTime = 0; // keeps the noise moving while the video stands still
let glitch; // the pending animation frame

function draw() {
  if (!video.videoWidth) return; // between clips
  if (canvas.width !== video.videoWidth) canvas.width = video.videoWidth;
  if (canvas.height !== video.videoHeight) canvas.height = video.videoHeight;
  finish.render({ source: video, target: context.getCurrentTexture(), time: mediaTime + glitchTime });
}

video.requestVideoFrameCallback(function onFrame(_, frame) {
  video.requestVideoFrameCallback(onFrame);
  mediaTime = frame.mediaTime;
  if (!glitch) draw();
});

// A seeking or paused video presents no frames, so the glitch runs on the display's.
video.addEventListener("seeking", () => {
  finish.set("tape.direction", video.currentTime < mediaTime ? "rewind" : "forward");
  const start = performance.now();
  let end = start;
  cancelAnimationFrame(glitch);
  glitch = requestAnimationFrame(function onGlitch() {
    const now = performance.now();
    if (video.seeking) end = now;
    const strength = Math.max(1 - (now - end) / FADE, 0);
    glitch = strength && requestAnimationFrame(onGlitch);
    glitchTime = strength && (now - start) / 1000;
    finish.set("controls.strength", strength);
    draw();
  });
});

startPlayer(video);
