"""Frameloom: a GPU frame graph that loads from TOML presets. Only the names in `__all__` are public."""

from .errors import FrameloomError
from .graph.document import Document as Preset
from .graph.faults import PresetError
from .graph.presets import load
from .graph.timings import PassTiming, Timings
from .renderer import Renderer, render

__all__ = ["FrameloomError", "PassTiming", "Preset", "PresetError", "Renderer", "Timings", "load", "render"]
