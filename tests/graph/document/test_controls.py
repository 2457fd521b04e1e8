"""A control maps its range linearly onto the parameters that it drives."""

import tomllib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import frameloom
from frameloom.cli.main import main
from frameloom.graph.document import controls
from frameloom.graph.document.changes import only_values_differ
from frameloom.graph.document.grouping import grouped, ungrouped
from frameloom.graph.document.validate import find_faults, find_warnings
from frameloom.graph.formats import presets
from frameloom.graph.formats.saving import dumps
from frameloom.graph.nodes.keyframes import Track
from frameloom.graph.nodes.ports import Socket
from frameloom.paths import shipped_finishes, shipped_presets
from support.graphs import chain, chain_text, changed, parse, plate_feed, shared_engine

CHAIN = chain_text("tone", "tape", "grain", "posterize", "duotone")
WEAR = f"""{CHAIN}
[controls.wear]  # the main slider
default = 0.5
drives = {{ "tape.strength" = [0, 1], "grain.strength" = [0.02, 0.2] }}
"""


def value(document, name, time=0):
    node_id, key = Socket.parse(name)
    return document.nodes[node_id].node.at(time).value_of(key)


def reopened(document):
    again = presets.checked(parse(dumps(document, Path())))
    assert find_warnings(again) == []
    return again


def settings(document):
    return {name: {key: e.setting_of(key) for key in e.node.params} for name, e in document.nodes.items()}


@pytest.mark.parametrize("wear", [None, 0, 0.8, 1])
def test_a_control_maps_its_range_linearly(wear):
    document, along = (parse(WEAR), 0.5) if wear is None else (changed(parse(WEAR), controls__wear=wear), wear)
    assert value(document, "tape.strength") == along
    assert value(document, "grain.strength") == pytest.approx(0.02 + 0.18 * along)
    assert settings(reopened(document)) == settings(document)


def test_a_range_may_be_any_and_its_ends_reversed_whole_or_colours():
    drives = 'grain.size = [4, 2], posterize.levels = [2, 9], duotone.shadow = ["#000000", [0.4, 0.8, 1]]'
    document = parse(f"{CHAIN}\n[controls.x]\nmin = -10\nmax = 10\ndefault = -5\ndrives = {{ {drives} }}")
    assert [value(document, name) for name in ("grain.size", "posterize.levels", "duotone.shadow")] == [
        3.5,
        4,
        (0.1, 0.2, 0.25),
    ]


def test_a_value_on_the_command_line_draws_as_the_driven_values_do(tmp_path):
    (tmp_path / "a.toml").write_text(WEAR)
    plate = tmp_path / "in.png"
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (36, 64, 3), np.uint8)).save(plate)
    arguments = ["render", str(tmp_path / "a.toml"), "--plate", str(plate), "-o", str(tmp_path / "out.png")]
    assert main([*arguments, "--set", "controls.wear=.75"]) == 0
    by_hand = frameloom.render(parse(CHAIN), plate=plate, set={"tape.strength": 0.75, "grain.strength": 0.155})
    assert np.array_equal(np.asarray(Image.open(tmp_path / "out.png"))[..., :3], by_hand[..., :3])


def test_a_controls_change_builds_nothing(monkeypatch):
    engine, document = shared_engine(), chain({"type": "group", "id": "look", "source": "film"})
    document = controls.published(document, None, Socket("look", "lens"))[0]
    options = engine.settings(size=(64, 36), feeds=plate_feed())
    engine.load(document, options)
    monkeypatch.setattr("frameloom.runtime.engine.resolve", None)
    monkeypatch.setattr("frameloom.runtime.variants.compile_graph", None)
    for name in ("look__grain", "controls__lens"):
        edited = changed(document, **{name: 0.9})
        engine.load(edited, options)
        assert engine.draw(0, 0) > 0
        assert only_values_differ(document, edited)
    assert engine.last_frame.graph.nodes["look/distortion"].amount == pytest.approx(0.18)


