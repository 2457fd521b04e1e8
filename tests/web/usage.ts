// test_examples.py type-checks this file. Each line after `@ts-expect-error` must be refused.

import { load, type Finish, type Parameter, type PassTime } from "../../web/frameloom.js";

declare const device: GPUDevice, texture: GPUTexture, context: GPUCanvasContext;
declare const pictures: [HTMLVideoElement, HTMLCanvasElement, OffscreenCanvas, HTMLImageElement, ImageBitmap, VideoFrame];

const finish: Finish = await load(device, "./look/");
await load(device, new URL("./look/", import.meta.url), { sourceAlpha: "opaque", targetAlpha: "premultiplied" });
await load(device, (name) => fetch(name));

for (const source of [texture, ...pictures]) finish.render({ source, target: context.getCurrentTexture() });
finish.render({ source: texture, target: texture, time: 1, seed: 2, depth: texture, normal: texture });
for (const value of [0.5, true, "rewind", [1, 0.5, 0], finish.get("tape.strength", 1)]) finish.set("tape.strength", value);
const parameters: Parameter[] = Object.values(finish.parameters);
const reasons: string[] = Object.values(finish.fixed);
const passes: PassTime[] = finish.timings() ?? [];
finish.reset();
finish.cut();
finish.destroy();

// @ts-expect-error: the device comes first
load("./look/", device);
// @ts-expect-error: it must be awaited
load(device, "./look/").cut();
// @ts-expect-error: there is no such alpha
load(device, "./look/", { sourceAlpha: "premul" });
// @ts-expect-error: a view is no texture
finish.render({ source: texture.createView(), target: texture });
// @ts-expect-error: a context is no texture
finish.render({ source: texture, target: context });
// @ts-expect-error: the target is missing
finish.render({ source: texture });
// @ts-expect-error: a key is misspelled
finish.render({ source: texture, target: texture, tme: 1 });
// @ts-expect-error: a colour is an array
finish.set("sepia.tint", { r: 1, g: 0.5, b: 0 });
// @ts-expect-error: there may be no timings yet
finish.timings().length;
// @ts-expect-error: only `set` changes a parameter
finish.parameters["tape.strength"] = parameters[0];
