"""The options that several commands share, and the helpers that apply them to a preset."""

from __future__ import annotations

import argparse
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ..errors import FrameloomError, warn
from ..export.inputs import input_files
from ..gpu.device import open_device
from ..graph.document.model import Document
from ..graph.document.validate import find_warnings
from ..graph.formats import presets
from ..graph.formats.preset_file import SEED, parse_size
from ..graph.nodes.params import TIME, Param
from ..graph.nodes.settings import Settings
from ..outputs import keeping_originals
from ..runtime.engine import DEFAULT_SIZE, Engine
from ..runtime.source import source_size
from .console import say, saying_progress

AddCommand = Callable[..., argparse.ArgumentParser]

PRESET_HELP = "a .toml file, or the name of a shipped preset"
DESKTOP_TEXTURE_SIDE = 16_384  # the texture size limit that commands assume when they open no adapter


def number(spec: Param) -> Callable[[str], Any]:
    """Returns an argparse `type` function that parses a number and checks it against a parameter's range."""

    def parse(text: str) -> Any:
        try:
            value = float(text)
        except ValueError:
            raise argparse.ArgumentTypeError(f"expected a number, found '{text}'.") from None
        try:
            return spec.parse(value)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return parse


def _size(text: str) -> tuple[int, int]:
    try:
        return parse_size(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_shared(parser: argparse.ArgumentParser, *, size: bool = True) -> None:
    """Adds the options --scene, --plate, --time, --seed, --adapter and --set, and --size unless `size` is False."""
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--scene", metavar="NAME|FILE", help="the scene to show: room, town, vases, or a .gltf or .glb file"
    )
    source.add_argument("--plate", metavar="FILE", help="an image, a sequence or a video to use instead of a scene")
    if size:
        parser.add_argument(
            "--size", metavar="WxH", type=_size, help="the image size (default: the plate's, or 1920x1080)"
        )
    parser.add_argument(
        "--time", metavar="SECONDS", type=number(TIME), help="the time to render (default: the preset's)"
    )
    parser.add_argument("--seed", metavar="N", type=number(SEED), help="the seed of all noise (default: the preset's)")
    parser.add_argument("--adapter", metavar="NAME", help="the GPU adapter to use: part of its name, or cpu")
    parser.add_argument(
        "--set",
        metavar="NODE.PARAM=VALUE",
        action="append",
        default=[],
        help="set a parameter to a TOML value or to plain text; may be repeated",
    )


def add_no_fuse(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-fuse", action="store_true", help="give each per-pixel node a pass of its own")


def add_scheduler(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on the Dask cluster whose scheduler is at ADDRESS")


def apply_options(document: Document, options: argparse.Namespace) -> Document:
    """Returns the document with --scene, --plate, --set, --time and --seed applied."""
    document = document if options.scene is None else presets.with_scene(document, options.scene)
    document = document if options.plate is None else presets.with_plate(document, options.plate)
    for setting in options.set:
        name, equals, text = setting.partition("=")
        if not equals or "." not in name:
            raise FrameloomError(f"--set {setting}: expected NODE.PARAM=VALUE, as in tape.strength=0.5.")
        document = presets.with_setting(document, name.strip(), _value_of(document, name.strip(), text))
    time, seed = (document.time if options.time is None else options.time), options.seed
    return replace(document, time=time, seed=document.seed if seed is None else seed)


@contextmanager
def opened(preset: str, options: argparse.Namespace) -> Iterator[Document]:
    """Loads a preset, applies the options, issues its warnings and yields it.

    If an output that is written within the block replaces one of the preset's inputs, the original is backed up.
    """
    document = presets.checked(apply_options(presets.load(preset), options))
    for warning in find_warnings(document):
        warn(f"{preset}: {warning}")
    with keeping_originals(input_files(document)):
        yield document


def sized(document: Document, settings: Settings, size: tuple[int, int] | None) -> Settings:
    """Returns the settings with their size set to `size`, or else to the source's size, or else to the default."""
    return replace(settings, size=size or source_size(document, settings) or DEFAULT_SIZE)


def start_engine(document: Document, options: argparse.Namespace, **choices: Any) -> tuple[Engine, Settings]:
    """Opens an engine and loads the document. Returns the engine and its settings, which `choices` override."""
    engine = Engine(open_device(options.adapter))
    settings = sized(document, engine.settings(**choices), options.size)
    with saying_progress():
        engine.load(document, settings)
    say_if_on_the_cpu(engine)
    return engine, settings


def say_if_on_the_cpu(engine: Engine) -> None:
    if engine.adapter.is_cpu:
        say(f"rendering on the CPU, with {engine.adapter.name}.")


def _value_of(document: Document, name: str, text: str) -> object:
    """Parses the VALUE of `--set NODE.PARAM=VALUE` as TOML, falling back on plain text."""
    try:
        (value,) = tomllib.loads(f"value = {text}").values()
    except (ValueError, RecursionError):
        value = text
    node_id, key = presets.parameter_named(document, name)
    node_type = document.nodes[node_id].node_type
    spec = node_type.params.get(key) if node_type else None
    if spec and spec.kind == "path" and len(text) > 1 and text[0] == text[-1] == '"' and "\\\\" not in text:
        return text[1:-1]  # TOML would take a Windows path's backslashes for escapes
    if spec and spec.kind in ("path", "text"):
        return value if isinstance(value, str) else text  # a name such as 2024 must stay a string
    if spec and spec.kind == "float" and isinstance(value, str) and text.lstrip("+-")[:1] == "." and text[-1].isdigit():
        return _value_of(document, name, text.replace(".", "0.", 1))  # TOML needs the 0 in 0.5
    return value
