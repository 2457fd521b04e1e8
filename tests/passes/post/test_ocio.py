"""The ocio node, a LUT's colour spaces, and users' own configs, against OpenColorIO's CPU result."""

import sys

import numpy as np
import PyOpenColorIO
import pytest

from frameloom.export.cube import export_cube
from frameloom.export.shaders import export_shaders
from frameloom.gpu.device import open_device
from frameloom.graph.faults import PresetError
from frameloom.graph.nodes.node import REGISTRY
from frameloom.graph.nodes.resources import External, StaticTexture
from frameloom.graph.nodes.settings import Settings
from frameloom.media.color import log_to_linear
from frameloom.media.cube import format_cube, parse_cube
from frameloom.passes.io.color_transform import function_of
from frameloom.wgsl.from_glsl import wgsl_from_glsl
from frameloom.wgsl.source import LinkError, link
from support.color_management import (
    ACES,
    CODES,
    FORWARD,
    INVERSE,
    LOGC,
    SLOG3,
    SRGB,
    WORKING,
    assert_same_light,
    built_in,
    on_cpu,
)
from support.graphs import chain, changed, decode, difference, draw, names, plan_of, plate_feed, shared_engine, through

LIGHT = log_to_linear(CODES).astype(np.float32)  # from just below 0 to 222
GAMUT_LOOK = "ACES 1.3 Reference Gamut Compression"
LATTICE = np.random.default_rng(0).random((3, 3, 3, 3))
ROUNDED = 0.55  # the error of an 8-bit picture that is right but for its rounding

OWN_CONFIG = """\
ocio_profile_version: 2
search_path: luts
roles: {default: linear, scene_linear: linear, aces_interchange: linear}
displays:
  Monitor:
    - !<View> {name: Film, colorspace: film}
colorspaces:
  - !<ColorSpace> {name: linear}
  - !<ColorSpace>
    name: film
    from_scene_reference: !<GroupTransform>
      children:
        - !<LogCameraTransform> {base: 2, log_side_slope: 0.057, log_side_offset: 0.55, lin_side_break: 0.008}
        - !<FileTransform> {src: film.cube, interpolation: tetrahedral}
        - !<FileTransform> {src: film.cube, interpolation: linear}
        - !<FileTransform> {src: curve.cube, interpolation: linear}
        - !<CDLTransform> {slope: [1.1, 1, 0.9], power: [1.2, 1, 0.8], sat: 1.2}
        - !<ExposureContrastTransform> {style: video, pivot: 0.18, contrast: 1.1, gamma: 1}
        - !<GradingRGBCurveTransform> {style: log, master: {control_points: [0, 0, 0.6, 0.5, 1, 1]}}
  - !<ColorSpace>
    name: camera
    to_scene_reference: !<LogAffineTransform> {log_side_slope: 0.06, log_side_offset: 0.6, direction: inverse}
"""


@pytest.fixture
def own_config(tmp_path, monkeypatch):
    """A config that has file LUTs, and no linear Rec. 709."""
    (tmp_path / "luts").mkdir()
    (tmp_path / "luts" / "film.cube").write_text(format_cube(LATTICE, "film", []))
    (tmp_path / "luts" / "curve.cube").write_text("LUT_1D_SIZE 3\n0 0.1 0\n0.3 0.5 0.7\n1 0.9 1\n")
    path = tmp_path / "config.ocio"
    path.write_text(OWN_CONFIG)
    monkeypatch.setenv("OCIO", str(path))
    return path


def shown(image, **values):
    return draw(chain({"type": "ocio", **values}), image)[..., :3]


def refusal_of(*nodes):
    with pytest.raises(PresetError) as refusal:
        plan_of(chain(*nodes), feeds=plate_feed())
    return str(refusal.value)


@pytest.mark.parametrize(
    ("display", "view"),
    [
        ("", ""),
        ("Rec.2100-PQ - Display", "ACES 2.0 - HDR 1000 nits (Rec.2020)"),
        ("Rec.2100-HLG - Display", "Un-tone-mapped"),
    ],
)
def test_a_displays_code_values_reach_the_picture_unchanged(display, view):
    wanted = on_cpu(LIGHT, WORKING, display or SRGB, view or ACES, FORWARD).clip(0, 1)
    assert difference(shown(LIGHT, display=display, view=view), 255 * wanted).max() < ROUNDED


def test_the_inverse_of_a_view_takes_a_finished_picture_back_to_scene_light():
    found = through("ocio", decode(255 * CODES), {"inverse": True})
    assert_same_light(found, on_cpu(CODES, WORKING, SRGB, ACES, INVERSE), 2e-3)