def test_the_last_setting_wins_and_is_saved():
    apart = changed(parse(WEAR), tape__strength=0.3)
    assert (value(reopened(apart), "tape.strength"), value(reopened(apart), "grain.strength")) == (0.3, 0.11)
    assert tomllib.loads(dumps(apart, Path()))["controls"]["wear"]["overridden"] == ["tape.strength"]
    again = changed(reopened(apart), controls__wear=1)
    assert value(again, "tape.strength") == 1
    assert dumps(again, Path()) == WEAR.replace("default = 0.5", "default = 1.0")


def test_saving_an_untouched_file_changes_nothing():
    assert dumps(parse(WEAR), Path()) == WEAR


def test_a_written_value_that_a_control_replaces_is_warned_of():
    with pytest.warns(frameloom.FrameloomWarning, match=r"nodes\.tape\.strength has no effect, as controls\.wear"):
        preset = frameloom.loads(WEAR.replace('type = "tape"', 'type = "tape"\nstrength = 0.9'))
    assert preset.get("tape.strength") == 0.5


def test_a_controls_keys_reach_its_parameters():
    document = parse(WEAR + 'keyframes = [[0, 0, "smooth"], [2, 1]]')
    assert value(document, "grain.strength", 0.5) == pytest.approx(0.02 + 0.18 * (3 / 16 - 2 / 64))
    assert (document.is_animated(), document.key_times()) == (True, [0, 2])
    moved = document.with_values_at("controls", 3, wear=0.25)
    assert value(reopened(moved), "tape.strength", 3) == 0.25
    assert "keyframes" not in tomllib.loads(dumps(moved, Path()))["nodes"]["tape"]
    assert changed(moved, controls__wear=0.1).tracks() == {}


@pytest.mark.parametrize(
    ("name", "new"),
    [
        ("grain.size", 3.0),
        ("posterize.levels", 9),
        ("tape.direction", "rewind"),
        ("grain.clamp", False),
        ("duotone.shadow", (0.5, 0.25, 0)),
        ("cascades.size", 512),
        ("input.plate", str(Path("a b/c.png").absolute())),
    ],
)
def test_any_parameter_can_be_published(name, new):
    start = parse(CHAIN)
    document, control = controls.published(start, None, Socket.parse(name))
    assert value(document, name) == value(reopened(document), name) == value(start, name) != new
    document = presets.with_setting(reopened(document), str(control), new)
    assert value(document, name) == value(reopened(document), name) == new
    assert reopened(document).borrowed
    assert settings(controls.without_control(document, control)) == settings(presets.with_setting(start, name, new))


def test_publishing_takes_over_a_parameters_keys():
    keyed = parse(CHAIN).with_track("grain", "size", Track().with_key(0, 1.0).with_key(1, 12.0))
    document, control = controls.published(keyed, None, Socket("grain", "size"))
    assert document.tracks()[control] == document.tracks()[Socket("grain", "size")] == keyed.tracks()["grain", "size"]


def test_controls_nest_and_merge_when_their_group_is_dissolved():
    document = grouped(parse(CHAIN), ["tape", "grain"], "look")
    inner = controls.ranged_control({Socket("grain", "size"): (2, 6)}, 0, 10, 5)
    document = controls.with_control(document, Socket("look", "coarse"), inner)
    document = controls.published(document, "look", Socket("tape", "echo"))[0]
    document, root = controls.with_preset_group(document)
    outer = controls.ranged_control({Socket("look", "coarse"): (10, 5)}, 0, 1, 0.5)
    document = changed(controls.with_control(document, Socket(root, "fine"), outer), look__echo=0.5)
    assert value(reopened(document), "grain.size") == 5
    merged = reopened(ungrouped(document, "look")[0])
    assert list(merged.groups["controls"].controls) == ["fine", "echo"]
    for each in (document, merged):
        assert (value(changed(each, controls__fine=1), "grain.size"), value(each, "tape.echo")) == (4, 0.5)


def test_controls_follow_a_renamed_node_and_go_with_their_last_one():
    document = changed(parse(WEAR).renamed({"tape": "vhs"}), controls__wear=0.25)
    assert value(reopened(document), "vhs.strength") == 0.25
    assert list(document.without_nodes(["vhs"]).groups["controls"].controls["wear"].drives) == [("grain", "strength")]
    assert "controls" not in tomllib.loads(dumps(document.without_nodes(["vhs", "grain"]), Path()))


