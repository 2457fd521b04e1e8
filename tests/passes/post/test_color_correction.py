"""The colourist's nodes, against published values and Python's own colorsys."""

import colorsys

import numpy as np
import pytest

from frameloom.graph.nodes.node import NODE_TYPES
from frameloom.graph.nodes.ports import Socket
from support.graphs import LUMA, chain, decode, draw, encode, smoothstep, through

COLORS = np.random.default_rng(0).random((36, 64, 3)).astype(np.float32) ** 2
HSV = np.apply_along_axis(lambda rgb: colorsys.rgb_to_hsv(*rgb), 2, encode(COLORS) / 255)
GREYS = np.broadcast_to(np.linspace(0, 1, 64)[:, None], COLORS.shape)
XYZ_FROM_RGB = np.array(
    [[0.4124564, 0.3575761, 0.1804375], [0.2126729, 0.7151522, 0.072175], [0.0193339, 0.119192, 0.9503041]]
)
# Bradford matrices to D65, as Bruce Lindbloom tabulates them.
TO_D65 = {
    2856: [[0.8446965, -0.1179225, 0.3948108], [-0.1366303, 1.1041226, 0.1291718], [0.0798489, -0.1348999, 3.1924009]],
    5003: [[0.9555766, -0.0230393, 0.0631636], [-0.0282895, 1.0099416, 0.0210077], [0.0122982, -0.020483, 1.3299098]],
}


def node(type_name, **values):
    return NODE_TYPES[type_name](**values)


def flat(color):
    return np.broadcast_to(np.float32(color), COLORS.shape)


def matte(plate, values):
    document = chain().with_node("key", "qualifier").with_values("key", **values)
    document = document.with_wire(Socket("input", "color"), Socket("key", "color"))
    return draw(document, np.float32(plate), port="key.mask", linear=True)[..., 0]


@pytest.mark.parametrize("kelvin", TO_D65)
def test_white_balance_is_the_bradford_adaptation_from_illuminants_a_and_d50(kelvin):
    expected = COLORS @ (np.linalg.inv(XYZ_FROM_RGB) @ TO_D65[kelvin] @ XYZ_FROM_RGB).T
    assert np.allclose(through("white_balance", COLORS, {"temperature": kelvin}), expected, rtol=4e-3, atol=4e-3)


def test_a_positive_tint_makes_grey_magenta_and_keeps_its_luminance():
    red, green, blue = color = through("white_balance", flat(0.5), {"tint": 30})[0, 0]
    assert green < 0.49 < 0.52 < min(red, blue)
    assert color @ LUMA == pytest.approx(0.5, abs=0.005)


@pytest.mark.parametrize("cast", [(1, 0.6, 0.25), (0.7, 0.85, 1.2), (0.8, 1, 0.75), (1, 0.8, 1), (1, 0.72, 0.5)])
def test_one_pick_makes_a_cast_grey_neutral(cast):
    grey = 0.3 * np.array(cast)
    balanced = through("white_balance", flat(grey), node("white_balance").picked("Pick Grey", grey[None]))[0, 0]
    assert np.ptp(encode(balanced)) < 0.5
    assert balanced[1] == pytest.approx(grey @ LUMA, rel=0.005)


@pytest.mark.parametrize(("color", "cause"), [((0, 0, 0), "dark"), ((0, 1, 0), "colourful"), ((1, 0, 0), "colourful")])
def test_a_pick_that_cannot_be_grey_is_refused(color, cause):
    with pytest.raises(ValueError, match=cause):
        node("white_balance").picked("Pick Grey", np.array([color], float))


def test_the_wheels_masters_are_lift_gamma_gain_and_offset():
    values = {"lift_master": 0.1, "gamma_master": 1.4, "gain_master": 0.8, "offset_master": 0.05}
    x = encode(COLORS) / 255
    expected = decode(255 * (0.1 * (1 - x) + 0.8 * x + 0.05) ** (1 / 1.4))
    assert np.allclose(through("wheels", COLORS, values), expected, atol=1e-3)


@pytest.mark.parametrize(("wheel", "most_at"), [("lift", 0), ("gamma", 7), ("gain", 63), ("offset", None)])
def test_a_wheel_moves_its_own_tones_the_way_the_vectorscope_shows_and_keeps_luma(wheel, most_at):
    plate = 0.02 + 0.7 * GREYS
    graded = encode(through("wheels", plate, {wheel: [-0.3, 0.4]})[0]) / 255
    luma = graded @ LUMA
    cb, cr = (graded[:, 2] - luma) / 1.8556, (graded[:, 0] - luma) / 1.5748
    assert np.allclose(np.degrees(np.arctan2(cr, cb)), np.degrees(np.arctan2(0.4, -0.3)), atol=3)
    assert np.allclose(luma, encode(plate[0, :, 0]) / 255, atol=0.004)
    assert np.ptp(cr) < 1e-3 if most_at is None else abs(cr.argmax() - most_at) <= 2


