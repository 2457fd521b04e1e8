"""A linked group is another preset used as a node."""

import os
import tomllib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import frameloom
from frameloom.cli.main import main
from frameloom.editor.session import Session
from frameloom.export.preset import export_preset
from frameloom.graph.document.grouping import made_local, ungrouped
from frameloom.graph.document.validate import find_faults, find_warnings
from frameloom.graph.formats import presets
from frameloom.graph.formats.saving import dumps
from frameloom.graph.nodes.keyframes import Track
from frameloom.graph.nodes.ports import Socket
from support.graphs import chain, chain_text, changed, draw, names, parse, plan_of, plate_feed

PLATE = np.random.default_rng(0).random((36, 64, 3), np.float32) * 2
LOOK = f"""{chain_text({"type": "exposure", "stops": 1}, "sepia", {"type": "vignette", "radius": 0.1})}
[controls.wear]
default = 0.5
drives = {{ "sepia.amount" = [0, 1], "vignette.strength" = [0.2, 0.6] }}
"""


def group(source, id="look", **values):
    return {"type": "group", "id": id, "source": source, **values}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("look.toml").write_text(LOOK)


def rewrite(name, text):
    """Changes a file so that its time stamp surely differs."""
    before = Path(name).stat().st_mtime_ns if Path(name).exists() else 0
    Path(name).write_text(text)
    os.utime(name, ns=(before + 10**9, before + 10**9))


def by_hand(wear, prefix=""):
    nodes = (
        {"type": "exposure", "stops": 1},
        {"type": "sepia", "amount": wear},
        {"type": "vignette", "radius": 0.1, "strength": 0.2 + 0.4 * wear},
    )
    return [{**node, "id": prefix + node["type"]} for node in nodes]


def test_a_look_used_twice_draws_and_fuses_as_its_nodes_written_out_do():
    twice = chain(group("look.toml", wear=0.25), group("look.toml", "again", wear=1))
    written_out = chain(*by_hand(0.25, "look/"), *by_hand(1, "again/"))
    assert np.array_equal(draw(twice, PLATE), draw(written_out, PLATE))
    assert names(plan_of(twice, feeds=plate_feed())) == names(plan_of(written_out, feeds=plate_feed()))
    assert len(plan_of(twice, feeds=plate_feed()).passes) == 1
    dissolved, ids = ungrouped(ungrouped(twice, "look")[0], "again")
    assert ids["again/sepia"] == "sepia_2"
    assert np.array_equal(draw(presets.checked(parse(dumps(dissolved, Path()))), PLATE), draw(twice, PLATE))


def test_links_nest_and_each_path_starts_at_its_own_file():
    Path("looks").mkdir()
    Path("looks/outer.toml").write_text(
        chain_text(group("../look.toml", "inner")) + '[controls.age]\ndrives = { "inner.wear" = [1, 0] }'
    )
    document = chain(group("looks/outer.toml", age=0.25))
    assert document.nodes["look/inner/sepia"].node.amount == 0.75
    assert presets.with_setting(document, "look/inner.wear", 0.1).nodes["look/inner/sepia"].node.amount == 0.1


def test_values_keys_and_bypasses_inside_are_saved_as_overrides():
    text = chain_text(group("look.toml"))
    assert dumps(parse(text), Path()) == text
    document = presets.with_setting(changed(parse(text), look__wear=1), "look/vignette.strength", 0.4)
    document = document.with_bypass("look/exposure", True).with_track("look/sepia", "amount", Track().with_key(1, 0.5))
    saved = tomllib.loads(dumps(document, Path()))
    assert list(saved["nodes"]) == ["input", "look", "output"]
    assert saved["nodes"]["look"]["overrides"] == {
        "exposure": {"bypass": True},
        "sepia": {"keyframes": {"amount": [[1, 0.5]]}},
        "vignette": {"strength": 0.4},
    }
    assert parse(dumps(document, Path())).nodes == document.nodes
    assert Path("look.toml").read_text() == LOOK


def test_a_groups_keys_drive_the_nodes_inside():
    document = chain(group("look.toml", keyframes={"wear": [[0, 0], [2, 1]]}))
    assert np.array_equal(draw(document, PLATE, time=0.5), draw(chain(*by_hand(0.25)), PLATE))
    assert "overrides" not in dumps(document, Path())


