import contextlib
import difflib
import tomllib
from dataclasses import replace

import numpy as np
import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from frameloom import PresetError
from frameloom.errors import FileError
from frameloom.graph.document.validate import find_warnings
from frameloom.graph.formats import presets
from frameloom.graph.formats.finish_table.styles import LATEST_EDITION
from frameloom.graph.formats.finish_table.vocabulary import MEANINGS, TOP_KEYS
from frameloom.graph.formats.saving import dumps, save, why_not_a_table
from frameloom.graph.nodes.ports import Socket
from frameloom.graph.nodes.traits import Role
from frameloom.paths import shipped_finishes
from support.graphs import changed, difference, draw, parse

TABLE = """\
# Our seek effect.
style = "film"
exposure = 0.93  # a little down
tape = { strength = 0.8, direction = "rewind", grain = 0.5 }
bloom = 0.1
"""


def load(text):
    return presets.checked(parse(text))


def chain_of(document):
    """Each node of the finish, in the order of its wires, with all its values."""
    nodes, name = [], document.nodes["output"].inputs["color"].node
    while name != "input":
        nodes.insert(0, (name, document.nodes[name].node._values))
        name = document.nodes[name].inputs["color"].node
    return nodes


def order_of(text):
    return " ".join(name for name, _ in chain_of(load(text)))


@pytest.mark.parametrize("name", shipped_finishes())
def test_a_style_of_the_latest_edition_is_its_shipped_preset_and_is_saved_as_a_table(name, tmp_path):
    preset, text = presets.load(name), f'style = "{name.upper()}"\nedition = {LATEST_EDITION}\n'
    table = load(text)  # its frame is the first release's, and the preset's is today's
    assert (
        table.without_nodes(table.borrowed).nodes == preset.without_nodes([*preset.borrowed, preset.controls_id]).nodes
    )
    assert dumps(added(load(text), "dither", "output"), tmp_path) == text + "dither = true\n"


def test_a_table_without_an_edition_gives_the_picture_of_the_first_release(request):
    release = request.config.rootpath / "tests" / "released" / "0.1"
    plate, recorded = (np.asarray(Image.open(release / name)) for name in ("files/photo.png", "modern_comic.look.png"))
    old, new = (draw(load(f'style = "modern_comic"\n{more}'), plate) for more in ("", "edition = 2"))
    assert difference(old, recorded).mean() < 0.1
    assert difference(new, recorded).mean() > 3


@pytest.mark.parametrize(("more", "method", "thickness"), [("", "luma", 2.5), ("edition = 2\n", "flow", 4)])
def test_keys_apply_to_either_edition_and_saving_keeps_it(tmp_path, more, method, thickness):
    text = f'style = "cel"\n{more}cel_bands = 3\n'
    nodes = dict(chain_of(load(text)))
    assert (nodes["cel"]["bands"], nodes["cel"]["method"], nodes["outline"]["thickness"]) == (3, method, thickness)
    assert dumps(changed(load(text), cel__bands=6), tmp_path) == text.replace("= 3", "= 6")


def test_a_node_can_change_its_method_and_stay_in_a_table(tmp_path):
    text = 'style = "kuwahara"\n'
    saved = dumps(changed(load(text), kuwahara__method="anisotropic"), tmp_path)
    assert saved == text + 'kuwahara_method = "anisotropic"\n'


def test_a_style_keeps_the_nodes_that_no_key_names(tmp_path):
    text = 'style = "camcorder"\ngrain = 0.1\n'
    assert order_of(text).endswith("tone lift_gamma_gain vignette status counter date grain vhs")
    assert "no key for date.size" in why_not_a_table(changed(load(text), date__size=20), tmp_path)


def test_an_edition_without_a_style_is_warned_of():
    assert ["no style" in each.message for each in find_warnings(load("edition = 2\ntone = 'aces'"))] == [True]


def test_the_order_of_keys_and_the_tables_home_never_matter():
    backwards = "\n".join(reversed(TABLE.splitlines()))
    aliases = (
        f"[post]\n{TABLE}",
        f"title = 1\n[window]\nw = 2\n[finish]\n{TABLE}",
        "\ufeff" + TABLE.replace("\n", "\r\n\r\n"),
    )
    assert all(load(text).nodes == load(TABLE).nodes for text in (backwards, *aliases))
    assert order_of(TABLE) == "distortion aberration exposure bloom halation tone sepia vignette grain tape"


