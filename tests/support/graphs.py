"""Small documents, and ways to compile and draw them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import tomlkit

from frameloom.gpu.device import open_device
from frameloom.graph.compiler.resolve import resolve
from frameloom.graph.compiler.stages import compile_graph
from frameloom.graph.formats import presets
from frameloom.graph.nodes.node import NODE_TYPES
from frameloom.graph.nodes.ports import Socket
from frameloom.graph.nodes.resources import StaticTexture
from frameloom.graph.nodes.settings import Settings
from frameloom.graph.nodes.textures import plate_texture
from frameloom.media.plate import plate_from_array
from frameloom.runtime.engine import Engine


def chain_text(*nodes):
    """A finish of these nodes in a row. Each is a type, or a table with `type` and perhaps an `id`."""
    tables, last = {"input": {"type": "input"}}, "input"
    for node in (*nodes, "output"):
        table = {"type": node} if isinstance(node, str) else dict(node)
        name = table.pop("id", table["type"])
        tables[name] = {**table, "inputs": {"color": f"{last}.color", **table.get("inputs", {})}}
        last = name
    return tomlkit.dumps({"format": 1, "nodes": tables})


def parse(text, folder=Path()):
    return presets.parse_preset(text, folder, "test.toml")


def chain(*nodes):
    return presets.checked(parse(chain_text(*nodes)))


def changed(document, **settings):
    """`daylight__hour=9` sets daylight.hour."""
    for name, value in settings.items():
        document = presets.with_setting(document, name.replace("__", "."), value)
    return document


def frame(scene=None, **settings):
    document = presets.load("standard")
    return changed(presets.with_scene(document, scene) if scene else document, **settings)


def flat(document):
    """Without its groups and controls, and to be laid out afresh."""
    return replace(document.without_nodes(document.groups), positions={})


def plan_of(document, **choices):
    settings = Settings(**{"size": (64, 36), **choices})
    return compile_graph(resolve(document, settings), settings)


def plate_feed(size=(64, 36)):
    return {"color": StaticTexture("plate", "rgba16float", (np.zeros((1, size[1], size[0], 4), np.float16),))}


def names(plan):
    return [step.name for step in plan.passes]


_engine = None


def shared_engine():
    """One for all tests that only want pixels, so that each shader is compiled once. It times nothing."""
    global _engine
    _engine = _engine or Engine(open_device(), timed=False)
    return _engine


def draw(document, plate=None, size=None, *, time=0.0, seed=0, port=None, linear=False, engine=None, **choices):
    engine = engine or shared_engine()
    feeds = choices.pop("feeds", {})
    if plate is not None:
        feeds = {**feeds, "color": plate_texture(plate_from_array(plate), engine.adapter.filters_float32)}
    settings = engine.settings(
        size=size or (feeds["color"].size if feeds else (64, 36)),
        feeds=feeds,
        port=port and Socket.parse(port),
        output_format="rgba32float" if linear else "rgba8unorm",
        **choices,
    )
    engine.load(document, settings)
    engine.settle(time, seed)
    pixels = engine.read()
    return pixels.astype(np.float64) if pixels.dtype.kind == "f" else pixels


def played(documents, size=(64, 36), port=None):
    """The linear pictures of documents drawn one after another, at 60 frames a second from a cut."""
    engine, pictures = shared_engine(), []
    settings = engine.settings(size=size, port=port and Socket.parse(port), output_format="rgba32float")
    engine.load(documents[0], settings, reread=True)
    engine.draw(1, 0)
    for number, document in enumerate(documents):
        engine.load(document, settings)
        engine.draw(number / 60, 0)
        pictures.append(engine.read().astype(np.float64))
    return pictures


def luminance(document, size=(64, 36), **choices):
    """lit.color in cd/m²."""
    document = changed(document, daylight__adaptation=0) if "daylight" in document.nodes else document
    return (
        draw(document, size=size, port="lit.color", **choices)[..., :3] * 1.2 * 2 ** document.nodes["camera"].node.ev100
    )


def shadow_share(document, size):
    unshadowed = luminance(document.without_wire(Socket("lit", "shadow")), size)[..., 1]
    return luminance(document, size)[..., 1] / np.maximum(unshadowed, 1e-9)


def seen_from(position, target=(0, 0, 0), fov=40):
    """Settings for `frame`."""
    pose = {"position": np.array(position, float).tolist(), "target": np.array(target, float).tolist(), "fov": fov}
    return {"camera__view": "free", **{f"camera__{name}": value for name, value in pose.items()}}


def difference(first, second):
    return np.abs(first.astype(float) - second.astype(float))


def encode(linear):
    """sRGB from 0 to 255, unrounded."""
    linear = np.clip(linear, 0, 1)
    return 255 * np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def decode(encoded):
    encoded = np.asarray(encoded) / 255
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


LUMA = np.array([0.2126, 0.7152, 0.0722])


def through(type_name, plate, values=None, **options):
    """Linear RGB after one node, which gets any depth and normal among the `feeds`."""
    inputs = {port: f"input.{port}" for port in options.get("feeds", ()) if port in NODE_TYPES[type_name].inputs}
    document = chain({"type": type_name, "inputs": inputs, **(values or {})})
    return draw(document, np.asarray(plate, np.float32), linear=True, **options)[..., :3]


def feed(name, image):
    channels = np.zeros((*image.shape[:2], 4), np.float32)
    channels[..., : 1 if image.ndim == 2 else image.shape[2]] = image[..., None] if image.ndim == 2 else image
    return {name: StaticTexture(name, "rgba32float", (channels[None],))}


def smoothstep(low, high, x):
    t = np.clip((x - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)
