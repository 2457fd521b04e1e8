// Runs a finish that `frameloom export` wrote. frameloom.d.ts documents the API.

const NEWEST_FORMAT = 1;
const HISTORY_GAP = 0.25; // seconds; a longer step in time is a cut
const DECODE = 1, ENCODE = 2, ALPHAS = ["straight", "premultiplied", "opaque"]; // as in host_wgsl
const DAMAGED = "manifest.json is damaged", REFUSED = "the export is damaged, or this browser refuses a shader";

const OPERATORS = {
	__proto__: Math, // for abs, min, floor, pow, sin and the like
	add: (a, b) => a + b,
	sub: (a, b) => a - b,
	mul: (a, b) => a * b,
	div: (a, b) => a / b,
	mod: (a, b) => (a % b && a < 0 !== b < 0 ? (a % b) + b : a % b),
	round,
	eq: (a, b) => +(a === b),
	lt: (a, b) => +(a < b),
	if: (condition, a, b) => (condition ? a : b),
	at: (items, index) => items[index] ?? NaN,
	interpolate(x, knots, rows) {
		const at = knots.findIndex((knot) => knot >= x);
		return at < 1 ? rows.at(at) : mix(rows[at - 1], rows[at], (x - knots[at - 1]) / (knots[at] - knots[at - 1]));
	},
};

export async function load(device, folder, { sourceAlpha = "straight", targetAlpha = "straight" } = {}) {
	check(device?.queue, "load needs a GPUDevice");
	const alphas = [sourceAlpha, targetAlpha].map((word) => ALPHAS.indexOf(parsed("alpha", { choices: ALPHAS }, word)));
	const fetchFile = typeof folder === "function" ? folder : (name) => // revalidated, or a cache could mix two exports
		fetch(`${folder || "."}`.replace(/\/?$/, `/${encodeURIComponent(name)}`), { cache: "no-cache" });
	const read = (name) => explaining(`cannot read ${name}`, async () => {
		const response = await fetchFile(name), type = response.headers.get("content-type");
		if (!response.ok || /html/.test(type)) throw Error(`status ${response.status}, ${type}, ${response.url}`);
		return response.arrayBuffer();
	});

	return explaining(DAMAGED, async () => {
		const manifest = JSON.parse(textOf(await read("manifest.json"))), { format, passes, textures } = manifest;
		check(format > 0, `${DAMAGED}: it has no format`);
		check(format <= NEWEST_FORMAT, `manifest.json has the newer format ${format}. Use the frameloom.js of its release`);
		check(manifest.formulas, `${DAMAGED}, or from Frameloom 0.1: it has no formulas. Export the preset again`);
		check(passes?.length, `${DAMAGED}: it has no passes`);
		const stored = [...textures, ...passes.flatMap((pass) => pass.bindings)].flatMap((entry) => entry.file ?? []);
		const names = [...passes.map((pass) => pass.shader), ...stored];
		const files = new Map(await Promise.all(names.map(async (name) => [name, await read(name)])));

		// The product shares the stack of error scopes, so this one closes before any await.
		device.pushErrorScope("validation");
		const building = finishOf(device, manifest, files, alphas);
		const [scope] = await Promise.allSettled([device.popErrorScope(), building]);
		check(!scope.value, `${REFUSED}: ${scope.value?.message}`);
		return building;
	});
}