def test_nothing_unnamed_is_added():
    assert (
        order_of("dither = true\ngrain = 0.1\nlut = 'a.cube'\nlevels = 4\nsaturation = 1.1")
        == "saturation posterize lut grain dither"
    )
    assert order_of("dither = false\noutline = { enabled = false, thickness = 3 }\nencode = true") == ""
    assert order_of("style = 'cel'\noutline = false") == "saturation tone cel cavity rim"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("exposure = 4", {"exposure.stops": 2}),
        ("tape = 0.8", {"tape.strength": 0.8, "tape.direction": "forward"}),
        ("tape = 'Rewind'", {"tape.strength": 1, "tape.direction": "rewind"}),
        ("style = 'tape_rewind'\ntape = 0.5", {"tape.direction": "forward"}),
        ("contrast = 1.2", {"contrast.amount": 1.2}),
        ("contrast = 2.5\ncrush = 0.1", {"noir.contrast": 2.5}),
        (
            "tone = { kind = 'neutral', start = 0.5, clamp = false }\ngain = 2",
            {"tone.curve": "neutral", "tone.start": 0.5, "tone.gain": 2},
        ),
        ("bloom = 0.2\nthreshold = 1.5", {"bloom.strength": 0.2, "bloom.threshold": 1.5}),
        ("vignette = { kind = 'power', aspect = false, inner = 0.1 }", {"vignette.aspect": 0, "vignette.radius": 0.1}),
        ("ink = 0.5", {"comic.ink": 0.5}),
        ("ink = '#ff0000'", {"halftone.ink": (1, 0, 0)}),
        ("radius = 3", {"blur.radius": 3}),
        ("style = 'kuwahara'\nradius = 3", {"kuwahara.radius": 3}),
        ("style = 'watercolor'\nscale = 2", {"watercolor.scale": 2, "paper_grain.scale": 2}),
        ("style = 'one_bit'\ndither_kind = 'ordered'", {"one_bit.pattern": "ordered"}),
        ("outline_color = [0, 0, 1]\ncrease_angle = 30", {"outline.ink": (0, 0, 1), "outline.crease_angle": 30}),
        ("mask = 0.3\ndither = 2", {"aperture_grille.strength": 0.3, "dither.amplitude": 2}),
    ],
)
def test_a_key_sets_what_it_names(text, expected):
    nodes = dict(chain_of(load(text)))
    assert {name: nodes[name.split(".")[0]][name.split(".")[1]] for name in expected} == expected


def test_an_inline_lut_has_red_fastest_comes_before_tone_and_keeps_highlights():
    values = [value for b in (0, 1) for g in (0, 1) for r in (0, 1) for value in (g, b, r)]
    text = f"lut = {{ size = 2, values = {values} }}\n"
    assert order_of(text + "tone = 'aces'") == "lut tone"
    assert draw(load(text), np.float32([[[0.1, 0.2, 0.4], [3, 3, 3]]]), linear=True)[0, :, :3] == pytest.approx(
        np.array([[0.2, 0.4, 0.1], [3, 3, 3]])
    )


def test_seed_and_frame_choose_the_noise(photo):
    shifted = load("grain = 0.5\nseed = 7\nframe = 30")
    assert np.array_equal(draw(shifted, photo, seed=shifted.seed), draw(load("grain = 0.5"), photo, seed=7, time=0.5))


def test_another_blooms_keys_are_kept_and_warned_of_once(tmp_path):
    text = "bloom = { strength = 0.2, sigma = 2.0, radii = [1, 2], kind = 'mips' }\n"
    assert ["approximated" in doubt.message for doubt in find_warnings(load(text))] == [True]
    assert dumps(changed(load(text), bloom__strength=0.3), tmp_path) == text.replace("0.2", "0.3")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("vignete = 1", "vignete: unknown key. Did you mean 'vignette'"),
        ("[post]\ntape = { strenght = 1 }", "post.tape.strenght: unknown key. Did you mean 'strength'"),
        ("style = 'flim'", "Did you mean 'film'"),
        ("style = 'cel'\nedition = 3", "edition: 3 is outside the range 1 to 2"),
        ("tape = 2", "tape: 2 is outside the range"),
        ("exposure = 0", "expected a multiplier"),
        ("levels = 4\nposterize = 5", "sets the same thing"),
        ("lut = { size = 2, values = [0] }", "calls for 24 values"),
        ("outline = 3", "true or false"),
    ],
)
def test_a_fault_names_its_key(text, cause):
    with pytest.raises(PresetError, match=cause):
        load(text)


