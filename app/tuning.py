"""The public Python API for weighing time against quality: `diff` compares two presets, and `fit` meets a budget."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from .errors import FrameloomError, warn
from .export.inputs import input_files
from .gpu.device import Device, describe, open_device
from .graph.document.model import Document
from .graph.document.validate import find_warnings
from .graph.formats import presets
from .graph.formats.preset_file import BUDGET_MS, SEED
from .graph.nodes.params import TIME, Param
from .media.writing import check_image_path, write_image
from .outputs import check_writable, keeping_originals
from .preset import PathLike, Preset, to_builtin
from .profiling.difference import PAIRS, measure_difference
from .runtime.engine import check_size


class Fitted(NamedTuple):
    """What `fit` returns."""

    preset: Preset  # with the changes and the budget
    report: dict[str, Any]  # what `frameloom fit --json` writes


def diff(
    a: Document | PathLike,
    b: Document | PathLike,
    size: tuple[int, int] | None = None,
    *,
    frames: int | None = None,
    sheet: PathLike | None = None,
    scene: PathLike | None = None,
    plate: PathLike | None = None,
    time: float | None = None,
    seed: int | None = None,
    set: Mapping[str, object] | None = None,
    adapter: str | None = None,
    device: Device | None = None,
) -> dict[str, Any]:
    """Compares the GPU times and the pictures of two presets as `frameloom diff` does, and returns its JSON result.

    `frames` is how many of each are timed: by default 100, or 32 on a CPU adapter, and more if they are noisy. `sheet`
    is an image file to write, with A, B and the error map side by side. The other arguments are those of `render`,
    and apply to both presets.

    Example:
        preset = frameloom.load("standard")
        result = frameloom.diff(preset, preset.set("ssr.bypass", True), size=(1280, 720))
        print(result["verdict"], result["b_ms"] - result["a_ms"], result["flip"])
    """
    first, second = (_prepared(each, scene, plate, time, seed, set) for each in (a, b))
    count = None if frames is None else _parsed("frames", PAIRS, frames)
    if sheet is not None:
        check_image_path(Path(sheet))
        check_writable(Path(sheet))
    device = device or open_device(adapter)
    difference = measure_difference(first, second, device, _checked(size, device), count)
    if sheet is not None:
        with keeping_originals([*input_files(first), *input_files(second)]):
            write_image(Path(sheet), difference.sheet())
    return difference.summary()


def fit(
    preset: Document | PathLike,
    budget: float,
    size: tuple[int, int] | None = None,
    *,
    scene: PathLike | None = None,
    plate: PathLike | None = None,
    time: float | None = None,
    seed: int | None = None,
    set: Mapping[str, object] | None = None,
    adapter: str | None = None,
    device: Device | None = None,
) -> Fitted:
    """Brings a preset's frame within `budget` milliseconds of GPU time as `frameloom fit` does.

    Returns the fitted preset and the report. If the budget cannot be met, the preset is the fastest that was found,
    and the report's "met" is False. The other arguments are those of `render`, and become part of the preset.

    Example:
        preset, report = frameloom.fit("standard", 2.0, size=(3840, 2160))
        preset.save("fitted.toml")
    """
    from .profiling.fitting.fitter import fit_to_budget  # here, as every program's start would wait for it

    document, allowed = _prepared(preset, scene, plate, time, seed, set), _parsed("budget", BUDGET_MS, budget)
    device = device or open_device(adapter)
    outcome = fit_to_budget(document, device, allowed, _checked(size, device))
    fitted = outcome.document
    return Fitted(Preset(**{each.name: getattr(fitted, each.name) for each in fields(Document)}), outcome.summary())


def _prepared(
    preset: Document | PathLike,
    scene: PathLike | None,
    plate: PathLike | None,
    time: float | None,
    seed: int | None,
    values: Mapping[str, object] | None,
) -> Document:
    """Returns a preset with a call's arguments applied, after issuing its warnings."""
    document = presets.checked(preset) if isinstance(preset, Document) else presets.load(preset)
    document = document if scene is None else presets.with_scene(document, scene)
    document = document if plate is None else presets.with_plate(document, plate)
    for name, value in (values or {}).items():
        document = presets.with_setting(document, name, to_builtin(value))
    document = document if time is None else replace(document, time=_parsed("time", TIME, time))
    document = document if seed is None else replace(document, seed=_parsed("seed", SEED, seed))
    for warning in find_warnings(document):
        warn(f"{document.origin}: {warning}" if document.origin else str(warning))
    return document


def _checked(size: tuple[int, int] | None, device: Device) -> tuple[int, int] | None:
    return None if size is None else check_size(size, describe(device).max_texture_side)


def _parsed(name: str, spec: Param, value: object) -> Any:
    try:
        return spec.parse(to_builtin(value))
    except ValueError as error:
        raise FrameloomError(f"{name}: {error}") from error
