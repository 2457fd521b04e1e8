"""Frameloom: a GPU render graph that loads from TOML presets.

`load` reads a `Preset`, whose methods edit and save it. `render` returns one image of it, `measure` times it, and a
`Renderer` draws it frame after frame. `diff` compares two presets, and `fit` brings one under a time budget.

Only the names in `__all__`, and those in `frameloom.sdk`, are public.
"""

from . import passes as _passes  # noqa: F401 (importing it registers the built-in node types)
from .distribution import VERSION as _VERSION
from .errors import FrameloomError, FrameloomWarning
from .gpu.timings import PassTiming, Timings
from .graph.faults import PresetError
from .preset import NodeType, Parameter, Preset, load, loads, node_types
from .renderer import Renderer, measure, render
from .tuning import Fitted, diff, fit

__version__ = _VERSION
__all__ = [
    "Fitted",
    "FrameloomError",
    "FrameloomWarning",
    "NodeType",
    "Parameter",
    "PassTiming",
    "Preset",
    "PresetError",
    "Renderer",
    "Timings",
    "diff",
    "fit",
    "load",
    "loads",
    "measure",
    "node_types",
    "render",
]
