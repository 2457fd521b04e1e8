"""frameloom.js in Chromium, against the Python API."""

import json

import numpy as np
import pytest

import frameloom
from frameloom.paths import WEB
from support.browser import PageError
from support.clips import write_clip
from support.graphs import chain, chain_text, decode, difference, draw, encode, feed
from support.web import Product

TRAIL = """fn shade(source: texture_2d<f32>, pixel: Pixel, params: Params) -> vec4f {
    return vec4f(0.5 * read_at(source, pixel.uv).rgb + 0.5 * read_at(previous, pixel.uv).rgb, 1.0);
}"""
MOOD = """[controls.mood]
default = 0
drives = { "duotone.amount" = [0, 0.7], "white_balance.temperature" = [6504, 3000] }
"""
GRADE = chain_text(
    {"type": "exposure", "keyframes": {"stops": [[0.5, -1, "smooth"], [1, 1, "hold"], [2, 0], [3, -2]]}},
    "white_balance",
    {"type": "tone", "hdr_only": True},
    {"type": "duotone", "amount": 0.0},
    {"type": "blur", "radius": 0.0},
) + MOOD  # fmt: skip
COUNTING = """
const made = [], names = Object.keys(GPUDevice.prototype).filter((name) => /^(create|import)/.test(name));
for (const name of names) device[name] = (given) => made.push(name) && GPUDevice.prototype[name].call(device, given);
const view = GPUTexture.prototype.createView;
GPUTexture.prototype.createView = function (given) { return made.push("createView") && view.call(this, given); };
const during = (work) => (made.length = 0, work(), [...new Set(made)].sort());
try { %s } finally { GPUTexture.prototype.createView = view; for (const name of names) delete device[name]; }
"""


@pytest.fixture
def product(browser, tmp_path):
    return Product(browser, tmp_path)


@pytest.fixture(scope="module")
def _grade(browser, tmp_path_factory):
    return Product(browser, tmp_path_factory.mktemp("grade")).export(frameloom.loads(GRADE))


@pytest.fixture
def grade(_grade, product):
    return _grade.load()


@pytest.fixture
def opaque(photo):
    return np.dstack([photo[..., :3], np.full(photo.shape[:2], 255, np.uint8)])


def expected(plate, **more):
    return frameloom.render(frameloom.loads(GRADE), plate=plate, **more)


def test_the_module_is_under_20_kb():
    assert len((WEB / "frameloom.js").read_text("utf-8").encode()) < 20_000


def test_keyframes_play_until_a_value_replaces_them(grade, opaque):
    for time in -1, 0.6, 1.9, 2.25, 9:
        assert difference(grade.draw(opaque, time=time), expected(opaque, time=time)).max() <= 1
    assert grade.run("return finish.get('exposure.stops', 2.25)") == -0.5
    grade.set("exposure.stops", 0.5)
    assert difference(grade.draw(opaque, time=9), expected(opaque, set={"exposure.stops": 0.5})).max() <= 1
    assert grade.run("finish.reset(); return finish.get('exposure.stops')") == -2


def test_setting_a_value_turns_on_a_node_that_was_exported_with_no_effect(grade, opaque):
    values = {}
    for name, value in ("controls.mood", 0.6), ("duotone.highlight", "#ff8020"), ("blur.radius", 60):
        before = expected(opaque, set=values)
        grade.set(name, value)
        values[name] = value
        after = expected(opaque, set=values)
        assert difference(before, after).max() > 10
        assert difference(grade.draw(opaque), after).max() <= 1


def test_a_float_source_is_tone_mapped_and_a_choice_is_set_by_its_word(grade, opaque):
    light = np.dstack([4 * decode(opaque[..., :3]), np.ones(opaque.shape[:2])])
    grade.set("tone.curve", "agx")
    for pixels in np.float16(light), np.float32(light):
        assert difference(grade.draw(pixels), expected(pixels, set={"tone.curve": "agx"})).max() <= 1


