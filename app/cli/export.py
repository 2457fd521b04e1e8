"""`frameloom export`, which writes a finish as a .cube LUT, an ASC CDL, a self-contained .toml or a folder of WGSL."""

from __future__ import annotations

import argparse
from contextlib import suppress
from pathlib import Path

from ..errors import FileError, FrameloomError, UnsupportedError, warn
from ..export.cdl import cdl_text, plan_cdl
from ..export.cube import LUT_SIZE, export_cube
from ..export.finish import note_on_keyframes
from ..export.preset import export_preset
from ..export.shaders import export_shaders, exported_files
from ..gpu.device import open_device
from ..graph.document.model import Document
from ..graph.formats import presets
from ..graph.formats.frames import STUDIO, frame_ids, frame_nodes
from ..graph.nodes.node import InputNode
from ..graph.nodes.resources import External
from ..graph.nodes.settings import Settings
from ..media.cdl import CDL_SUFFIXES
from ..outputs import check_writable, names_in, write_file, write_folder
from ..runtime.engine import Engine, check_size
from . import options as shared
from .console import say


def add_commands(add: shared.AddCommand) -> None:
    parser = add("export", description="Writes a preset's post-processing as a LUT, a CDL, a whole .toml or WGSL.")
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
    parser.add_argument("--geometry", action="store_true", help="make the WGSL take depth and normal textures too")
    parser.add_argument("--linear", action="store_true", help="make the WGSL write linear half floats, not sRGB bytes")
    shared.add_no_fuse(parser)
    shared.add_shared(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    target: Path = options.output
    suffix = "" if target.is_dir() else target.suffix.lower()
    cdl = ", ".join(CDL_SUFFIXES)
    if suffix not in ("", ".cube", ".toml", *CDL_SUFFIXES):
        raise FileError(f"{target}: the target is a .cube, a .toml, a CDL ({cdl}), or a folder with no extension.")
    if options.node is not None and suffix not in CDL_SUFFIXES:
        raise FrameloomError(f"--node chooses what goes into a CDL, so the target must be one of {cdl}.")
    with shared.opened(options.preset, options) as document:
        presets.input_of(document)
        _warn_of_scene_nodes(document)
        if suffix != ".toml" and (note := note_on_keyframes(document)):
            warn(note)
        if not suffix:
            outdated = _earlier_export_in(target)
            write_folder(target, _as_shaders(document, options), outdated)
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
    with suppress(UnsupportedError):  # a preset can hold the passes that a WGSL export cannot
        _as_shaders(document, options)  # compiled only to detect a broken LUT or shader
    return export_preset(document)


def _as_shaders(document: Document, options: argparse.Namespace) -> dict[str, bytes]:
    """Compiles the finish to WGSL files. A plate only sets the input's size and whether the input is HDR."""
    probe = Settings(max_texture_side=shared.DESKTOP_TEXTURE_SIDE)
    size = check_size(shared.sized(document, probe, options.size).size, probe.max_texture_side)
    node = document.nodes[presets.input_of(document)].node
    hdr = not isinstance(node, InputNode) or node.plate_is_hdr(probe)
    formats = {"color": "rgba16float", **({"depth": "r32float", "normal": "rgba16float"} if options.geometry else {})}
    feeds = {name: External(name, format, size, hdr) for name, format in formats.items()}
    output_format = "rgba16float" if options.linear else "rgba8unorm"
    settings = Settings(
        size, output_format, fuse=not options.no_fuse, feeds=feeds, max_texture_side=probe.max_texture_side
    )
    return export_shaders(document, settings)


def _warn_of_scene_nodes(document: Document) -> None:
    """Names the nodes that were added before the input node, which may be mistaken for part of the finish."""
    added = frame_ids(document) - {*document.borrowed, *frame_nodes(STUDIO)}
    if names := [name for name, entry in document.nodes.items() if name in added and not entry.traits.is_wiring]:
        warn(f"an export starts at the input node, so it leaves out {', '.join(names[:12])}{'…' * (len(names) > 12)}.")


def _earlier_export_in(folder: Path) -> set[str]:
    """Returns the files of an earlier export in `folder`. Raises FrameloomError if the folder holds any other file."""
    names = names_in(folder)
    if unrelated := names - exported_files(folder):
        raise FrameloomError(
            f"{folder}: the folder holds {min(unrelated)}, which is not part of an export. Choose another."
        )
    return names
