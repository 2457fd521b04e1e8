"""What opening a model, a built-in scene or a panorama does to the editor's document."""

import numpy as np
import pytest

import frameloom
from frameloom.editor.session.library import tried_on
from frameloom.editor.session.staging import frame_of, in_frame_named, is_panorama_for, with_model, with_panorama
from frameloom.graph.formats import presets
from frameloom.graph.formats.frames import STAGES
from frameloom.graph.nodes.ports import Socket
from frameloom.media.writing import write_image
from support.graphs import chain, changed


def test_a_model_turns_standard_into_studio_and_the_room_turns_it_back(tmp_path):
    shown = with_model(presets.load("standard"), tmp_path / "model.glb")
    assert shown.nodes == presets.with_scene(presets.load("studio"), tmp_path / "model.glb").nodes
    assert shown.name == "Studio"
    back = with_model(shown, "room")
    assert back.nodes == presets.with_scene(presets.load("standard"), "room").nodes


@pytest.mark.parametrize("start", [lambda: chain("grain"), lambda: tried_on(presets.load("standard"), chain("grain"))])
def test_a_finish_of_ones_own_goes_with_the_model_into_the_studio(start, tmp_path):
    document = changed(start(), grain__strength=0.2, daylight__hour=9, camera__view="free")
    shown = presets.checked(with_model(document, tmp_path / "model.glb"))
    assert frame_of(shown) == "studio"
    assert shown.nodes["grain"].node.strength == 0.2
    assert (shown.nodes["camera"].node.view, shown.nodes["daylight"].node.hour) == ("subject", 16)


def test_a_frame_that_was_rewired_tuned_or_chosen_for_a_model_stays(tmp_path):
    rewired = presets.load("standard").without_wire(Socket("lit", "occlusion"))
    chosen = presets.with_scene(presets.load("standard"), tmp_path / "first.glb")
    tuned = changed(presets.load("standard"), cascades__size=512)
    for document in (rewired, chosen, tuned, presets.load("fast")):
        assert with_model(document, tmp_path / "model.glb").nodes.keys() == document.nodes.keys()
    assert in_frame_named(tuned, "studio").nodes["cascades"].values == {"count": 1, "size": 512}


def test_the_browser_moves_a_model_between_the_two_frames(tmp_path):
    in_standard = tried_on(with_model(presets.load("standard"), tmp_path / "model.glb"), presets.load("standard"))
    assert "ground" not in in_standard.nodes
    in_studio = tried_on(presets.with_scene(presets.load("standard"), tmp_path / "model.glb"), presets.load("studio"))
    assert in_studio.nodes["camera"].node.view == "subject"
    assert in_studio.nodes["scene"].node.source == in_standard.nodes["scene"].node.source == str(tmp_path / "model.glb")


def test_only_a_wide_hdr_image_over_a_scene_is_a_panorama_and_it_outlasts_a_change_of_frame(tmp_path):
    for name, width in (("sky.exr", 16), ("shot.exr", 14), ("wide.png", 16)):
        write_image(tmp_path / name, np.ones((8, width, 4), np.float32))
    (tmp_path / "broken.hdr").write_text("no image")
    room = presets.load("standard")
    assert [path.name for path in tmp_path.iterdir() if is_panorama_for(room, path)] == ["sky.exr"]
    assert not is_panorama_for(presets.with_plate(room, tmp_path / "shot.exr"), tmp_path / "sky.exr")
    shown = with_model(with_panorama(room, tmp_path / "sky.exr"), tmp_path / "model.glb")
    assert (frame_of(shown), shown.nodes["daylight"].node.environment) == ("studio", str(tmp_path / "sky.exr"))


def test_a_staged_models_lights_and_materials_go_with_it_to_a_frame_in_the_browser():
    staged = frameloom.load("studio").edit_scene("red", "material", base_color="#cc0000")
    tried = presets.checked(tried_on(staged, presets.load("fast")))
    assert tried.nodes["red"].values == staged.nodes["red"].values
    assert tried.nodes["visibility"].inputs["scene"] == Socket("red", "scene")


@pytest.mark.parametrize("start", STAGES)
def test_a_stage_leaves_none_of_its_own_values_in_the_next(start):
    document = presets.load(start)
    assert frame_of(document) == start
    for name in STAGES:
        staged, shipped = in_frame_named(document, name), presets.load(name)
        assert staged.nodes == presets.with_scene(shipped, document.nodes["scene"].node.source).nodes
        assert staged.name == shipped.name
