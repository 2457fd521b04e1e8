import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from frameloom import FrameloomError, PresetError
from frameloom.export.preset import export_preset
from frameloom.media.fonts import fonts_from
from frameloom.media.typesetting import Span, typeset
from frameloom.media.writing import write_image
from frameloom.paths import FONTS
from support.graphs import chain, changed, draw, frame, parse, plan_of, plate_feed, played, shared_engine
from support.models import Model, flat
from support.volumes import spliced

SHIPPED = FONTS / "DejaVuSans.ttf"
BLACK = np.zeros((108, 320, 3), np.float32)


def titled(text, **values):
    return chain({"type": "text", "text": text, "size": 400, "x": 0, "y": 0, "shadow": 0, **values})


def cover(document, **choices):
    return draw(document, BLACK, linear=True, **choices)[..., 0]


def by_pillow(text, em, size, corner):
    """Drawn eight times too large, so that its hinting does not count."""
    image, font = Image.new("L", (8 * size[0], 8 * size[1])), ImageFont.truetype(SHIPPED, 8 * em)
    ImageDraw.Draw(image).text((8 * corner[0], 8 * corner[1]), text, 255, font, anchor="ls")
    return np.asarray(image.reduce(8)) / 255


def glyphs(text, *paths):
    return [placed.glyph for placed in typeset((Span(text),), fonts_from(*paths)).glyphs]


def test_text_covers_what_pillow_draws():
    drawn, expected = cover(titled("Hung 47 gems")), by_pillow("Hung 47 gems", 40, (320, 108), (0, 37))
    assert drawn.sum() == pytest.approx(expected.sum(), rel=0.02)
    assert np.abs(drawn - expected).sum() < 0.1 * expected.sum()


@pytest.mark.parametrize(("anchor", "axis", "at"), [("right", 1, 160), ("bottom", 0, 54), ("top_left", 1, None)])
def test_the_anchor_is_where_x_and_y_say(anchor, axis, at):
    inked = np.argwhere(cover(titled("Ty", x=0.5, y=0.5, anchor=anchor)) > 0.5)[:, axis]
    assert abs(inked.max() - at) <= 3 if at else abs(inked.min() - 160) <= 1


def test_it_is_shaped():
    def width(text):
        return typeset((Span(text),), fonts_from()).width

    assert width("AV") < width("A") + width("V")
    assert len(glyphs("fi")) == 1
    assert glyphs("e\u0301") == glyphs("é")
    assert not set(glyphs("سلم")) & set(glyphs("س ل م"))  # joined forms
    a, b, c, one, two, space, alef, bet = (glyphs(each)[0] for each in "abc12 אב")
    assert glyphs("a אב 12 c") == [a, space, one, two, space, bet, alef, space, c]
    assert glyphs("אב ab") == [a, b, space, bet, alef]


def test_a_users_font_is_used_and_what_it_lacks_falls_back(tmp_path):
    from fontTools import subset

    subset.main([str(SHIPPED), "--text=AB", f"--output-file={tmp_path / 'two.ttf'}"])
    own, shipped = fonts_from(str(tmp_path / "two.ttf"))
    assert [font for font, _ in glyphs("AΩB", str(tmp_path / "two.ttf"))] == [own, shipped, own]
    assert np.array_equal(cover(titled("AΩB", font=str(tmp_path / "two.ttf"))), cover(titled("AΩB")))
    with pytest.raises(FrameloomError, match="font file"):
        export_preset(titled("A", font=str(tmp_path / "two.ttf")))


@pytest.mark.parametrize(
    ("data", "cause"), [(None, "no such font"), (b"", "not a TrueType"), (b"plain words", "not a TrueType")]
)
def test_a_bad_font_is_named(tmp_path, data, cause):
    if data is not None:
        (tmp_path / "bad.ttf").write_bytes(data)
    with pytest.raises(PresetError, match=cause):
        plan_of(titled("A", font=str(tmp_path / "bad.ttf")), feeds=plate_feed())


