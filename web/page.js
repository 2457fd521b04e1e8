// The script of the page that `frameloom export --web` writes. It plays the finish on a sample, a picture or a clip.
// app/export/web.py puts it into page.html, after frameloom.js. Text from a preset only ever becomes text nodes.

const { load } = globalThis.frameloom;

const STILL_RATE = 60; // frames a second of a picture, which is the rate at which noise changes
const STILL_SECONDS = 10; // the length of a picture's loop, if nothing has keyframes
const STEP = 1 / 30; // seconds, for an arrow key
const CONTROLS = "controls";

const $ = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Tells the style sheet how far along a slider, a marker or a bar is, from 0 to 1. */
function withShare(target, share) {
  target.style.setProperty("--share", clamp(share || 0, 0, 1));
  return target;
}

/** Replaces what a 2D canvas shows with an image, which is scaled to fill it. */
function copy(image, canvas) {
  const pen = Object.assign(canvas.getContext("2d"), { globalCompositeOperation: "copy" });
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
}

// ---- The device and the finish

let device, context, finish, files, manifest;

/** An error whose title and message are written for the visitor. */
class Failure extends Error {
  constructor(title, message, canRetry = false) {
    super(message);
    Object.assign(this, { title, canRetry });
  }
}

/** Stops playing, and says why in place of the picture. */
function fail(error) {
  setPlaying(false);
  finish = null;
  $("failure-title").textContent = error.title ?? "This look cannot be played";
  $("failure-cause").textContent = error.message;
  $("failure").className = "shown";
  $("retry").hidden = !error.canRetry;
  $("picture").hidden = $("transport").disabled = $("save").disabled = true;
  $("open").disabled = !error.canRetry;
  $("settings").hidden = !(error.canRetry && edits.size); // so that the changes can still be copied
  $("after").ariaBusy = false;
}

function notify(text) {
  $("notice").hidden = !text;
  $("notice-text").textContent = text;
}

/** Returns a file of the export, as `fetch` would. */
function embeddedFile(name) {
  files ??= new Map(JSON.parse($("files").textContent));
  const packed = files.get(name);
  if (packed === undefined) return new Response(null, { status: 404 });
  const text = atob(packed);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

async function openDevice() {
  if (!isSecureContext) {
    throw new Failure(
      "This page needs a secure address",
      "Browsers turn WebGPU off for a page that comes from another machine over plain http. " +
        "Use an https address, or save the page and open the saved file.",
    );
  }
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) {
    throw new Failure(
      navigator.gpu ? "WebGPU is turned off in this browser" : "This browser has no WebGPU",
      "The look is drawn with WebGPU. Chrome, Edge and Safari 26 have it, and so has Firefox on Windows. " +
        "Update the browser or try another, and check that its graphics acceleration is turned on.",
    );
  }
  return adapter.requestDevice({ requiredFeatures: ["timestamp-query"].filter((name) => adapter.features.has(name)) });
}

/** Opens a device, loads the finish with the visitor's changes, and shows a file or else the sample. */
async function start(file) {
  $("after").ariaBusy = $("retry").hidden = $("open").disabled = true;
  $("failure-title").textContent = $("failure").className = "";
  $("failure-cause").textContent = "Loading the look…";
  try {
    source?.close?.();
    const earlier = device;
    device = source = null;
    earlier?.destroy();
    const opened = (device = await openDevice());
    const stop = (title, cause) => {
      const advice = "A very large picture can cause this. Your changes are kept.";
      if (device === opened && finish) fail(new Failure(title, `${advice}\n\n${cause.slice(0, 300)}`, true));
    };
    opened.lost.then(({ message }) => stop("The graphics device was lost", message));
    opened.onuncapturederror = ({ error }) => stop("The graphics device could not draw this", error.message);

    finish = await load(device, embeddedFile, { targetAlpha: "premultiplied" });
    document.title = $("name").textContent = finish.name || "Untitled look";
    manifest = await embeddedFile("manifest.json").json();
    refuseGeometry();
    context = $("after").getContext("webgpu");
    context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat(), alphaMode: "premultiplied" });
    buildSettings();
    applyEdits();
    $("failure-cause").textContent = "";
    $("picture").hidden = $("transport").disabled = $("save").disabled = $("open").disabled = false;
    if (!(file && (await openFile(file)))) show(sample());
  } catch (error) {
    fail(error);
  }
}

