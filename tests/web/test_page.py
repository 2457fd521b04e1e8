"""The page of `frameloom export --web`, opened from disk and alone, as one that was mailed is."""

import json
import re
import shlex
import time

import numpy as np
import pytest
from PIL import Image

from frameloom.cli.main import main
from frameloom.export.shaders import export_settings, export_shaders
from frameloom.export.web import PAGE, WEB_FILES, with_page
from frameloom.paths import WEB
from support.browser import PageError
from support.clips import clicks_at, number_in, numbered, write_clip
from support.graphs import chain, decode, difference, encode, parse
from support.page import opened_page

HOSTILE = "</script><!--<img src=x onerror=\"document.title='run'\"> '\u2028 $& $files ${1} &amp; \u202eשלום"
PRESET = f"""
name = {json.dumps(HOSTILE)}

[controls.light]
min = 0
max = 2
unit = "×"
doc = {json.dumps(HOSTILE)}
keyframes = [[0, 1], [2, 0]]
drives = {{ "paint.gain" = [0, 2] }}

[controls.__proto__]
drives = ["paint.mode"]

[controls.detail]
drives = ["paint.scale"]

[nodes.input]
type = "input"

[nodes.paint]
type = "shader"
inputs = {{ color = "input.color" }}
code = '''
// </script><!-- $& $files
fn shade(color: vec3f, pixel: Pixel, params: Params) -> vec3f {{
    let ordered = select(color, color.bgr, params.mode == 1u);
    return select(ordered, 1.0 - ordered, params.negative == 1u) * params.gain * params.tint + params.lift.x;
}}'''

[nodes.paint.parameters]
gain = {{ default = 1, max = 2 }}
mode = {{ choices = ["as is", "red for blue"] }}
negative = false
tint = "#ffffff"
lift = [0, 0]

[nodes.output]
type = "output"
inputs = {{ color = "paint.color" }}
"""
PICTURE = np.random.default_rng(1).integers(0, 256, (24, 40, 3), np.uint8)


def exported(document, **options):
    return export_shaders(document, export_settings(document, (64, 36), **options))


def mailed(files, folder):
    """Saves only the page of an export, and returns its address."""
    (folder / PAGE).write_bytes(with_page(files)[PAGE])
    return (folder / PAGE).as_uri()


def saved(pixels, path, **options):
    Image.fromarray(pixels).save(path, **options)
    return path


def error_from(page, linear):
    return difference(page.pixels()[..., :3], encode(linear)).max()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def press(page, key, **more):
    for kind in ("keyDown", "keyUp"):
        page.browser.call("Input.dispatchKeyEvent", type=kind, key=key, **more)
    page.settle()


@pytest.fixture(scope="module")
def files():
    return exported(parse(PRESET))


def test_the_web_files_are_added_and_no_script_can_end_its_element(files):
    assert list(with_page(files)) == [*WEB_FILES, *files]
    for name in ("frameloom.js", "page.js", "page_sample.js", "page_settings.js", "page.css"):
        assert not re.search("</script|</style|<!--", (WEB / name).read_text(encoding="utf-8"), re.IGNORECASE)


