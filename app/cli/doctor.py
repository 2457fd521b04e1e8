"""`frameloom doctor`, which prints versions, plug-ins, adapters and the results of a self-test, for a bug report."""

from __future__ import annotations

import argparse
import os
import platform
import re
import subprocess
import sys
from importlib import metadata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import distribution
from ..errors import FrameloomError
from ..gpu.device import adapter_report, open_device
from ..gpu.timings import NO_TIMESTAMPS
from ..graph.document.model import Document
from ..graph.formats import presets
from ..graph.nodes.node import PLUGINS
from ..graph.nodes.ports import Socket
from ..graph.nodes.textures import plate_texture
from ..media.color import linear_to_srgb, srgb_to_linear
from ..media.plate import plate_from_array
from ..paths import PRESETS, user_plugin_folder
from ..plugins.discovery import SKIP_VARIABLE, skipped
from ..runtime.autotune import cached_choice
from ..runtime.engine import Engine
from . import options as shared

_VARIABLES = re.compile(r"FRAMELOOM_|WGPU_|VK_|QT_")
_QT_CHECK = "from qtpy import QtCore, QtWidgets; print(QtCore.qVersion())"
_SECONDS_FOR_QT = 60
_SCENE_SIZE = 96, 54
_MIN_CONTRAST = 0.01  # an image whose linear values have a lower standard deviation counts as blank
_MAX_MISMATCH = 0.05  # the fraction of pixels in which the two rasterisers may disagree, as they do at edges
_ONE_STOP_DOWN = """
[nodes]
input = { type = "input" }
exposure = { type = "exposure", stops = -1, inputs = { color = "input.color" } }
output = { type = "output", inputs = { color = "exposure.color" } }
"""


def add_commands(add: shared.AddCommand) -> None:
    parser = add("doctor", description="Prints adapters, features, versions and a self-test, for a bug report.")
    parser.add_argument("--adapter", metavar="NAME", help="the GPU adapter to test: part of its name, or cpu")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    """Prints the report. Each part is printed before the next runs, so that a driver crash still leaves a report."""
    from ..gpu import backend  # it loads wgpu's native library, which is slow, and which most processes never need

    print(f"Frameloom {distribution.VERSION}, {_how_installed()}")
    print(f"{platform.python_implementation()} {platform.python_version()} on {platform.platform()}")
    print(f"Variables set: {', '.join(sorted(filter(_VARIABLES.match, os.environ))) or 'none'}")
    editor = f"Qt {_qt_state()}" if distribution.has_editor() else "The editor is not installed"
    _print_section("Packages", [*_package_versions(), backend.SUMMARY, editor])
    _print_section("Plug-ins", _plugin_states())
    _print_section("Adapters", adapter_report() or ["none"])
    try:
        engine = Engine(open_device(options.adapter))
    except FrameloomError as error:
        _print_section("Self-test", [f"FAILED: {error}"])
        return 2
    _print_section(f"Self-test on {engine.adapter.name}", [])
    tests = {
        "finish": _test_a_finish,
        "timestamps": _test_timestamps,
        "scene": _test_a_scene,
        "compute rasteriser": _test_the_compute_rasteriser,
    }
    passed = True
    for name, test in tests.items():
        try:
            print(f"  {name}: {test(engine)}", flush=True)
        except FrameloomError as error:
            print(f"  {name}: FAILED: {error}", flush=True)
            passed = False
    return int(not passed)


def _print_section(title: str, lines: list[str]) -> None:
    print("", title, *(f"  {line}" for line in lines), sep="\n", flush=True)


def _how_installed() -> str:
    names = [each.name for each in distribution.installed()]
    if len(names) > 1:
        return f"installed as both {' and '.join(names)}, which share their files. Uninstall both, and install one."
    return f"installed as {names[0]}" if names else "not installed as a distribution"


def _package_versions() -> list[str]:
    lines = []
    for name, extra in distribution.libraries().items():
        try:
            lines.append(f"{name} {metadata.version(name)}")
        except metadata.PackageNotFoundError:
            lines.append(f"{name} is not installed" + (f" (extra: {extra})" if extra else ""))
    return lines


