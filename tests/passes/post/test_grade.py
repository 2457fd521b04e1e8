"""Each per-pixel node against numpy, in float64."""

import numpy as np
import pytest
from PIL import Image

import frameloom
from frameloom.gpu.device import open_device
from frameloom.graph.nodes.curves import evaluate
from frameloom.graph.nodes.ports import Socket
from frameloom.media.blue_noise import blue_noise_ranks
from support.graphs import LUMA, chain, decode, difference, draw, encode, feed, smoothstep, through
from support.textures import texture_of

COLORS = np.random.default_rng(0).random((36, 64, 3)).astype(np.float32) ** 2
Y, X = np.mgrid[:36, :64][..., None] + 0.5
OUT = np.hypot(X - 32, Y - 18) / np.hypot(32, 18)
TINT = decode([156, 120, 80])


def luma(color):
    return (color @ LUMA)[..., None]


def lightness(color):
    return encode(luma(color)) / 255


def noir(color):
    x = np.clip((lightness(color) - 0.1) / 0.9, 0, 1)
    return decode(255 * (x / 0.4) ** 2 / ((x / 0.4) ** 2 + ((1 - x) / 0.6) ** 2))


def gradient(color, stops):
    return decode(
        np.dstack([np.interp(lightness(color)[..., 0], np.linspace(0, 1, len(stops)), s) for s in np.transpose(stops)])
    )


def soft_light(a, b):
    lifted = np.where(a <= 0.25, ((16 * a - 12) * a + 4) * a, np.sqrt(a))
    return np.where(b <= 0.5, a - (1 - 2 * b) * a * (1 - a), a + (2 * b - 1) * (lifted - a))


CASES = [
    ("exposure", {"stops": -1.5}, lambda c: c * 2**-1.5),
    ("black", {"level": 0.1}, lambda c: (c - 0.1) / 0.9),
    ("saturation", {"amount": 1.6}, lambda c: luma(c) + 1.6 * (c - luma(c))),
    ("saturation", {"amount": 0, "weights": [1, 0, 1]}, lambda c: c[..., [0, 2]].mean(axis=2, keepdims=True)),
    ("contrast", {"amount": 1.4, "pivot": 0.3}, lambda c: 0.3 * (c / 0.3) ** 1.4),
    ("warmth", {"amount": 0.2}, lambda c: c * [1.2, 1, 0.8]),
    (
        "warmth",
        {"amount": 0.2, "kind": "luma_curve", "low": 0.1, "high": 0.5, "shadow": -1, "highlight": 2},
        lambda c: c * (1 + 0.2 * (3 * smoothstep(0.1, 0.5, luma(c)) - 1) * np.array([1, 0, -1])),
    ),
    (
        "lift_gamma_gain",
        {"lift": [0.1, 0, 0], "gamma": [1, 2, 1], "gain": [1, 1, 0.5]},
        lambda c: decode(255 * (encode(c) / 255 * [0.9, 1, 0.5] + [0.1, 0, 0]) ** [1, 0.5, 1]),
    ),
    (
        "curves",
        {"master": [[0, 1], [1, 0]], "red": [[0.25, 0], [0.75, 1]]},
        lambda c: decode(np.clip((255 - encode(c)) * [2, 1, 1] - [127.5, 0, 0], 0, 255)),
    ),
    ("bw", {"amount": 0.75}, lambda c: 0.25 * c + 0.75 * luma(c)),
    ("sepia", {}, lambda c: luma(c) * (TINT / (TINT @ LUMA) * (1 - 0.8 * luma(c)) + 0.8 * luma(c))),
    ("noir", {"contrast": 2, "crush": 0.1}, noir),
    ("duotone", {"shadow": "#102030", "highlight": "#f0c080"}, lambda c: gradient(c, [[16, 32, 48], [240, 192, 128]])),
    (
        "gradient_map",
        {"stops": ["#0000ff", "#ff0000", "#ffffff"]},
        lambda c: gradient(c, [[0, 0, 255], [255, 0, 0], [255] * 3]),
    ),
    ("posterize", {"levels": 4}, lambda c: decode(85 * np.round(encode(c) / 85))),
    ("vignette", {"strength": 0.9, "radius": 0.2, "outer": 0.8}, lambda c: c * (1 - 0.9 * smoothstep(0.2, 0.8, OUT))),
    (
        "vignette",
        {"kind": "power", "power": 3, "aspect": 0, "scale": 0.9},
        lambda c: c * (1 - 0.4 * (0.9 * np.hypot(X / 32 - 1, Y / 18 - 1) / 2**0.5) ** 3),
    ),
    ("scanlines", {"strength": 0.5}, lambda c: c * (1 + 0.5 * (-1) ** (Y - 0.5) * (1 - 0.6 * luma(c)))),
    ("aperture_grille", {"strength": 0.25}, lambda c: c * (0.75 + 0.75 * ((X - 0.5) % 3 == [0, 1, 2]))),
    ("dither", {"amplitude": 1}, lambda c: decode(encode(c) + (blue_noise_ranks()[:36, :, None] + 0.5) / 4096 - 0.5)),
]


@pytest.mark.parametrize(("type_name", "values", "reference"), CASES, ids=[case[0] for case in CASES])
def test_a_node_matches_its_reference_within_a_tenth_of_a_step(type_name, values, reference):
    assert difference(encode(through(type_name, COLORS, values)), encode(reference(COLORS.astype(float)))).max() < 0.1