class TestFromDisk:
    """These share a page, as opening one costs more than any of them. It is paused by a wish for less motion."""

    @pytest.fixture(scope="class")
    @classmethod
    def opened(cls, browser, files, tmp_path_factory):
        browser.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-reduced-motion", "value": "reduce"}])
        with opened_page(browser, mailed(files, tmp_path_factory.mktemp("mail")), time=None) as page:
            browser.call("Emulation.setEmulatedMedia", features=[])
            assert page.run('return $("play").ariaLabel;') == "Play"
            yield page

    @pytest.fixture
    def page(self, opened):
        yield opened
        opened.run('location.hash = ""; $("reset").click();')
        opened.seek(0)

    def test_a_picture_is_drawn_at_its_size_with_keyframes_until_a_slider_is_moved(self, page, tmp_path):
        page.pick(saved(PICTURE, tmp_path / "noise.png"))
        assert page.text("length") == " / 0:03.00"  # a second past the last keyframe
        page.seek(0)
        assert error_from(page, decode(PICTURE)) < 1
        page.seek(1.5)
        assert (page.shown("controls.light"), page.shown("paint.gain"), page.text("time")) == (
            [0.25],
            [0.25],
            "0:01.50",
        )
        assert error_from(page, 0.25 * decode(PICTURE)) < 1
        page.slide("controls.light", 0.6)
        page.seek(7.25)  # beyond the scrubber's end
        assert page.shown("controls.light") == [0.6]
        assert error_from(page, 0.6 * decode(PICTURE)) < 1
        page.click("reset")
        assert error_from(page, 0 * PICTURE) < 1

        page.click("compare")
        assert np.array_equal(page.pixels("before")[..., :3], PICTURE)
        page.click("compare")
        assert re.search(r"controls\.detail.*Cannot be changed here, as changing it needs other", page.text("nodes"))

    def test_every_kind_of_field_changes_the_picture_and_the_command_line_takes_the_changes(self, page, tmp_path):
        page.pick(plate := saved(PICTURE, tmp_path / "noise.png"))
        page.set("paint.gain", 99)
        assert page.shown("paint.gain") == [2]
        changes = {"controls.__proto__": "red for blue", "paint.negative": True, "paint.tint": "#ff8040"}
        for name, value in {**changes, "paint.lift": (0.125, 0.5), "controls.light": 0.75}.items():
            page.set(name, value)
        assert page.shown("paint.tint") == ["#ff8040", 1, 0.216, 0.0513]
        assert error_from(page, (1 - decode(PICTURE)[..., ::-1]) * 0.75 * decode([255, 128, 64]) + 0.125) < 1

        (tmp_path / "look.toml").write_text(PRESET, encoding="utf-8")
        arguments = shlex.split(page.run('return $("arguments").value;'))
        command = ["render", str(tmp_path / "look.toml"), "--plate", str(plate), "-o", str(tmp_path / "out.png")]
        assert main([*command, *arguments]) == 0
        assert difference(page.pixels()[..., :3], np.array(Image.open(tmp_path / "out.png"))[..., :3]).max() <= 1

        page.browser.call("Page.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path / "saved"))
        page.click("save")
        until(lambda: list(tmp_path.glob("saved/noise*.png")))
        assert np.array_equal(Image.open(next(tmp_path.glob("saved/*.png"))).convert("RGBA"), page.pixels())

    def test_pictures_are_upright_transparent_and_within_the_limit_and_a_bad_one_changes_nothing(self, page, tmp_path):
        exif = Image.Exif()
        exif[0x0112] = 6  # the orientation of a phone that is held upright
        page.pick(turned := saved(PICTURE, tmp_path / "turned.jpg", exif=exif, quality=100, subsampling=0))
        assert difference(page.pixels()[..., :3], np.rot90(np.array(Image.open(turned)), -1)).max() <= 2

        page.pick(saved(np.full((2, 9000, 3), 99, np.uint8), tmp_path / "wide.png"))
        assert page.pixels().shape == (2, 8192, 4)
        assert "Reduced from 9000 × 2 to 8192 × 2" in page.text("notice-text")

        layer = np.dstack([PICTURE, np.tile(np.uint8([0, 128, 255, 255]), (24, 10))])
        page.pick(saved(layer, tmp_path / "no suffix", format="png"))
        for name in ("<b>cut.png", "cut.mp4"):
            (tmp_path / name).write_bytes(b"not a picture")
            page.pick(tmp_path / name)
            assert re.search(f"cannot open “.{name}.”", page.text("notice-text"))
        shown = page.pixels()
        assert np.array_equal(shown[..., 3], layer[..., 3])
        assert difference(shown, layer)[layer[..., 3] > 0].max() <= 2

        for event, name in (("drop", "dropped.png"), ("paste", "pasted.png")):
            page.run(
                """const data = new DataTransfer();
                data.items.add(new File([bytes], name, { type: "image/png" }));
                document.dispatchEvent(event === "drop" ? new DragEvent(event, { dataTransfer: data })
                    : new ClipboardEvent(event, { clipboardData: data }));""",
                bytes=np.fromfile(turned, np.uint8),
                event=event,
                name=name,
            )
            page.settle()
            assert (page.text("source-name"), page.text("source-size")) == (name, "24 × 40")

    def test_a_clip_is_scrubbed_stepped_and_played(self, page, tmp_path):
        page.set("controls.light", 1)
        page.pick(write_clip(tmp_path / "count.webm", [numbered(each) for each in range(45)], "libvpx-vp9"))
        assert "keyframes go on until 0:02.00" in page.text("notice-text")
        for frame in (31, 7):
            page.seek((frame + 0.5) / 30)
            assert number_in(page.pixels()) == frame
        press(page, "ArrowRight")
        assert number_in(page.pixels()) == 8
        press(page, " ")
        until(lambda: number_in(page.pixels()) != 8)

    def test_a_clip_has_sound_until_it_is_muted(self, page, tmp_path):
        page.run(
            """const { play } = HTMLMediaElement.prototype;
            HTMLMediaElement.prototype.play = function () { return play.call(window.video = this); };"""
        )
        page.pick(write_clip(tmp_path / "heard.mp4", 15, "libvpx-vp9", sound=clicks_at([0.1], 0.5)))
        press(page, " ")
        until(lambda: page.run("return video.currentTime > 0 && video.webkitAudioDecodedByteCount > 0;"))
        assert page.run("return video.muted;") is False
        press(page, "m")
        assert page.run("return video.muted;") is True

    def test_a_lost_device_is_explained_and_another_keeps_the_picture_and_the_changes(self, page, tmp_path):
        page.pick(saved(PICTURE, tmp_path / "noise.png"))
        page.set("controls.light", 0.5)
        page.run(
            """const { device } = $("after").getContext("webgpu").getConfiguration();
            device.destroy();
            await device.lost;"""
        )
        with pytest.raises(PageError, match="device was lost"):
            page.settle()
        page.click("retry")
        assert error_from(page, 0.5 * decode(PICTURE)) < 1


class TestServedWithHostileText:
    NODE = HOSTILE.replace(".", "")

    @pytest.fixture(scope="class")
    @classmethod
    def page(cls, browser, files, tmp_path_factory):
        # A preset's own rules keep markup out of ids and choices, but the page must not rely on that.
        manifest = files["manifest.json"].decode().replace("paint", json.dumps(cls.NODE)[1:-1])
        for word in ('"as is"', '"\\u00d7"'):
            manifest = manifest.replace(word, json.dumps(HOSTILE))
        mailed({**files, "manifest.json": manifest.encode()}, folder := tmp_path_factory.mktemp("site"))
        with opened_page(browser, browser.url_of(folder) + PAGE, time=None) as page:
            until(lambda: page.text("time") != "0:00.00")  # it plays at once
            page.pause()
            yield page

    def test_the_sample_is_shown_and_nothing_is_drawn_while_paused(self, page):
        page.seek(0.5)
        assert page.pixels()[..., :3].std() > 30
        assert not page.run(
            """let submits = 0;
            const { submit } = GPUQueue.prototype;
            GPUQueue.prototype.submit = () => submits++;
            for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
            GPUQueue.prototype.submit = submit;
            return submits;"""
        )

    def test_text_from_a_preset_stays_text(self, page):
        texts = "return selectors.map((each) => document.querySelector(each).textContent);"
        places = ["title", "h1", "#controls .doc", "#controls .unit", "#controls option"]
        assert page.run(texts, selectors=places) == [HOSTILE] * len(places)
        assert page.run(texts, selectors=["#nodes summary"]) == [self.NODE]
        assert page.run("return [document.images.length, document.scripts.length];") == [0, 3]
        assert page.shown("controls.__proto__") == [HOSTILE]
        page.set(f"{self.NODE}.gain", 0.75)
        assert shlex.split(page.run('return $("arguments").value;')) == ["--set", f"{self.NODE}.gain=0.75"]

    def test_the_page_fetches_nothing_and_could_not(self, page):
        assert page.run('return performance.getEntriesByType("resource").length;') == 0
        refused = page.run(
            """const refusal = new Promise((resolve) => document.addEventListener("securitypolicyviolation", resolve));
            return fetch(location.href).then(() => "sent", async () => (await refusal).effectiveDirective);"""
        )
        assert refused == "connect-src"

    def test_every_field_and_button_has_an_accessible_name(self, page):
        page.run('for (const fold of document.querySelectorAll("details")) fold.open = true;')
        roles = {"button", "slider", "spinbutton", "checkbox", "combobox", "ColorWell"}
        nodes = page.browser.call("Accessibility.getFullAXTree")["nodes"]
        fields = [(node["role"]["value"], node["name"]["value"]) for node in nodes if node["role"]["value"] in roles]
        assert {("slider", "Light"), ("slider", "Tint G"), ("checkbox", "Negative"), ("button", "Play")} <= {*fields}
        assert all(name for _, name in fields)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:200], "manifest.json is damaged"),
        (lambda text: text.replace(b'"format": 1', b'"format": 2'), "newer format 2"),
    ],
)
def test_a_damaged_or_newer_manifest_is_explained(browser, files, tmp_path, damage, cause):
    with opened_page(browser, mailed({**files, "manifest.json": damage(files["manifest.json"])}, tmp_path)) as page:
        assert cause in page.failure
        assert page.run('return $("open").disabled && $("picture").hidden;')


def test_a_look_that_reads_depth_is_explained(browser, tmp_path):
    code = "fn shade(color: vec3f, pixel: Pixel, params: Params) -> vec3f { return read_at(far, pixel.uv).rrr; }"
    document = chain({"type": "shader", "ports": {"far": "depth"}, "inputs": {"far": "input.depth"}, "code": code})
    with opened_page(browser, mailed(exported(document, geometry=True), tmp_path)) as page:
        assert "exported with --geometry" in page.failure


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("delete Navigator.prototype.gpu;", "has no WebGPU.*Chrome, Edge and Safari"),
        ("GPU.prototype.requestAdapter = async () => null;", "turned off.*graphics acceleration"),
        ("Object.defineProperty(window, 'isSecureContext', { value: false });", "plain http"),
    ],
)
def test_the_lack_of_webgpu_is_explained(browser, files, tmp_path, script, cause):
    added = browser.call("Page.addScriptToEvaluateOnNewDocument", source=script)
    try:
        with opened_page(browser, mailed(files, tmp_path)) as page:
            assert re.search(cause, page.failure)
    finally:
        browser.call("Page.removeScriptToEvaluateOnNewDocument", **added)
