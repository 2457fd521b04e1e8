"""The input node's color_space: each kind of plate, against OpenColorIO's CPU result."""

import subprocess
import sys

import numpy as np
import OpenImageIO
import pytest
import wgpu
from PIL import Image, ImageCms

import frameloom
from frameloom.cli.main import main
from frameloom.gpu.device import open_device
from frameloom.graph.formats import presets
from support.clips import codes_in, flat, frames_of, write_clip
from support.color_management import ACES, CODES, FORWARD, LOGC, SLOG3, SRGB, WORKING, assert_same_light, on_cpu
from support.graphs import chain, chain_text, changed, difference, draw, encode, plan_of, shared_engine
from support.models import Model

BYTES = np.rint(255 * CODES).astype(np.uint8)


def light_of(plate, space=SLOG3, size=(27, 27), **choices):
    document = changed(chain(), input__plate=str(plate), input__color_space=space)
    return draw(document, size=size, linear=True, **choices)


def write_deep(path, pixels, **attributes):
    image = OpenImageIO.ImageBuf(np.ascontiguousarray(pixels))
    for name, value in attributes.items():
        image.specmod().attribute(name, value)
    assert image.write(str(path))


@pytest.mark.parametrize(
    "space", [LOGC, "vlog_vgamut", "CanonLog3 CinemaGamut D55", "Apple Log", "Rec.2100-PQ - Display"]
)
def test_a_grid_of_code_values_becomes_the_light_that_the_library_gives(space):
    found = draw(changed(chain(), input__color_space=space), CODES, linear=True)
    assert_same_light(found, on_cpu(CODES, space, WORKING))


@pytest.mark.parametrize("name", ["shot.1.png", "shot.#.png"])
def test_an_8_bit_image_gives_its_own_code_values_whatever_its_profile_says(tmp_path, name):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("XYZ")).tobytes()
    Image.fromarray(np.dstack([BYTES, BYTES[..., 0]])).save(tmp_path / "shot.1.png", icc_profile=profile)
    found = light_of(tmp_path / name)
    assert_same_light(found, on_cpu(BYTES / 255, SLOG3, WORKING))
    assert found[..., 3] == pytest.approx(BYTES[..., 0] / 255, abs=1e-3)


@pytest.mark.parametrize("name", ["shot.1.png", "shot.#.png"])
def test_a_16_bit_image_keeps_more_precision_than_a_half_float_has(tmp_path, name):
    words = np.random.default_rng(0).integers(30_000, 65_536, CODES.shape, np.uint16)
    write_deep(tmp_path / "shot.1.png", words)
    assert_same_light(light_of(tmp_path / name), on_cpu(words / 65535, SLOG3, WORKING), 6e-4)


def test_the_name_overrules_an_exrs_own_colour_space(tmp_path):
    write_deep(tmp_path / "shot.exr", 40 * CODES - 1, colorInteropID="lin_ap0_scene")
    assert_same_light(light_of(tmp_path / "shot.exr", "ACEScg"), on_cpu(40 * CODES - 1, "ACEScg", WORKING))


@pytest.mark.parametrize(("range", "black", "luma", "chroma"), [("tv", 64, 876, 896), ("pc", 0, 1023, 1023)])
def test_10_bit_video_keeps_its_matrix_its_range_and_its_super_whites(tmp_path, range, black, luma, chroma):
    y = np.linspace(4, 1019, 64).round()
    tags = {"color_range": range, "colorspace": "bt2020nc", "color_primaries": "bt2020", "color_trc": "log100"}
    clip = write_clip(tmp_path / "log.mkv", [flat("yuv444p10le", y, 500, 540)], "ffv1", "yuv444p10le", options=tags)
    # ITU-R BT.2020, table 4.
    level, cb, cr = (y - black) / luma, (500 - 512) / chroma, (540 - 512) / chroma
    red, blue = level + 1.4746 * cr, level + 1.8814 * cb
    signal = np.stack([red, (level - 0.2627 * red - 0.0593 * blue) / 0.678, blue], axis=-1)
    for fuse in (True, False):
        assert_same_light(light_of(clip, size=(64, 32), fuse=fuse)[0], on_cpu(signal, SLOG3, WORKING))
    assert shared_engine().plan.hints.warnings == ()  # the transfer function that it does not know is not used