def test_fields_show_numbers_and_all_else_stays_text():
    timed = titled("{timecode} {frame}\r\n{value} {time} {0} {x!r", size=200, rate=24, value=-2.5, decimals=1)
    spelled = titled("01:01:01:12 87876\n-2.5 3661.5 {0} {x!r", size=200)
    assert np.array_equal(cover(timed, time=3661.5), cover(spelled))
    assert not cover(titled("")).any()
    with pytest.raises(PresetError, match="2,000 characters"):
        cover(titled("a" * 2001))
    assert cover(titled("lorem ipsum " * 8 + "\n" * 4 + "\n".join(["W" * 90] * 20), size=40)).max() > 0.5


@pytest.mark.parametrize("key", ["value", "text"])
def test_a_number_that_changes_every_frame_uploads_no_glyphs(key):
    engine, document = shared_engine(), titled("Lap {value}" if key == "value" else "Lap 0")
    pictures = [cover(document)]
    program, settings = engine.executor.programs[0], engine._loaded[1]
    for number in (7, 1234, 98650):
        engine.load(changed(document, **{f"text__{key}": number if key == "value" else f"Lap {number}"}), settings)
        engine.draw(0, 0)
        pictures.append(engine.read()[..., 0])
    assert engine.executor.programs[0] is program
    engine.load(changed(document, text__text="Łąka"), settings)
    engine.draw(0, 0)
    assert np.array_equal(engine.read()[..., 0], cover(titled("Łąka")))
    assert np.array_equal(pictures[-1], cover(titled("Lap 98650")))


@pytest.mark.parametrize(
    ("text", "spelled"),
    [
        ("אב {value} גד {frame}", "אב -2.5 גד 90"),
        ("a אב {value} c", "a אב -2.5 c"),
        ("{frame}{frame}|{value}\n\nwider than that", "9090|-2.5\n\nwider than that"),
        ("i\n{timecode}\n{time}", "i\n00:00:01:30\n1.5"),
    ],
)
def test_a_field_is_ordered_and_aligned_as_its_number_would_be_if_typed(text, spelled):
    values = {"size": 200, "anchor": "top", "x": 0.5}
    drawn = cover(titled(text, value=-2.5, decimals=1, **values), time=1.5)
    assert drawn.sum() > 100
    assert np.array_equal(drawn, cover(titled(spelled, **values)))


def test_size_can_have_keyframes():
    document = titled("Ag", shadow=1, keyframes={"size": [[0, 100], [1, 500]]})
    plate = np.full_like(BLACK, 0.5)
    assert np.array_equal(draw(document, plate, time=0.75), draw(titled("Ag", shadow=1), plate))


def test_the_longest_text_is_drawn_to_its_last_glyph():
    drawn = cover(titled("\n".join(["." * 99] * 19 + ["." * 99 + "W"]), size=40))
    last = cover(titled("\n" * 19 + "." * 99 + "W", size=40))
    assert last[89:, 126:].max() > 0.3
    assert np.array_equal(drawn[89:], last[89:])


def test_glyphs_beyond_the_limit_are_said_to_be_left_out():
    assert "left out" in plan_of(titled("\t" * 501), feeds=plate_feed()).hints.warnings[0]


def test_before_the_tape_it_is_torn_and_after_it_crisp():
    title, tape = {"type": "text", "size": 400, "shadow": 0}, {"type": "tape", "strength": 1}
    solid = cover(chain(title)) == 1
    assert solid.sum() > 200
    assert (cover(chain(tape, title), time=1)[solid] == 1).all()
    assert (cover(chain(title, tape), time=1)[solid] == 1).mean() < 0.2


@pytest.fixture(scope="module")
def sign(tmp_path_factory):
    model = Model().square(flat([1, 1, 1]), name="board", scale=[1, 0.3, 1])
    model.square(flat([0, 1, 0]), translation=[0.9, 0, 0.2], scale=[0.15, 0.4, 1])
    view = {"camera__view": "free", "camera__position": [0, 0, 2], "camera__target": [0, 0, 0], "camera__fov": 22}
    document = frame(model.write(tmp_path_factory.mktemp("sign") / "sign.gltf"), cascades__bypass=True, **view)
    return spliced(document, "label", "taa.color", within="board", text="Hung 47", tint=[0, 0, 0])


