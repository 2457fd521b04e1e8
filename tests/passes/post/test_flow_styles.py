"""The methods that follow a picture's flow or keep its hues, against numpy and closed forms."""

import numpy as np
import pytest

from frameloom import FrameloomWarning, render
from frameloom.graph.formats import presets
from frameloom.sdk.testing.checks import sweep_hostile_light
from support.graphs import chain, decode, difference, draw, encode, feed, through
from support.oklab import chroma_of, from_oklab, hue_between, oklab

Y, X = np.indices((1080, 96)) + 0.5  # as tall as 1080p, so that a size in pixels is one
FROM_CENTRE = np.hypot(X - 48, Y - 540)
FLARE = 0.001  # added to the light before it is converted to Oklab
FLOW = {"method": "flow"}
NEWER = {
    **dict.fromkeys(["cel", "outline", "comic", "modern_comic", "watercolor"], "flow"),
    "kuwahara": "anisotropic",
    "neon": "tubes",
    "pixelate": "art",
    "posterize": "lightness",
}


def grey(lightness):
    """The picture that the nodes read as this Oklab lightness."""
    return (lightness[..., None] ** 3 - FLARE) * np.ones(3)


def lightness_after(type_name, plate, values, **options):
    return oklab(through(type_name, plate, values, **options))[..., 0]


def ink_of(plate, values=None, **options):
    """The outline's coverage. Black ink is blended as the square root of light."""
    return 1 - np.sqrt(through("outline", plate, FLOW | {"ink": "#000000"} | (values or {}), **options) / plate)[..., 1]


def around_the_centre(image, radii):
    """Samples by angle and radius."""
    angles = np.radians(np.arange(0, 360, 3))[:, None]
    return image[np.int32(540 + radii * np.sin(angles)), np.int32(48 + radii * np.cos(angles))]


@pytest.mark.parametrize(("dark", "thickness"), [(0.6, 8), (0.3, 8), (0.3, 14)])
def test_a_line_lies_where_the_difference_of_gaussians_passes_its_threshold(dark, thickness):
    x, sigma = np.arange(-60, 60, 0.05), 0.45 * thickness
    step = np.interp(x, [-1.5, 1.5], [dark, 0.8])

    def blurred(deviation):
        kernel = np.exp(-0.5 * ((x[:, None] - x) / deviation) ** 2)
        return kernel @ step / kernel.sum(axis=1)

    narrow, wide = blurred(sigma), blurred(1.6 * sigma)
    line = x[(wide - narrow) / (0.111 * (0.25 + 1.1 * wide)) > 0.16 * np.sin(np.radians(25))]
    cover = ink_of(grey(np.interp(X - 60, x, step)), {"thickness": thickness})[500]
    assert cover.sum() == pytest.approx(np.ptp(line), rel=0.1)
    assert np.average(X[0] - 60, weights=cover) == pytest.approx(line.mean(), abs=0.6)


def test_a_faint_circle_in_noise_gets_an_unbroken_line_and_the_noise_gets_none():
    noise = np.random.default_rng(0).normal(0, 0.025, X.shape)
    plate = grey(np.where(FROM_CENTRE < 36, 0.5, 0.62) + noise)
    cover = ink_of(plate, {"thickness": 5})
    assert around_the_centre(cover, np.arange(29, 37)).max(axis=1).min() > 0.9
    assert cover[np.abs(FROM_CENTRE - 33) > 6].mean() < 0.002


def test_an_edge_of_hue_alone_gets_a_line_on_its_redder_side():
    plate = from_oklab(np.where(X[..., None] < 48, [0.65, 0.1, 0.02], [0.65, -0.08, 0.02]))
    inked = np.flatnonzero(ink_of(plate, {"thickness": 5})[500] > 0.5)
    assert 40 <= inked.min() <= 44 < inked.max() <= 47


