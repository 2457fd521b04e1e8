"""`frameloom trace`, `frameloom bake` and `frameloom compare`: the commands that run the path tracer."""

from __future__ import annotations

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..cluster import connected
from ..gpu.device import Device, describe, open_device
from ..graph.document.model import Document
from ..graph.nodes.ports import Socket
from ..graph.nodes.resources import StaticTexture
from ..media.alpha import Alpha
from ..media.writing import check_image_path, write_image
from ..offline.baking import bake, bake_all
from ..offline.reference_comparison import ReferenceComparison, compare_to_reference
from ..offline.tracing import SAMPLES_PER_PIXEL, alpha_of_trace, trace_on_cluster, with_reference
from ..outputs import check_writable, write_file
from ..runtime.engine import DEFAULT_SIZE, check_size
from . import options as shared
from .console import say, saying_progress

_COMPARED_SIZE = 640, 360
_PARTS_LISTED = 12


def add_commands(add: shared.AddCommand) -> None:
    trace = add("trace", description="Path-traces a preset's scene, camera and light.")
    trace.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        type=Path,
        required=True,
        help="the image to write: an .exr in cd/m², or a .png or .jpg with post-processing applied",
    )
    trace.add_argument("--equirectangular", action="store_true", help="render a 360° panorama around the camera")
    baking = add("bake", description="Bakes a preset's light probes, reflection cube maps and lightmaps.")
    baking.add_argument(
        "-o",
        "--output",
        metavar="FOLDER",
        type=Path,
        help="the folder to write, with a folder in it for each node if there are several (default: where each node "
        "looks for its bake)",
    )
    baking.add_argument("--node", metavar="ID", help="bake only this node (default: each that the picture uses)")
    compare = add("compare", description="Measures the real-time image's error against a path-traced reference.")
    compare.add_argument("-o", "--output", metavar="FILE", type=Path, help="save both images and their ratio")
    compare.add_argument(
        "--json", metavar="FILE", type=Path, help="write the error of each scene part and each grid cell as JSON"
    )
    for parser in (trace, compare):
        parser.add_argument("--spp", metavar="N", type=shared.number(SAMPLES_PER_PIXEL), help="samples per pixel")
    for parser in (trace, baking):
        shared.add_scheduler(parser)
    for parser, run in ((trace, run_trace), (baking, run_bake), (compare, run_compare)):
        parser.add_argument("preset", metavar="PRESET", nargs="?", default="standard", help=shared.PRESET_HELP)
        shared.add_shared(parser, size=parser is not baking)
        parser.set_defaults(run=run)


def run_trace(options: argparse.Namespace) -> int:
    output: Path = options.output
    check_image_path(output)
    with shared.opened(options.preset, options) as live, connected(options.scheduler, options.adapter) as cluster:
        document, node_id = with_reference(live, options.spp)
        document = document.with_values(node_id, projection="equirectangular") if options.equirectangular else document
        exact = output.suffix.lower() == ".exr"
        port = Socket(node_id, "mean" if exact else "color")
        alpha = alpha_of_trace(document, node_id)
        if cluster is None:
            pixels = _settled(document, options, port=port if exact else None)
        else:
            with saying_progress():
                size = check_size(options.size or DEFAULT_SIZE, shared.DESKTOP_TEXTURE_SIDE)
                pixels = trace_on_cluster(document, port, size, cluster)
            if not exact:  # the finish reads pixels across the workers' bands of rows, so it runs locally
                traced = StaticTexture("trace", "rgba16float", (pixels[None],), alpha=alpha)
                pixels = _settled(document, options, given={port: traced})
        if exact and alpha is Alpha.OPAQUE:
            pixels[..., 3] = 1
        write_image(output, pixels, alpha=alpha if exact else Alpha.STRAIGHT)
    say(f"wrote {output} ({pixels.shape[1]}x{pixels.shape[0]}).")
    return 0


def _settled(document: Document, options: argparse.Namespace, **choices: Any) -> NDArray[Any]:
    """Renders the document until it has converged, and returns the image. `choices` are the engine's settings."""
    engine, _ = shared.start_engine(document, options, **choices)
    with saying_progress():
        engine.settle(document.time, document.seed)
    return engine.read()


def run_bake(options: argparse.Namespace) -> int:
    started = monotonic()
    with (
        shared.opened(options.preset, options) as document,
        connected(options.scheduler, options.adapter) as cluster,
        saying_progress(),
    ):
        if options.node:
            folders = [bake(document, _device(options), options.node, options.output, cluster)]
        else:
            folders = bake_all(document, _device(options), options.output, cluster)
    say(f"baked into {' and '.join(map(str, folders))} in {monotonic() - started:.0f} s.")
    return 0


def run_compare(options: argparse.Namespace) -> int:
    for path, check in ((options.output, check_image_path), (options.json, check_writable)):
        if path:
            check(path)
    with shared.opened(options.preset, options) as document:
        with saying_progress():
            comparison = compare_to_reference(document, _device(options), options.size or _COMPARED_SIZE, options.spp)
        _report(comparison, options)
    return 0


def _report(comparison: ReferenceComparison, options: argparse.Namespace) -> None:
    """Prints a comparison's worst parts and its summary, and writes the files that the options ask for."""
    print(f"{'Worst parts':32}{'pixels':>9}{'live cd/m²':>12}{'traced':>12}{'error':>9}")
    for part in comparison.parts[:_PARTS_LISTED]:
        print(f"{part.name[:30]:32}{part.pixels:9}{part.live:12.5g}{part.traced:12.5g}{part.error:+9.1%}")
    print(comparison.summary())
    if options.output:
        write_image(options.output, np.pad(comparison.montage, ((0, 0), (0, 0), (0, 1)), constant_values=255))
    if options.json:
        parts = [{**asdict(part), "error": part.error} for part in comparison.parts]
        write_file(options.json, json.dumps({"parts": parts, "cells": comparison.cells.tolist()}, indent=1).encode())


def _device(options: argparse.Namespace) -> Device:
    device = open_device(options.adapter)
    if describe(device).is_cpu:
        say(f"working on the CPU, with {describe(device).name}.")
    return device