def test_a_look_applies_before_a_view_and_within_a_conversion():
    looked = on_cpu(LIGHT, PyOpenColorIO.LookTransform(WORKING, WORKING, GAMUT_LOOK))
    wanted = 255 * on_cpu(looked, WORKING, SRGB, "Un-tone-mapped", FORWARD).clip(0, 1)
    assert difference(shown(LIGHT, view="Un-tone-mapped", looks=GAMUT_LOOK), wanted).max() < ROUNDED
    wide = on_cpu(CODES, LOGC, WORKING)
    wanted = on_cpu(wide, PyOpenColorIO.LookTransform(WORKING, "ACEScg", f"-{GAMUT_LOOK}"))
    assert difference(wanted, on_cpu(wide, WORKING, "ACEScg")).max() > 1
    values = {"mode": "convert", "destination": "ACEScg", "looks": f" -{GAMUT_LOOK.lower()},"}
    assert_same_light(through("ocio", wide, values), wanted, 5e-3)


def test_log_is_written_as_its_code_values_and_as_plain_numbers_if_raw():
    values, wanted = {"mode": "convert", "destination": SLOG3}, on_cpu(LIGHT, WORKING, SLOG3)
    assert difference(shown(LIGHT, **values), 255 * wanted.clip(0, 1)).max() < ROUNDED
    assert through("ocio", LIGHT, {**values, "raw": True}) == pytest.approx(wanted, abs=1e-4)


def test_equal_and_different_transforms_share_one_fused_pass_and_a_round_trip_changes_nothing():
    there = {"type": "ocio", "mode": "convert", "destination": "CanonLog2 CinemaGamut D55"}
    back = {**there, "inverse": True}
    document = chain(*({**node, "id": f"n{index}"} for index, node in enumerate([there, back, there, back])))
    assert_same_light(draw(document, CODES, linear=True), CODES, 2e-3)
    assert names(shared_engine().plan) == ["n0 + n1 + n2 + n3 + output"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_view_that_tone_maps_takes_the_place_of_hdr_only_tone_mapping(order):
    document = chain(*[{"type": "tone", "hdr_only": True}, "ocio"][::order])
    assert difference(draw(document, LIGHT)[..., :3], shown(LIGHT)).max() == 0
    assert not plan_of(changed(document, ocio__view="Un-tone-mapped"), feeds=plate_feed()).has_own_tone_mapping


def test_a_mask_limits_a_lut_that_has_colour_spaces():
    lut = {"type": "lut", "cube": format_cube(LATTICE, "camera", []), "input_space": LOGC}
    halves = np.repeat(np.arange(27 * 27).reshape(27, 27, 1) % 2, 3, axis=2).astype(np.float32)
    whole = draw(chain(lut), halves)[..., :3]
    assert whole.min() > 0
    assert (
        difference(draw(chain({**lut, "inputs": {"mask": "input.color"}}), halves)[..., :3], whole * halves).max() <= 1
    )


def test_a_lut_export_holds_the_node_and_a_wgsl_export_holds_its_tables():
    cube = export_cube(chain("ocio"), shared_engine(), 3, "srgb")
    inputs = decode(127.5 * np.indices((3, 3, 3)).transpose(1, 2, 3, 0)[..., ::-1])
    assert cube.left_out == {}
    wanted = on_cpu(inputs.reshape(-1, 3), WORKING, SRGB, ACES, FORWARD)
    assert parse_cube(cube.text, "cube").lattice.values.reshape(-1, 3) == pytest.approx(wanted, abs=1e-3)
    settings = Settings((8, 8), feeds={"color": External("color", "rgba16float", (8, 8))})
    files = export_shaders(changed(chain("ocio"), input__color_space=SLOG3), settings)
    assert sorted(files) == ["manifest.json", "pass_00.bin", "pass_00.wgsl", "texture_1.bin"]


@pytest.mark.parametrize("output_space", ["", "Rec.1886 Rec.709 - Display"])
def test_a_cameras_lut_takes_its_log_and_is_the_tone_mapping(output_space):
    lut = {"type": "lut", "cube": format_cube(LATTICE, "camera", []), "input_space": LOGC, "output_space": output_space}
    table = PyOpenColorIO.Lut3DTransform(3)
    table.setData(LATTICE.transpose(2, 1, 0, 3).astype(np.float32).ravel())  # blue changes fastest there
    table.setInterpolation(PyOpenColorIO.INTERP_TETRAHEDRAL)
    codes = on_cpu(CODES, table)
    wanted = on_cpu(codes, output_space, WORKING) if output_space else decode(255 * codes)
    document, light = chain(lut, {"type": "tone", "hdr_only": True}), on_cpu(CODES, LOGC, WORKING)
    assert draw(document, light, linear=True)[..., :3] == pytest.approx(wanted, abs=2e-3)
    half = draw(changed(document, lut__amount=0.5), light, linear=True)
    assert_same_light(half, (light + wanted) / 2, 5e-3)


def test_a_users_config_with_file_luts_is_reached_through_its_interchange_space(own_config):
    config, aces = PyOpenColorIO.Config.CreateFromFile(str(own_config)), on_cpu(LIGHT, WORKING, "ACES2065-1")
    wanted = on_cpu(aces, "linear", "Monitor", "Film", FORWARD, config=config)
    assert difference(shown(LIGHT), 255 * wanted.clip(0, 1)).max() < ROUNDED
    found = draw(changed(chain(), input__color_space="camera"), CODES, linear=True)
    assert_same_light(found, on_cpu(on_cpu(CODES, "camera", "linear", config=config), "ACES2065-1", WORKING))
    assert shared_engine().plan.hdr_source  # although the config gives no encoding


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (", aces_interchange: linear", "", "has no linear Rec. 709"),
        ("src: curve.cube", "src: lost.cube", "'lost.cube' could not be located"),
        ("roles: {", "roles: [{", "cannot be read"),
        (OWN_CONFIG, "", "cannot be read"),
    ],
    ids=["no working space", "missing LUT", "broken", "empty"],
)
def test_a_config_that_cannot_be_used_is_refused_with_the_cause(own_config, old, new, cause):
    plan_of(chain("ocio"), feeds=plate_feed())
    own_config.write_text(OWN_CONFIG.replace(old, new))
    assert cause in refusal_of("ocio")
    assert f"$OCIO ({own_config})" in refusal_of("ocio")