function refuseGeometry() {
  if (manifest.textures.some(({ role, name }) => role === "input" && ["depth", "normal"].includes(name))) {
    throw new Failure(
      "This look needs a 3D scene",
      "It was exported with --geometry, so it reads depth and normals, which a picture or a clip does not have. " +
        "Ask its author for an export without --geometry.",
    );
  }
}

// ---- Sources. Each has a name, an image and its size, and may have a texture, a video, `paint` and `close`.

let source;
let newestFile;

/** Shows a picture or a clip, and returns whether it could. Otherwise it says why, and the last source stays. */
async function openFile(file) {
  if (!finish) return $("open").disabled || start(file);
  newestFile = file;
  $("after").ariaBusy = true;
  // A picture is decoded from memory, so a file that may be a long clip is tried as a clip first.
  const isPicture = file.type.startsWith("image/");
  const opened = await (isPicture ? picture(file) : clip(file).catch(() => picture(file))).catch(() => null);
  const isWanted = newestFile === file && finish;
  if (isWanted) newestFile = null;
  if (!isWanted) opened?.close();
  else if (opened) show({ ...opened, file, name: file.name });
  else {
    // U+2068 and U+2069 keep a right-to-left name from reordering the sentence.
    notify(
      `This browser cannot open “\u2068${file.name}\u2069”. Try a JPEG, PNG or WebP picture, or an H.264 or VP9 clip.`,
    );
    redraw();
  }
  return Boolean(opened);
}

/** Returns the largest size of the same shape that the device can draw. */
function drawableSize(size) {
  const scale = Math.min(1, device.limits.maxTextureDimension2D / Math.max(...size));
  return size.map((side) => Math.max(1, Math.round(side * scale)));
}

async function picture(file) {
  if (file.type.startsWith("video/")) throw new Error("not a picture");
  let image = await createImageBitmap(file, { premultiplyAlpha: "none" }); // upright, by its EXIF orientation
  const size = [image.width, image.height];
  const [width, height] = drawableSize(size);
  if (width < image.width || height < image.height) {
    const whole = image;
    const smaller = { resizeWidth: width, resizeHeight: height, resizeQuality: "high", premultiplyAlpha: "none" };
    image = await createImageBitmap(whole, smaller).finally(() => whole.close());
  }
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT;
  const texture = device.createTexture({ size: [width, height], format: "rgba8unorm", usage });
  device.queue.copyExternalImageToTexture({ source: image }, { texture }, [width, height]);
  return { image, size, texture, close: () => (image.close(), texture.destroy()) };
}

async function clip(file) {
  const video = element("video", { src: URL.createObjectURL(file), playsInline: true, preload: "auto" });
  const next = (event) => new Promise((resolve, reject) => Object.assign(video, { [event]: resolve, onerror: reject }));
  const close = () => {
    URL.revokeObjectURL(video.src);
    video.onerror = video.onpause = video.onplay = null;
    video.removeAttribute("src");
    video.load();
  };
  try {
    video.load(); // iOS does not preload unasked
    await next("onloadeddata");
    if (!video.videoWidth) throw new Error("only its sound can be decoded");
    // A screen recording may not store its length, which a seek to its end then finds.
    for (const moment of Number.isFinite(video.duration) ? [] : [1e9, 0]) {
      video.currentTime = moment;
      await next("onseeked");
    }
  } catch (error) {
    close();
    throw error;
  }
  const onFrame = (_, { mediaTime }) => {
    if (isPlaying && !video.seeking) time = mediaTime;
    redraw();
    video.requestVideoFrameCallback(onFrame);
  };
  video.requestVideoFrameCallback(onFrame);
  video.loop = true;
  video.onseeked = redraw;
  video.onplay = video.onpause = () => isPlaying === video.paused && setPlaying(!video.paused); // as by a media key
  video.onerror = () => (setPlaying(false), notify("The rest of this clip cannot be decoded."));
  // Each frame goes by way of a canvas, as Firefox cannot copy a video to a texture.
  const size = [video.videoWidth, video.videoHeight];
  const [width, height] = drawableSize(size);
  const image = element("canvas", { width, height });
  return { image, size, video, paint: () => copy(video, image), close };
}

