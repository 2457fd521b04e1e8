"""The turntable node, which spins a model under lights that stay."""

import numpy as np
import pytest

import frameloom
from frameloom.editor.session.orbit import with_turntable
from frameloom.graph.document.cameras import turn_seconds
from frameloom.graph.formats import presets
from frameloom.runtime.queries import camera_state
from support.graphs import changed, draw, seen_from, shared_engine
from support.models import Model

QUARTER = [0, 0.5**0.5, 0, 0.5**0.5]


def written(path, turned):
    """A still square, a sliding one and a lamp, which fill a box whose middle is on the Y axis."""
    model = Model()
    model.square(translation=[0, 0, -1])
    model.square(translation=[0, 0, 1], scale=[0.4] * 3)
    model.animate("translation", [0, 4], [[0, -0.5, 1], [0, 0.5, 1]])
    model.lamp({"type": "point", "intensity": 20_000}, translation=[0.5, 0, 0])
    model.node(children=[0, 1, 2], rotation=QUARTER if turned else [0, 0, 0, 1])
    model.json["scenes"] = [{"nodes": [3]}]
    return model.write(path)


def test_a_quarter_turn_is_the_model_written_so_and_a_light_node_stays(tmp_path):
    def shown(turned):
        preset = frameloom.load("standard").set("scene.source", str(written(tmp_path / f"{turned}.gltf", turned)))
        preset = preset.edit_scene("key", "light", position=[3, 1, 0], intensity=50_000, shadows=False)
        preset = preset if turned else preset.edit_scene("spin", "turntable", seconds=4)
        return draw(changed(preset, **seen_from([5, 1, 2]), cascades__size=256), time=1, port="lit.color")

    spun, expected = shown(False), shown(True)
    assert np.abs(spun - expected).mean() < 0.01 * expected[..., :3].mean()


def test_the_subject_view_stands_still_and_holds_the_model_for_the_whole_turn(tmp_path):
    preset = frameloom.load("minimal").set("scene.source", str(written(tmp_path / "model.gltf", False)))
    preset, views = preset.set("camera.view", "subject").edit_scene("spin", "turntable", seconds=1), set()
    for time in (0, 0.1, 0.3, 0.85):
        covered = draw(preset, time=time, port="visibility.depth")[..., 0] < 1e8
        views.add(camera_state(shared_engine()).viewpoint)
        assert covered.sum() == covered[1:-1, 1:-1].sum()
    assert covered.any(axis=1).mean() > 0.4
    assert len(views) == 1


@pytest.mark.parametrize(("name", "spins"), [("studio", True), ("standard", False)])
def test_the_editor_spins_a_model_on_a_ground_and_otherwise_turns_the_camera(name, spins):
    document = presets.load(name)
    turning = presets.checked(with_turntable(document, "camera", 5))
    assert (turn_seconds(turning), "turntable" in turning.nodes) == (5, spins)
    stopped = with_turntable(turning, "camera", 0)
    assert {key: entry.inputs for key, entry in stopped.nodes.items()} == {
        key: entry.inputs for key, entry in document.nodes.items()
    }
    assert turn_seconds(stopped) == 0
