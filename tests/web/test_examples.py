"""The pages of examples/web, set up as their README says and compared with `frameloom.render`; and frameloom.d.ts."""

import base64
import io
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import frameloom
from frameloom.cli.main import main
from support.clips import number_in, numbered, write_clip

EXAMPLES = Path(__file__).parents[2] / "examples" / "web"
RATE = 10  # the clip's frames per second

# Runs before a page's own scripts. It lists what the device makes, and hands the page's clock to `tick`.
SPY = """
const made = [], errors = [], waiting = new Map();
let device, now = 0, requests = 0;
for (const name of Object.keys(GPUDevice.prototype).filter((key) => /^(create(?!CommandEncoder)|import)/.test(key))) {
    const make = GPUDevice.prototype[name];
    GPUDevice.prototype[name] = function (...args) {
        if (!device) (device = this).addEventListener("uncapturederror", ({ error }) => errors.push(error.message));
        made.push(make.apply(this, args));
        return made.at(-1);
    };
}
addEventListener("error", ({ message, target }) =>
    target.localName === "video" || errors.push(message ?? target.src), true);
addEventListener("unhandledrejection", ({ reason }) => errors.push(`${reason}`));

performance.now = () => now;
requestAnimationFrame = (callback) => waiting.set(++requests, callback) && requests;
cancelAnimationFrame = (request) => waiting.delete(request);
function tick(milliseconds) {
    now += milliseconds;
    for (const [request, callback] of [...waiting]) if (waiting.delete(request)) callback(now);
}
async function until(isDone) {
    for (const deadline = Date.now() + 120e3; !errors.length && !isDone(); ) {
        if (Date.now() > deadline) throw Error(`timed out: ${isDone}`);
        await new Promise((resolve) => setTimeout(resolve, 20));
    }
    if (errors.length) throw Error(errors.join());
}
const $ = (selector) => document.querySelector(selector);
const slide = (slider, value) => Object.assign($(slider), { value }).dispatchEvent(new Event("input"));
"""


def installed(package):
    folder = EXAMPLES / "node_modules" / package
    if not folder.exists():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"run `npm install` in {EXAMPLES}")
    return folder


@pytest.fixture
def serve(browser, tmp_path):
    """Copies an example, exports its look with the README's command, and returns its address."""

    def serve(name):
        shutil.copytree(EXAMPLES / name, tmp_path / name, ignore=shutil.ignore_patterns("look"))
        readme = (EXAMPLES / "README.md").read_text(encoding="utf-8")
        preset, folder = re.search(rf"frameloom export (\w+) -o ({name}/\w+) --web", readme).groups()
        assert main(["export", preset, "-o", str(tmp_path / folder), "--web"]) == 0
        return f"{browser.url_of(tmp_path)}{name}/"

    spy = browser.call("Page.addScriptToEvaluateOnNewDocument", source=SPY)
    yield serve
    errors = browser.run("return errors")
    browser.call("Page.removeScriptToEvaluateOnNewDocument", **spy)
    browser.call("Emulation.clearDeviceMetricsOverride")
    browser.open("about:blank")
    assert not errors


def set_window(browser, width, height, ratio=1):
    browser.call(
        "Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=ratio, mobile=False
    )


def decoded(png):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")).astype(int)


def three_target(browser):
    """Reads back the half floats that three.js drew. The finish's own textures cannot be rendered to."""
    width, height, data = browser.run(
        """const texture = made.findLast(({ format, sampleCount, usage }) =>
            format === "rgba16float" && sampleCount === 1 && usage & GPUTextureUsage.RENDER_ATTACHMENT);
        const { width, height } = texture, bytesPerRow = 256 * Math.ceil(width / 32);
        const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
        const buffer = device.createBuffer({ size: bytesPerRow * height, usage });
        const encoder = device.createCommandEncoder();
        encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
        device.queue.submit([encoder.finish()]);
        await buffer.mapAsync(GPUMapMode.READ);
        return [width, height, new Uint8Array(buffer.getMappedRange())];"""
    )
    return data.view(np.float16).reshape(height, -1, 4)[:, :width].astype(np.float32)