def test_a_file_with_ports_carries_any_kind(small_scene):
    Path("shadows.toml").write_text(
        """
        [ports]
        inputs = { scene = ["cascades.scene"], camera = "cascades.camera", light = ["cascades.light"] }
        outputs = { shadow = "cascades.shadow" }
        [nodes.cascades]
        type = "cascades"
        """
    )
    wires = {"scene": "scene.scene", "camera": "camera.camera", "light": "daylight.light"}
    start = frameloom.load("minimal").set("scene.source", small_scene)
    swapped = start.remove("cascades").add("sun", "group", source="shadows.toml", inputs=wires)
    swapped = frameloom.loads(swapped.connect("sun.shadow", "lit.shadow").dumps())
    assert sorted(name.removeprefix("sun/") for name in names(plan_of(swapped))) == sorted(names(plan_of(start)))
    with pytest.raises(frameloom.PresetError, match="use it as the source of a group node"):
        frameloom.load("shadows.toml")


def test_a_whole_frame_or_an_empty_finish_can_be_a_group(small_scene):
    whole = frameloom.Preset().add("room", "group", source="minimal").add("output", "output")
    whole = whole.connect("room.color", "output.color").set("room/scene.source", small_scene)
    direct = frameloom.load("minimal").set("scene.source", small_scene)
    assert [name.replace("room/", "") for name in names(plan_of(whole))] == names(plan_of(direct))
    Path("empty.toml").write_text(chain_text())
    assert np.array_equal(draw(chain(group("empty.toml")), PLATE), draw(chain(), PLATE))


def test_stacked_finishes_tone_map_once():
    tone = {"type": "tone", "hdr_only": True}
    expected = draw(chain(tone, "sepia", "bw"), PLATE)
    stacked = chain(group("sepia", "first"), group("bw", "second"))
    assert np.array_equal(draw(stacked, PLATE), expected)
    assert find_warnings(chain(tone, group("film"))) == []
    for local in (made_local(stacked, "second"), ungrouped(ungrouped(stacked, "first")[0], "second")[0]):
        assert np.array_equal(draw(local, PLATE), expected)
    assert not np.array_equal(draw(presets.with_setting(stacked, "second/tone.hdr_only", False), PLATE), expected)
    # Two in one file are the author's own choice, as they always were.
    assert not np.array_equal(draw(chain(tone, "sepia", {**tone, "id": "again"}, "bw"), PLATE), expected)


def test_the_editor_reloads_a_link_and_keeps_the_values_set_on_it():
    session = Session()
    session.adopt(chain(group("look.toml", wear=1)), None)
    session.apply(presets.with_setting(session.document, "look/exposure.stops", 3))
    session.save(Path("host.toml"))
    assert session.reload_links() == []
    rewrite("look.toml", "[nodes.oops")
    assert session.reload_links() == ["look"]
    assert "not valid TOML" in str(find_faults(session.document)[0])
    assert dumps(session.as_saved(), Path()) == Path("host.toml").read_text()

    rewrite("look.toml", LOOK.replace("[0.2, 0.6]", "[0.2, 0.9]"))
    assert (session.reload_links(), session.modified, find_faults(session.document)) == (["look"], False, [])
    nodes = session.document.nodes
    assert (nodes["look/vignette"].node.strength, nodes["look/exposure"].node.stops) == (0.9, 3)
    session.undo()
    nodes = session.document.nodes
    assert (nodes["look/vignette"].node.strength, nodes["look/exposure"].node.stops) == (0.9, 1)


def test_an_override_of_a_node_that_the_source_has_lost_is_warned_of_and_kept():
    text = chain_text(group("look.toml", overrides={"grain": {"size": 2}}))
    assert "overrides.grain: the source has no such node" in str(find_warnings(presets.checked(parse(text)))[0])
    assert "size = 2" in dumps(changed(parse(text), look__wear=1), Path())


def test_another_source_keeps_the_wires_and_drops_the_old_controls():
    document = changed(chain(group("look.toml", wear=1)), look__source="bw")
    assert find_faults(document) == []
    assert document.nodes["output"].inputs["color"] == Socket("look/bw", "color")
    with pytest.raises(frameloom.PresetError, match=r"no such file or shipped preset\. Did you mean 'film'"):
        changed(document, look__source="flim")
    mended = changed(parse(chain_text(group("lok.toml", wear=1))), look__source="look.toml")
    assert (find_faults(mended), mended.nodes["look/sepia"].node.amount) == ([], 1)


def test_a_rewired_link_is_saved_with_its_own_nodes():
    rewired = chain(group("look.toml")).with_wire(Socket("look/exposure", "color"), Socket("look/vignette", "color"))
    saved = presets.checked(parse(dumps(rewired, Path())))
    assert saved.groups["look"].link is None
    assert np.array_equal(draw(saved, PLATE), draw(rewired, PLATE))


