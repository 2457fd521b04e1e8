"""The coverage that the GPU works out from glyphs' outlines, against FreeType and against plain geometry."""

from itertools import pairwise

import freetype
import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen

from frameloom.paths import FONTS
from support.graphs import chain, draw

WIDTH, HEIGHT = 320, 108
FINER = 16


def cover(text, em, pen, font, height=HEIGHT, **values):
    """Draws text whose first glyph starts at `pen`, in pixels."""
    face = freetype.Face(str(font))
    top = pen[1] - em * face.ascender / face.units_per_EM
    node = {"type": "text", "text": text, "font": str(font), "size": em * 1080 / height, "shadow": 0, **values}
    document = chain({**node, "x": pen[0] / WIDTH, "y": top / height})
    return draw(document, np.zeros((height, WIDTH, 3), np.float32), linear=True)[..., 0]


def by_freetype(character, em, pen, font, height=HEIGHT):
    """Drawn too large and reduced, as FreeType flattens curves by up to a tenth of a pixel."""
    face = freetype.Face(str(font))
    face.set_char_size(round(64 * FINER * em))
    face.load_char(character, freetype.FT_LOAD_RENDER | freetype.FT_LOAD_NO_HINTING)
    bitmap, fine = face.glyph.bitmap, np.zeros((FINER * height, FINER * WIDTH), np.uint8)
    left, top = round(FINER * pen[0]) + face.glyph.bitmap_left, FINER * pen[1] - face.glyph.bitmap_top
    texels = np.ctypeslib.as_array(bitmap._FT_Bitmap.buffer, (bitmap.rows, bitmap.pitch))  # `buffer` is a slow list
    fine[top : top + bitmap.rows, left : left + bitmap.pitch] = texels
    return fine.reshape(height, FINER, -1).sum(axis=1).reshape(height, WIDTH, FINER).sum(axis=2) / (255 * FINER**2)


def polygon(*points):
    return [("moveTo", points[:1]), *(("lineTo", [point]) for point in points[1:]), ("closePath", [])]


def rectangle(left, bottom, right, top):
    return polygon((left, bottom), (right, bottom), (right, top), (left, top))


def disc(x, y, radius):
    """Four cubic curves, turned so that none is monotonic."""
    ends = radius * np.exp(1j * (0.5 + np.pi / 2 * np.arange(5)))
    arcs = [(a * (1 + 0.5523j), b * (1 - 0.5523j), b) for a, b in pairwise(ends)]
    arcs = [[(x + point.real, y + point.imag) for point in arc] for arc in arcs]
    return [("moveTo", arcs[-1][2:]), *(("curveTo", arc) for arc in arcs), ("closePath", [])]


SHAPES = {
    "S": [("moveTo", [(0, 0)]), ("curveTo", [(900, 100), (-300, 700), (700, 800)]), *polygon((0, 0), (800, 30))[1:]],
    "O": disc(400, 400, 390),
    "T": rectangle(310, 10, 490, 790) + rectangle(10, 610, 790, 790) + rectangle(10, 610, 790, 790),
    "t": polygon((310, 10), (490, 10), (490, 610), (790, 610), (790, 790), (10, 790), (10, 610), (310, 610)),
    "X": disc(300, 300, 290) + disc(520, 450, 270) + polygon((0, 700), (0, 640), (800, 20), (800, 90)),
    **{str(digit): rectangle(50, 0, 100 + 50 * digit, 100 + 70 * digit) for digit in range(10)},
}


@pytest.fixture(scope="module")
def cubic(tmp_path_factory):
    """A CFF font of `SHAPES`, whose digits differ in width."""
    names = {character: f"u{ord(character):04X}" for character in SHAPES}
    advances = {name: 150 + 50 * int(each) if each.isdigit() else 1000 for each, name in names.items()}
    font, programs = FontBuilder(1000, isTTF=False), {}
    for character, steps in {"": [], **SHAPES}.items():
        pen = T2CharStringPen(None, None)
        for method, points in steps:
            getattr(pen, method)(*points)
        programs[names.get(character, ".notdef")] = pen.getCharString()
    font.setupGlyphOrder(list(programs))
    font.setupCharacterMap({ord(character): name for character, name in names.items()})
    font.setupCFF("Shapes", {}, programs, {})
    font.setupHorizontalMetrics({name: (advances.get(name, 1000), 0) for name in programs})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    path = tmp_path_factory.mktemp("font") / "shapes.otf"
    font.save(path)
    return path


@pytest.mark.parametrize(
    ("character", "em", "x"), [("&", 1.5, 3.25), ("g", 10, 3.75), ("@", 10, 3), ("ü", 48, 3.5), ("8", 48, 3.25)]
)
def test_quadratic_outlines_cover_what_freetype_does(character, em, x):
    arguments = character, em, (x, 60), FONTS / "DejaVuSans.ttf"
    assert np.abs(cover(*arguments) - by_freetype(*arguments)).max() < 0.01


def test_large_text_starts_on_a_whole_pixel_and_is_solid_inside():
    font = FONTS / "DejaVuSans.ttf"
    drawn, expected = cover("&", 270, (3.3, 220), font, 540), by_freetype("&", 270, (3, 220), font, 540)
    assert np.abs(drawn - expected).max() < 0.01
    assert np.isin(drawn, (0, 1))[np.isin(expected, (0, 1))].mean() > 0.9995


@pytest.mark.parametrize("character", "SOX")
def test_cubic_outlines_cover_what_freetype_does_even_where_they_cross(cubic, character):
    arguments = character, 50, (20.25, 60), cubic
    assert np.abs(cover(*arguments) - by_freetype(*arguments)).max() < 0.015


def test_overlapping_contours_cover_what_their_union_does(cubic):
    overlapping, union = (cover(character, 30, (3.25, 60), cubic) for character in "Tt")
    assert np.allclose(overlapping, union, atol=1e-4)
    assert union.sum() == pytest.approx(30**2 * (0.18 * 0.6 + 0.78 * 0.18), rel=1e-4)


def test_digits_of_unequal_widths_are_spaced_as_if_typed(cubic):
    values = {"value": 1907.2846, "decimals": 3, "anchor": "top_right"}
    drawn = cover("O{value}O", 31, (300, 60), cubic, **values)
    assert drawn.sum() > 1000
    assert np.array_equal(drawn, cover("O1907.285O", 31, (300, 60), cubic, **values))