def _plugin_states() -> list[str]:
    lines = [
        f"{plugin.name} ({plugin.provider}): {', '.join(outcome.types) or 'no class with a `type`, so no node types'}"
        for plugin, outcome in PLUGINS.outcomes.items()
        if not outcome.failure
    ]
    lines += [f"FAILED: {failure}" for failure in PLUGINS.failures]
    left_out = [f"Left out by {SKIP_VARIABLE}: {', '.join(skipped())}"] if skipped() else []
    return [*(lines or ["none"]), *left_out, f"Your plug-in folder: {user_plugin_folder()}"]


def _qt_state() -> str:
    """Reports whether Qt loads. A subprocess tries it, as only the editor's window process may import Qt."""
    try:
        ran = subprocess.run(
            [sys.executable, "-c", _QT_CHECK], capture_output=True, text=True, errors="replace", timeout=_SECONDS_FOR_QT
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"could not be tried: {type(error).__name__}"
    return (
        f"{ran.stdout.strip()} loads"
        if ran.returncode == 0
        else f"does not load: {ran.stderr.strip().rpartition(chr(10))[2]}"
    )


def _test_a_finish(engine: Engine) -> str:
    ramp = np.arange(256, dtype=np.uint8)[None]
    feed = plate_texture(plate_from_array(ramp), engine.adapter.filters_float32)
    engine.load(
        presets.parse_preset(_ONE_STOP_DOWN, PRESETS, "self-test"),
        engine.settings(size=feed.size, feeds={"color": feed}),
    )
    engine.settle(0, 0)
    error = np.abs(engine.read()[..., 1] - 255 * linear_to_srgb(srgb_to_linear(ramp / 255) / 2)).max()
    if error > 1:
        raise FrameloomError(f"a grey ramp, one stop down, is off by {error:.0f} of 255.")
    return "ok"


def _test_timestamps(engine: Engine) -> str:
    if not engine.adapter.has_timestamps:
        return f"none, as {NO_TIMESTAMPS}"
    timings = engine.draw_and_wait(0, 0, everything=True) if engine.last_frame else None
    if timings is None or timings.why_missing:
        raise FrameloomError(f"{timings.why_missing if timings else 'no frame was drawn'}.")
    return "ok"


def _test_a_scene(engine: Engine) -> str:
    room = presets.load(PRESETS / "standard.toml")
    for node_id, entry in room.nodes.items():
        if entry.node and "rasteriser" in entry.node.params:
            room = room.with_values(node_id, rasteriser="hardware")  # so that autotuning neither runs nor is cached
    light = _render_frame(engine, room, None)[..., :3]
    if not np.isfinite(light).all() or light.std() < _MIN_CONTRAST:
        raise FrameloomError("the room came out blank, or with NaN in it.")
    return "ok"


def _test_the_compute_rasteriser(engine: Engine) -> str:
    if not engine.adapter.rasterises_in_compute:
        return "the adapter lacks its features"
    room, port = presets.load(PRESETS / "standard.toml"), Socket("visibility", "depth")
    hardware, compute = (
        _render_frame(engine, room.with_values(port.node, rasteriser=n), port) for n in ("hardware", "compute")
    )
    if engine.plan.hints.warnings:
        raise FrameloomError(engine.plan.hints.warnings[0])
    if (share := np.mean(~np.isclose(compute, hardware, rtol=0.01))) > _MAX_MISMATCH:
        raise FrameloomError(f"its depth differs from the hardware rasteriser's in {share:.0%} of the pixels.")
    return f"ok; auto chooses {cached_choice(engine.adapter.identity) or 'when a scene is first drawn'}"


def _render_frame(engine: Engine, document: Document, port: Socket | None) -> NDArray[Any]:
    """Renders one small frame as floats, and returns the final image or that of `port`."""
    engine.load(document, engine.settings(size=_SCENE_SIZE, port=port, output_format="rgba32float"))
    engine.draw(0, 0)
    return engine.read()
