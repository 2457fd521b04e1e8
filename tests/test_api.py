import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import frameloom
from frameloom.gpu.device import open_device
from frameloom.graph.formats.presets import with_scene
from frameloom.offline.baking import bake
from frameloom.offline.reference_comparison import compare_to_reference
from frameloom.paths import shipped_presets
from support.everything import rich_model
from support.graphs import chain, chain_text, changed, decode, difference, encode, frame
from support.rooms import QUICK_BAKE
from support.textures import read, target_of, texture_of
from support.volumes import glass

WEBGPU_DEFAULTS = {
    "max-texture-dimension-2d": 8192,
    "max-texture-array-layers": 256,
    "max-sampled-textures-per-shader-stage": 16,
    "max-samplers-per-shader-stage": 16,
    "max-storage-buffers-per-shader-stage": 8,
    "max-storage-textures-per-shader-stage": 4,
    "max-uniform-buffers-per-shader-stage": 12,
    "max-compute-invocations-per-workgroup": 256,
    "max-storage-buffer-binding-size": 2**27,
    "max-buffer-size": 2**28,
    "min-uniform-buffer-offset-alignment": 256,
    "min-storage-buffer-offset-alignment": 256,
}


@pytest.fixture(scope="module")
def plain_device():
    """A product's own device, with no features and no raised limits."""
    return open_device().adapter.request_device_sync(required_limits=WEBGPU_DEFAULTS)


def test_importing_loads_no_qt_and_no_heavy_decoder():
    script = "import frameloom, sys; print([m for m in ('PySide6', 'qtpy', 'OpenImageIO') if m in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_the_command_line_loads_wgpu_s_library_only_when_it_opens_an_adapter():
    script = "import frameloom.cli.main, sys; print('wgpu.backends.wgpu_native' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_an_empty_finish_returns_an_8_bit_plate_unchanged(photo):
    photo[:4] = np.arange(256).reshape(4, 64, 1)
    assert np.array_equal(frameloom.render(chain(), plate=photo), photo)


def test_a_float_plate_is_linear():
    ramp = np.linspace(0, 1.2, 64, dtype=np.float32)[None].repeat(2, axis=0)
    pixels = frameloom.render(chain(), plate=ramp)
    assert difference(pixels[..., 1], encode(ramp)).max() <= 0.51
    assert (pixels[..., 3] == 255).all()


def test_a_plate_is_scaled_by_averaging_light_and_cropped_to_fit():
    stripes = np.zeros((32, 96), np.uint8)
    stripes[:, 16:80:2] = 255
    assert difference(frameloom.render(chain(), plate=stripes, size=(16, 8))[..., 0], encode(np.array(0.5))).max() <= 1


def heaviest_model():
    model = rich_model()
    for side in range(2, 16):  # enough sizes to fill every texture array
        model.square({"normalTexture": model.texture(np.full((side, side, 3), 180))}, translation=[side - 8, 2, 2])
    return model


def test_baking_tracing_and_baked_light_keep_within_webgpus_defaults(plain_device, tmp_path):
    settings = {**QUICK_BAKE, "probes__spacing": 8.0, "probes__bake": str(tmp_path / "bake")}
    document = frame(heaviest_model().write(tmp_path / "a.gltf"), **settings)
    bake(document, plain_device)
    verdict = compare_to_reference(document, plain_device, (32, 20), 1)
    assert np.isfinite(verdict.cells).all()
    assert not any("bake" in warning for warning in verdict.warnings)


@pytest.mark.parametrize("rich", [False, True])
def test_the_whole_frame_runs_within_webgpus_defaults_and_without_timestamps(plain_device, tmp_path, rich):
    document = frameloom.load("tape_rewind")
    if rich:
        document = changed(with_scene(document, heaviest_model().write(tmp_path / "a.gltf")), sky_shadows__size=96)
    renderer = frameloom.Renderer(document, (64, 36), plain_device)
    for _ in range(8):
        renderer.submit(1)
    assert difference(renderer.read(), frameloom.render(document, size=(64, 36), time=1)).max() <= 1
    assert renderer.timings() is None