def test_a_missing_config_stops_only_the_presets_that_need_one(tmp_path, monkeypatch):
    monkeypatch.setenv("OCIO", str(tmp_path / "gone.ocio"))
    assert "gone.ocio, which is not a file" in refusal_of("ocio")
    assert names(plan_of(chain("tone"), feeds=plate_feed())) == ["tone + output"]


def test_a_missing_library_is_named(own_config, monkeypatch):
    monkeypatch.setitem(sys.modules, "PyOpenColorIO", None)
    assert "needs the package opencolorio" in refusal_of("ocio")


@pytest.mark.parametrize(
    ("values", "advice"),
    [
        ({"source": "logc"}, "no colour space named 'logc'. Did you mean 'ARRI LogC3 (EI800)' or 'ARRI LogC4'?"),
        ({"source": "ACESgc"}, "Did you mean 'ACES"),
        ({"display": "1886"}, "Did you mean 'Rec.1886 Rec.709 - Display'?"),
        ({"view": "Filmic"}, "no view of 'sRGB - Display' named 'Filmic'. Choose from: ACES 2.0"),
        ({"looks": "gamut"}, f"Did you mean '{GAMUT_LOOK}'?"),
    ],
)
def test_an_unknown_name_is_refused_with_the_nearest(values, advice):
    assert advice in refusal_of({"type": "ocio", **values})


def test_a_names_case_spaces_and_dashes_make_no_difference():
    spellings = {"display": " srgb\u00a0\u2013 display", "view": ACES.upper(), "source": "s-log3 sgamut3.cine "}
    plans = (plan_of(chain({"type": "ocio", **each}), feeds=plate_feed()) for each in (spellings, {"source": SLOG3}))
    assert len({plan.passes[0].shader.source.text for plan in plans}) == 1


def test_every_kind_of_operation_in_the_library_becomes_valid_wgsl():
    """The GLSL that the library writes is not a promise of its, so this is what notices a change."""
    ocio, config = PyOpenColorIO, built_in()
    plain = "ACES_RED_MOD_03 ACES_GLOW_10 ACES_DARK_TO_DIM_10 RGB_TO_HSV RGB_TO_HSY_LIN XYZ_TO_LUV LIN_TO_PQ".split()
    primary, tone = ocio.GradingPrimary(ocio.GRADING_LOG), ocio.GradingTone(ocio.GRADING_LIN)
    primary.saturation, tone.scontrast, hues = 1.2, 1.2, ocio.GradingHueCurve(ocio.GRADING_LOG)
    hues.hue_sat = ocio.GradingBSplineCurve([0, 1, 0.3, 1.3, 0.6, 0.8], ocio.HUE_SAT)
    transforms = [
        *(ocio.FixedFunctionTransform(getattr(ocio, f"FIXED_FUNCTION_{name}")) for name in plain),
        ocio.BuiltinTransform("ACES-OUTPUT - ACES2065-1_to_CIE-XYZ-D65 - SDR-VIDEO_1.0"),
        ocio.GradingPrimaryTransform(primary, ocio.GRADING_LOG, dynamic=True),
        ocio.GradingToneTransform(tone, ocio.GRADING_LIN),
        ocio.GradingHueCurveTransform(hues, ocio.GRADING_LOG),
    ]
    for direction in (FORWARD, INVERSE):
        function = function_of(config.getProcessor(ocio.GroupTransform(transforms), direction))
        modules = {name: each.text for name, each in function.symbols.items() if not isinstance(each, StaticTexture)}
        code = link(f"ocio/{function.name}", modules, REGISTRY.shader_roots).code
        assert code.count("\n") > 500
        open_device().create_shader_module(
            code=f"@group(0) @binding(0) var {function.name}_tables: texture_2d<f32>;{code}"
        )


@pytest.mark.parametrize(
    "glsl", ["float f(float x) { return tanh(x); }", "struct S { float x; };", "float f() { return"]
)
def test_glsl_that_cannot_be_translated_is_refused(glsl):
    with pytest.raises(LinkError, match="cannot be translated"):
        wgsl_from_glsl(glsl, "", {})