def test_every_source_and_target_converts_srgb_exactly_once(grade, opaque):
    for name in "rgba8unorm-srgb", "bgra8unorm", "bgra8unorm-srgb":
        order = [2, 1, 0, 3] if name.startswith("bgra") else [0, 1, 2, 3]
        assert difference(grade.draw(opaque[..., order], source=name, time=2), opaque).max() <= 1
        assert difference(grade.draw(opaque, target=name, time=2)[..., order], opaque).max() <= 1
    assert difference(encode(grade.draw(opaque, target="rgba16float", time=2))[..., :3], opaque[..., :3]).max() <= 1


def test_a_linear_export_keeps_light_above_white(product, opaque):
    product.export(chain({"type": "exposure", "stops": 2}), linear=True).load()
    light = 4 * decode(opaque[..., :3])
    np.testing.assert_allclose(product.draw(opaque, target="rgba16float")[..., :3], light, 2e-3, 1e-6)
    assert difference(product.draw(opaque)[..., :3], encode(light)).max() <= 1


def test_a_source_of_another_shape_covers_the_target(grade, photo):
    assert difference(grade.draw(photo, (20, 30)), expected(photo, size=(20, 30))).max() <= 1


def test_alpha_follows_the_options(grade):
    pixel = np.uint8([[[100, 50, 20, 128]]])
    assert grade.draw(pixel, time=2).tolist() == pixel.tolist()
    assert grade.load(sourceAlpha="opaque").draw(pixel, time=2).tolist() == [[[100, 50, 20, 255]]]
    assert grade.load(sourceAlpha="premultiplied").draw(pixel, time=2).tolist() == [[[199, 100, 40, 128]]]
    assert grade.load(targetAlpha="premultiplied").draw(pixel, time=2).tolist() == [[[50, 25, 10, 128]]]


def test_a_finish_with_a_colour_space_reads_code_values(product, opaque):
    document = frameloom.loads(chain_text({"type": "tone", "hdr_only": True})).set("input.color_space", "ACEScct")
    product.export(document).load()
    grey = opaque[..., [0, 0, 0, 3]]
    for source in "rgba8unorm", "rgba8unorm-srgb":
        assert difference(product.draw(grey, source=source), frameloom.render(document, plate=grey)).max() <= 1


def test_history_steps_with_the_time_and_is_dropped_at_a_cut(product):
    product.export(chain({"type": "shader", "history": True, "code": TRAIL}), linear=True).load()
    white = np.ones((4, 4, 4), np.float16)

    def levels(*times, size=None):
        return [product.draw(white, size, target="rgba16float", time=time)[0, 0, 0] for time in times]

    assert levels(0, 0.1, 0.1, 0.1, 0.2) == [0.5, 0.75, 0.75, 0.75, 0.875]
    assert levels(0.15, 0.2, 0.5, 0.6) == [0.5, 0.75, 0.5, 0.75]
    assert levels(0.7, 0.8, size=(5, 3)) == [0.5, 0.75]
    product.run("finish.cut()")
    assert levels(0.9, size=(5, 3)) == [0.5]


def test_auto_exposure_adapts_at_the_rate_that_it_has_in_python(product, opaque):
    document = chain({"type": "exposure", "keyframes": {"stops": [[0, 0, "hold"], [0.1, -3]]}}, "auto_exposure")
    product.export(document).load()
    renderer, means = frameloom.Renderer(document, plate=opaque), []
    for time in 0, 0.1, 0.15, 0.35:
        renderer.submit(time)
        found = product.draw(opaque, time=time)
        assert difference(found, renderer.read()).max() <= 1
        means.append(found.mean())
    assert means[1] + 1 < means[2] < means[3] < means[0]


