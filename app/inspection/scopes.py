"""The histogram, the waveform and the vectorscope of the output or of a port, counted on the GPU."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..graph.compiler.bindings import make_shader
from ..graph.compiler.plan import DebugPasses, FrameBytes, Pass
from ..graph.nodes.resources import Texture, UniformBlock
from ..graph.nodes.sizes import Size
from ..graph.nodes.work import Groups
from ..runtime.engine import Engine
from ..wgsl.layout import Struct
from .taps import Tap

LEVELS = 256
CHROMA_BINS = 128  # the vectorscope's side; grey is in bin 64, and a chroma of 0.5 is 63 bins from it

_STRIPS = 256  # the most columns in the waveform; each counts a vertical strip of the picture
_ROW_SETS = 16  # the vectorscope counts this many bands of rows in parallel, and the CPU adds them up
_TAPPED = Struct("Tapped", size="vec2f", steps="u32")
_TAP_BLOCK = UniformBlock("Tap", "", lambda *_: {}, _TAPPED)


@dataclass(frozen=True, eq=False)
class Scopes:
    """The video scopes of a frame, as counts of pixels. The channels are encoded red, green, blue and luma."""

    waveform: NDArray[np.uint32]  # levels x strips of the picture x channels
    vectorscope: NDArray[np.uint32]  # rows run from +Cr to -Cr, and columns from -Cb to +Cb

    @property
    def histogram(self) -> NDArray[np.uint32]:
        """The counts over the whole picture, as levels x channels."""
        return np.asarray(self.waveform.sum(axis=1, dtype=np.uint32))


def scopes_of(engine: Engine, tap: Tap | None = None) -> Scopes:
    """Counts the scopes of an engine's last frame, or of a colour port in it, and waits for them."""
    values: FrameBytes = {_TAP_BLOCK: _TAPPED.pack({"size": tap.size, "steps": tap.steps})} if tap else {}
    waveform, vectorscope = (engine.examine(debug, values) for debug in _scope_passes(tap or engine.plan.result))
    return Scopes(waveform, vectorscope.reshape(_ROW_SETS, CHROMA_BINS, CHROMA_BINS).sum(axis=0, dtype=np.uint32))


@lru_cache(maxsize=2)  # one for each side of a comparison
def _scope_passes(source: Texture | Tap) -> tuple[DebugPasses, DebugPasses]:
    """Returns the waveform's passes, which first store a tap's picture, and then the vectorscope's."""
    if isinstance(source, Tap):
        prefix, picture = "port ", Texture("scoped port", "rgba8unorm", source.size)
        storing = [source.read_by("inspection/encode", _TAP_BLOCK, picture, source.size)]
    else:
        prefix, picture, storing = "", source, []

    def scope(name: str, format: str, size: Size, groups: Size, *earlier: Pass) -> DebugPasses:
        result = Texture(prefix + name, format, size)
        shader = make_shader(f"inspection/{name}", {"source": picture}, {"result": result})
        return DebugPasses(result.name, (*earlier, Pass(name, (), shader, Groups(*groups))), result)

    strips = min(_STRIPS, picture.size[0])
    return (
        scope("waveform", "rgba32uint", (strips, LEVELS), (strips, 1), *storing),
        scope("vectorscope", "r32uint", (CHROMA_BINS, _ROW_SETS * CHROMA_BINS), (4, _ROW_SETS)),
    )