def test_a_node_called_controls_keeps_its_meaning():
    document = parse(WEAR + '[nodes.controls]\ntype = "grain"')
    document = changed(document, controls__size=3, controls__wear=1)
    assert (value(document, "controls.size"), value(reopened(document), "tape.strength")) == (3, 1)


def test_a_finish_table_may_publish_controls_but_an_applications_own_table_is_left_alone():
    table = '[post]\nstyle = "noir"\n[controls.x]\ndefault = 1\ndrives = { "grain.size" = [1, 5] }'
    assert value(presets.checked(parse(table)), "grain.size") == 5
    assert value(reopened(changed(parse(table), controls__x=0.5)), "grain.size") == 3
    assert presets.checked(parse('[post]\ngrain = 0.1\n[controls.jump]\nkey = "space"')).controls_id is None


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('x = { drives = { "tap.strength" = [0, 1] } }', "controls.x.drives: tap.strength: there is no node 'tap'."),
        ('x = { drives = { "tape.strenth" = [0, 1] } }', "Did you mean 'strength'?"),
        ('x = { drives = { "tape.strength" = [0, 2] } }', "2 is outside the range 0 to 1."),
        ('x = { drives = { "tape.direction" = [0, 1] } }', "only a number, a vector or a colour has a range"),
        ('x = { drives = { "tape.strength" = 1 } }', "expected parameters with their ranges"),
        ('x = { drives = ["tape.strength", "tape.direction"] }', "cannot take every value"),
        ('x = { default = 2, drives = { "tape.strength" = [0, 1] } }', "controls.x.default: 2 is outside"),
        ('x = { min = 1, drives = { "tape.strength" = [0, 1] } }', "min must be below max"),
        ('x = { dfault = 1, drives = ["tape.echo"] }', "controls.x.dfault: unknown key. Did you mean 'default'?"),
        ("x = { default = 1 }", "expected a table with drives"),
        ('type = { drives = ["tape.echo"] }', "its own use for the name"),
        ('x = { drives = ["tape.echo"] }\ny = { drives = ["tape.echo"] }', "tape.echo is driven by x already."),
    ],
)
def test_a_faulty_control_is_named_and_kept(table, cause):
    text = f"{CHAIN}\n[controls]\n{table}\n"
    (fault,) = find_faults(parse(text))
    assert cause in str(fault)
    assert dumps(parse(text), Path()) == text


def test_setting_a_control_that_is_not_there_says_which_are():
    with pytest.raises(frameloom.PresetError, match=r"no such control\. Did you mean 'wear'"):
        changed(parse(WEAR), controls__waer=1)
    with pytest.raises(frameloom.PresetError, match="publishes no controls"):
        changed(chain("bw"), controls__wear=1)


@pytest.mark.parametrize("name", shipped_finishes())
def test_a_shipped_finish_has_two_to_four_controls_that_agree_with_its_values(name):
    text = shipped_presets()[name].read_text("utf-8")
    preset, plain = presets.load(name), parse(text[: text.index("[controls.")] + text[text.index("[nodes.input]") :])
    declared = preset.groups["controls"].controls
    assert 2 <= len(declared) <= 4
    assert all(control.spec.doc for control in declared.values())
    assert settings(preset.without_nodes(["controls"])) == settings(plain)


@pytest.mark.parametrize("position", [0, 0.1, 0.5, 1])
@pytest.mark.parametrize("strength", [0.04, 0.19, 0.3])
def test_a_number_keeps_its_value_when_a_control_starts_to_drive_it(position, strength):
    preset = frameloom.Preset().add("sepia", "sepia").add("grain", "grain", strength=strength)
    preset = preset.publish("age", {"sepia.amount": (0, 1)}, default=position)
    driven = controls.with_drive(preset, Socket("controls", "age"), Socket("grain", "strength"))
    ends = [driven.set("controls.age", end).get("grain.strength") for end in (0, 1)]
    assert ends[0] < ends[1]
    assert driven.get("grain.strength") == pytest.approx(strength)