function show(opened) {
  source?.close?.();
  source = opened;
  const [width, height] = drawableSize(source.size);
  Object.assign($("after"), { width, height });
  document.body.style.setProperty("--aspect", width / height);
  $("source-name").textContent = source.name;
  $("source-size").textContent = `${width} × ${height}`;
  $("mute").hidden = !source.video;
  if (source.video) source.video.muted = isOn("mute");

  const keys = keyTimes();
  // The loop of a picture covers the keyframes, with a second of rest on either side.
  loop = keys.length > 1 ? [Math.max(0, keys[0] - 1), Math.max(keys.at(-1), 1) + 1] : [0, STILL_SECONDS];
  if (source.video) loop = [0, source.video.duration];
  const isReduced = width < source.size[0] || height < source.size[1];
  const notes = [
    isReduced && `Reduced from ${source.size.join(" × ")} to ${width} × ${height}, the most that this device draws.`,
    keys.at(-1) > loop[1] && `The look's keyframes go on until ${clock(keys.at(-1))}, after this clip has ended.`,
  ];
  notify(notes.filter(Boolean).join(" "));
  finish.cut();
  seek(timeInAddress() ?? (wantsToPlay || source.video ? loop[0] : clamp(manifest.time ?? 0, ...loop)));
  setPlaying(wantsToPlay);
}

// ---- Time and drawing

let time = 0;
let loop = [0, STILL_SECONDS];
let isPlaying = false;
let wantsToPlay = timeInAddress() === null && !matchMedia("(prefers-reduced-motion: reduce)").matches;
let clockStart = 0; // while a picture plays: when its time was 0, in seconds of performance.now()
let isStale = false;
let request = 0;

/** Returns the time in an address that ends as in #t=1.5, which opens the page paused there, or else null. */
function timeInAddress() {
  const seconds = parseFloat(new URLSearchParams(location.hash.slice(1)).get("t"));
  return Number.isFinite(seconds) ? Math.max(seconds, 0) : null;
}

function keyTimes() {
  const times = Object.values(finish.parameters).flatMap(({ keys = [] }) => keys.map(([moment]) => moment));
  return [...new Set(times)].sort((a, b) => a - b);
}

function clock(seconds) {
  const hundredths = Math.round(seconds * 100);
  return `${Math.floor(hundredths / 6000)}:${((hundredths % 6000) / 100).toFixed(2).padStart(5, "0")}`;
}

const shareOfLoop = (moment) => (moment - loop[0]) / (loop[1] - loop[0]);

function setPlaying(on) {
  isPlaying = on;
  clockStart = performance.now() / 1000 - time;
  $("play").ariaLabel = on ? "Pause" : "Play";
  $("play").classList.toggle("playing", on);
  const video = source?.video;
  if (!on) return video?.pause();
  video?.play().catch(({ name }) => {
    if (name !== "NotAllowedError") return;
    if (!video.muted) toggle("mute"); // a browser may allow only silent playback before the first click
    video.play().catch(() => setPlaying(false));
  });
  redraw();
}

/** Goes to a time. A picture's loop grows to include it. */
function seek(moment) {
  if (source.video) source.video.currentTime = time = clamp(moment, ...loop);
  else [time, loop] = [moment, [Math.min(loop[0], moment), Math.max(loop[1], moment)]];
  clockStart = performance.now() / 1000 - time;
  Object.assign($("scrubber"), { min: loop[0], max: loop[1] });
  $("length").textContent = ` / ${clock(loop[1])}`;
  const keys = keyTimes().filter((key) => key >= loop[0] && key <= loop[1]);
  $("keys").replaceChildren(...keys.slice(0, 200).map((key) => withShare(element("i"), shareOfLoop(key))));
  redraw();
}

/** Asks for a frame. Nothing is drawn unless this was called, or a picture's time has moved on. */
function redraw() {
  if (!finish) return;
  $("after").ariaBusy = isStale = true;
  request ||= requestAnimationFrame(tick);
}

function tick(now) {
  request = 0;
  if (!finish || !source) return;
  if (isPlaying && !source.video) {
    const elapsed = Math.max(now / 1000 - clockStart - loop[0], 0) % (loop[1] - loop[0]);
    const next = loop[0] + Math.round(elapsed * STILL_RATE) / STILL_RATE;
    [isStale, time] = [isStale || next !== time, next];
    request = requestAnimationFrame(tick);
  }
  // A clip that is seeking may have no frame to give. It asks again when it has.
  if (isStale && !(source.video?.readyState < HTMLMediaElement.HAVE_CURRENT_DATA)) draw();
}

