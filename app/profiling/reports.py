"""Writes a run of timed frames as a JSON summary or a CSV table of passes, and reads summaries."""

from __future__ import annotations

import csv
import io
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median_low
from typing import Any

from ..errors import FileError
from ..gpu.timings import PERCENTILES, PassLabel, Timings, percentiles, why_missing
from ..graph.nodes.contracts.scene import SCENE, SceneAssets
from ..graph.nodes.sizes import Size
from ..graph.nodes.work import Raster
from ..outputs import write_file
from ..runtime.engine import Engine

# The label of each total, and its key in a summary.
TOTALS = {"outside any pass": "outside_ms", "GPU frame": "gpu_ms", "CPU": "cpu_ms"}

OVERFLOW = "queue_overflow"

_SENTENCES = {
    "shadow_triangles_drawn": "The cascades drew {shadow_triangles_drawn:,} triangles.",
    "lights_listed": "A pixel has {lights_listed:.2f} lights listed and {lights_reaching:.2f} reaching it.",
    "fragments_per_pixel": "MSAA shaded {fragments_per_pixel:.2f} fragments a pixel, and merged {fragments_merged:,}.",
    "scale": "The scene is drawn at {scale:.0%} of the size.",
    OVERFLOW: "The compute rasteriser's queue overflowed by {queue_overflow:,} entries, which were drawn slowly.",
}
_LARGEST_SUMMARY = 8_000_000  # bytes


@dataclass(frozen=True)
class Workload:
    """A description of what was timed: the adapter, the picture size, the passes, their memory and counters."""

    adapter: str = ""
    size: Size = (0, 0)
    passes: tuple[PassLabel, ...] = ()
    memory_mb: float = 0
    counters: Mapping[str, float] | None = None

    @staticmethod
    def of(engine: Engine) -> Workload:
        """Describes an engine's present plan, with the counters that are known without drawing."""
        plan = engine.plan
        every = [scene.info_as(SceneAssets) for scene in plan.hints.values_of(SCENE)]
        scenes = {assets.as_loaded: assets.geometry for assets in every}.values()  # each scene once, as last edited
        counters: dict[str, float] = {
            "passes": len(plan.passes),
            "draws": sum(len(step.work.draws) for step in plan.passes if isinstance(step.work, Raster)),
            "instances": sum(len(geometry.instances) for geometry in scenes if geometry.parts),
            "triangles": sum(geometry.triangle_count for geometry in scenes),
        }
        labels = tuple((step.name, step.nodes) for step in plan.passes)
        return Workload(engine.adapter.name, plan.size, labels, engine.executor.pool.bytes / 1e6, counters)

    def having_drawn(self, counted: Sequence[Mapping[str, float]]) -> Workload:
        """Returns a copy with the GPU counters of some frames added: each one's median, but the worst overflow."""
        names = dict.fromkeys(name for frame in counted for name in frame)
        drawn = {n: (max if n == OVERFLOW else median_low)(frame.get(n, 0) for frame in counted) for n in names}
        return replace(self, counters={**(self.counters or {}), **drawn})

    def in_words(self) -> list[str]:
        """Returns the counters as sentences for the user."""
        counters, lines = self.counters or {}, []
        if counters.get("instances"):
            drawn = (
                f"{counters.get(f'{name}_drawn', counters[name]):,} of {counters[name]:,} {name}"
                for name in ("instances", "triangles")
            )
            lines.append("Drew {} and {}.".format(*drawn))
        lines += [text.format_map(counters) for name, text in _SENTENCES.items() if counters.get(name)]
        return lines


@dataclass(frozen=True)
class EarlierRun:
    """The median times of a saved run, for comparing with the present one."""

    caption: str
    medians: Mapping[str, float]  # milliseconds at full speed, by a pass's name or a label of TOTALS


def summarize(workload: Workload, frames: Sequence[Timings]) -> dict[str, Any]:
    """Returns a run's summary, ready for JSON: the workload, and percentiles for each pass, group and total.

    The times are as measured, and "at_full_speed" holds them again without the GPU's slowdown.
    """
    return {
        "adapter": workload.adapter,
        "size": list(workload.size),
        "frames": len(frames),
        "memory_mb": workload.memory_mb,
        "counters": workload.counters,
        "why_missing": why_missing(frames),
        **_times(workload, frames),
        "slowdown": percentiles(frame.slowdown for frame in frames),
        "at_full_speed": _times(workload, [frame.at_full_speed() for frame in frames]),
    }


def about_slowdown(slowdown: float) -> str:
    """Tells the user of a slowdown."""
    return f"The GPU took {slowdown:.1f} times as long as at full speed, most likely as it was partly idle."


def _times(workload: Workload, frames: Sequence[Timings]) -> dict[str, Any]:
    group_ids = frames[-1].groups if frames else ()
    groups = {name: percentiles(frame.node_ms(name) for frame in frames) for name in group_ids}
    by_name = [{step.name: step.ms for step in frame.passes} for frame in frames]
    return {
        **{key: percentiles(getattr(frame, key) for frame in frames) for key in ("gpu_ms", "cpu_ms", "outside_ms")},
        "passes": [
            {"name": name, "nodes": list(nodes), **percentiles(times.get(name) for times in by_name)}
            for name, nodes in workload.passes
        ],
        "groups": {name: times for name, times in groups.items() if times["p50"] is not None},
    }


def write_json(path: Path, summary: Mapping[str, Any]) -> None:
    _write(path, json.dumps(summary, indent=2) + "\n")


def write_csv(path: Path, summary: Mapping[str, Any]) -> None:
    """Writes a summary as CSV, with a row for each pass."""

    def as_text(cell: str) -> str:  # keeps a spreadsheet from taking the cell for a formula
        return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell

    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["name", "nodes", *PERCENTILES, *(f"{key}_at_full_speed" for key in PERCENTILES)])
    for step, at_full_speed in zip(summary["passes"], summary["at_full_speed"]["passes"], strict=True):
        times = (each[key] for each in (step, at_full_speed) for key in PERCENTILES)
        writer.writerow([as_text(step["name"]), as_text(" ".join(step["nodes"])), *times])
    _write(path, text.getvalue())


def read_run(path: Path) -> EarlierRun:
    """Reads a summary that `write_json` wrote. Raises FileError if the file is unreadable or is no summary."""
    try:
        with path.open("rb") as file:
            summary = json.loads(file.read(_LARGEST_SUMMARY))
        times = summary.get("at_full_speed", summary)  # release 0.1 wrote none
        rows = {str(step["name"]): step for step in times["passes"]}
        rows |= {name: times[key] for name, key in TOTALS.items()}
        medians = {name: float(row["p50"]) for name, row in rows.items() if row["p50"] is not None}
        width, height = summary["size"]
        caption = f"{path.name}: {width:d} × {height:d} on {summary['adapter']:.80}"
    except OSError as error:
        raise FileError(f"{path}: cannot read: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise FileError(f"{path}: this is not a JSON summary from the timing panel or from bench --json.") from error
    return EarlierRun(caption, {name: ms for name, ms in medians.items() if math.isfinite(ms)})


def _write(path: Path, text: str) -> None:
    write_file(path, text.encode())