def test_the_channel_mixer_is_a_matrix_and_can_keep_greys():
    rows = {"red": [0.2, 0.9, -0.3], "green": [0, 1.2, 0.1], "blue": [1, 0, 0]}
    expected = COLORS @ np.transpose(list(rows.values())) + (0.01, 0, -0.02)
    assert np.allclose(through("channel_mixer", COLORS, rows | {"offset": [0.01, 0, -0.02]}), expected, atol=1e-3)
    assert np.allclose(through("channel_mixer", GREYS, rows | {"keep_grey": True}), GREYS, atol=1e-3)


def test_a_hue_shift_matches_colorsys():
    turned = np.apply_along_axis(lambda hsv: colorsys.hsv_to_rgb((hsv[0] + 100 / 360) % 1, *hsv[1:]), 2, HSV)
    assert np.abs(encode(through("hue_curves", COLORS, {"shift": 100})) - 255 * turned).max() < 0.5


def test_raising_the_red_point_turns_red_to_orange_and_nothing_else():
    points = [[x, 30 * (x == 0)] for x, _ in node("hue_curves").hue]
    assert np.allclose(encode(through("hue_curves", flat((1, 0, 0)), {"hue": points})), (255, 127.5, 0), atol=0.5)
    changed = np.abs(encode(through("hue_curves", COLORS, {"hue": points})) - encode(COLORS)).max(axis=2) > 0.5
    from_red = 360 * np.minimum(HSV[..., 0], 1 - HSV[..., 0])
    assert not changed[from_red > 30].any()
    assert changed[(from_red < 20) & (HSV[..., 1] * HSV[..., 2] > 0.1)].all()  # on both sides, as the curve wraps


def test_hue_against_saturation_keeps_luma_and_hue_and_hue_against_luma_spares_greys():
    x = encode(COLORS)
    paler = encode(through("hue_curves", COLORS, {"saturation": [[100, 0.5]]}))
    assert np.abs(paler - (x + (x @ LUMA)[..., None]) / 2).max() < 0.5
    richer = through("hue_curves", 0.3 * COLORS, {"saturation": [[100, 2]]})
    assert richer.min() > -1e-6
    darker = encode(through("hue_curves", COLORS, {"luma": [[100, 0.5]]}))
    assert np.abs(darker - x * (1 - HSV[..., 1:2] / 2))[HSV[..., 2] > 0.04].max() < 0.5
    everything = {"hue": [[0, 150]], "saturation": [[0, 2]], "luma": [[0, 0]]}
    assert np.allclose(through("hue_curves", 4 * GREYS, everything), 4 * GREYS, rtol=2e-3)


def test_the_qualifier_is_the_product_of_three_soft_ranges_and_its_hue_wraps():
    values = {"hue": 350, "hue_width": 60, "hue_soft": 40, "sat_low": 0.4, "sat_high": 0.7, "luma_high": 0.5}
    apart, luma = np.abs((360 * HSV[..., 0] - 350 + 180) % 360 - 180), encode(COLORS) @ LUMA / 255
    expected = smoothstep(70, 30, apart) * smoothstep(0.65, 0.5, luma)
    expected *= smoothstep(0.25, 0.4, HSV[..., 1]) * smoothstep(0.85, 0.7, HSV[..., 1])
    assert np.allclose(matte(COLORS, values), expected, atol=0.01)
    assert np.allclose(matte(COLORS, values | {"invert": True}), 1 - expected, atol=0.01)


def test_the_qualifiers_eyedroppers_select_the_picked_colours_and_no_others():
    colors = decode([[200, 30, 40], [120, 25, 15], [190, 170, 30], [40, 90, 200], [128, 128, 128], [230, 200, 200]])
    plate = np.resize(colors, COLORS.shape)
    reds = node("qualifier").picked("Pick", colors[:2])
    assert matte(plate, reds)[0, :6].round(2).tolist() == [1, 1, 0, 0, 0, 0]
    with_yellow = node("qualifier", **reds).picked("Add", colors[2:3])
    assert matte(plate, with_yellow)[0, :6].round(2).tolist() == [1, 1, 1, 0, 0, 0]
    assert matte(plate, node("qualifier").picked("Pick", colors[4:5]))[0, :6].round(2).tolist() == [0] * 4 + [
        1,
        0,
    ]


@pytest.mark.parametrize("unwanted", [(200, 130, 30), (220, 150, 150), (60, 8, 10)])  # by hue, saturation and luma
def test_the_qualifier_leaves_a_colour_out_and_keeps_the_others(unwanted):
    colors = decode([[200, 30, 40], [170, 35, 25], unwanted])
    wide = node("qualifier").picked("Pick", colors)
    narrowed = wide | node("qualifier", **wide).picked("Remove", colors[2:])
    assert matte(np.resize(colors, COLORS.shape), narrowed)[0, :3].round(2).tolist() == [1, 1, 0]
    with pytest.raises(ValueError, match="not selected"):
        node("qualifier", **wide).picked("Remove", decode([[0, 200, 200]]))


def test_cleaning_stretches_the_matte_between_its_two_levels():
    soft = {"hue_soft": 120, "sat_soft": 0.5}
    expected = np.clip((matte(COLORS, soft) - 0.2) / 0.5, 0, 1)
    assert np.allclose(matte(COLORS, soft | {"clean_black": 0.2, "clean_white": 0.3}), expected, atol=3e-3)
