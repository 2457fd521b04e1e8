"""Draws a node under test, as linear floats: alone on a test card or a given image, or within a preset."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...errors import FrameloomError
from ...gpu.device import open_device
from ...graph.document.entry import Entry
from ...graph.document.model import Document
from ...graph.formats import presets
from ...graph.nodes.node import NODE_TYPES, Node
from ...graph.nodes.ports import COLOR, DEPTH, NORMAL, Socket
from ...graph.nodes.resources import Image, StaticTexture
from ...graph.nodes.textures import plate_texture
from ...media.plate import plate_from_array
from ...runtime.engine import Engine

Picture = NDArray[np.float32]

TIME = 0.4  # seconds; not 0, at which a node that moves with time may be at rest
SCENE_SIZE = 64, 36

_INPUT_PORTS = {"color": COLOR, "depth": DEPTH, "normal": NORMAL}  # the outputs of the input node


def apply_node(node_type: str | type[Node], image: ArrayLike, /, **values: object) -> Picture:
    """Draws one node with these parameter `values` over an image, and returns linear RGBA as height x width x 4 floats.

    The image is linear light, as height x width x 3 or 4 numbers. Results pass through half floats, so they are good to
    about one part in a thousand.
    """
    return draw_on_image(finish_of(type_of(node_type), values), np.asarray(image, np.float32))


def type_of(node_type: str | type[Node]) -> type[Node]:
    """The registered type of this name or class. Raises PresetError, which says why, if there is none."""
    name = node_type if isinstance(node_type, str) else vars(node_type).get("type_name")
    if name is None:
        raise FrameloomError(f'{node_type} is not a node type, as its class statement has no type="name".')
    if name not in NODE_TYPES:
        raise FrameloomError(Entry(name).faults[0].message)
    return NODE_TYPES[name]


def finish_of(node_type: type[Node], values: Mapping[str, object]) -> Document:
    """A finish of one node, whose id is its type's name, wired to the input node's colour, depth and normals."""
    name, wires = node_type.type_name, {}
    for port in node_type.inputs.values():
        source = next((source for source, kind in _INPUT_PORTS.items() if kind.fits(port.kind)), None)
        if source and (port.name == source or not port.optional):
            wires[port.name] = Socket("input", source)
    result = next((port.name for port in node_type.outputs.values() if port.kind.fits(COLOR)), None)
    if result is None or any(not port.optional and port.name not in wires for port in node_type.inputs.values()):
        raise FrameloomError(f"{name} does not turn an image into an image, so it needs a preset that wires it up.")
    document = Document(
        {
            "input": Entry("input"),
            name: Entry(name, inputs=wires),
            "output": Entry("output", inputs={"color": Socket(name, result)}),
        }
    )
    return with_values(document, name, values)


def with_values(document: Document, node_id: str, values: Mapping[str, object]) -> Document:
    """The document with some of a node's parameters set. Raises PresetError if a name or a value is invalid."""
    for name, value in values.items():
        document = presets.with_setting(document, f"{node_id}.{name}", value)
    return document


def draw_on_card(document: Document) -> Picture:
    """Draws a finish over the test card."""
    return _draw(document, _test_card(), TIME)


def draw_on_image(document: Document, image: Picture) -> Picture:
    """Draws a finish over an image of linear light, at time 0."""
    return _draw(document, {"color": plate_texture(plate_from_array(image), _engine().adapter.filters_float32)}, 0)


def draw_preset(document: Document) -> Picture:
    """Draws a preset's own scene or plate, small."""
    return _draw(document, {}, TIME)


def _draw(document: Document, feeds: Mapping[str, Image], time: float) -> Picture:
    engine, size = _engine(), feeds["color"].size if feeds else SCENE_SIZE
    engine.load(document, engine.settings(size=size, feeds=feeds, output_format="rgba32float"))
    engine.settle(time, 0)
    return engine.read().copy()


@cache
def _engine() -> Engine:
    return Engine(open_device(), timed=False)


@cache
def _test_card() -> dict[str, Image]:
    """Blocks of colour at several depths and slants. It is tall, so that sizes in pixels at 1080p are resolved."""
    random = np.random.default_rng(0)
    blocks = {
        "color": 1.3 * random.random((36, 4, 4)) ** 2,
        "depth": random.uniform(0.3, 4, (36, 4, 4)).round(),
        "normal": random.uniform(-0.5, 0.5, (36, 4, 4)),
    }
    images = {name: block.repeat(30, axis=0).repeat(12, axis=1).astype(np.float16) for name, block in blocks.items()}
    images["color"] += (0.05 * random.random((1080, 48, 1))).astype(np.float16)
    return {name: StaticTexture(name, "rgba16float", (image[None],)) for name, image in images.items()}