async function finishOf(device, manifest, files, [sourceAlpha, targetAlpha]) {
	const values = valuesOf(manifest), { evaluate, compiled } = formulasOf(manifest, values), gpu = resourcesOf(device);
	const entries = new Map(manifest.textures.map((entry) => [entry.name, entry]));
	const constants = new Map(), sized = new Map(), presenters = new Map();
	let last = { time: manifest.time, seed: manifest.seed, size: manifest.size, hdr: 1, step: 0, seconds: 0 };
	let flows, isDestroyed;
	evaluate(last);

	const entryOf = (name) => entries.get(name) ?? fail(`${DAMAGED}: it lacks the texture ${name}`);
	const sizeOf = (entry) => compiled(entry.size_rule ?? entry.size)();
	const textureOf = (name) => constants.get(name) ??
		cached(sized, name, () => gpu.texture(name, entryOf(name).format, sizeOf(entryOf(name)), "STORAGE_BINDING"));
	const bytesOf = (file, length) =>
		files.get(file).byteLength === length ? files.get(file) : fail(`${file} is damaged: its length is wrong`);
	const moduleOf = (label, code = textOf(files.get(label))) => device.createShaderModule({ label, code });

	for (const entry of ["color", "output", ...entries.keys()].map(entryOf)) {
		const { name, format, file } = entry, size = sizeOf(entry);
		check(size.length === 2 && size.every((side) => side >= 1), `${DAMAGED}: ${name} has no size`);
		if (!file) continue;
		const [, channels, bits] = format.match(/^([rgba]+)(\d+)/), bytesPerRow = (size[0] * channels.length * bits) / 8;
		const texture = cached(constants, name, () => gpu.texture(name, format, size, "COPY_DST"));
		device.queue.writeTexture({ texture }, bytesOf(file, bytesPerRow * size[1]), { bytesPerRow }, size);
	}
	const module = moduleOf("host_wgsl", `${manifest.host_wgsl}`);
	const timer = device.features.has("timestamp-query") && timerOf(device, gpu, manifest);
	const steps = manifest.passes.map((pass) => stepOf(device, gpu, pass, { compiled, entryOf, bytesOf }));
	const [taking] = await explaining(REFUSED, () => Promise.all([
		device.createComputePipelineAsync({ layout: "auto", compute: { module, entryPoint: "take" } }),
		...steps.map(async (step) => (step.pipeline = await device.createComputePipelineAsync({
			layout: device.createPipelineLayout({ bindGroupLayouts: [step.layout] }),
			compute: { module: moduleOf(step.shader), entryPoint: step.entry_point },
		}))),
	]));
	const take = gpu.conversion("source", taking);

	function advance(time, seed, size, hdr) {
		if (`${size}` !== `${last.size}`) {
			for (const texture of sized.values()) gpu.free(texture);
			sized.clear();
			for (const step of steps) step.isDrawn = false;
			flows = false;
		}
		const elapsed = time - last.time, follows = flows && elapsed >= 0 && elapsed <= HISTORY_GAP;
		const clock = !follows ? { step: 0, seconds: 0 } : elapsed ? { step: last.step + 1, seconds: elapsed } : last;
		evaluate((last = { ...clock, time, seed, size, hdr, elapsed: follows ? elapsed : undefined }));
		flows = true;
	}

	function render({ source, target, time = manifest.time, seed = manifest.seed, ...more }) {
		check(!isDestroyed, "this finish has been destroyed");
		check(Number.isFinite(time) && seed === seed >>> 0, "time must be a number, and seed a whole one from 0");
		usable("target", target, "RENDER_ATTACHMENT");
		const size = manifest.resizable === false ? manifest.size : sidesOf(target), given = new Map();
		const fits = (texture) => `${sidesOf(texture)}` === `${size}`;
		for (const name of ["depth", "normal"].filter((each) => entries.has(each))) {
			given.set(name, usable(name, more[name]));
			check(fits(more[name]), `${name} must have the target's size`);
		}
		const alpha = source?.createView ? sourceAlpha : 0;
		source = source?.createView ? usable("source", source) : gpu.uploaded(source);
		advance(time, seed, size, +!source.format.includes("unorm"));

		const encoder = device.createCommandEncoder(), timed = timer && timer.start();
		let pass, isCached = true;
		const dispatch = (step, textures, groups) => {
			if (timed) pass?.end();
			if (timed || !pass) pass = encoder.beginComputePass(timed ? timer.next(step) : {});
			gpu.bind(pass, step, textures).dispatchWorkgroups(...groups);
		};
		if (source.format === "rgba16float" && fits(source) && !alpha) given.set("color", source);
		else {
			// A finish with a colour space reads code values, which an -srgb format has decoded.
			take.set(manifest.color_space ? ENCODE * /srgb/.test(source.format) : DECODE * isEncoded(source), alpha, ...size);
			dispatch(take, [source, textureOf("color")], size.map((side) => Math.ceil(side / 16)));
		}
		for (const step of steps.filter((each) => each.runs())) {
			const isSame = !step.update() && step.isDrawn;
			if (step.cacheable && (isCached &&= isSame)) continue;
			step.isDrawn = true;
			dispatch(step, step.textures.map((name) => given.get(name) ?? textureOf(name)), step.groups());
		}
		pass?.end();

		const { format } = target, output = textureOf("output");
		const give = cached(presenters, format, () => gpu.conversion("present", device.createRenderPipeline({
			layout: "auto",
			vertex: { module, entryPoint: "cover" },
			fragment: { module, entryPoint: "give", targets: [{ format }] },
		})));
		const transfer = isEncoded(target) ? ENCODE * !isEncoded(output) : DECODE * isEncoded(output);
		give.set(transfer, targetAlpha, ...(fits(target) ? [0, 0] : sidesOf(target)));
		const colorAttachments = [{ view: gpu.view(target), loadOp: "clear", storeOp: "store" }];
		pass = gpu.bind(encoder.beginRenderPass({ colorAttachments, ...(timed && timer.next(give)) }), give, [output]);
		pass.draw(3);
		pass.end();
		if (timed) timer.submit(encoder);
		else device.queue.submit([encoder.finish()]);
	}

	return {
		name: manifest.name,
		...values,
		get: (name, time = last.time) => values.get(name, time),
		render,
		cut: () => void (flows = false),
		timings: () => timer.latest ?? null,
		destroy() {
			isDestroyed = true;
			gpu.owned.forEach(gpu.free);
		},
	};
}

