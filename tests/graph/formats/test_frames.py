"""Which frame a finish is drawn in."""

import tomllib

import pytest

import frameloom
from frameloom import PresetError
from frameloom.editor.session.library import as_look
from frameloom.export.preset import export_preset
from frameloom.graph.formats import presets, saving
from frameloom.graph.formats.finish import as_finish, split
from frameloom.paths import shipped_finishes
from support.graphs import chain_text, changed, parse


def finish(frame="", folder=None):
    text = chain_text("grain") + frame
    return presets.checked(parse(text, folder) if folder else parse(text))


def reopened(document, folder):
    return presets.load(saving.save(document, folder / "saved.toml").origin)


def values_of(document):
    return {node_id: (entry.type, entry.inputs, entry.node._values) for node_id, entry in document.nodes.items()}


def test_a_finish_that_names_no_frame_keeps_the_first_standard_for_any_scene():
    document = presets.with_scene(finish(), "model.glb")
    assert "ground" not in document.nodes
    assert (document.nodes["cascades"].node.taps, document.nodes["daylight"].values) == (6, {})


@pytest.mark.parametrize("name", ["studio", "fast", "Standard"])
def test_a_finish_has_the_scene_passes_of_the_frame_that_it_names(name, tmp_path):
    document = finish(f'[frame]\nsource = "{name}"\n[frame.cascades]\nseam = 0.3\n')
    frame = presets.load(name)
    for node_id in document.borrowed:
        seam = {"seam": 0.3} if node_id == "cascades" else {}
        assert document.nodes[node_id].values == {**frame.nodes[node_id].values, **seam}
    assert saving.dumps(document, tmp_path) == document.text


def test_a_frame_may_be_a_file_which_is_found_from_wherever_the_finish_is_saved(tmp_path):
    frameloom.load("minimal").set("daylight.hour", 9).save(tmp_path / "mine.toml")
    document = finish('[frame]\nsource = "mine.toml"\n', tmp_path)
    (tmp_path / "looks").mkdir()
    assert reopened(document, tmp_path / "looks").nodes["daylight"].node.hour == 9
    assert 'source = "../mine.toml"' in (tmp_path / "looks/saved.toml").read_text()


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ('[frame]\nsource = "studoi"\n', "frame.source.*Did you mean 'studio'"),
        ('[frame]\nsource = "gone.toml"\n', "frame.source.*no frame.*gone.toml"),
        ('[frame]\nsource = "look.toml"\n', "look.toml is no frame"),
        ('[frame]\nsource = "standard"\n[frame.ground]\nshadow = 1\n', "frame.ground.*no such node"),
    ],
)
def test_a_frame_that_cannot_be_used_is_named_and_stays_in_the_file(written, cause, tmp_path):
    (tmp_path / "look.toml").write_text(chain_text("grain"))
    document = parse(chain_text("grain") + written, tmp_path)
    with pytest.raises(PresetError, match=cause):
        presets.checked(document)
    assert saving.dumps(document, tmp_path) == document.text


def test_every_shipped_finish_shows_a_model_in_the_studio_and_the_room_in_standard():
    for name in shipped_finishes():
        in_studio = presets.checked(presets.with_scene(presets.load(name), "model.glb"))
        assert in_studio.nodes["backdrop"].type == "backdrop"
        assert in_studio.nodes["scene"].node.source.endswith("model.glb")
    back = presets.with_scene(in_studio, "room")
    assert values_of(back) == values_of(presets.load(name))


def test_a_finish_that_changed_frame_with_its_scene_reopens_the_same(tmp_path):
    document = changed(presets.with_scene(presets.load("film"), tmp_path / "model.glb"), backdrop__transparent=True)
    assert values_of(reopened(document, tmp_path)) == values_of(document)
    back = presets.with_scene(reopened(document, tmp_path), "town")
    assert values_of(reopened(back, tmp_path)) == values_of(back)


def test_a_shipped_finish_whose_daylight_was_set_keeps_it_for_a_model(tmp_path):
    document = presets.with_scene(changed(presets.load("film"), daylight__hour=9), tmp_path / "model.glb")
    assert "ground" not in document.nodes
    assert values_of(reopened(document, tmp_path)) == values_of(document)


@pytest.mark.parametrize("name", ["standard", "studio"])
def test_the_finish_of_a_whole_frame_names_that_frame_and_keeps_its_values(name, tmp_path):
    whole = changed(presets.load(name), daylight__sky=0.5).without_value("scene", "glass")
    saved = reopened(as_finish(whole), tmp_path)
    assert split(saved)
    for node_id, entry in saved.nodes.items():
        assert entry.group or entry.node._values == whole.nodes[node_id].node._values


def test_an_exported_finish_still_names_its_frame_and_a_saved_look_suits_any_scene(tmp_path):
    for document, written in ((presets.load("film"), "auto"), (presets.load("studio"), "studio"), (finish(), None)):
        assert tomllib.loads(export_preset(document)).get("frame", {}).get("source") == written
    look = reopened(as_look(finish(), "look"), tmp_path)
    assert "ground" in presets.with_scene(look, "model.glb").nodes