def test_the_three_example_shows_its_hdr_scene_through_the_finish_in_any_window(browser, serve, tmp_path):
    shutil.copytree(installed("three") / "build", tmp_path / "node_modules" / "three" / "build")
    set_window(browser, 160, 90)
    browser.open(serve("three"))
    browser.run("await until(() => $('input').oninput); $('label').style.display = 'none'")

    def check(size, time, **settings):
        browser.run("tick(1000 * time - now)", time=time)
        shown, hdr = decoded(browser.call("Page.captureScreenshot")["data"]), three_target(browser)
        assert shown.shape[1::-1] == hdr.shape[1::-1] == size
        assert hdr.max() > 10, "three.js must not tone map"
        assert np.abs(shown - frameloom.render("film", plate=hdr, time=time, set=settings)[..., :3]).max() <= 1

        # The picture is the right way up: the highest lamp is where the camera projects it.
        x, y = browser.run(
            """const { camera, scene } = await import("./scene.js");
            const lamps = scene.children.filter((child) => child.isPointLight);
            const places = lamps.map((lamp) => lamp.position.clone().project(camera));
            return places.sort((a, b) => b.y - a.y)[0].toArray().slice(0, 2);"""
        )
        assert y > 0.1
        assert shown[int((1 - y) / 2 * size[1]), int((1 + x) / 2 * size[0])].min() > 220

    check((160, 90), 2)
    set_window(browser, 60, 75, ratio=2)
    browser.run("await until(() => $('canvas').style.width === '60px'); slide('input', 1.2)")
    check((120, 150), 2.2, **{"controls.halation": 1.2})
    set_window(browser, 60, 75, ratio=3)
    browser.run("await until(() => devicePixelRatio === 3)")
    check((180, 225), 2.4, **{"controls.halation": 1.2})


@pytest.fixture
def clip(tmp_path):
    return write_clip(tmp_path / "clip.webm", 200, "libvpx-vp9", rate=RATE, options={"lossless": "1", "cpu-used": "8"})


def canvas_of(browser):
    return decoded(browser.run("return $('canvas').toDataURL().split(',')[1]"))


def seek(browser, number):
    browser.run(
        """let isShown;
        $("video").requestVideoFrameCallback(function onFrame(_, { mediaTime }) {
            if (!(isShown = Math.abs(mediaTime - time) < 0.01)) $("video").requestVideoFrameCallback(onFrame);
        });
        slide("#position", time + 0.04);
        await until(() => isShown && waiting.size && !$("video").seeking);""",
        time=number / RATE,
    )


def test_the_video_example_glitches_on_a_seek_and_then_shows_the_clean_frame(browser, serve, clip):
    browser.open(serve("video") + f"?clip=../{clip.name}")
    browser.run("await until(() => $('video').currentTime); $('button').click()")
    for number, direction in (170, "forward"), (45, "rewind"):
        seek(browser, number)
        browser.run("tick(100)")
        settings = {"controls.strength": 0.75, "controls.fringe": 2.5, "controls.noise": 0.8}
        time, settings["tape.direction"] = number / RATE + 0.1, direction
        expected = frameloom.render("tape_rewind", plate=numbered(number), time=time, set=settings)[..., :3]
        assert np.abs(canvas_of(browser) - expected).max() <= 2  # one is lost to the clip's limited range

        assert browser.run("tick(300); return waiting.size") == 0, "the glitch must stop drawing"
        assert np.abs(canvas_of(browser) - numbered(number)).max() <= 1


def test_the_video_example_plays_a_picked_clip_without_making_gpu_objects(browser, serve, clip, tmp_path):
    def pick(path):
        field = browser.call("Runtime.evaluate", expression="$('#file')")["result"]["objectId"]
        browser.call("DOM.setFileInputFiles", files=[str(path)], objectId=field)

    browser.open(serve("video"))
    browser.run("await until(() => $('#file').onchange)")
    pick(tmp_path / "video" / "main.js")
    browser.run("await until(() => $('output').value.includes('cannot play'))")
    pick(clip)
    pictures, counts = browser.run(
        """const pictures = [], counts = [];
        $("video").requestVideoFrameCallback(function onFrame() {
            pictures.push($("canvas").toDataURL().split(",")[1]);
            counts.push(made.length);
            $("video").requestVideoFrameCallback(onFrame);
        });
        await until(() => new Set(pictures).size > 4);
        return [pictures, counts];"""
    )
    assert len(set(counts)) == 1
    for picture in map(decoded, pictures):
        assert np.abs(picture - numbered(number_in(picture))).max() <= 1


def test_typescript_accepts_the_use_of_the_module_and_refuses_mistakes():
    compiler = installed("typescript") / "bin" / "tsc"
    options = ["--strict", "--noEmit", "--target", "es2022", "--module", "preserve", "--skipDefaultLibCheck"]
    usage = Path(__file__).with_name("usage.ts")
    result = subprocess.run(["node", compiler, *options, usage], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
