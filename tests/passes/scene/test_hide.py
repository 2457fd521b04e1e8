"""The hide node, against a model that was written without the hidden objects."""

import numpy as np
import pytest

import frameloom
from frameloom.gpu.pipelines import Pipelines
from frameloom.graph.formats import presets
from frameloom.graph.nodes.contracts.scene import SCENE, SceneAssets
from frameloom.passes.scene import assets as packing
from frameloom.runtime.queries import camera_state, silhouette
from frameloom.scene.flatten import flatten, placed_lights
from frameloom.scene.model import Pose
from support.graphs import draw, plan_of, shared_engine
from support.models import FACING_UP, Model


def yard(path, *, with_shed):
    """A floor and a roof. The shed is a lamp, and a second roof that shares the first one's mesh."""
    model = Model().floor()
    roof = {"mesh": model.mesh(), "rotation": FACING_UP, "scale": [0.7] * 3}
    model.node(**roof, name="Porch", translation=[2, 1, 0]).node(**roof, name="Eaves", translation=[-2, 1, 0])
    if with_shed:
        model.node(**roof, name="Roof", translation=[0, 1, 1]).lamp({"type": "point"}, name="Bulb")
        roots = model.json["scenes"][0]["nodes"]
        model.node(name="Shed", children=[roots.pop(), roots.pop()])
    return presets.with_scene(frameloom.load("minimal"), model.write(path))


def test_a_hidden_subtree_is_gone_from_the_picture_and_its_shadows_at_no_cost_to_framing(tmp_path, monkeypatch):
    whole = yard(tmp_path / "a.gltf", with_shed=True)
    expected, before = draw(yard(tmp_path / "b.gltf", with_shed=False)), draw(whole)
    view = camera_state(shared_engine()).viewpoint
    assert silhouette(shared_engine(), "Shed", "").any()
    monkeypatch.setattr(Pipelines, "_module", lambda *_: pytest.fail("a shader was compiled"))
    monkeypatch.setattr(packing, "pack_geometry", lambda *_: pytest.fail("the geometry was packed"))
    hidden = draw(whole.edit_scene("hide", "hide", objects="shed").edit_scene("later", "material"))
    assert np.array_equal(hidden, expected)
    assert not np.array_equal(hidden, before)
    assert camera_state(shared_engine()).viewpoint == view
    assert not silhouette(shared_engine(), "Shed", "").any()  # from the ids that picking reads


def test_the_tracer_gets_neither_its_triangles_nor_its_light(tmp_path):
    preset = yard(tmp_path / "a.gltf", with_shed=True).edit_scene("hide", "hide", objects="Shed, Porsh")
    plan = plan_of(preset)
    port = plan.hints.values_of(SCENE)[-1]
    assets, nodes = port.info_as(SceneAssets), {name: entry.node for name, entry in preset.nodes.items()}
    pose = plan.frame(nodes, 0).state_of(port, Pose)
    assert len(flatten(assets.scene, assets.geometry.materials, pose).corners) == 6
    assert not any(any(light.intensity) for light in placed_lights(assets.scene, pose))
    assert plan.hints.warnings == ("hide: no object is named 'Porsh'. Did you mean 'Porch'?",)
