"""Adds a lightmaps node to a frame."""

from frameloom.gpu.device import open_device
from frameloom.graph.document.entry import Entry
from frameloom.graph.nodes.ports import Socket
from frameloom.offline.baking import bake
from support.graphs import changed

TINY_LIGHTMAPS = {"lightmaps__size": 32, "lightmaps__samples": 64, "lightmaps__hours": "12", "daylight__night": False}


def with_lightmaps(document):
    """Wires the node as examples/lightmapped_room.toml does, to the scene that the G-buffer is made from."""
    wires = {port: document.nodes["probes"].inputs[port] for port in ("light", "lights", "layers")}
    wires |= {port: document.nodes["materials"].inputs[port] for port in ("scene", "camera", "ids")}
    entry = Entry("lightmaps", inputs={**wires, "gbuffer": Socket("materials", "gbuffer")})
    return document.with_entry("lightmaps", entry).with_wire(Socket("lightmaps", "indirect"), Socket("lit", "indirect"))


def with_baked_lightmaps(document, folder):
    """With tiny lightmaps, which are baked into `folder` unless that exists."""
    document = changed(with_lightmaps(document), lightmaps__bake=str(folder), **TINY_LIGHTMAPS)
    if not folder.exists():
        bake(document, open_device(), "lightmaps")
    return document