def test_an_exported_preset_needs_no_linked_file():
    document = chain({"type": "tone", "hdr_only": True}, group("look.toml", wear=0.25), group("bw", "grey"))
    expected, text = draw(document, PLATE), export_preset(document)
    Path("look.toml").unlink()
    assert np.array_equal(draw(frameloom.loads(text), PLATE), expected)
    assert frameloom.loads(text).set("look.wear", 1).get("look/sepia.amount") == 1


def test_timings_and_budgets_reach_a_group_and_its_nodes(capsys):
    budget = '[budget]\nsize = "64x36"\nnodes = { look = 1e-6, "look/sepia" = 1e6 }'
    Path("host.toml").write_text(chain_text("blur", group("look.toml")) + budget)
    renderer = frameloom.Renderer("host.toml", plate=PLATE)
    renderer.submit()
    renderer.flush()
    timings = renderer.timings()
    assert timings.node_ms("look") == timings.node_ms("look/sepia") == timings.passes[-1].ms > 0
    Image.new("RGB", (64, 36)).save("plate.png")
    assert main(["check", "host.toml", "--plate", "plate.png"]) == 1
    printed = capsys.readouterr().out
    assert ("look is over budget" in printed, "look/sepia is within budget" in printed) == (True, True)


def chain_of_files(count, uses=1):
    """Each of the files is made of groups of the next."""
    for number in range(count):
        inner = (group(f"{number + 1}.toml", f"g{use}") for use in range(uses))
        Path(f"{number}.toml").write_text(chain_text(*inner))
    Path(f"{count}.toml").write_text(chain_text("bw"))
    return "0.toml"


def test_nesting_and_size_are_accepted_up_to_their_limits():
    assert "/".join(["g0"] * 16) + "/bw" in frameloom.load(chain_of_files(16)).nodes
    assert len(frameloom.load(chain_of_files(9, uses=2)).nodes) > 1500


@pytest.mark.parametrize(
    ("count", "uses", "cause"),
    [(17, 1, "nested more than 16 deep"), (60, 3, "nested more than 16 deep"), (15, 9, "limit of 2,000 nodes")],
)
def test_nesting_or_size_past_a_limit_is_refused_after_reading_each_file_once(count, uses, cause, monkeypatch):
    first, read = chain_of_files(count, uses), []
    reader = frameloom.graph.formats.loading.read_text
    monkeypatch.setattr("frameloom.graph.formats.loading.read_text", lambda path: read.append(path) or reader(path))
    with pytest.raises(frameloom.PresetError, match=cause):
        frameloom.load(first)
    assert len(read) == len(set(read)) <= 16


@pytest.mark.parametrize(
    ("node", "cause"),
    [
        (group("host.toml"), "nodes.look.source: a group contains itself: host.toml → host.toml."),
        (group("back.toml"), "a group contains itself: back.toml → host.toml → back.toml."),
        (group("gone.toml", wear=1), "gone.toml: there is no such file."),
        (group("look.toml", waer=1), "nodes.look.waer: there is no such control. Did you mean 'wear'?"),
        (group("look.toml", wear=2), "nodes.look.wear: 2 is outside the range 0 to 1."),
        (group("look.toml", inputs={"colour": "input.color"}), "no such input. Did you mean 'color'?"),
        (group("look.toml", overrides={"sepia": {"amount": 9}}), "nodes.look/sepia.amount: 9 is outside"),
        (group("look.toml", overrides={"sepia": {"type": "bw"}}), "an override sets a node's values"),
    ],
)
def test_a_faulty_link_gets_one_clear_error_and_keeps_its_text(node, cause):
    Path("back.toml").write_text(chain_text(group("host.toml")))
    Path("host.toml").write_text(text := chain_text(node))
    document = presets.open_preset("host.toml")
    (fault,) = find_faults(document)
    assert cause in str(fault)
    assert dumps(document, Path()) == text


def test_a_finishs_controls_over_the_scene_stage_are_left_out_of_a_group():
    rewrite("look.toml", LOOK + '[controls.hour]\ndrives = { "daylight.hour" = [6, 18] }')
    assert frameloom.load("look.toml").get("daylight.hour") == 6
    document = chain(group("look.toml"))
    assert list(document.groups["look"].controls) == ["wear"]
    assert document.nodes["daylight"] == chain("sepia").nodes["daylight"]
