"""What a plate opens on, which parameters count as having no effect, and what Undo calls an edit."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import frameloom
from frameloom.editor.session import starting
from frameloom.editor.session.appending import with_node_before
from frameloom.editor.session.inactivity import Source, inactive_params, why_node_is_inactive
from frameloom.editor.session.staging import with_model, with_plate
from frameloom.editor.session.steps import name_of_step
from frameloom.graph.formats import presets, saving
from frameloom.graph.nodes.keyframes import Track
from frameloom.graph.nodes.ports import Socket


@pytest.fixture
def photo(tmp_path):
    Image.fromarray(np.random.default_rng(2).integers(0, 256, (36, 64, 3), np.uint8)).save(tmp_path / "photo.png")
    return tmp_path / "photo.png"


@pytest.mark.parametrize("name", ["standard", "studio"])
def test_a_plate_in_a_shipped_frame_is_unchanged_and_is_saved_as_a_finish(name, photo, tmp_path):
    saving.save(with_plate(presets.open_preset(name), photo), tmp_path / "job.toml")
    assert np.array_equal(frameloom.render(tmp_path / "job.toml")[..., :3], np.array(Image.open(photo)))
    assert "cascades" not in (tmp_path / "job.toml").read_text()


def test_a_finish_that_is_the_users_stays_when_a_plate_is_opened(photo, tmp_path):
    standard = presets.open_preset("standard")
    saving.save(standard, tmp_path / "mine.toml")
    for document in (standard.with_values("vignette", strength=0.5), presets.open_preset(tmp_path / "mine.toml")):
        assert with_plate(document, photo).nodes["vignette"] == document.nodes["vignette"]


def test_a_scene_gets_its_own_finish_back_unless_the_plate_was_graded(photo):
    plain = starting.on_file(photo)
    assert with_model(plain, "vases").nodes["tone"].node.curve == "neutral"
    assert with_model(plain.with_values("exposure", stops=1), "vases").nodes["exposure"].node.stops == 1


def test_the_starting_shader_moves_the_picture(photo):
    document = presets.with_plate(starting.with_a_shader(presets.open_preset("standard"))[0], photo)
    still, rippled = (frameloom.render(document.with_values("ripple", amount=amount)) for amount in (0.0, 1.0))
    assert np.mean(still != rippled) > 0.5


def test_a_node_at_its_identity_leaves_only_what_can_end_that_until_a_key_does():
    document = presets.open_preset("standard").with_values("vignette", strength=0.0)
    others = document.nodes["vignette"].node.params.keys() - {"strength"}
    assert inactive_params(document, "vignette", 0, Source()).keys() == others
    keyed = document.with_track("vignette", "strength", Track().with_key(0, 0.0).with_key(1, 1.0))
    assert ["radius" in inactive_params(keyed, "vignette", time, Source()) for time in (0, 0.5)] == [True, False]


def test_a_control_has_no_effect_only_if_nothing_that_it_drives_has():
    text = """
        [controls.one]
        default = 0.5
        drives = { "v.radius" = [0.2, 0.6] }
        [controls.both]
        default = 0.5
        drives = { "v.outer" = [0.8, 1], "e.stops" = [0, 1] }
        [nodes]
        input = { type = "input" }
        e = { type = "exposure", inputs = { color = "input.color" } }
        v = { type = "vignette", strength = 0, inputs = { color = "e.color" } }
        output = { type = "output", inputs = { color = "v.color" } }
    """
    assert list(inactive_params(frameloom.loads(text), "controls", 0, Source())) == ["one"]


def test_a_bypassed_or_unwired_node_has_no_effect_unless_it_is_viewed():
    document = presets.open_preset("standard").with_node("mask", "luma_mask").with_bypass("tone", True)
    reasons = {name: why_node_is_inactive(document, name) for name in document.nodes}
    assert {name for name, why in reasons.items() if why} == {"tone", "mask"}
    assert why_node_is_inactive(document, "mask", Socket("mask", "mask")) == ""


def test_a_step_is_named_after_what_it_changed():
    before, vhs = presets.open_preset("standard"), presets.open_preset("vhs")
    steps = {
        "Add glow": with_node_before(before, "glow", "bloom", "tone"),
        "Remove tone": before.without_nodes(["tone"]),
        "Rewire": before.without_wire(Socket("tone", "color")),
        "Bypass ssr": before.with_bypass("ssr", True),
        "Change Strength": before.with_values("vignette", strength=1.0),
        "Move Nodes": before.with_positions({"tone": (0, 0)}),
        "": replace(before, seed=2),
    }
    assert [name_of_step(before, after) for after in steps.values()] == list(steps)
    assert name_of_step(vhs, vhs.with_values("controls", wear=1.0)) == "Change Wear"
