"""`frameloom export`, which writes a finish as a .cube LUT, an ASC CDL, a self-contained .toml or a folder of WGSL."""

from __future__ import annotations

import argparse
from pathlib import Path

from ..errors import FileError, FrameloomError, warn
from ..export.cdl import cdl_text, plan_cdl
from ..export.cube import LUT_SIZE, export_cube
from ..export.finish import note_on_keyframes, note_on_scene_nodes
from ..export.preset import export_preset
from ..export.shaders import export_folder, export_settings
from ..gpu.device import open_device
from ..graph.compiler.resolve import resolve
from ..graph.compiler.stages import compile_graph
from ..graph.document.model import Document
from ..graph.formats import presets
from ..media.cdl import CDL_SUFFIXES
from ..outputs import check_writable, write_file
from ..runtime.engine import Engine
from . import options as shared
from .console import say


def add_commands(add: shared.AddCommand) -> None:
    parser = add("export", description="Writes a preset's post-processing as a LUT, a CDL, a .toml, WGSL or a page.")
    parser.add_argument("preset", metavar="PRESET", help=shared.PRESET_HELP)
    parser.add_argument(
        "-o",
        "--output",
        metavar="TARGET",
        type=Path,
        required=True,
        help="a .cube, .cc, .ccc, .cdl, .edl or .toml file, or a folder for WGSL",
    )
    parser.add_argument(
        "--lut-size",
        metavar="N",
        type=shared.number(LUT_SIZE),
        default=LUT_SIZE.default,
        help="points along each side of a .cube (default: 33)",
    )
    parser.add_argument(
        "--space",
        type=str.lower,
        choices=("srgb", "log"),
        default="srgb",
        help="the encoding of a .cube's input and output; log is ACEScct (default: srgb)",
    )
    parser.add_argument("--node", metavar="ID", help="the one cdl node to write to a .cc, .ccc, .cdl or .edl")
    parser.add_argument("--web", action="store_true", help="add frameloom.js, and a page that plays the finish")
    parser.add_argument("--geometry", action="store_true", help="make the WGSL take depth and normal textures too")
    parser.add_argument("--linear", action="store_true", help="make the WGSL write linear half floats, not sRGB bytes")
    shared.add_no_fuse(parser)
    shared.add_shared(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    target: Path = options.output
    suffix = "" if target.is_dir() else target.suffix.lower()
    cdl = ", ".join(CDL_SUFFIXES)
    if options.web and suffix:
        raise FrameloomError("--web writes a folder, with index.html in it, so the target must have no extension.")
    if suffix not in ("", ".cube", ".toml", *CDL_SUFFIXES):
        raise FileError(f"{target}: the target is a .cube, a .toml, a CDL ({cdl}), or a folder with no extension.")
    if options.node is not None and suffix not in CDL_SUFFIXES:
        raise FrameloomError(f"--node chooses what goes into a CDL, so the target must be one of {cdl}.")
    with shared.opened(options.preset, options) as document:
        presets.input_of(document)
        if suffix and (note := note_on_scene_nodes(document)):
            warn(note)
        if suffix not in ("", ".toml") and (note := note_on_keyframes(document)):
            warn(note)
        if not suffix:
            choices = {"geometry": options.geometry, "linear": options.linear, "fuse": not options.no_fuse}
            export_folder(document, target, size=options.size, web=options.web, **choices)
        else:
            check_writable(target)
            as_text = {".cube": _as_cube, ".toml": _as_preset}.get(suffix, _as_cdl)
            write_file(target, as_text(document, options).encode())
    say(f"wrote {target}.")
    return 0


def _as_cube(document: Document, options: argparse.Namespace) -> str:
    cube = export_cube(document, Engine(open_device(options.adapter)), options.lut_size, options.space)
    for node_id, why in cube.left_out.items():
        say(f"left out {node_id}: {why}.")
    return cube.text


def _as_cdl(document: Document, options: argparse.Namespace) -> str:
    suffix = options.output.suffix.lower()
    export = plan_cdl(document, suffix, options.node)
    for loss in export.losses:
        say(loss)
    return cdl_text(document, export, suffix)


def _as_preset(document: Document, options: argparse.Namespace) -> str:
    settings = export_settings(document, options.size, geometry=options.geometry)
    for warning in compile_graph(resolve(document, settings), settings).hints.warnings:  # finds a broken LUT or shader
        warn(warning)
    return export_preset(document)
