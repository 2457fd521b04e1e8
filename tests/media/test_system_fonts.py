"""Characters that a text's fonts lack come from the system's, in colour too, or else are named."""

import io

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import newTable
from fontTools.ttLib.tables.sbixGlyph import Glyph
from fontTools.ttLib.tables.sbixStrike import Strike
from PIL import Image

import frameloom
from frameloom.graph.compiler.resolve import resolve
from frameloom.graph.nodes.resources import Texture
from frameloom.graph.nodes.settings import Settings
from frameloom.graph.nodes.sizes import FULL_SCREEN
from frameloom.media import system_fonts
from frameloom.passes.post.text_layout import layout_of
from support.graphs import chain, draw, frame, plan_of
from support.models import Model, flat
from support.volumes import spliced

CLAPPER, THUMB, TONE, KANJI = "\U0001f3ac", "\U0001f44d", "\U0001f3fd", "語"
FEEDS = {"color": Texture("color", "rgba16float", (64, 36), rule=FULL_SCREEN)}


def box(bottom, top):
    pen = TTGlyphPen(None)
    pen.moveTo((0, bottom))
    for point in ((0, top), (800, top), (800, bottom)):
        pen.lineTo(point)
    pen.closePath()
    return pen.glyph()


def write_font(path, characters, form="plain"):
    """Each character is a square of 0.8 em. In colour, its top half is red and its bottom half blue."""
    shapes = {".notdef": box(0, 10), "square": box(0, 800), "top": box(400, 800), "bottom": box(0, 400)}
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(shapes))
    font.setupCharacterMap(dict.fromkeys(map(ord, characters), "square"))
    font.setupGlyf(shapes)
    font.setupHorizontalMetrics(dict.fromkeys(shapes, (1000, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    if TONE in characters:
        font.addOpenTypeFeatures("feature ccmp { sub square square by square; } ccmp;")
    if form.startswith("COLR"):
        font.setupCPAL([[(1, 0, 0, 1), (0, 0, 1, 1)]])
        layers = [("top", 0), ("bottom", 1)]
        paints = [
            {"Format": 10, "Glyph": name, "Paint": {"Format": 2, "PaletteIndex": n, "Alpha": 1}} for name, n in layers
        ]
        font.setupCOLR({"square": layers if form == "COLRv0" else {"Format": 1, "Layers": paints}})
    elif form == "sbix":
        picture, png = Image.new("RGBA", (80, 80), "blue"), io.BytesIO()
        picture.paste("red", (0, 0, 80, 40))
        picture.save(png, "PNG")
        strike, font.font["sbix"] = Strike(ppem=100), newTable("sbix")
        strike.glyphs["square"] = Glyph(glyphName="square", graphicType="png ", imageData=png.getvalue())
        font.font["sbix"].strikes[100] = strike
    font.save(path)


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """The only folder of the system's fonts."""
    (tmp_path / "broken.ttf").write_bytes(b"not a font")
    monkeypatch.setattr(system_fonts, "font_folders", lambda: (tmp_path,))
    layout_of.cache_clear()
    yield tmp_path
    layout_of.cache_clear()


def titled(text):
    document = chain({"type": "text", "text": text, "size": 500, "x": 0, "y": 0, "shadow": 0, "tint": "#00ff00"})
    return frameloom.render(document, plate=np.zeros((108, 200), np.uint8))[..., :3]


def area_of(color, picture):
    return np.argwhere(np.abs(picture - np.array(color)).max(axis=2) < 40)


def test_characters_that_no_font_has_are_named(installed):
    with pytest.warns(UserWarning, match=f"{CLAPPER} U.1F3AC, {KANJI} U.8A9E, so boxes"):
        titled(f"a\u200d\ufe0f{CLAPPER} {KANJI}{CLAPPER}")


def test_a_character_comes_from_an_installed_font_in_the_texts_colour(installed, recwarn):
    write_font(installed / "LastResort.ttf", KANJI, "COLRv0")
    write_font(installed / "Plain.ttf", KANJI)
    assert len(area_of((0, 255, 0), titled(KANJI))) == pytest.approx(40 * 40, rel=0.06)
    assert len(recwarn) == 0


@pytest.mark.parametrize("form", ["COLRv0", "COLRv1", "sbix"])
def test_an_emoji_keeps_its_own_colours_and_joins_its_skin_tone(installed, form):
    write_font(installed / "A plain one.ttf", THUMB + TONE)
    write_font(installed / "Emoji.ttf", THUMB + TONE, form)
    picture = titled(f"{THUMB}{TONE}I")
    red, blue, green = (area_of(color, picture) for color in ((255, 0, 0), (0, 0, 255), (0, 255, 0)))
    assert (len(red), len(blue)) == pytest.approx((40 * 20, 40 * 20), rel=0.15)
    assert red[:, 0].max() < blue[:, 0].min()
    assert 50 < green[:, 1].min() < 60


def test_an_emoji_is_sharp_at_any_size_and_ties_no_plan_to_one(installed):
    write_font(installed / "Emoji.ttf", CLAPPER, "COLRv0")
    plate = np.zeros((216, 100, 3), np.float32)
    for size in (50, 525):  # the square's sides fall between pixels, and its middle too
        values = {"text": CLAPPER, "font": str(installed / "Emoji.ttf"), "size": size, "x": 0, "y": 0}
        document, side = chain({"type": "text", **values}), size * 4 // 25
        expected = np.zeros_like(plate)
        expected[: side // 2, :side, 0] = expected[side // 2 : side, :side, 2] = 1
        assert np.abs(draw(document, plate, linear=True)[..., :3] - expected).sum() < side
    small, large = (plan_of(document, size=size, feeds=FEEDS, is_exported=True) for size in ((64, 36), (640, 360)))
    assert large.frame(resolve(document, Settings()).nodes, 0).passes(small.guards)


def test_a_label_in_the_scene_has_colour_glyphs_too(installed):
    write_font(installed / "Emoji.ttf", CLAPPER, "COLRv0")
    scene = Model().square(flat((0, 0, 0))).head_on().write(installed / "a.gltf")
    label = spliced(frame(scene), "label", "taa.color", text=CLAPPER, mode="glow", size=[1, 1, 0.01], center=[0, 0, 0])
    picture = 255 * draw(label, size=(64, 64), port="label.color")[..., :3]
    red, blue = area_of((255, 0, 0), picture), area_of((0, 0, 255), picture)
    assert len(red) == pytest.approx(len(blue), rel=0.2)
    assert (len(red) > 150, red[:, 0].max() < blue[:, 0].min()) == (True, True)