@pytest.mark.parametrize("rich", [False, True])
def test_every_effect_runs_within_webgpus_defaults(plain_device, tmp_path, rich):
    document = changed(frameloom.load("showcase"), cascades__size=256, glass_shadows__size=64, caustics__size=64)
    if rich:
        model = heaviest_model()
        model.square(glass(), translation=[0, 0, 1])
        document = changed(with_scene(document, model.write(tmp_path / "a.gltf")), wind__parts="*")
    renderer = frameloom.Renderer(document, (64, 36), plain_device)
    for _ in range(8):
        renderer.submit(1)
    assert difference(renderer.read(), frameloom.render(document, size=(64, 36), time=1)).max() <= 1


@pytest.mark.parametrize("source_type", [np.float16, np.float32])
@pytest.mark.parametrize(
    "format", ["rgba8unorm", "bgra8unorm", "rgba8unorm-srgb", "bgra8unorm-srgb", "rgba16float", "rgba32float"]
)
def test_a_target_gets_srgb_exactly_once_or_linear_values(plain_device, photo, format, source_type):
    linear = np.dstack([decode(photo[..., :3]), photo[..., 3] / 255]).astype(source_type)
    target = target_of(plain_device, (64, 36), format)
    renderer = frameloom.Renderer(chain(), device=plain_device)
    renderer.submit(inputs={"color": texture_of(plain_device, linear)}, target=target.create_view())
    if "float" in format:
        np.testing.assert_allclose(read(plain_device, target), linear, rtol=2e-3, atol=1e-6)
    else:
        assert difference(read(plain_device, target), photo).max() <= ("srgb" in format)


def test_new_contents_of_the_same_input_are_seen(plain_device):
    texture = texture_of(plain_device, np.zeros((4, 4, 4), np.float16))
    renderer = frameloom.Renderer(chain(), device=plain_device)
    renderer.submit(inputs={"color": texture})
    white = np.ones((4, 4, 4), np.float16).view(np.uint8)
    plain_device.queue.write_texture({"texture": texture}, white, {"bytes_per_row": 32}, texture.size)
    renderer.submit(inputs={"color": texture})
    assert (renderer.read() == 255).all()


def test_resizing_and_timings(photo):
    renderer = frameloom.Renderer(chain("tone", "tape"), plate=photo)
    assert renderer.timings() is None
    renderer.resize((33, 17))
    renderer.submit()
    assert renderer.read().shape == (17, 33, 4)
    renderer._engine.executor.wait()
    timings = renderer.timings()
    assert [step.nodes for step in timings.passes] == [("input",), ("tone",), ("tape", "output")]
    assert timings.frame == 0
    assert timings.passes[-1].start_ms + timings.passes[-1].ms == pytest.approx(timings.gpu_ms)


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda renderer: renderer.set("tape.strenght", 1), "Did you mean 'strength'"),
        (lambda renderer: renderer.set("tape.strength", 2), "outside the range"),
        (lambda renderer: renderer.set("output.bypass", True), "cannot be bypassed"),
        (lambda renderer: renderer.resize((0, 5)), "above 0"),
        (lambda renderer: renderer.resize((100_000, 5)), "limit"),
        (lambda renderer: renderer.submit(float("nan")), "time"),
        (lambda renderer: renderer.submit(inputs={"colour": None}), "Did you mean 'color'"),
        (lambda renderer: renderer.submit(inputs={"color": np.zeros(3)}), "wgpu texture"),
        (lambda renderer: renderer.submit(target=target_of(open_device(), (4, 4), "r8unorm")), "r8unorm"),
    ],
)
def test_misuse_is_a_clear_error_and_the_renderer_goes_on(photo, misuse, cause):
    renderer = frameloom.Renderer(chain("tape"), plate=photo)
    with pytest.raises(frameloom.FrameloomError, match=cause):
        misuse(renderer)
    renderer.submit()
    assert np.array_equal(renderer.read(), frameloom.render(chain("tape"), plate=photo))


def test_every_shipped_finish_runs_within_webgpus_defaults(plain_device, photo):
    inputs = {name: texture_of(plain_device, np.float32(photo / 255)) for name in ("color", "depth", "normal")}
    for name in shipped_presets():
        renderer = frameloom.Renderer(name, device=plain_device)
        renderer.submit(inputs=inputs)
        assert renderer.read()[..., :3].std() > 2, name