def added(document, node_id, before):
    source = document.nodes[before].inputs["color"]
    document = document.with_node(node_id, node_id).with_wire(source, Socket(node_id, "color"))
    return document.with_wire(Socket(node_id, "color"), Socket(before, "color"))


def removed(document, node_id, before):
    return document.without_nodes([node_id]).with_wire(document.nodes[node_id].inputs["color"], Socket(before, "color"))


@pytest.mark.parametrize(
    ("edit", "lines"),
    [
        (lambda d: d.with_positions({"tape": (1, 2)}), []),
        (lambda d: changed(d, exposure__stops=1), ["exposure = 2.0  # a little down"]),
        (lambda d: changed(d, tape__strength=0.5), ['tape = { strength = 0.5, direction = "rewind", grain = 0.5 }']),
        (lambda d: changed(d, bloom__knee=0.25), ["bloom = { strength = 0.1, knee = 0.25 }"]),
        (lambda d: changed(d, halation__strength=0.5), ["halation = 0.5"]),
        (lambda d: added(d, "dither", "output"), ["dither = true"]),
        (lambda d: removed(d, "tape", "output"), []),
    ],
)
@pytest.mark.parametrize("home", ["", "[post]\n"])
def test_a_table_is_saved_back_as_a_table(tmp_path, home, edit, lines):
    document = edit(load(home + TABLE))
    text = dumps(document, tmp_path)
    assert [
        line[2:] for line in difflib.ndiff((home + TABLE).splitlines(), text.splitlines()) if line[0] == "+"
    ] == lines
    assert chain_of(load(text)) == chain_of(document)


def test_a_table_remembers_its_plate_and_time_beside_itself(tmp_path):
    document = replace(presets.with_plate(changed(load(TABLE), daylight__hour=9), tmp_path / "a.png"), time=2.0)
    text = dumps(document, tmp_path)
    assert tomllib.loads(text)["frameloom"] == {"time": 2, "plate": "a.png", "frame": {"daylight": {"hour": 9}}}
    assert parse(text, tmp_path) == document


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda d: added(d, "sharpen", "output"), "no word for the node sharpen"),
        (lambda d: added(d, "contrast", "output"), "fixed order"),
        (lambda d: removed(d, "sepia", "vignette"), "take sepia out of its style"),
        (lambda d: changed(d, halation__radius=9), "no key for halation.radius"),
        (lambda d: changed(d, grain__bypass=True), "bypass grain"),
    ],
)
def test_otherwise_it_says_why_and_becomes_a_graph(tmp_path, edit, cause):
    document = edit(load(TABLE))
    assert cause in why_not_a_table(document, tmp_path)
    assert "# Our seek effect." in dumps(document, tmp_path)
    assert load(dumps(document, tmp_path)).nodes == document.nodes


def test_a_graph_never_replaces_a_products_other_settings(tmp_path):
    (tmp_path / "game.toml").write_text(f"[window]\nwidth = 800\n[post]\n{TABLE}")
    with pytest.raises(FileError, match="cannot share this file with window"):
        save(added(presets.load(tmp_path / "game.toml"), "sharpen", "output"), tmp_path / "game.toml")
    assert (tmp_path / "game.toml").read_text().startswith("[window]")


VALUES = st.sampled_from(
    [0, 1, 0.5, 4, -1, 1e300, float("nan"), True, False, "", "film", "#102030", [], [1, 0, 0], [[]], {}]
)
FIELDS = st.dictionaries(
    st.sampled_from(sorted({path[-1] for path in MEANINGS} | {"size", "values", "enabled"})), VALUES, max_size=2
)


@settings(max_examples=400)
@given(
    st.dictionaries(st.sampled_from(sorted(TOP_KEYS | {"post", "frameloom"})), VALUES | FIELDS, min_size=1, max_size=4)
)
def test_any_table_loads_or_gives_a_clear_error_and_is_saved_as_it_was(tmp_path, table):
    text = tomlkit.dumps(table)
    with contextlib.suppress(PresetError):
        document = parse(text, tmp_path)
        assert dumps(document, tmp_path) == text
        assert presets.checked(document).ids_of(Role.OUTPUT) == ["output"]
