"""Nodes that take their own place in a frame."""

import pytest

import frameloom
from frameloom.graph.formats import presets
from frameloom.graph.nodes.node import NODE_TYPES
from frameloom.graph.nodes.resources import Buffer, DynamicBuffer, Image, StaticBuffer
from support.graphs import plan_of

TECHNIQUES = [name for name, node in NODE_TYPES.items() if node.traits.is_technique]


def test_three_techniques_make_standard_into_fine():
    made, fine = frameloom.load("standard"), frameloom.load("fine")
    for name in "ray_gi", "ray_reflections", "ray_shadows":
        made = made.add_technique(name, name)
    for name in "ray_shadows", "glass_shadows", "ray_reflections", "blend", "lit":
        assert fine.nodes[name].inputs.items() <= made.nodes[name].inputs.items(), name
    assert made.nodes["ray_gi"].inputs.keys() == fine.nodes["ray_gi"].inputs.keys()
    assert not {"cascades", "occlusion", "ssr"} & made.upstream(["output"])


@pytest.mark.parametrize("frame", ["standard", "studio", "minimal"])
def test_every_technique_joins_a_frame_beside_the_others_and_is_saved_so(frame, small_scene):
    preset = presets.with_scene(frameloom.load(frame), small_scene)
    wanted = [name for name in TECHNIQUES if frame != "minimal" or name != "impostors"]
    wanted.remove("lightmaps" if frame == "studio" else "ray_gi")  # they feed the same input
    for name in wanted:
        preset = preset.add_technique(name, name)
    assert {*wanted} <= preset.upstream(["output"])
    assert frameloom.loads(preset.dumps()).wires == preset.wires
    assert plan_of(preset.edit_scene("lamp", "light")).passes


def test_a_technique_is_refused_where_it_has_no_place():
    with pytest.raises(frameloom.PresetError, match=r"bloom is not a technique.*ray_shadows"):
        frameloom.load("standard").add_technique("glow", "bloom")
    with pytest.raises(frameloom.PresetError, match="shades no scene"):
        frameloom.load("standard").remove("lit").add_technique("traced", "ray_shadows")
    with pytest.raises(frameloom.PresetError, match="Nothing in this preset could read"):
        frameloom.load("minimal").add_technique("far", "impostors")


@pytest.mark.parametrize("technique", [None, *TECHNIQUES])
def test_a_technique_keeps_the_room_at_night_within_webgpus_default_bindings(technique):
    """The room then has lamps, emission and a bake, which is when `lit` binds the most."""
    preset = frameloom.load("multisampled").add_technique(technique, technique) if technique else frameloom.load("fine")
    for step in plan_of(preset.set("daylight.hour", 23), size=(3840, 2160)).passes:
        bound = [
            each.resource for each in step.shader.bindings if not (each.written and isinstance(each.resource, Image))
        ]
        assert sum(isinstance(each, Image) for each in bound) <= 16, step.name
        assert sum(isinstance(each, Buffer | StaticBuffer | DynamicBuffer) for each in bound) <= 8, step.name