function draw() {
  const { width, height } = $("after");
  isStale = false;
  source.paint?.(time, loop[1] - loop[0]);
  try {
    finish.render({ source: source.texture ?? source.image, target: context.getCurrentTexture(), time });
  } catch (error) {
    return fail(new Failure("This picture cannot be drawn", error.message, true));
  }
  if (isOn("compare")) {
    if ($("before").width !== width || $("before").height !== height) Object.assign($("before"), { width, height });
    copy(source.image, $("before"));
  }
  $("view").style.setProperty("--actual-width", `${width / devicePixelRatio}px`);
  withShare($("scrubber"), shareOfLoop(time)).value = time;
  $("time").textContent = $("scrubber").ariaValueText = clock(time);
  for (const row of rows) row.showValue();
  $("after").ariaBusy = Boolean(newestFile || source.video?.seeking);
}

function saveFrame() {
  draw(); // not every browser can read a WebGPU canvas once it has been shown
  const name = `${source.name.replace(/\.\w+$/, "")} - ${document.title}.png`;
  $("after").toBlob((blob) => {
    if (!blob) return notify("This browser cannot save a picture of this size.");
    const link = element("a", { href: URL.createObjectURL(blob), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  });
}

// ---- The settings

const edits = new Map(); // the visitor's values, oldest first, since the last to be set wins
let rows = [];

function edit(name, value) {
  edits.delete(name);
  if (value !== undefined) edits.set(name, value);
  applyEdits();
}

function applyEdits() {
  if (finish) {
    finish.reset();
    for (const [name, value] of edits) finish.set(name, value);
    for (const row of rows) row.showState();
  }
  const settings = [...edits].map(([name, value]) => `${name}=${Array.isArray(value) ? `[${value}]` : value}`);
  $("arguments").value = settings.map((setting) => `--set ${quoted(setting)}`).join(" ");
  $("changes").hidden = !edits.size;
  $("copy").textContent = "Copy";
  redraw();
}

/** Quotes an argument of a command. Double quotes suit Windows too, but a POSIX shell expands some signs in them. */
function quoted(text) {
  if (/^[\w./=+-]+$/.test(text)) return text;
  return /^[\w./=+,[\] -]+$/.test(text) ? `"${text}"` : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Splits a name such as "tape.head_switching" into its node and a label, "Head switching". */
function nodeAndLabel(name) {
  const dot = name.lastIndexOf(".");
  const words = name.slice(dot + 1).replace(/(?<=[^_])_(?=[^_])/g, " ");
  return [name.slice(0, dot), words.replace(/^./, (first) => first.toUpperCase())];
}

function buildSettings() {
  rows = Object.keys(finish.parameters).map(parameterRow);
  const nodes = Map.groupBy(rows, ({ node }) => node);
  const controls = (nodes.get(CONTROLS) ?? []).map(({ row }) => row);
  $("controls").replaceChildren(...controls);
  $("controls-section").hidden = !controls.length;

  const open = !nodes.delete(CONTROLS);
  const fold = (title, members, properties) =>
    element("details", properties, element("summary", {}, element("bdi", {}, title)), ...members);
  const folds = [...nodes].map(([node, members]) =>
    fold(
      node,
      members.map(({ row }) => row),
      { open },
    ),
  );
  // The look's author was warned of these. A visitor can do nothing about them, so they are folded away.
  const reasons = Map.groupBy(Object.keys(finish.fixed), (name) => finish.fixed[name]);
  const losses = (manifest.left_out ?? []).filter((loss) => !loss.includes(" is fixed in the export"));
  const others = [
    ...[...reasons].map(([reason, names]) => fixedRow(names.join(", "), reason)),
    ...losses.map((loss) => element("p", { className: "row doc" }, loss.replace(/^the /, "The "))),
  ];
  if (others.length) folds.push(fold("Fixed in this export", others, { className: "fixed" }));
  $("nodes").replaceChildren(...folds);
  Object.assign($("parameters"), { hidden: !folds.length, open });

  $("note").textContent = `This look is made for pictures in ${manifest.color_space}.`;
  $("note").hidden = !manifest.color_space;
  $("settings").hidden = false;
}

function fixedRow(label, reason) {
  const name = element("span", { className: "name" }, element("bdi", {}, label));
  const why = element("p", { className: "doc" }, "Cannot be changed here, as ", element("bdi", {}, reason), ".");
  return element("div", { className: "row fixed" }, name, why);
}

/** Returns a parameter's row, with functions that show whether it has been changed, and its value at present. */
function parameterRow(name, index) {
  const parameter = finish.parameters[name];
  const [node, label] = nodeAndLabel(name);
  const id = `field-${index}`;
  const { field, below = [], show } = (FIELDS[parameter.kind] ?? numberField)(parameter, label, (to) => edit(name, to));
  const unit = parameter.unit ? [element("bdi", { className: "unit" }, parameter.unit)] : [];
  const undo = element("button", { className: "icon undo", title: "Reset", ariaLabel: `Reset ${label}` }, "↺");
  const row = element(
    "div",
    { className: "row" },
    element("label", { className: "name", htmlFor: id }, element("bdi", {}, label)),
    undo,
    ...unit,
    ...(field ? [Object.assign(field, { id })] : []),
    ...below,
    element("p", { className: "doc", id: `${id}-doc`, dir: "auto" }, parameter.doc ?? ""),
  );
  row.dataset.name = name;
  const inputs = row.querySelectorAll("input, select");
  for (const input of inputs) input.setAttribute("aria-describedby", `${id}-doc`);
  undo.onclick = () => (edit(name, undefined), inputs[0].focus());

  const showState = () => {
    const atKeys = new Set(parameter.keys?.map(([moment]) => String(finish.get(name, moment))));
    row.classList.toggle("changed", edits.has(name));
    row.classList.toggle("keyed", atKeys.size > 1); // a control that drives it may have replaced its keyframes
  };
  let shown;
  const showValue = () => {
    const value = finish.get(name, time);
    if (String(value) !== shown) show(value);
    shown = String(value);
  };
  return { node, row, showState, showValue };
}

// Each kind of field returns the element that follows the label, those below it, and a function that shows a value.

function numberField({ kind, range = [-Infinity, Infinity], slider, unit = "", value }, label, set) {
  const [min, max] = slider ?? (range.every(Number.isFinite) ? range : [0, 1]);
  const step = kind === "int" ? 1 : 10 ** Math.floor(Math.log10((max - min || 1) / 100));
  const field = element("input", { type: "number", step: kind === "int" ? 1 : "any", ariaLabel: label });
  const track = element("input", { type: "range", min, max, step, ariaLabel: label });
  let isTyping = false;
  const show = (to) => {
    const short = Number(to.toPrecision(Math.abs(to) < 1000 ? 3 : 7));
    withShare(track, (to - min) / (max - min)).value = value = to;
    track.ariaValueText = `${short} ${unit}`.trim();
    if (!isTyping) field.value = short;
  };
  track.oninput = () => set(clamp(track.valueAsNumber, ...range));
  field.oninput = () => (isTyping = true);
  field.onblur = () => ((isTyping = false), show(value));
  field.onchange = () => {
    const typed = kind === "int" ? Math.round(field.valueAsNumber) : field.valueAsNumber;
    isTyping = false;
    if (Number.isFinite(typed)) set((value = clamp(typed, ...range)));
    show(value);
  };
  return { field, below: [track], show };
}

function vectorField(parameter, label, set, letters = "XYZ") {
  let { value } = parameter;
  const parts = value.map((each, index) =>
    numberField({ ...parameter, value: each }, `${label} ${letters[index]}`, (to) =>
      set((value = value.with(index, to))),
    ),
  );
  const cells = parts.flatMap(({ field, below }, index) => [element("span", {}, letters[index]), ...below, field]);
  const show = (to) => (value = [...to]).forEach((each, index) => parts[index].show(each));
  return { below: [element("div", { className: "parts" }, ...cells)], show };
}

function colorField(parameter, label, set) {
  // The sRGB transfer function, from IEC 61966-2-1. A parameter holds linear values, and the picker encoded ones.
  const encode = (v) => (v <= 0.0031308 ? 12.92 * v : 1.055 * v ** (1 / 2.4) - 0.055);
  const decode = (v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
  const hex = (v) =>
    Math.round(255 * encode(clamp(v, 0, 1)))
      .toString(16)
      .padStart(2, "0");
  const linear = (code) =>
    clamp(Number(decode(parseInt(code, 16) / 255).toPrecision(4)), ...(parameter.range ?? [0, 1]));
  const field = element("input", { type: "color", oninput: () => set(field.value.match(/\w\w/g).map(linear)) });
  const { below, show } = vectorField(parameter, label, set, "RGB");
  return { field, below, show: (to) => (show(to), (field.value = `#${to.map(hex).join("")}`)) };
}

function switchField(_parameter, _label, set) {
  const field = element("input", { type: "checkbox", onchange: () => set(field.checked) });
  return { field, show: (to) => (field.checked = to) };
}

function choiceField({ choices }, _label, set) {
  const options = choices.map((word) => element("option", {}, word));
  const field = element("select", { onchange: () => set(choices[field.selectedIndex]) }, ...options);
  return { field, show: (to) => (field.selectedIndex = choices.indexOf(to)) };
}

const FIELDS = { bool: switchField, choice: choiceField, color: colorField, vec2: vectorField, vector: vectorField };

function showTimings() {
  const passes = finish?.timings();
  if (!passes) return;
  const ms = (value) => `${value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0)} ms`;
  const total = passes.reduce((sum, pass) => sum + pass.ms, 0);
  const line = (pass) =>
    element(
      "tr",
      {},
      withShare(element("td", { dir: "auto" }, pass.name), pass.ms / total),
      element("td", {}, ms(pass.ms)),
    );
  $("timings").hidden = false;
  if ($("total").textContent === ms(total)) return;
  $("total").textContent = ms(total);
  $("passes").replaceChildren(...passes.map(line));
}

// ---- The sample: balloons over a lake at sunrise, for highlights, shadows, strong colours and fine detail

function sample() {
  const needed = Math.min($("view").clientWidth, ($("view").clientHeight * 16) / 9) * devicePixelRatio;
  const width = [320, 640, 1280].find((each) => each >= needed) ?? 1920;
  const scale = width / 1600; // it is drawn in units of which 1600 by 900 fill the picture
  const [SHORE, SUN] = [600, 1090];
  const layer = () => {
    // This hint has paths drawn by the CPU, which is quicker than a GPU that is itself emulated.
    const options = { willReadFrequently: device.adapterInfo?.isFallbackAdapter };
    const pen = element("canvas", { width, height: (width * 9) / 16 }).getContext("2d", options);
    pen.scale(scale, scale);
    return pen;
  };
  const [land, above, pen] = [layer(), layer(), layer()];
  const noise = (n) => Math.abs(Math.sin(n * 12.9898) * 43758.5453) % 1;
  const shaded = (gradient, ...colors) => {
    colors.forEach((color, index) => gradient.addColorStop(index / (colors.length - 1), color));
    return gradient;
  };
  const downward = (top, bottom, ...colors) => shaded(pen.createLinearGradient(0, top, 0, bottom), ...colors);
  const fill = (on, style, path) => Object.assign(on, { fillStyle: style }).fill(new Path2D(path));
  const glow = (on, x, y, wide, tall, ...colors) => {
    on.save();
    on.transform(wide, 0, 0, tall, x, y);
    fill(on, shaded(on.createRadialGradient(0, 0, 0, 0, 0, 1), ...colors), "M-1-1H1V1H-1z");
    on.restore();
  };
  const pine = (x, y, tall) =>
    Array.from({ length: 9 }, (_, tier) => {
      const half = tall * (0.03 + 0.019 * tier) * (0.8 + 0.4 * noise(x + tier));
      return `M${x} ${y - tall * (1 - tier / 11)}l${half} ${tall / 5}l${-half} ${-tall / 40}l${-half} ${tall / 40}z`;
    }).join("") + `M${x} ${y - tall / 2}l${tall / 60} ${tall / 2}h${-tall / 30}z`;

  fill(land, downward(0, SHORE, "#1c4a8c", "#4f86bd", "#b5b4c4", "#ffc48c", "#ff9550"), "M0 0H1600V900H0z");
  glow(land, SUN, 370, 620, 380, "#ffe2a8e0", "#ffc07a50", "#ffb06000");
  for (let n = 1; n < 90; n++) {
    const [bank, color] = [n % 6, n % 3 ? "#ffe0c8" : "#8d7ca0"];
    const [x, y] = [bank * 300 - 100 + 420 * noise(n), 50 + 230 * noise(bank + 7) + 50 * noise(n + 0.3)];
    glow(land, x, y, 70 + 130 * noise(n + 0.6), 5 + 12 * noise(n + 0.9), `${color}70`, `${color}38`, `${color}00`);
  }
  glow(land, SUN, 370, 130, 130, "#fff", "#fffdf0", "#ffeab070", "#ffe0a020", "#ffe0a000");
  [
    ["#8d83ad", "#f5b592"],
    ["#5d6094", "#cf9a94"],
    ["#33466e", "#80799a"],
    ["#16323f", "#2b4c55"],
  ].forEach((colors, n) => {
    const ridge = (x) => {
      const waves = [1, 2.3, 4.9, 11, 23, 47].map(
        (rate) => Math.abs(Math.sin((x * rate) / 420 + n * 2.1 + rate)) / rate,
      );
      return 470 + 42 * n - (1.5 - waves.reduce((a, b) => a + b)) * (60 + Math.abs(x - SUN) / 5) * (1 - n / 4.5);
    };
    const outline = Array.from({ length: 401 }, (_, step) => `L${4 * step} ${ridge(4 * step)}`).join("");
    fill(land, downward(300 + 65 * n, SHORE, ...colors), `M0 900${outline}V900z`);
  });
  for (let n = 1; n < 260; n++) {
    const x = 1600 * noise(n);
    fill(
      land,
      ["#10282a", "#1c3d30", "#35522c"][n % 3],
      pine(x, SHORE + 3, (16 + Math.abs(x - 950) / 14) * (0.5 + noise(n + 0.5))),
    );
  }
  const bank = `M0 770Q210 770 470 900H0z${pine(50, 800, 520)}${pine(165, 815, 360)}${pine(255, 840, 220)}`;

  const balloon = (x, y, size, turn, colors) => {
    const edge = (a, b) => `M${a * 0.2} 1.3C${a * 0.5} .85 ${a} .5 ${a} 0C${a} -.6 ${a * 0.55} -1 0 -1
      C${b * 0.55} -1 ${b} -.6 ${b} 0C${b} .5 ${b * 0.5} .85 ${b * 0.2} 1.3z`;
    const across = (gore) => Math.sin(clamp((gore + turn) / 4, -2, 2) * (Math.PI / 4));
    above.save();
    above.transform(size, 0, 0, size, x, y);
    for (let gore = -10; gore < 10; gore++) fill(above, colors.at(gore % colors.length), edge(across(gore), 1));
    fill(
      above,
      shaded(above.createRadialGradient(0.55, -0.3, 0, 0.3, -0.1, 1.55), "#fff3d070", "#40203010", "#0c1038b8"),
      edge(-1, 1),
    );
    fill(above, "#2a1c18", "M-.2 1.3h.015l.1.25h-.015zM.2 1.3h-.015l-.1.25h.015z");
    fill(above, "#6b4226", "M-.11 1.53h.22l-.02.17h-.18z");
    fill(above, "#fff0b0", "M0 1.27q.07.16 0 .2q-.07-.04 0-.2");
    above.restore();
  };

  // Every movement repeats with the loop, and is smaller in a short one.
  const paint = (moment, seconds) => {
    const period = seconds / Math.ceil(seconds / 12);
    const swing = (phase, rate = 1) => Math.sin((2 * Math.PI * rate * moment) / period + phase);
    const drift = (phase) => (swing(phase) * period) / 10;
    const ripple = (phase) => swing(phase, Math.ceil(period / 2.5));
    above.drawImage(land.canvas, 0, 0, 1600, 900);
    balloon(900 + 14 * drift(4), 265 + 8 * drift(2), 26, drift(0), ["#1f9d55", "#f4f0dc"]);
    balloon(1340 + 30 * drift(2), 190 + 16 * drift(3), 62, drift(1), ["#0e8fb0", "#f7f3e6", "#1d4fa3", "#f7f3e6"]);
    balloon(580 + 60 * drift(0), 235 + 24 * drift(1.5), 135, 1.5 * drift(2), [
      "#d8232f",
      "#f47b20",
      "#fbc92b",
      "#f47b20",
    ]);
    pen.drawImage(above.canvas, 0, 0, 1600, 900);
    for (let depth = 0; depth < 300; depth += 1.5) {
      const shift = (0.5 + depth / 40) * (ripple(Math.sqrt(depth) * 6) + 0.6 * ripple(-depth * 0.37));
      const from = (SHORE - 3 - depth * 1.5) * scale;
      pen.drawImage(above.canvas, 0, from, width, 3 * scale, shift - 14, SHORE + depth, 1628, 1.5 + 1 / scale);
    }
    fill(pen, downward(SHORE, 900, "#17405a38", "#07243cb0"), `M0 ${SHORE}H1600V900H0z`);
    glow(pen, SUN, 752, 150, 135, "#fff2c8e8", "#ffcf8870", "#ffb87020", "#ffb87000");
    for (let n = 1; n < 110; n++) {
      const [depth, half] = [60 + 230 * noise(n), (4 + 20 * noise(n + 0.2)) * Math.max(0, ripple(n))];
      const x = SUN + (noise(n + 0.4) - noise(n + 0.7)) * (30 + depth / 2);
      fill(pen, "#ffeec8", `M${x - half} ${SHORE + depth}q${half} -3 ${2 * half} 0q${-half} 3 ${-2 * half} 0`);
    }
    fill(pen, "#071214", bank);
  };
  return { name: "Sample", image: pen.canvas, size: [width, pen.canvas.height], paint };
}

// ---- The visitor's actions

const isOn = (id) => $(id).ariaPressed === "true";

function toggle(id) {
  $(id).ariaPressed = !isOn(id);
  if (source.video) source.video.muted = isOn("mute");
  $("comparison").hidden = !$("picture").classList.toggle("comparing", isOn("compare"));
  const view = $("view");
  view.classList.toggle("zoomed", isOn("zoom"));
  if (id === "zoom")
    view.scrollTo((view.scrollWidth - view.clientWidth) / 2, (view.scrollHeight - view.clientHeight) / 2);
  if (id === "compare") redraw();
}

function pauseAt(moment) {
  setPlaying((wantsToPlay = false));
  seek(moment);
}

for (const id of ["mute", "zoom", "compare"]) $(id).onclick = () => toggle(id);
$("play").onclick = () => setPlaying((wantsToPlay = !isPlaying));
$("scrubber").oninput = () => pauseAt($("scrubber").valueAsNumber);
$("wipe").oninput = () => $("picture").style.setProperty("--wipe", `${$("wipe").value}%`);
$("save").onclick = saveFrame;
$("dismiss").onclick = () => notify("");
$("retry").onclick = () => start(source?.file);
$("reset").onclick = () => (edits.clear(), applyEdits());
$("copy").onclick = () => {
  $("arguments").select(); // so that it can be copied by hand where the clipboard is refused
  navigator.clipboard.writeText($("arguments").value).then(
    () => ($("copy").textContent = "Copied"),
    () => notify("This browser did not allow the copy. The text is selected, so copy it as you would any other."),
  );
};

$("open").onclick = () => $("file").click();
$("file").onchange = () => {
  const [file] = $("file").files;
  $("file").value = ""; // so that the same file can be chosen again
  if (file) openFile(file);
};
document.onpaste = ({
  clipboardData: {
    files: [file],
  },
}) => {
  if (file) openFile(file);
};
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.toggle("dropping", !$("open").disabled);
};
document.ondragleave = () => document.body.classList.remove("dropping");
document.ondrop = (event) => {
  event.preventDefault(); // or the browser would leave the page for the file
  document.body.classList.remove("dropping");
  const [file, ...others] = event.dataTransfer.files;
  if (!file) return notify("That is not a file. Save the picture first, or copy it and paste it here.");
  const opening = openFile(file);
  if (others.length)
    opening.then((opened) => opened && notify(`Only the first of the ${others.length + 1} files was opened.`));
};

// A button that was clicked, rather than reached by keys, gives up the focus, so that Space still plays.
document.onclick = ({ detail, target }) => void (detail && target.closest("button")?.blur());
document.onkeydown = (event) => {
  const { key, target } = event;
  if (!finish || !source || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("select, textarea, [type=number]")) return;
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const button = { " ": "play", c: "compare", m: "mute", z: "zoom" }[key.toLowerCase()];
  if (direction && !target.matches("input:not(#scrubber), #view")) {
    pauseAt(clamp(time + direction * (event.shiftKey ? 1 : STEP), ...loop));
  } else if (button && !(key === " " && target.matches("button, summary, input:not([type=range])"))) {
    if (!$(button).hidden) $(button).click();
  } else return;
  event.preventDefault();
};
window.onhashchange = () => {
  if (finish && source && timeInAddress() !== null) pauseAt(timeInAddress());
};

setInterval(showTimings, 500);
start();