def test_a_silhouette_is_drawn_outside_its_object_and_a_crease_astride():
    """A steep plane has a fold at x = 24, and ends at x = 64 in front of a far wall. Paint at x = 44 draws nothing."""
    geometry = feed("depth", np.where(X < 64, 1 / (1 - X / 100), 9))
    geometry |= feed("normal", np.where(X[..., None] < 24, [-0.7, 0, 0.7], [0.7, 0, 0.7]))
    cover = ink_of(grey(np.where(X < 44, 0.4, 0.8)), {"thickness": 4}, feeds=geometry)
    assert np.flatnonzero(cover[500] > 0.5).tolist() == [22, 23, 24, 25, 64, 65, 66, 67]


def test_lines_are_traced_from_the_guide():
    plate = np.float32(grey(np.where(X < 48, 0.55, 0.7)))
    flat = {"type": "posterize", "levels": 2}  # which makes both sides white
    guided = {"type": "outline", "thickness": 5, "inputs": {"guide": "input.color"}}
    assert draw(chain(flat, {"type": "outline", **FLOW}), plate + 0.1).min() == 255
    assert draw(chain(flat, guided | FLOW), plate + 0.1)[500, 44:48, 0].min() < 30
    with pytest.warns(FrameloomWarning, match="guide input has no effect"):
        render(chain(guided), plate=plate[:3, :3])


def test_the_abstraction_of_stripes_is_a_bilateral_filter_across_them():
    x = np.arange(96.0)
    stripes = np.where(x < 48, 0.45, 0.75) + 0.02 * np.sin(x / 1.3) + 0.02 * np.sin(x / 7)
    expected, steps = stripes, np.arange(-4, 5)[:, None]
    for sigma, spread in (3, 0.05), (14, 0.03), (4, 0.03):  # the passes along the stripes change nothing
        taps = np.interp(x + steps * sigma / 2 * 720 / 1080, x, expected)
        weights = np.exp(-(steps**2) / 8 - 0.5 * ((taps - expected) / spread) ** 2)
        expected = (weights * taps).sum(axis=0) / weights.sum(axis=0)
    # With a softness of 1 and the threshold midway, the bands change nothing either.
    unbanded = FLOW | {"softness": 1, "spec": 0, "shadow": 0, "threshold": encode(0.4655**3) / 255}
    result = lightness_after("cel", grey(np.tile(stripes, (720, 1))), unbanded)[300]
    assert np.abs(stripes - expected).max() > 0.025
    assert np.abs(result - expected).max() < 0.005  # half floats lose a little in each pass


def cube_root_of(code):
    return np.cbrt(decode(255 * code))


BLACK, WHITE = cube_root_of(0.11), cube_root_of(0.88)


@pytest.mark.parametrize(
    ("type_name", "values", "tones"),
    [
        ("cel", {"bands": 3, "spec": 0}, np.linspace(cube_root_of(0.2), 0.93, 3)),
        ("comic", {"levels": 5, "dots": 0}, np.linspace(0.3, 0.94, 5)),
        ("modern_comic", {"tone_steps": 3}, [0.13, *np.linspace(BLACK, WHITE, 7)[1::2], 0.7 + 0.3 * WHITE]),
    ],
)
def test_a_ramp_becomes_flat_tones_that_are_even_in_oklab(type_name, values, tones):
    result = lightness_after(type_name, grey(0.1 + 0.9 * Y / 1080), FLOW | values)[:, 48]
    on_tone = np.abs(result[:, None] - tones) < 0.004
    assert on_tone.any(axis=1).mean() > 0.93
    assert on_tone.sum(axis=0).min() > 60


def test_a_comics_dots_cover_more_as_the_picture_gets_darker_than_its_tone():
    tone, step = 0.3 + 0.64 * 2 / 3, 0.64 / 3
    for below in (0.1, 0.4):
        result = lightness_after("comic", grey(np.full(X.shape, (tone - below * step) / 1.035)), FLOW)
        covered = (tone - result.mean()) / (0.35 * 1.9 * step)
        assert covered == pytest.approx(np.pi * 0.46**2 * 2 * below, abs=0.04)