BLENDS = {
    "normal": lambda a, b: b,
    "add": np.add,
    "subtract": lambda a, b: np.maximum(a - b, 0),
    "multiply": np.multiply,
    "screen": lambda a, b: 1 - (1 - a) * (1 - b),
    "darken": np.minimum,
    "lighten": np.maximum,
    "difference": lambda a, b: abs(a - b),
    "overlay": lambda a, b: decode(
        np.where(
            encode(a) <= 127.5, 2 * encode(a) * encode(b) / 255, 255 - 2 * (255 - encode(a)) * (255 - encode(b)) / 255
        )
    ),
    "soft_light": lambda a, b: decode(255 * soft_light(encode(a) / 255, encode(b) / 255)),
}


def branched(mode, mask, image):
    document = (
        chain({"type": "mix", "mode": mode, "amount": 0.8}).with_node("top", "image").with_node("mask", mask["type"])
    )
    document = document.with_values("top", path=str(image)).with_values(
        "mask", **{k: v for k, v in mask.items() if k != "type"}
    )
    wires = {"mix.other": "top.color", "mix.mask": "mask.mask"}
    wires |= {f"mask.{port}": f"input.{port}" for port in document.nodes["mask"].node_type.inputs.keys() - {"mask"}}
    for sink, source in wires.items():
        document = document.with_wire(Socket.parse(source), Socket.parse(sink))
    return document


@pytest.mark.parametrize("mode", BLENDS)
def test_a_second_image_is_blended_through_a_radial_mask_and_its_own_alpha(tmp_path, photo, mode):
    Image.fromarray(photo).save(tmp_path / "top.png")
    document = branched(mode, {"type": "radial_mask", "x": 0.25, "radius": 0.3, "softness": 0.5}, tmp_path / "top.png")
    cover = 0.8 * photo[..., 3:] / 255 * (1 - smoothstep(0.3, 0.8, np.hypot(X - 16, Y - 18) / 36))
    expected = COLORS + cover * (BLENDS[mode](COLORS, decode(photo[..., :3])) - COLORS)
    np.testing.assert_allclose(draw(document, COLORS, linear=True)[..., :3], expected, atol=3e-3)


@pytest.mark.parametrize(
    ("mask", "expected"),
    [
        ({"type": "luma_mask", "low": 0.6, "softness": 0.2}, smoothstep(0.4, 0.6, lightness(COLORS))),
        ({"type": "depth_mask", "far": 20, "softness": 30, "invert": True}, smoothstep(20, 50, X)),
    ],
)
def test_a_mask_selects_its_range(tmp_path, mask, expected):
    document = branched("normal", mask, tmp_path / "unused.png")
    np.testing.assert_allclose(
        draw(document, COLORS, feeds=feed("depth", X), port="mask.mask")[..., :1], expected, atol=1e-3
    )


def test_noir_spares_only_the_colour_that_it_is_told_to_keep():
    red, blue = through("noir", [[[0.5, 0.02, 0.02], [0.02, 0.02, 0.5]]], {"keep": "#e03030"})[0]
    assert red == pytest.approx([0.5, 0.02, 0.02])
    assert np.ptp(blue) == 0


def test_a_curve_passes_through_its_points_and_never_overshoots():
    points = (0, 0), (0.1, 0.6), (0.15, 0.62), (0.7, 0.62), (1, 1)
    assert evaluate(points, np.array(points)[:, 0]) == pytest.approx(np.array(points)[:, 1])
    assert np.diff(evaluate(points, np.linspace(0, 1, 999))).min() > -1e-12


def test_dither_keeps_a_level_between_two_steps_with_no_low_frequencies():
    pixels = draw(chain("dither"), np.full((64, 64), decode(100.25), np.float32))[..., 0].astype(float)
    assert (set(pixels.ravel()), pixels.mean()) == ({100, 101}, pytest.approx(100.25, abs=0.01))
    power = np.abs(np.fft.fft2(pixels - pixels.mean())) ** 2
    radius = np.hypot(*np.meshgrid(np.fft.fftfreq(64), np.fft.fftfreq(64)))
    assert power[radius < 0.15].mean() < 0.1 * power.mean()
    assert power.max() < 30 * power.mean()  # and no regular pattern


@pytest.mark.parametrize("gain", [0.05, 1, 30])
def test_auto_exposure_brings_the_geometric_mean_to_grey(gain):
    exposed = through("auto_exposure", gain * COLORS, {"centered": 0})
    assert np.exp(np.log(luma(exposed)).mean()) == pytest.approx(0.18, rel=0.01)


def test_auto_exposure_adapts_while_playing_and_meters_a_rendered_frame_alone():
    renderer = frameloom.Renderer(chain("auto_exposure"), device=open_device())
    levels = []
    for time, light in ((0, 0.1), (0.1, 0.4), (0.2, 0.4), (9, 0.4)):
        renderer.submit(time, inputs={"color": texture_of(open_device(), np.full((4, 4, 4), light, np.float16))})
        levels.append(decode(renderer.read()[0, 0, 0]))
    assert levels == pytest.approx(0.18 * 4 ** np.array([0, np.exp(-0.2), np.exp(-0.4), 0]), rel=0.02)
