"""Adds a lightmaps node to a frame."""

from frameloom.graph.document.entry import Entry
from frameloom.graph.nodes.ports import Socket

TINY_LIGHTMAPS = {"lightmaps__size": 32, "lightmaps__samples": 64, "lightmaps__hours": "12", "daylight__night": False}


def with_lightmaps(document):
    """Wires the node as examples/lightmapped_room.toml does, to the scene that the G-buffer is made from."""
    wires = {port: document.nodes["probes"].inputs[port] for port in ("light", "lights", "layers")}
    wires |= {port: document.nodes["materials"].inputs[port] for port in ("scene", "camera", "ids")}
    entry = Entry("lightmaps", inputs={**wires, "gbuffer": Socket("materials", "gbuffer")})
    return document.with_entry("lightmaps", entry).with_wire(Socket("lightmaps", "indirect"), Socket("lit", "indirect"))