function valuesOf(manifest) {
	const [parameters, fixed] = [manifest.parameters, manifest.fixed].map((table) => ({ __proto__: null, ...table }));
	const changed = new Map();
	const named = (name) => parameters[name] ??
		fail(fixed[name] ? `${name} is fixed in this export, as ${fixed[name]}` : `there is no parameter ${name}`);
	for (const [name, entry] of Object.entries(parameters)) {
		for (const key of entry.keys ?? [[0, entry.value]]) parsed(`${DAMAGED}: ${name}`, entry, key[1]);
	}

	function set(name, value) {
		const { drives, range: [low, high] = [] } = named(name);
		changed.set(name, { value: (value = parsed(name, named(name), value)) });
		for (const [target, ends] of Object.entries(drives ?? {})) {
			const { kind, range } = named(target);
			const within = (x) => Math.min(Math.max(kind === "int" ? round(x) : +x.toPrecision(12), range[0]), range[1]);
			set(target, ends ? each(mix(...ends, (value - low) / (high - low)), within) : value);
		}
	}

	function get(name, time) {
		const { value, keys } = changed.get(name) ?? named(name);
		if (!keys) return each(value, (same) => same);
		const next = keys.findIndex(([at]) => at > time + 1e-6); // a key's time is rounded to this
		const [start, from, ease] = keys.at(next > 0 ? next - 1 : next);
		const [end, to] = next > 0 && ease !== "hold" ? keys[next] : [Infinity, from];
		const along = Math.max(time - start, 0) / (end - start);
		const mixed = mix(from, to, ease === "smooth" ? along * along * (3 - 2 * along) : along);
		return named(name).kind === "int" ? round(mixed) : mixed;
	}

	return { parameters, fixed, set, get, reset: () => changed.clear() };
}

function parsed(name, { kind, range, choices = [false, true] }, value) {
	const expect = (isValid, what) => check(isValid, `${name}: expected ${what}, found ${value?.trim ? `"${value}"` : value}`) ?? value;
	if (!range) return expect(choices.includes(value), `one of ${choices.join(", ")}`);
	if (kind === "color" && /^#[\da-f]{6}$/i.test(value)) {
		const codes = value.match(/\w\w/g).map((pair) => parseInt(pair, 16) / 255);
		return codes.map((code) => +(code <= 0.04045 ? code / 12.92 : ((code + 0.055) / 1.055) ** 2.4).toFixed(5));
	}
	const count = { color: 3, vector: 3, vec2: 2 }[kind], limits = `from ${range.join(" to ")}`;
	const fits = (x) => (kind === "int" ? Number.isInteger : Number.isFinite)(x) && x >= range[0] && x <= range[1];
	if (count) return [...expect(value?.length === count && value.every?.(fits), `${count} numbers ${limits}`)];
	return expect(fits(value), `a ${kind === "int" ? "whole " : ""}number ${limits}`);
}

