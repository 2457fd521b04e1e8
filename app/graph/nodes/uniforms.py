"""The uniform blocks that every shader may name, such as `u.jitter` and `u.viewport`, and the TAA sample pattern."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ...wgsl.layout import Struct
from .frame import FRAMES_PER_SECOND
from .resources import FrameData, Sampler, UniformBlock
from .sizes import Size
from .symbols import Symbols

# Direct3D's standard pattern of eight samples, in sixteenths of a pixel. It ends nearest the centre, since the depth
# and the normals that a finish sees are those of the last sample.
_OFFSETS = (-1, 3), (7, -7), (-7, -1), (3, 7), (-3, -5), (5, 1), (-5, 5), (1, -3)
SAMPLES = len(_OFFSETS)


@dataclass(frozen=True)
class TemporalSample:
    """A frame's place among those that temporal passes accumulate."""

    index: int = 0  # frames since the last cut
    still: bool = True  # nothing has changed since that cut, so the frames can simply be averaged
    jittered: bool = False

    def values(self, size: Size) -> dict[str, Any]:
        """The fields of `JITTER`, `SAMPLE` and `CUT`, for a viewport of this size."""
        phase = self.index % SAMPLES if self.jittered else 0
        x, y = (step / 16 for step in _OFFSETS[phase]) if self.jittered else (0, 0)
        shifts = {"offset": (x, y), "clip_shift": (-2 * x / size[0], 2 * y / size[1])}
        return {**vars(self), "phase": phase, "fresh": self.index == 0, **shifts}


def _at_rest(*_: object) -> dict[str, Any]:
    return TemporalSample().values((1, 1))


# Three blocks rather than one, so that a pass that only follows the jitter is not drawn again while there is none.
JITTER = UniformBlock(
    "Jitter", "", _at_rest, Struct("Jitter", offset="vec2f", clip_shift="vec2f", phase="u32", jittered="u32")
)
SAMPLE = UniformBlock("TemporalSample", "", _at_rest, Struct("TemporalSample", index="u32", still="u32"))
# For a pass that keeps history but needs no further samples. It ignores that history while `u.cut.fresh`.
CUT = UniformBlock("Cut", "", _at_rest, Struct("Cut", fresh="u32"))
NO_JITTER = UniformBlock("NoJitter", "", _at_rest, JITTER.struct, steady=True)

HISTORY = UniformBlock(
    "History", "", lambda _, frame: {"valid": frame.elapsed is not None}, Struct("History", valid="u32")
)
# For a node whose own last result is an input. `step` counts the times drawn since a cut, and `elapsed` is the seconds
# since the one before. The runtime fills both blocks; these values are for exports, whose textures start black.
FEEDBACK = UniformBlock(
    "Feedback",
    "",
    lambda *_: {"step": 1, "elapsed": 1 / FRAMES_PER_SECOND},
    Struct("Feedback", step="u32", elapsed="f32"),
)
# Where that result is to be found. This never changes what is found, so it does not make a pass out of date.
FEEDBACK_SOURCE = UniformBlock(
    "FeedbackSource",
    "",
    lambda _, frame: {"repeats": False, "last_viewport": frame.viewport},
    Struct("FeedbackSource", repeats="u32", last_viewport="vec2u"),
)
VIEWPORT = UniformBlock("Viewport", "", lambda _, frame: {"size": frame.viewport}, Struct("Viewport", size="vec2u"))
# The output's size, whatever the viewport is. A pass that is offered this works out its textures' sizes from it.
OUTPUT_SIZE = UniformBlock("OutputSize", "", lambda _, frame: {"size": frame.size}, VIEWPORT.struct, steady=True)

ALWAYS_OFFERED: Symbols = {
    "history": HISTORY,
    "jitter": JITTER,
    "temporal": SAMPLE,
    "cut": CUT,
    "viewport": VIEWPORT,
    "last_viewport": VIEWPORT.lagged(),
    "linear_clamp": Sampler(),
}


def is_temporal(data: FrameData) -> bool:
    """Whether per-frame data depends on earlier frames: a lagged copy, or the jitter, sample or cut block."""
    return data.earlier is not None or data is JITTER or data is SAMPLE or data is CUT