def test_the_example_ramps_the_tape_around_its_seek(tmp_path):
    subprocess.run([sys.executable, Path(__file__).parents[1] / "examples" / "seek_glitch.py", tmp_path], check=True)
    blacks = [np.asarray(Image.open(path))[:40, -25:-5, :3].mean() for path in sorted(tmp_path.iterdir())]
    assert blacks[:4] == blacks[-5:-1] == [0, 0, 0, 0]
    assert 0 < blacks[4] < blacks[5] < blacks[6]
    assert blacks[6:16] == pytest.approx([19] * 10, abs=1)


def test_the_pygfx_example_inks_and_focuses_by_the_scenes_own_depth(tmp_path):
    example = Path(__file__).parents[1] / "examples" / "pygfx_finish.py"
    subprocess.run([sys.executable, example, tmp_path / "a.png", "--size", "320", "180"], check=True)
    pixels = np.asarray(Image.open(tmp_path / "a.png")).astype(int)
    assert pixels.shape == (180, 320, 4)
    knot, block = pixels[55:125, 128:198], pixels[113:142, 20:52]
    assert (knot[..., 0] > 2 * knot[..., 2]).mean() > 0.4
    assert (knot[..., :3].max(axis=-1) < 60).sum() > 20  # ink
    blue = block[..., 2]
    assert (np.minimum(blue[:, :-4], blue[:, 4:]) - blue[:, 2:-2] > 20).any(
        axis=1
    ).mean() > 0.6  # a crease, from normals
    red = pixels[25:50, 160, 0]  # from the sky to the floor, in the middle, which only depth puts out of focus
    assert (abs(np.diff(red)) > 3).sum() >= 4


@pytest.mark.parametrize("format", ["rgba8unorm", "bgra8unorm", "rgba8unorm-srgb"])
def test_an_8_bit_input_is_a_finished_picture(plain_device, photo, format):
    photo[0] = 255
    texture = plain_device.create_texture(size=(64, 36, 1), format=format, usage="TEXTURE_BINDING | COPY_DST")
    stored = np.ascontiguousarray(photo[..., [2, 1, 0, 3]] if format.startswith("bgra") else photo)
    plain_device.queue.write_texture({"texture": texture}, stored, {"bytes_per_row": 256}, texture.size)

    def drawn(**options):
        renderer = frameloom.Renderer("tape_rewind", device=plain_device, **options)
        renderer.set("tape.strength", 0)
        renderer.submit(inputs={"color": texture})
        return renderer.read()

    assert difference(drawn(), photo).max() <= ("srgb" in format)
    light = np.dstack([decode(photo[..., :3]), photo[..., 3] / 255]) if "srgb" in format else photo / 255
    as_light = frameloom.render("tape_rewind", plate=np.float32(light), set={"tape.strength": 0})
    assert difference(drawn(linear_inputs=True), as_light).max() <= 1


def test_the_api_issues_the_command_lines_warnings_once_each_from_the_callers_line(tmp_path, photo):
    Image.fromarray(photo).save(tmp_path / "a.png", save_all=True, append_images=[Image.fromarray(photo[::-1])])
    (tmp_path / "a.toml").write_text(chain_text("tone", "auto_exposure"))
    with pytest.warns(UserWarning, match="usually comes before the tone node") as heard:
        preset = frameloom.load(tmp_path / "a.toml")
    assert [(each.category, each.filename) for each in heard] == [(frameloom.FrameloomWarning, __file__)]
    renderer = frameloom.Renderer(preset, plate=tmp_path / "a.png")
    with pytest.warns(frameloom.FrameloomWarning) as heard:  # noqa: PT031
        for side in (8, 9):
            renderer.resize((side, side))
            renderer.submit()
    assert ["first frame" in str(each.message) for each in heard] == [True, False]
    assert {each.filename for each in heard} == {__file__}


def test_a_sound_preset_warns_of_nothing(photo, recwarn):
    frameloom.render("film", plate=photo)
    assert [each for each in recwarn if each.category is frameloom.FrameloomWarning] == []