// `evaluate` works out a frame's formulas. `compiled` makes a function of an operand.
function formulasOf(manifest, { parameters, get }) {
	const known = new Map();

	function compiled(operand) {
		if ([operand].flat(2).every(Number.isFinite)) return () => operand;
		if (!Array.isArray(operand)) return () => known.get(operand) ?? fail(`${DAMAGED}: it lacks ${operand}`);
		const items = operand.map(compiled);
		return () => items.map((item) => item());
	}

	const formulas = Object.entries(manifest.formulas).map(([name, [operator, ...operands]]) => {
		check(OPERATORS[operator], `${DAMAGED}: there is no operator ${operator}`);
		const apply = OPERATORS[operator], [a, b, c] = operands.map(compiled);
		return [name, c ? () => apply(a(), b(), c()) : b ? () => apply(a(), b()) : () => apply(a())];
	});

	function evaluate({ time, seed, size: [width, height], hdr, step, seconds, elapsed }) {
		const clock = { cut: +!(elapsed >= 0), elapsed: elapsed ?? 0, repeats: +(elapsed === 0), step, step_seconds: seconds };
		for (const entry of Object.entries({ time, seed, width, height, hdr, ...clock })) known.set(...entry);
		for (const name in parameters) {
			const value = get(name, time);
			known.set(name, parameters[name].choices?.indexOf(value) ?? each(value, Number));
		}
		for (const [name, formula] of formulas) known.set(name, formula());
	}

	return { evaluate, compiled };
}

// A pass. Its `update` uploads changed uniforms, and says whether it did.
function stepOf(device, gpu, pass, { compiled, entryOf, bytesOf }) {
	const runs = compiled(pass.condition ?? 1), groups = compiled(pass.workgroups_rule ?? pass.workgroups);
	const step = { ...pass, runs, groups, entries: [], slots: [], textures: [], bound: new WeakMap(), update() {} };
	check(runs() >= 0 && groups().every((count) => count >= 0), `${DAMAGED}: ${pass.name} has no workgroups`);

	function layoutOf(entry) {
		const { binding, type, filter: magFilter, min_filter: minFilter } = entry;
		if (type === "sampler") {
			const modes = { magFilter, minFilter, addressModeU: entry.address_mode, addressModeV: entry.address_mode_v };
			step.entries.push({ binding, resource: device.createSampler(modes) });
			return { sampler: {} };
		}
		if (type !== "uniform") {
			const { format, name } = entryOf(entry.texture);
			step.slots.push(binding);
			step.textures.push(name);
			return type === "texture" ? { texture: { sampleType: entry.sample_type } } : { storageTexture: { format } };
		}
		const bytes = bytesOf(entry.file, entry.size), buffer = gpu.buffer(entry.size, "UNIFORM");
		const fields = entry.fields.filter((field) => field.value).map(({ type, offset, value }) => {
			const Numbers = /^u|u$/.test(type) ? Uint32Array : type === "i32" ? Int32Array : Float32Array;
			return [new Numbers(bytes, offset, [compiled(value)()].flat().length), compiled(value)];
		});
		step.entries.push({ binding, resource: { buffer } });
		step.update = () => {
			let isNew = !step.isDrawn;
			for (const [numbers, field] of fields) {
				const value = field();
				numbers.forEach((before, at) => {
					numbers[at] = value[at] ?? value;
					isNew ||= before !== numbers[at];
				});
			}
			if (isNew) device.queue.writeBuffer(buffer, 0, bytes);
			return isNew;
		};
		return { buffer: {} };
	}

	const visibility = GPUShaderStage.COMPUTE;
	const entries = pass.bindings.map((entry) => ({ binding: entry.binding, visibility, ...layoutOf(entry) }));
	return Object.assign(step, { layout: device.createBindGroupLayout({ entries }) });
}