def test_passes_are_timed_and_a_table_is_drawn_again_only_when_its_values_change(product, opaque):
    mask = '[nodes.mask]\ntype = "shape_mask"\nshape = "polygon"\n'
    document = frameloom.loads(chain_text({"type": "exposure", "stops": -3, "inputs": {"mask": "mask.mask"}}) + mask)
    names = product.export(document).run(
        """const timed = await deviceWith("timestamp-query"), finish = await load(timed, url), names = [];
        const [source, target] = [0, 1].map(() => textureOf("rgba16float", [8, 8], null, timed));
        for (const scale of [1, 1, 0.5]) {
            const before = finish.timings();
            finish.set("mask.scale", scale);
            finish.render({ source, target });
            while (finish.timings() === before) await new Promise((done) => setTimeout(done, 5));
            names.push(finish.timings().filter(({ ms }) => ms > 0 && ms < 1e5).map(({ name }) => name));
        }
        timed.destroy();
        return names;""",
        url=product.url,
    )
    whole = ["mask table", "mask + exposure + output", "present"]
    assert names == [whole, whole[1:], whole]
    product.load().draw(opaque)
    product.set("mask.scale", 0.5)
    smaller = frameloom.render(document, plate=opaque, set={"mask.scale": 0.5})
    assert difference(product.draw(opaque), smaller).max() <= 1
    assert product.run("return finish.timings()") is None


def test_depth_is_taken_by_an_export_with_geometry(product, opaque):
    mask = '[nodes.far]\ntype = "depth_mask"\ninputs = { depth = "input.depth" }\n'
    document = frameloom.loads(chain_text({"type": "exposure", "stops": -3, "inputs": {"mask": "far.mask"}}) + mask)
    depth = np.float32(np.indices((36, 64))[1] / 2)
    with pytest.raises(PageError, match="depth must be a GPUTexture"):
        product.export(document, geometry=True).load().draw(opaque)
    found = product.run(
        """const [source, target] = [pixels, null].map((bytes) => textureOf("rgba8unorm", [64, 36], bytes));
        finish.render({ source, target, depth: textureOf("r32float", [64, 36], depth) });
        return bytesOf(target);""",
        pixels=opaque,
        depth=depth,
    ).reshape(opaque.shape)
    assert difference(found, draw(document, opaque, feeds=feed("depth", depth))).max() <= 1
    assert difference(found, opaque).max() > 50


def test_a_plug_in_that_needs_one_size_is_stretched_and_named(product, plugins):
    body = "def prepare(self, passes):\n    passes.pixels()\n    return ()"
    plugins.add("look", body, result="vec3f(pixel.size / 64.0, 0.0)")
    plugins.load()
    with pytest.warns(frameloom.FrameloomWarning, match="look cannot follow the size"):
        product.export(chain("look"), (32, 16), linear=True).load()
    found = product.draw(np.ones((5, 7, 4), np.float16), target="rgba16float")
    np.testing.assert_allclose(found, np.broadcast_to([0.5, 0.25, 0, 1], found.shape), 1e-3)


def test_steady_frames_make_no_gpu_objects_and_a_resize_no_pipeline(product):
    document = chain({"type": "shader", "history": True, "code": TRAIL}, "blur", {"type": "text", "text": "{timecode}"})
    steady, resized = product.export(document).load().run(
        COUNTING
        % """const canvas = new OffscreenCanvas(16, 9), target = textureOf("rgba8unorm", [16, 9]);
        canvas.getContext("2d").fillRect(0, 0, 4, 4);
        const ring = [canvas, ...["rgba16float", "rgba16float", "rgba8unorm"].map((each) => textureOf(each, [16, 9]))];
        const lap = (start, to) => ring.forEach((source, at) => {
            finish.set("blur.radius", at);
            finish.render({ source, target: to, time: start + at / 60 });
        });
        lap(0, target);
        const taller = textureOf("rgba8unorm", [12, 40]);
        const found = [during(() => lap(0.1, target)), during(() => lap(0.2, taller))];
        await bytesOf(taller);
        return found;"""
    )  # fmt: skip
    assert steady == ["createCommandEncoder"]
    assert resized == ["createBindGroup", "createCommandEncoder", "createTexture", "createView"]


def test_a_video_that_has_loaded_but_has_no_frame_yet_is_no_error(grade, tmp_path):
    clip = np.fromfile(write_clip(tmp_path / "clip.webm", 3, "libvpx-vp9"), np.uint8)
    found = grade.run(
        """const source = document.createElement("video"), target = textureOf("rgba8unorm", [4, 4]);
        const next = (event) => new Promise((resolve) => source.addEventListener(event, resolve));
        source.src = URL.createObjectURL(new Blob([clip]));
        await next("loadeddata");
        finish.render({ source, target, time: 2 });
        source.currentTime = 0.01;
        await next("seeked");
        finish.render({ source, target, time: 2 });
        return bytesOf(target);""",
        clip=clip,
    )
    assert (found[3::4] == 255).all()