def waves(across):
    return 0.6 + 0.04 * np.sin(across / 2.6) + 0.03 * np.sin(across / 6.1)


def kuwahara_of_waves(across, radius):
    """The generalised Kuwahara filter, with polynomial weights, over an ellipse that is `radius` across the waves."""
    grid = np.array([(u, v) for u in range(-4, 5) for v in range(-4, 5) if abs(u) + abs(v) <= 6]) / 4
    angles = np.arange(8)[:, None] * np.pi / 4
    forward, aside = (grid[:, 0] * np.cos(turn) + grid[:, 1] * np.sin(turn) for turn in (angles, angles + np.pi / 2))
    weights = np.maximum(forward + 0.2 - 3 * aside**2, 0) ** 2 * 2 ** (-3 * (grid**2).sum(axis=1))
    weights /= weights.sum(axis=1, keepdims=True)
    samples = waves(across[:, None] + radius * grid[:, 1])
    means = samples @ weights.T
    trust = (1 + 4000 * (samples**2 @ weights.T - means**2)) ** -3
    return (trust * means).sum(axis=1) / trust.sum(axis=1)


@pytest.mark.parametrize("degrees", [0, 35, 110])
def test_anisotropic_kuwahara_halves_its_reach_across_the_flow(degrees):
    across = X * np.cos(np.radians(degrees)) + Y * np.sin(np.radians(degrees))
    values, inner = {"method": "anisotropic", "radius": 10, "strokes": 0}, np.s_[500:540, 30:66]
    result = lightness_after("kuwahara", grey(waves(across)), values)[inner].ravel()
    narrow, round_ = (np.abs(result - kuwahara_of_waves(across[inner].ravel(), radius)).mean() for radius in (5, 10))
    assert narrow < 0.002
    assert round_ > 0.008


@pytest.mark.parametrize("axis", [0, 1])
def test_strokes_run_along_the_flow_and_keep_the_level(axis):
    plate = grey(0.6 + 0.05 * np.sin((Y, X)[axis] / 25))
    bare, brushed = (lightness_after("kuwahara", plate, {"method": "anisotropic", "strokes": s}) for s in (0, 1))
    marks = brushed - bare
    across, along = (np.abs(np.diff(marks, axis=each)).mean() for each in (axis, 1 - axis))
    assert marks.std() > 0.008
    assert abs(marks.mean()) < 0.004
    assert across > 2 * along


def test_kuwahara_flattens_a_grey_speck_and_keeps_a_red_one():
    plate = grey(np.full(X.shape, 0.6))
    plate[300:304, 46:50], plate[700:704, 46:50] = 0.53**3, (0.5, 0.04, 0.03)
    result = oklab(through("kuwahara", plate, {"method": "anisotropic", "radius": 14, "strokes": 0}))
    assert result[302, 48, 0] > 0.58
    assert result[702, 48] == pytest.approx(oklab(plate[702, 48]), abs=0.04)


@pytest.mark.parametrize("inside", [0.1, 0.45])
def test_a_neon_tube_follows_a_circle_at_one_width_whatever_the_contrast(inside):
    plate = grey(np.interp(FROM_CENTRE, [33.5, 34.5], [inside, 0.8]))
    plate[200:206, 45:51] = 0  # a speck, which is too short for a tube
    result = through("neon", plate, {"method": "tubes", "thickness": 8, "glow": 1, "ground": 0, "tint": "#ff0000"})
    result = result[:, :38]  # the part in the first tint
    on_tube, radius = result[..., 0] > 0.42, FROM_CENTRE[:, :38]
    middle = radius[on_tube].mean()
    assert middle == pytest.approx(34, abs=1)  # smoothing pulls so tight a bend slightly inward
    from_middle = np.abs(radius - middle)
    assert on_tube[from_middle < 3.3].all()
    assert not on_tube[from_middle > 4.5].any()
    core, glass, glow = (result[np.abs(from_middle - away) < 0.4].mean(axis=0) for away in (0, 3, 9))
    assert core[1] > 0.6 * core[0]
    assert glass[1] < 0.1 * glass[0]
    assert 0.02 < glow[0] < 0.2