// Makes GPU objects. Views and bind groups live as long as their textures.
function resourcesOf(device) {
	const owned = new Set(), views = new WeakMap(), own = (item) => owned.add(item) && item;
	const free = (item) => owned.delete(item) && item.destroy();
	const usageOf = (flags, names) => names.reduce((all, name) => all | flags[name], 0);
	const texture = (label, format, size, ...uses) =>
		own(device.createTexture({ label, format, size, usage: usageOf(GPUTextureUsage, ["TEXTURE_BINDING", ...uses]) }));
	const buffer = (size, ...uses) => own(device.createBuffer({ size, usage: usageOf(GPUBufferUsage, ["COPY_DST", ...uses]) }));
	const view = (of) => cached(views, of, () => of.createView({ dimension: "2d", mipLevelCount: 1 }));
	let upload;

	function bind(pass, { pipeline, layout, entries, slots, bound }, textures) {
		const place = textures.reduce((map, key) => cached(map, key, () => new WeakMap()), bound);
		place.group ??= device.createBindGroup({
			layout,
			entries: [...entries, ...textures.map((each, at) => ({ binding: slots[at], resource: view(each) }))],
		});
		pass.setPipeline(pipeline);
		pass.setBindGroup(0, place.group);
		return pass;
	}

	function conversion(name, pipeline) {
		const resource = { buffer: buffer(16, "UNIFORM") }, layout = pipeline.getBindGroupLayout(0);
		const set = (...numbers) => device.queue.writeBuffer(resource.buffer, 0, new Uint32Array(numbers));
		return { name, nodes: [], pipeline, layout, set, entries: [{ binding: 0, resource }], slots: [1, 2], bound: new WeakMap() };
	}

	// Copies a picture. Importing it would make GPU objects in every frame.
	function uploaded(source) {
		const size = ["Width", "Height"].map((side) =>
			source?.[`video${side}`] ?? source?.[`natural${side}`] ?? source?.[`display${side}`] ?? source?.[side.toLowerCase()]);
		check(size.every(Boolean), "source is no GPUTexture or picture, or has not loaded");
		check(Math.max(...size) <= device.limits.maxTextureDimension2D, "source is larger than this device allows");
		if (`${size}` !== `${sidesOf(upload)}`) {
			free(upload);
			upload = texture("source", "rgba8unorm", size, "COPY_DST", "RENDER_ATTACHMENT");
		}
		try {
			device.queue.copyExternalImageToTexture({ source }, { texture: upload }, size);
		} catch (error) {
			if (!source.videoWidth || error.name === "SecurityError") throw error; // a video may have no frame just now
		}
		return upload;
	}

	return { owned, own, free, texture, buffer, view, bind, conversion, uploaded };
}

// Times a frame, unless the last one is still being read.
function timerOf(device, gpu, { passes }) {
	const count = 2 * passes.length + 4, querySet = gpu.own(device.createQuerySet({ type: "timestamp", count }));
	const resolved = gpu.buffer(8 * count, "QUERY_RESOLVE", "COPY_SRC"), readable = gpu.buffer(8 * count, "MAP_READ");
	let steps;
	return {
		start: () => readable.mapState === "unmapped" && (steps = []),
		next(step) {
			const end = 2 * steps.push(step) - 1;
			return { timestampWrites: { querySet, beginningOfPassWriteIndex: end - 1, endOfPassWriteIndex: end } };
		},
		submit(encoder) {
			encoder.resolveQuerySet(querySet, 0, 2 * steps.length, resolved, 0);
			encoder.copyBufferToBuffer(resolved, 0, readable, 0, 8 * count);
			device.queue.submit([encoder.finish()]);
			readable.mapAsync(GPUMapMode.READ).then(() => {
				const ns = new BigInt64Array(readable.getMappedRange());
				const ms = (at) => Math.max(Number(ns[2 * at + 1] - ns[2 * at]) / 1e6, 0);
				this.latest = steps.map(({ name, nodes }, at) => ({ name, nodes, ms: ms(at) }));
				readable.unmap();
			}).catch(() => {}); // it was destroyed, or the device lost
		},
	};
}

export class FrameloomError extends Error {
	name = "FrameloomError";
}

function check(condition, message) {
	if (!condition) throw new FrameloomError(`${message}.`);
}

const fail = (message) => check(false, message);

const explaining = (what, work) => work().catch((cause) => {
	throw cause instanceof FrameloomError ? cause : new FrameloomError(`${what}: ${cause.message}`, { cause });
});

function round(x) {
	return Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x); // a half goes to even, as in Python
}

const each = (value, change) => (Array.isArray(value) ? value.map(change) : change(value));
const mix = (from, to, along) => each(from, (start, at) => start + ((to[at] ?? to) - start) * along);
const cached = (map, key, make) => map.get(key) ?? map.set(key, make()).get(key);
const textOf = (bytes) => new TextDecoder().decode(bytes);
const isEncoded = ({ format }) => /unorm$/.test(format); // the GPU itself converts an -srgb format
const sidesOf = (texture) => [texture?.width, texture?.height];
const usable = (name, texture, usage = "TEXTURE_BINDING") => check(
	texture?.usage & GPUTextureUsage[usage] && texture.sampleCount < 2 && !/int$|depth|stencil/.test(texture.format),
	`${name} must be a GPUTexture with ${usage}, one sample, and a float or normalized format`,
) ?? texture;