def test_a_log_clip_is_exported_as_rec_709_whatever_it_was_tagged(tmp_path):
    tags = {"color_range": "pc", "colorspace": "bt2020nc", "color_primaries": "bt2020", "color_trc": "arib-std-b67"}
    clip = write_clip(tmp_path / "log.mkv", [flat("yuv444p10le", 420, 512, 512)], "ffv1", "yuv444p10le", options=tags)
    (tmp_path / "p.toml").write_text(chain_text())
    options = ["--plate", str(clip), "--set", f"input.color_space={SLOG3}", "--codec", "ffv1"]
    assert main(["render", str(tmp_path / "p.toml"), *options, "-o", str(tmp_path / "out.mkv")]) == 0
    (frame,) = frames_of(tmp_path / "out.mkv")
    assert (frame.color_primaries, frame.color_trc, frame.colorspace, frame.color_range) == (1, 1, 1, 1)
    assert codes_in(frame) == [round(64 + 876 * encode(0.18) / 255), 512, 512]  # Sony puts middle grey at 420


@pytest.mark.parametrize("format", ["rgba8unorm", "rgba8unorm-srgb", "rgba32float", "an array"])
def test_a_products_picture_is_taken_as_code_values(format):
    device, rgba = open_device(), np.dstack([BYTES, np.full((27, 27), 255, np.uint8)])
    document, inputs = changed(chain("ocio"), input__color_space=SLOG3), {}
    if format != "an array":
        texels = (rgba / 255).astype(np.float32) if format == "rgba32float" else rgba
        usage = wgpu.TextureUsage.TEXTURE_BINDING | wgpu.TextureUsage.COPY_DST
        inputs["color"] = device.create_texture(size=(27, 27, 1), format=format, usage=usage)
        device.queue.write_texture({"texture": inputs["color"]}, texels, {"bytes_per_row": texels[0].nbytes}, (27, 27))
    renderer = frameloom.Renderer(document, (27, 27), device, plate=None if inputs else rgba)
    renderer.submit(inputs=inputs)
    errors = difference(renderer.read()[..., :3], 255 * on_cpu(BYTES / 255, SLOG3, SRGB, ACES, FORWARD))
    assert errors.max() < 1.5  # of which half a step is rounding


@pytest.mark.parametrize(
    ("space", "is_hdr"),
    [(SLOG3, True), ("ACEScg", True), ("Rec.2100-PQ - Display", True), (SRGB, False), ("srgb_tx", False)],
)
def test_hdr_only_tone_mapping_runs_on_a_space_that_holds_light_above_white(space, is_hdr):
    toned = changed(chain({"type": "tone", "hdr_only": True}), input__color_space=space)
    unchanged = draw(changed(toned, tone__bypass=True), CODES)
    assert (difference(draw(toned, CODES), unchanged).max() > 0) == is_hdr


def test_a_colour_space_without_a_plate_is_said_to_be_ignored(tmp_path):
    model = Model()
    model.square()
    document = changed(
        presets.with_scene(presets.load("minimal"), model.write(tmp_path / "a.gltf")), input__color_space=SLOG3
    )
    assert "input: it has no plate, so its color_space is ignored." in plan_of(document).hints.warnings


def test_a_preset_that_names_no_colour_space_never_imports_the_library(tmp_path):
    Image.fromarray(BYTES).save(tmp_path / "plate.png")
    (tmp_path / "p.toml").write_text(chain_text("tone", {"type": "lut", "cube": "LUT_1D_SIZE 2\n0 0 0\n1 1 1"}))
    program = (
        "import sys; from frameloom.cli.main import main\n"
        "assert main('export p.toml --plate plate.png -o look'.split()) == main(['nodes', '--json']) == 0\n"
        "assert 'PyOpenColorIO' not in sys.modules\n"
        "assert main('export p.toml --plate plate.png -o look --set input.color_space=aces'.split()) == 0\n"
        "assert 'PyOpenColorIO' in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True, stdout=subprocess.DEVNULL)
