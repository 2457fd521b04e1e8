"""Bakes the colour-only nodes of a finish into a 3D LUT in the .cube format."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import FrameloomError, warn
from ..gpu.device import Device
from ..graph.document.model import Document
from ..graph.nodes.node import REGISTRY, InputNode, Node, PixelNode
from ..graph.nodes.params import Param
from ..graph.nodes.ports import Socket
from ..graph.nodes.textures import plate_texture
from ..graph.nodes.traits import Role
from ..media.color import linear_to_log, linear_to_srgb, log_to_linear, srgb_to_linear
from ..media.cube import MAX_3D_SIZE, format_cube
from ..media.plate import Plate
from ..outputs import keeping_originals, write_file
from ..plugins.origins import origin_of
from ..runtime.engine import Engine
from ..wgsl.source import LinkError, read_module, without_comments
from .finish import finish_graph
from .inputs import input_files

LUT_SIZE = Param("int", 33, "The number of points along each side of a LUT.", range=(2, MAX_3D_SIZE))

_SPACES = {"srgb": (srgb_to_linear, linear_to_srgb), "log": (log_to_linear, linear_to_log)}


@dataclass(frozen=True)
class ExportedCube:
    """The text of a .cube file, and the nodes that the LUT could not include."""

    text: str
    left_out: dict[str, str]  # the reason for leaving each node out, by node id


def export_cube(document: Document, engine: Engine, size: int, space: str) -> ExportedCube:
    """Bakes a LUT of `size` points a side, by running every lattice colour through the finish on the GPU.

    `space` is the encoding of the LUT's input and output: "srgb", or "log" for ACEScct. In "srgb" the input is treated
    as already tone mapped, like an 8-bit plate. If the input node names a colour space, the LUT takes that space's code
    values instead. Nodes that depend on more than a pixel's colour are bypassed.
    """
    (decode, encode), source_space = _SPACES[space], source_space_of(document)
    blue, green, red = np.meshgrid(*3 * [np.linspace(0, 1, size)], indexing="ij")
    channels = [each if source_space else decode(each) for each in (red, green, blue)]
    colors = np.stack([*channels, np.ones_like(red)], axis=-1).reshape(-1, 4)
    width = 1024
    pixels = np.pad(colors, ((0, -len(colors) % width), (0, 0))).astype(np.float32).reshape(-1, width, 4)
    feed = plate_texture(Plate(pixels, hdr=space == "log" or bool(source_space)), engine.adapter.filters_float32)
    settings = engine.settings(size=feed.size, feeds={"color": feed}, output_format="rgba32float")

    left_out = left_out_of(document, space)
    for node_id in left_out:
        document = document.with_bypass(node_id, True)

    engine.load(document, settings)
    engine.settle(document.time, document.seed)
    lattice = encode(engine.read().reshape(-1, 4)[: size**3, :3].astype(np.float64))
    lattice = np.clip(lattice, 0, 1) if space == "srgb" else lattice
    takes = f"Takes {' '.join(source_space.split())}, and" if source_space else "Takes and"
    comments = [f"{takes} gives Rec. 709 primaries, encoded as {'sRGB' if space == 'srgb' else 'ACEScct'}."]
    comments += [f"Leaves out {node_id}: {why}." for node_id, why in left_out.items()]
    return ExportedCube(
        format_cube(lattice.reshape(size, size, size, 3), document.name or "Frameloom", comments), left_out
    )


def write_cube(document: Document, device: Device, path: Path, size: int, space: str) -> Path:
    """Bakes a LUT into a file, with a warning that names any nodes that it leaves out. Returns the path."""
    cube = export_cube(document, Engine(device, timed=False), size, space)
    if cube.left_out:
        warn(f"It leaves out {', '.join(cube.left_out)}.")
    with keeping_originals(input_files(document)):
        write_file(path, cube.text.encode())
    return path


def left_out_of(document: Document, space: str) -> dict[str, str]:
    """Returns the reason for each node that a LUT in this encoding cannot hold, by node id. It needs no GPU."""
    graph, left_out = finish_graph(document), dict[str, str]()
    absent: set[Socket] = set()  # the outputs that carry nothing of use once those nodes are bypassed
    for node_id, node in graph.nodes.items():
        wires = {port: graph.wires[sink] for port in node.inputs if (sink := Socket(node_id, port)) in graph.wires}
        lacking = {port: source for port, source in wires.items() if source in absent}
        if node.needs_hdr_source() and space == "srgb" and not source_space_of(document):
            left_out[node_id] = "it is hdr_only, and this LUT takes sRGB; a log LUT includes it"
        elif lacking:
            port, source = next(iter(lacking.items()))
            left_out[node_id] = f"its {port} input comes from {source.node}, which a LUT cannot hold"
        elif not (_is_color_only(node) or node.traits.role in (Role.INPUT, Role.OUTPUT) or node.is_identity()):
            left_out[node_id] = "it depends on more than a pixel's colour"
            if origin_of(type(node)):
                left_out[node_id] += ", unless its plug-in says otherwise with `color_only = True`"
        for name, output in node.outputs.items() if node_id in left_out else ():
            if output.neutral or output.like is None or output.like.name in lacking or output.like.name not in wires:
                absent.add(Socket(node_id, name))
    for node_id in left_out.keys() & document.ids_of(Role.OUTPUT):
        raise FrameloomError(f"{node_id}: {left_out[node_id]}, so there is nothing to export.")
    return left_out


def source_space_of(document: Document) -> str:
    """The colour space that the input node names, whose code values a LUT then takes. Empty if it names none."""
    nodes = (document.nodes[node_id].node for node_id in document.ids_of(Role.INPUT))
    return next((node.source_space() for node in nodes if isinstance(node, InputNode)), "")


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
