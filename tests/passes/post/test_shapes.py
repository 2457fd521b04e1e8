"""Shape masks, the transform and the crops, against closed forms and Pillow."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from frameloom.graph.nodes.node import NODE_TYPES
from support.graphs import chain, draw, smoothstep, through

COLORS = np.random.default_rng(0).random((36, 64, 3)).astype(np.float16).astype(np.float32)
Y, X = np.mgrid[:36, :64] + 0.5
CONCAVE = [(-0.4, -0.3), (0.5, -0.35), (0.0, 0.0), (0.3, 0.4), (-0.45, 0.2)]
PLACED = {"x": 0.45, "y": 0.55, "rotation": 25, "width": 0.9, "height": 0.4, "roundness": 0.5, "points": CONCAVE}


def mask(**values):
    document = chain().with_node("shape", "shape_mask").with_values("shape", **values)
    return draw(document, COLORS, port="shape.mask", linear=True)[..., 0]


def outlines_in_pixels(**values):
    """The lines that the viewport draws, as complex numbers."""
    lines = NODE_TYPES["shape_mask"](**values).outlines(64 / 36)
    return [
        36 * (np.array(line) @ (1, 1j)) * np.exp(1j * np.radians(25)) + complex(0.45 * 64, 0.55 * 36) for line in lines
    ]


def coverage(outline):
    image = Image.new("L", (64 * 16, 36 * 16))
    ImageDraw.Draw(image).polygon([(16 * at.real - 0.5, 16 * at.imag - 0.5) for at in outline], 255)
    return np.asarray(image.reduce(16)) / 255


@pytest.mark.parametrize("shape", ["ellipse", "rectangle", "polygon"])
def test_a_hard_shape_covers_what_pillow_fills_within_its_outline(shape):
    values = PLACED | {"shape": shape, "feather": 0}
    drawn, filled = mask(**values), coverage(outlines_in_pixels(**values)[0])
    assert np.abs(drawn - filled).max() < 0.4
    assert drawn.sum() == pytest.approx(filled.sum(), rel=0.02)
    assert np.allclose(mask(**values, invert=True), 1 - drawn, atol=1e-3)


def test_an_ellipse_has_its_area_and_a_circle_fades_over_its_feather():
    assert mask(**PLACED, feather=0).sum() == pytest.approx(np.pi * 0.45 * 0.2 * 36**2, rel=0.01)
    expected = smoothstep(9 + 7.2 + 0.5, 9 - 0.5, np.hypot(X - 32, Y - 18))
    assert np.allclose(mask(y=0.5, width=0.5, height=0.5, feather=0.2), expected, atol=2e-3)


@pytest.mark.parametrize("shape", ["rectangle", "polygon"])
def test_the_feather_follows_the_distance_from_the_outline(shape):
    values = PLACED | {"shape": shape, "feather": 0.25}
    outline = outlines_in_pixels(**values)[0]
    along = np.linspace(outline[:-1], outline[1:], 40 if shape == "rectangle" else 200).ravel()
    distance = np.abs((X + 1j * Y)[..., None] - along).min(axis=2)
    outside = coverage(outline) == 0
    assert np.allclose(mask(**values)[outside], smoothstep(9.5, -0.5, distance)[outside], atol=0.01)


def test_a_gradient_turned_clockwise_by_a_right_angle_selects_the_right():
    expected = smoothstep(32 - 18.5, 32.5, X)
    assert np.allclose(mask(shape="gradient", rotation=90 + 3 * 360, feather=0.5), expected, atol=2e-3)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"flip_x": True}, COLORS[:, ::-1]),
        ({"flip_y": True}, COLORS[::-1]),
        ({"rotation": 180}, COLORS[::-1, ::-1]),
        ({"x": 0.75}, np.pad(COLORS[:, :48], ((0, 0), (16, 0), (0, 0)))),
        ({"x": 0.75, "edges": "extend"}, np.pad(COLORS[:, :48], ((0, 0), (16, 0), (0, 0)), "edge")),
        ({"x": 0.75, "edges": "mirror"}, np.pad(COLORS[:, :48], ((0, 0), (16, 0), (0, 0)), "symmetric")),
        ({"y": 0.75, "edges": "repeat"}, np.roll(COLORS, 9, axis=0)),
        ({"rotation": 90}, np.pad(np.rot90(COLORS[:, 14:50], -1), ((0, 0), (14, 14), (0, 0)))),
        ({"scale": 0.5}, np.pad(COLORS.reshape(18, 2, 32, 2, 3).mean(axis=(1, 3)), ((9, 9), (16, 16), (0, 0)))),
    ],
)
def test_a_transform_by_whole_pixels_is_exact(values, expected):
    assert np.allclose(through("transform", COLORS, values), expected, atol=5e-3)


def test_an_enlargement_matches_pillows_bicubic_and_never_rings_below_black():
    smooth = np.float32(0.5 + 0.4 * np.sin(X * 0.9) * np.cos(Y * 0.7))
    expected = Image.fromarray(smooth).resize((64, 36), Image.Resampling.BICUBIC, box=(24, 9, 40, 27))
    enlarged = through("transform", np.dstack([smooth] * 3), {"scale": 2, "stretch": 2})[..., 0]
    assert np.abs(enlarged - np.asarray(expected)).max() < 0.004
    assert through("transform", 1000 * (COLORS > 0.98), {"scale": 2}).min() >= 0


def test_transparent_edges_leave_the_pictures_own_colour_beside_them():
    document = chain({"type": "transform", "rotation": 30, "scale": 0.5, "edges": "transparent"})
    drawn = draw(document, 0 * COLORS + 0.5, linear=True)
    assert drawn[..., 3].sum() == pytest.approx(32 * 18, rel=0.01)
    assert np.allclose(drawn[drawn[..., 3] > 0.01, :3], 0.5, atol=2e-3)


def test_a_crop_fills_whole_pixels_or_clears_them():
    values = {"left": 0.1, "top": 0.25, "right": 0.5, "bottom": 0, "fill": "#ff0000"}
    inside = ((X > 6) & (X < 32) & (Y > 9))[..., None]
    assert np.allclose(through("crop", COLORS, values), np.where(inside, COLORS, (1, 0, 0)))
    cleared = draw(chain({"type": "crop", **values, "transparent": True}), COLORS, linear=True)
    assert np.allclose(cleared * cleared[..., 3:], inside * np.dstack([COLORS, inside]))


@pytest.mark.parametrize(("aspect", "inside"), [(2.39, np.abs(Y - 18) < 13), (1, np.abs(X - 32) < 18)])
def test_a_letterbox_leaves_a_window_of_its_aspect_ratio_even_over_a_clear_picture(aspect, inside):
    assert np.allclose(through("letterbox", COLORS, {"aspect": aspect}), COLORS * inside[..., None])
    clear = np.dstack([COLORS, 0 * X]).astype(np.float32)
    assert np.array_equal(draw(chain({"type": "letterbox", "aspect": aspect}), clear, linear=True)[..., 3], ~inside)
