"""Bakes the colour-only nodes of a finish into a 3D LUT in the .cube format."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from ..graph.compiler.resolve import resolve
from ..graph.document.model import Document
from ..graph.nodes.node import REGISTRY, Node, PixelNode
from ..graph.nodes.ports import Socket
from ..graph.nodes.textures import plate_texture
from ..graph.nodes.traits import Role
from ..media.color import linear_to_log, linear_to_srgb, log_to_linear, srgb_to_linear
from ..media.cube import format_cube
from ..media.plate import Plate
from ..plugins.origins import origin_of
from ..runtime.engine import Engine
from ..wgsl.source import LinkError, read_module, without_comments

_SPACES = {"srgb": (srgb_to_linear, linear_to_srgb), "log": (log_to_linear, linear_to_log)}


@dataclass(frozen=True)
class ExportedCube:
    """The text of a .cube file, and the nodes that the LUT could not include."""

    text: str
    left_out: dict[str, str]  # the reason for leaving each node out, by node id


def export_cube(document: Document, engine: Engine, size: int, space: str) -> ExportedCube:
    """Bakes a LUT of `size` points a side, by running every lattice colour through the finish on the GPU.

    `space` is the encoding of the LUT's input and output: "srgb", or "log" for ACEScct. In "srgb" the input is treated
    as already tone mapped, like an 8-bit plate. Nodes that depend on more than a pixel's colour are bypassed.
    """
    decode, encode = _SPACES[space]
    blue, green, red = np.meshgrid(*3 * [np.linspace(0, 1, size)], indexing="ij")
    colors = np.stack([decode(red), decode(green), decode(blue), np.ones_like(red)], axis=-1).reshape(-1, 4)
    width = 1024
    pixels = np.pad(colors, ((0, -len(colors) % width), (0, 0))).astype(np.float32).reshape(-1, width, 4)
    feed = plate_texture(Plate(pixels, hdr=space == "log"), engine.adapter.filters_float32)
    settings = engine.settings(size=feed.size, feeds={"color": feed}, output_format="rgba32float")

    left_out: dict[str, str] = {}
    absent: set[str] = set()  # nodes that are left out and have an output with no input to pass through
    graph = resolve(document, settings)
    for node_id, node in graph.nodes.items():
        sources = {
            graph.wires[sink].node for sink in (Socket(node_id, port) for port in node.inputs) if sink in graph.wires
        }
        if node.needs_hdr_source() and space == "srgb":
            left_out[node_id] = "it is hdr_only, and this LUT takes sRGB; --space log includes it"
        elif sources & absent or not (
            _is_color_only(node) or node.traits.role in (Role.INPUT, Role.OUTPUT) or node.is_identity()
        ):
            left_out[node_id] = "it depends on more than a pixel's colour"
            if origin_of(type(node)) and not sources & absent:
                left_out[node_id] += ", unless its plug-in says otherwise with `color_only = True`"
            absent |= set() if all(port.like for port in node.outputs.values()) else {node_id}
    for node_id in left_out:
        document = document.with_bypass(node_id, True)

    engine.load(document, settings)
    engine.settle(document.time, document.seed)
    lattice = encode(engine.read().reshape(-1, 4)[: size**3, :3].astype(np.float64))
    lattice = np.clip(lattice, 0, 1) if space == "srgb" else lattice
    comments = [f"Takes and gives Rec. 709 primaries, encoded as {'sRGB' if space == 'srgb' else 'ACEScct'}."]
    comments += [f"Leaves out {node_id}: {why}." for node_id, why in left_out.items()]
    return ExportedCube(
        format_cube(lattice.reshape(size, size, size, 3), document.name or "Frameloom", comments), left_out
    )


def _is_color_only(node: Node) -> bool:
    """Whether a node declares that it depends on a pixel's colour alone, or is a plug-in's that plainly does.

    That is a PixelNode with nothing but parameters and a function, which never uses the `Pixel` that it is given.
    """
    if node.is_color_only() or not (isinstance(node, PixelNode) and origin_of(type(node))):
        return node.is_color_only()
    hooks = ("build", "prepare", "uniforms", "is_color_only")
    if (
        node.gathers
        or node.animated
        or any(getattr(type(node), name) is not getattr(PixelNode, name) for name in hooks)
    ):
        return False
    try:
        code = without_comments(read_module(node.shader_name(), REGISTRY.shader_roots))
    except LinkError:
        return True  # so that the compile reports it
    pixel = re.search(rf"\bfn\s+{node.type_name}\s*\([^,]*,\s*(\w+)", code)
    return pixel is None or len(re.findall(rf"\b{pixel[1]}\b", code)) == 1