def test_a_server_that_answers_with_a_page_is_named(product):
    with pytest.raises(PageError, match=r"cannot read manifest\.json: status 200, text/html"):
        product.run("await load(device, () => fetch(location.href))")


MISTAKES = {
    "finish.set('exposure.stop', 1)": "there is no parameter exposure.stop",
    "finish.set('constructor', 1)": "there is no parameter constructor",
    "finish.set('blur.bypass', true)": "blur.bypass is fixed in this export, as changing it needs other shaders",
    "finish.set('controls.mood', 1.5)": "controls.mood: expected a number from 0 to 1, found 1.5",
    "finish.set('controls.mood', '1')": 'found "1"',
    "finish.set('tone.curve', 'film')": "expected one of aces, agx, neutral",
    "finish.set('duotone.highlight', [1, 0])": "expected 3 numbers from 0 to 1",
    "finish.render({ source })": "target must be a GPUTexture with RENDER_ATTACHMENT",
    "finish.render({ source, target: textureOf('rgba8uint', [1, 1]) })": "target must be .* normalized format",
    "finish.set('controls.mood', NaN)": "found NaN",
    "finish.render({ target })": "source is no GPUTexture or picture",
    "finish.render({ source: document.createElement('video'), target })": "has not loaded",
    "finish.render({ source: textureOf('r32uint', [1, 1]), target })": "a float or normalized format",
    "finish.render({ source, target, time: NaN })": "time must be a number",
    "finish.destroy(); finish.render({ source, target })": "has been destroyed",
}


def test_a_mistake_is_named(grade):
    for call, message in MISTAKES.items():
        with pytest.raises(PageError, match=f"^FrameloomError: .*{message}"):
            grade.run(f"const [source, target] = [0, 1].map(() => textureOf('rgba8unorm', [1, 1])); {call}")


def changing(change):
    def damage(folder):
        manifest = json.loads((folder / "manifest.json").read_text())
        change(manifest)
        (folder / "manifest.json").write_text(json.dumps(manifest))

    return damage


def cutting(name):
    return lambda folder: (folder / name).write_bytes((folder / name).read_bytes()[:-9])


DAMAGE = {
    "newer format 2": changing(lambda manifest: manifest.update(format=2, passes="another shape")),
    "from Frameloom 0.1": changing(lambda manifest: manifest.pop("formulas")),
    "damaged: it has no format": changing(dict.clear),
    "damaged: .* JSON": cutting("manifest.json"),
    "damaged: it lacks the texture output": changing(lambda manifest: manifest["textures"].pop()),
    "damaged: it lacks dither.amplitude": changing(lambda manifest: manifest["parameters"].clear()),
    "damaged: there is no operator": changing(lambda manifest: manifest["formulas"].update(x=["cube", 1])),
    "damaged: output has no size": changing(lambda manifest: manifest["textures"][-1].update(size_rule=[0, 4])),
    "damaged: it has no passes": changing(lambda manifest: manifest["passes"].clear()),
    "the export is damaged.* WGSL": cutting("pass_00.wgsl"),
    "the export is damaged.*main.*pass_00.wgsl": lambda folder: (folder / "pass_00.wgsl").write_text(""),
    "damaged: dither.amplitude: expected a number": changing(
        lambda manifest: manifest["parameters"]["dither.amplitude"].update(keys=[[0, "a", "hold"]])
    ),
    "pass_00.bin is damaged": cutting("pass_00.bin"),
    "texture_1.bin is damaged": cutting("texture_1.bin"),
    "cannot read pass_00.wgsl: status 404": lambda folder: (folder / "pass_00.wgsl").unlink(),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_a_damaged_or_newer_export_is_refused_with_the_cause(product, message):
    DAMAGE[message](product.export(chain("dither")).folder)
    with pytest.raises(PageError, match=f"^FrameloomError: .*{message}"):
        product.load()
    assert product.run("await device.queue.onSubmittedWorkDone(); return errors") == []
