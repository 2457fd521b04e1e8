"""Frames whose shadows are ray traced."""

from frameloom.graph.formats import presets
from frameloom.graph.nodes.ports import Socket
from support.graphs import changed


def traced_frame(scene, **settings):
    """`fine`, which settles in eight frames."""
    document = presets.with_scene(presets.load("fine"), scene)
    return changed(document, **{"ray_gi__frames": 8, "ray_reflections__frames": 8, **settings})


def with_ray_shadows(scene, **settings):
    """`fine` with no other rays, and no indirect light."""
    document = traced_frame(scene, ray_gi__bypass=True, ray_reflections__bypass=True, daylight__sky=0, **settings)
    return document.without_wire(Socket("lit", "probes"))
