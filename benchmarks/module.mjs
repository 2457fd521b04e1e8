// Times frameloom.js at 3840x2160 on Dawn, Chromium's WebGPU, without a browser.
// It needs Node.js 20.19 or later, and `npm install webgpu`.
//
// node benchmarks/module.mjs FOLDER…      each is what `frameloom export` wrote

import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { create, globals } from "webgpu";
import { load } from "../web/frameloom.js";

const SIZE = [3840, 2160], FRAMES = 200;

Object.assign(globalThis, globals);
globalThis.gpu = create(["disable-dawn-features=timestamp_quantization"]); // Dawn aborts if this is collected
const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
const device = await adapter.requestDevice({ requiredFeatures: ["timestamp-query"] });

const { TEXTURE_BINDING, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
const source = device.createTexture({ size: SIZE, format: "rgba16float", usage: TEXTURE_BINDING | COPY_DST });
const target = device.createTexture({ size: SIZE, format: "bgra8unorm", usage: RENDER_ATTACHMENT });
// Opaque noise from 0.125 to 1, as the bits of half floats.
const noise = new Uint16Array(4 * SIZE[0] * SIZE[1]).map((_, at) => (at % 4 < 3 ? 0x3000 + 0xc00 * Math.random() : 0x3c00));
device.queue.writeTexture({ texture: source }, noise, { bytesPerRow: 8 * SIZE[0] }, SIZE);

const median = (numbers) => numbers.sort((a, b) => a - b)[numbers.length >> 1];
const row = (name, ...cells) => console.log(name.padEnd(20) + cells.map((cell) => cell.padStart(10)).join(""));
console.log(adapter.info.device);
row("In ms", "load", "CPU", "GPU", "present");
for (const folder of process.argv.slice(2)) {
  const started = performance.now();
  const finish = await load(device, async (name) => new Response(await readFile(join(folder, name))));
  const loading = performance.now() - started, samples = [[], [], []];
  for (let frame = 0; frame < FRAMES; frame++) {
    const earlier = finish.timings(), start = performance.now();
    finish.render({ source, target, time: frame / 60 });
    samples[0].push(performance.now() - start);
    while (finish.timings() === earlier) await new Promise(setImmediate);
    samples[1].push(finish.timings().reduce((sum, pass) => sum + pass.ms, 0));
    samples[2].push(finish.timings().at(-1).ms);
  }
  row(basename(folder), loading.toFixed(0), ...samples.map((each) => median(each).toFixed(3)));
  finish.destroy();
}
device.destroy();
process.exit(); // Dawn would keep the event loop alive
