"""The shader's side of a partial frame: how a compute pass finds its texels when it redraws only some rectangles.

WebGPU's dispatches always start at the origin. So the rectangles are stacked, one below another, into a single
dispatch, and each thread adds its rectangle's offset.
"""

from __future__ import annotations

from collections.abc import Sequence

from ...wgsl.layout import Struct
from .resources import UniformBlock
from .sizes import Size
from .symbols import Function, Symbols
from .work import Groups

Rect = tuple[float, float, float, float]  # left, top, right and bottom, as fractions of the picture's sides
Texels = tuple[int, int, int, int]  # the same, in texels

MOST_RECTS = 4
# For each rectangle: its left and top, its width, and its first row in the dispatch. All zeros is the whole picture.
REDRAWN = Struct("Redrawn", rects=f"array<vec4f, {MOST_RECTS}>")

_SIGNATURE = "(id: vec2u) -> vec2u"
_IN_RECTS = Function(
    _SIGNATURE,
    "var rect = vec4u(0u, 0u, 0xffffffu, 0u); "
    f"for (var index = 0; index < {MOST_RECTS}; index++) {{ "
    "let next = vec4u(u.redrawn.rects[index]); rect = select(rect, next, next.z > 0u && id.y >= next.w); } "
    "return select(vec2u(0xffffffu), rect.xy + vec2u(id.x, id.y - rect.w), id.x < rect.z);",
)


def grown(rect: Rect, across: float, down: float) -> Rect:
    """A rectangle with each of its sides moved outward."""
    return rect[0] - across, rect[1] - down, rect[2] + across, rect[3] + down


def redrawing(in_part: bool) -> Symbols:
    """The WGSL function `redrawn_texel(id)`, which gives a thread its texel. That may lie outside the picture."""
    if not in_part:
        return {"redrawn_texel": Function(_SIGNATURE, "return id;")}
    whole = {"rects": (0,) * 4 * MOST_RECTS}
    return {"redrawn_texel": _IN_RECTS, "redrawn": UniformBlock("Redrawn", "", lambda *_: whole, REDRAWN, steady=True)}


def stacked(rects: Sequence[Texels], workgroup: Size) -> tuple[bytes, Groups]:
    """Returns the bytes of `REDRAWN` and the dispatch that cover rectangles whose sides are whole workgroups."""
    numbers, rows = [], 0
    for left, top, right, bottom in rects:
        numbers += [left, top, right - left, rows]
        rows += bottom - top
    width = max(right - left for left, _, right, _ in rects)
    packed = REDRAWN.pack({"rects": numbers + [0] * (4 * MOST_RECTS - len(numbers))})
    return packed, Groups.over((width, rows), each=workgroup)
