// The script of the page that `frameloom export --web` writes. It plays the finish on a sample, a picture or a clip.
// app/export/web.py joins it with the other page_*.js into one module of page.html, after frameloom.js.
// Text from a preset only ever becomes text nodes.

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