def test_a_label_covers_what_pillow_draws_and_is_hidden_by_what_is_before_it(sign):
    picture = draw(sign, size=(192, 64), port="label.color")
    block, font = typeset((Span("Hung 47"),), fonts_from()), fonts_from()[0]
    em = 2 / block.width * 32 / (2 * np.tan(np.radians(11)))
    corner = 96 - em * block.width / 2, 32 + em * (font.ascent - block.height / 2)
    expected = by_pillow("Hung 47", em, (192, 64), corner)[10:54, 16:160]
    assert np.abs(1 - picture[10:54, 16:160, 0] - expected).sum() < 0.1 * expected.sum()
    assert (picture[10:54, 168:176, 1] > 0.99).all()
    assert (
        draw(changed(sign, camera__position=[0, 0, -2]), port="label.color")
        == draw(changed(sign, camera__position=[0, 0, -2]), port="taa.color")
    ).all()


def test_a_label_is_as_sharp_under_a_drifting_camera_as_under_a_still_one(sign):
    def blur(picture):
        """How much is neither ink nor board."""
        letters = picture[12:52, 20:150, 0]
        return (letters * (1 - letters))[letters < 0.99].sum()

    drifting = [
        changed(sign, camera__position=[x, x / 2, 2], camera__target=[x, x / 2, 0]) for x in np.linspace(-0.05, 0, 14)
    ]
    moving = played(drifting, (192, 64), "label.color")[-1]
    assert blur(moving) == pytest.approx(blur(draw(sign, size=(192, 64), port="label.color")), rel=0.01)


def test_an_overlay_is_laid_on_by_its_alpha_and_travels_inside_an_exported_preset(tmp_path):
    logo = np.zeros((8, 16, 4), np.float32)
    logo[:, :8], logo[:, 8:] = (1, 0, 0, 1), (0, 0, 0, 0)
    write_image(tmp_path / "logo.exr", logo)
    values = {
        "path": str(tmp_path / "logo.exr"),
        "height": 0.25,
        "anchor": "bottom_right",
        "x": 1,
        "y": 1,
        "opacity": 0.5,
    }
    document, plate = chain({"type": "overlay", **values}), np.full((32, 32, 3), 0.5, np.float32)
    expected = plate.copy()
    expected[24:, 16:24] = 0.75, 0.25, 0.25
    assert np.allclose(draw(document, plate, linear=True)[..., :3], expected, atol=0.001)
    exported = parse(export_preset(document))
    (tmp_path / "logo.exr").unlink()
    assert np.allclose(draw(exported, plate, linear=True)[..., :3], expected, atol=0.001)


@pytest.mark.parametrize(("shape", "rows"), [((5, 7), 27), ((90, 131), 27), ((300, 400), 1)])
def test_an_overlay_is_resized_as_pillow_does(tmp_path, shape, rows):
    logo = np.random.default_rng(0).random((*shape, 4), np.float32)
    logo[: shape[0] // 2, :, 0] = 1
    write_image(tmp_path / "logo.exr", logo)
    document = chain({"type": "overlay", "path": str(tmp_path / "logo.exr"), "height": rows / 108, "x": 0, "y": 0})
    size = round(rows * shape[1] / shape[0]), rows
    planes = np.moveaxis(logo * np.dstack([logo[..., [3, 3, 3]], np.ones(shape, np.float32)]), 2, 0)
    over = np.dstack([Image.fromarray(plane).resize(size, Image.Resampling.BILINEAR) for plane in planes])
    expected = np.full(BLACK.shape, 0.5)
    expected[:rows, : size[0]] = over[..., :3] + 0.5 * (1 - over[..., 3:])
    assert np.allclose(draw(document, BLACK + 0.5, linear=True)[..., :3], expected, atol=0.003)