COLORS = decode(np.random.default_rng(0).integers(30, 200, (18, 30, 3)))


def test_posterize_scales_each_colour_to_the_nearest_lightness():
    lightness = oklab(COLORS)[..., :1]
    position = (lightness - 0.1) / 0.9 * 7
    expected = COLORS * ((0.1 + 0.9 * position.round() / 7) / lightness) ** 3
    clear_of_steps = np.abs(position[..., 0] % 1 - 0.5) > 0.01
    result = through("posterize", COLORS, {"method": "lightness", "levels": 8})
    assert np.abs(encode(result) - encode(expected))[clear_of_steps].max() < 1


def test_pixel_art_takes_its_colours_from_ramps_of_one_hue():
    source, result = oklab(COLORS), oklab(through("pixelate", COLORS, {"method": "art", "levels": 10}))
    colorful = chroma_of(source) > 0.08
    assert np.median(np.abs(result[..., 0] - 0.1 * np.round(source[..., 0] / 0.1))) < 0.002
    assert np.percentile(hue_between(source, result)[colorful], 95) < 5.5
    hues = np.degrees(np.arctan2(result[..., 2], result[..., 1]))[colorful]
    assert np.median(np.abs((hues + 4) % 8 - 4)) < 0.5


def test_pixel_art_keeps_an_edge_hard_and_a_sky_blue():
    plate = grey(np.where(X < 46, 0.3, 0.9))  # a quarter of the block from 40 to 48 is light
    assert lightness_after("pixelate", plate, {"method": "art"})[500, 44] == pytest.approx(0.3, abs=0.01)
    sky, palette = np.full(COLORS.shape, decode([140, 178, 205])), ["#8fbf9a", "#5a8cc0"]
    for method, taken in ("mosaic", [0x8F, 0xBF, 0x9A]), ("art", [0x5A, 0x8C, 0xC0]):
        assert encode(through("pixelate", sky, {"method": method, "palette": palette})[0, 0]).round().tolist() == taken


def test_watercolor_keeps_the_hue_as_the_paint_thins():
    orange = np.full(COLORS.shape, decode([230, 110, 20]))
    thinned = {method: oklab(through("watercolor", orange, {"method": method})) for method in ("isotropic", "flow")}
    assert hue_between(thinned["isotropic"], oklab(orange)).mean() > 8
    assert hue_between(thinned["flow"], oklab(orange)).max() < 2
    assert thinned["flow"][..., 0].mean() > oklab(orange)[0, 0, 0] + 0.04


def test_cavity_can_leave_ridges_alone():
    plate = grey(np.where(X < 48, 0.5, 0.8))
    change = (through("cavity", plate, {"ridges": 0}) - plate)[500, :, 0]
    assert change.min() < -0.03
    assert change.max() < 1e-3


@pytest.mark.parametrize(("type_name", "method"), NEWER.items())
def test_the_newer_methods_survive_hostile_light(type_name, method):
    assert sweep_hostile_light(chain({"type": type_name, "method": method}), type_name) == []


@pytest.mark.parametrize("name", ["cel", "kuwahara", "neon", "pixel", "watercolor"])
def test_colour_that_is_hidden_changes_nothing_that_is_seen(name):
    y, x = np.indices((64, 64))
    is_seen = np.hypot(x - 30, y - 34) < 20
    subject = np.dstack([4 * x, 4 * y, np.where(x < 30, 40, 200), np.full(x.shape, 255)])
    hidden = np.dstack([255 * (x // 5 % 2), 0 * x, 255 * (y // 7 % 2), 0 * x])
    plates = (np.uint8(np.where(is_seen[..., None], subject, each)) for each in (hidden, 0))
    assert difference(*(draw(presets.load(name), plate) for plate in plates))[is_seen].max() <= 1
