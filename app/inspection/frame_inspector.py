"""Reads pictures and values from the ports of the last frame, which must be compiled without texture aliasing."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
from numpy.typing import NDArray

from ..graph.compiler.plan import DebugPasses, Pass, Plan
from ..graph.compiler.resolve import Graph
from ..graph.nodes.ports import Socket
from ..graph.nodes.resources import FrameData, Texture, UniformBlock
from ..graph.nodes.sizes import Size
from ..runtime.engine import Engine
from ..runtime.queries import camera_state, start_examining
from ..wgsl.layout import Struct
from .taps import Style, Tap, port_taps, texture_taps
from .view import CHANNELS, CLIPPED_COLORS, FALSE_COLORS, OVERLAYS, Range, View

if TYPE_CHECKING:
    from ..gpu.readback import Readback

Pixels = NDArray[np.uint8]

THUMBNAIL = 112, 63

_TAPPED = {"size": "vec2f", "steps": "u32"}
_CELL = {**_TAPPED, "corner": "vec2f", "extent": "vec2f"}
_BANDS = len(FALSE_COLORS)
_STRUCTS = {
    "show": Struct(
        "Shown",
        **_CELL,
        **dict.fromkeys(("style", "channel", "overlay", "samples", "bands"), "u32"),
        **dict.fromkeys(("low", "high"), "f32"),
        **dict.fromkeys(("band_ends", "marks"), f"array<vec4f, {_BANDS}>"),
    ),
    "values": Struct("Grid", **_CELL, start="vec2f", end="vec2f"),
    "non_finite": Struct("Marking", **_TAPPED, mark="u32", clears="u32"),
}
_RANGES: dict[Style, Range] = {"normal": (-1, 1), "velocity": (-2, 2), "depth": (0, 10)}
_THUMBNAILS_ACROSS = 32
_OVERVIEW = 128, 72
_PICKED_SIDE = 5  # in pixels
BACKGROUND_DEPTH = 1e8  # a depth beyond this means that nothing was drawn


@dataclass(frozen=True)
class Reading:
    """The values of one port's channels at one pixel."""

    port: Socket
    style: Style
    values: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class NanReport:
    """The pixels of a frame that are NaN or infinite in any port, and the ports in which that began."""

    where: NDArray[np.bool_]  # a mask of the non-finite pixels
    ports: tuple[tuple[Socket, int], ...]  # in the graph's order, each with how many such pixels began there


class FrameInspector:
    """Looks into an engine's last frame by running debug passes, which change none of the frame's textures."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._plan: Plan | None = None
        self._ports: dict[Socket, Tap] = {}
        self._textures: dict[str, Tap] = {}
        # By topic: the taps and the result that the passes were built for, the passes, and their uniform blocks.
        self._debug_passes: dict[str, tuple[object, DebugPasses, list[UniformBlock]]] = {}

    def tap(self, source: Socket | str | None) -> Tap | None:
        """Returns the tap for a port or a texture's name, or None if the frame did not draw it.

        A port must be among the frame's `Settings.also`. A `source` of None is the colour that enters the output node.
        """
        ports = self._taps()
        if isinstance(source, str):
            return self._textures.get(source)
        last = self._engine.last_frame
        assert last is not None
        graph = last.graph
        if source is None:
            return ports.get(graph.wires[Socket(graph.result.node, "color")])
        stand_in = dict(zip(self._engine.also, graph.also, strict=True)).get(source)
        return ports.get(stand_in) if stand_in else None

    def range_of(self, tap: Tap) -> Range:
        """Returns the values that are shown as black and as white by default, which depend on the tap's style."""
        camera = camera_state(self._engine)
        if tap.style == "depth" and camera:
            return 0, float(
                f"{2 * np.linalg.norm(np.subtract(camera.viewpoint.position, camera.viewpoint.target)):.2g}"
            )
        if tap.style in ("color", "data") and not (self._is_picture(tap) or tap.image.format.endswith("norm")):
            return 0, max(self.fitted_range(tap, "all")[1], 1e-6)  # a LUT, such as the sky's, has its own units
        return _RANGES.get(tap.style, (0, 1))

    def fitted_range(self, tap: Tap, channel: str) -> Range:
        """Returns the range of a channel's values, from the 0.5th to the 99.5th percentile of a grid of samples."""
        values = self.overview(tap)
        column = CHANNELS.index(channel) - 1
        values = (
            values[..., column] if 0 <= column < 4 else values[..., : min(tap.channels, 2 + (tap.style != "velocity"))]
        )
        values = values[np.abs(values) < BACKGROUND_DEPTH]
        low, high = np.percentile(values, [0.5, 99.5]).tolist() if values.size else (0, 1)
        low, high = float(f"{low:.4g}"), float(f"{high:.4g}")
        return (low, high) if high > low else (low, low + max(abs(low), 1))

    def picture(self, tap: Tap, view: View, topic: str = "view") -> Pixels:
        """Draws a tap as 8-bit RGBA. It keeps its own size, unless it must shrink to fit in the frame's."""
        return self.start_picture(tap, view, topic).result()

    def start_picture(self, tap: Tap, view: View, topic: str = "view") -> Readback:
        """Starts to draw and read back what `picture` returns, without waiting."""
        size = _fitted(tap.size, self._engine.plan.size, largest=1)
        shown = self._shown(tap, view, (0, 0), size, samples=1)
        return self._start(topic, "show", [tap], Texture(topic, "rgba8unorm", size), size, [shown])

    def thumbnails(self) -> dict[str, Pixels]:
        """Returns a thumbnail of each node's first output that the frame drew, by node id."""
        taps = {port.node: tap for port, tap in reversed(self._taps().items())}
        width, height = THUMBNAIL
        corners = [(n % _THUMBNAILS_ACROSS * width, n // _THUMBNAILS_ACROSS * height) for n in range(len(taps))]
        sizes = [_fitted(tap.size, THUMBNAIL, largest=np.inf) for tap in taps.values()]
        cells = list(zip(taps.values(), corners, sizes, strict=True))
        atlas = Texture("thumbnails", "rgba8unorm", (max(corners)[0] + width, corners[-1][1] + height))
        shown = [self._shown(tap, View(), corner, size, samples=2) for tap, corner, size in cells]
        pixels = self._start("thumbnails", "show", list(taps.values()), atlas, THUMBNAIL, shown).result()
        return {
            name: pixels[y : y + h, x : x + w].copy() for name, (_, (x, y), (w, h)) in zip(taps, cells, strict=True)
        }

    def probe(self, place: tuple[float, float]) -> list[Reading]:
        """Reads every port that covers the screen at one place, whose coordinates run from 0 to 1."""
        taps = self._pictures()
        cells = [{"corner": (n, 0), "extent": (1, 1), "start": place, "end": place} for n in range(len(taps))]
        result = Texture("probe", "rgba32float", (len(taps), 1))
        values = self._start("probe", "values", list(taps.values()), result, (1, 1), cells).result()[0].tolist()
        return [
            Reading(port, tap.style, tuple(row[: tap.channels]))
            for (port, tap), row in zip(taps.items(), values, strict=True)
        ]

    def arriving_at(self, sink: Socket | None) -> Tap | None:
        """Returns the tap for what arrives on an input, or None if the frame did not draw that input's node.

        A `sink` of None is the output node's colour.
        """
        if sink is None:
            return self.tap(None)
        assert self._engine.last_frame is not None
        source = self._engine.last_frame.graph.wires.get(sink)
        return self._taps().get(source) if source else None

    def overview(self, tap: Tap) -> NDArray[np.float32]:
        """Returns the RGBA values on a coarse grid over a tap, such as for a histogram."""
        result = Texture("overview", "rgba32float", _OVERVIEW)
        grid = {"corner": (0, 0), "extent": _OVERVIEW, "start": (0, 0), "end": (1, 1)}
        return self._start("overview", "values", [tap], result, _OVERVIEW, [grid]).result()

    def colors_at(self, tap: Tap, places: Sequence[tuple[float, float]]) -> NDArray[np.float32]:
        """Returns the median RGB of a few pixels round each place, whose coordinates run from 0 to 1."""
        side, half = _PICKED_SIDE, _PICKED_SIDE / 2 / np.array(tap.size)
        cells = [
            {"corner": (0, side * n), "extent": (side, side), "start": (at - half).clip(0), "end": at + half}
            for n, at in enumerate(np.array(places))
        ]
        result = Texture("picked", "rgba32float", (side, side * len(cells)))
        values = self._start("picked", "values", [tap] * len(cells), result, (side, side), cells).result()
        return np.asarray(np.median(np.nan_to_num(values[..., :3]).reshape(len(cells), -1, 3), axis=1))

    def nan_report(self) -> NanReport:
        """Finds the NaN and infinite pixels of the ports that cover the screen, and where each first appears."""
        taps = {port: tap for port, tap in self._pictures().items() if tap.style != "ids"}
        size, count = self._engine.plan.size, len(taps)
        marking = [{"mark": count - turn, "clears": turn == 0} for turn in range(count)]
        result = Texture("NaN report", "r32uint", size)
        readback = self._start("NaN report", "non_finite", list(taps.values())[::-1], result, size, marking)
        marks = readback.result()[..., 0]
        where = marks > 0
        counts = np.bincount(marks[where], minlength=count + 1)[1:].tolist()
        return NanReport(where, tuple((port, pixels) for port, pixels in zip(taps, counts, strict=True) if pixels))

    def _taps(self) -> dict[Socket, Tap]:
        """Returns the taps of the last frame's ports, dropping every cache if the plan has changed."""
        last = self._engine.last_frame
        assert last is not None
        if last.plan is not self._plan:
            self._plan, self._ports, self._debug_passes = last.plan, port_taps(last.plan, last.graph), {}
            self._textures = texture_taps(last.plan, self._ports)
        return self._ports

    def _pictures(self) -> dict[Socket, Tap]:
        return {port: tap for port, tap in self._taps().items() if self._is_picture(tap)}

    def _is_picture(self, tap: Tap) -> bool:
        """Whether the tap covers the screen, at full or half resolution."""
        width, height = self._engine.plan.size
        return tap.size in ((width, height), (-(-width // 2), -(-height // 2)))

    def _shown(self, tap: Tap, view: View, corner: Size, extent: Size, samples: int) -> dict[str, Any]:
        """Returns the uniforms with which show.wgsl draws a tap into one cell of its result."""
        low, high = view.range or self.range_of(tap)
        marks = CLIPPED_COLORS if view.overlay == "clipping" else FALSE_COLORS
        colors = [byte / 255 for mark in marks for byte in bytes.fromhex(f"{mark[-1][1:]}ff")]
        return {
            "corner": corner,
            "extent": extent,
            "samples": samples,
            "style": get_args(Style).index(tap.style),
            "channel": CHANNELS.index(view.channel) if tap.channels > 1 else CHANNELS.index("red"),
            "overlay": OVERLAYS.index(view.overlay),
            "low": low,
            "high": high if high != low else low + 1e-6 * max(abs(low), 1),
            "bands": _BANDS,
            "band_ends": [end for _, low, high, _ in FALSE_COLORS for end in (low, high, 0, 0)],
            "marks": colors + [0] * (4 * _BANDS - len(colors)),
        }

    def _start(
        self,
        topic: str,
        kernel: str,
        taps: list[Tap],
        result: Texture,
        threads: Size,
        uniforms: Sequence[Mapping[str, Any]],
    ) -> Readback:
        """Runs the shader `kernel` once for each tap, with that tap's uniforms, and starts to read back `result`."""
        struct = _STRUCTS[kernel]
        if topic not in self._debug_passes or self._debug_passes[topic][0] != (taps, result):
            blocks = [UniformBlock("Tap", "", lambda *_: {}, struct) for _ in taps]
            passes = tuple(
                tap.read_by(f"inspection/{kernel}", block, result, threads, unclamped=kernel == "non_finite")
                for tap, block in zip(taps, blocks, strict=True)
            )
            self._debug_passes[topic] = (taps, result), DebugPasses(topic, passes, result), blocks
        _, debug, blocks = self._debug_passes[topic]
        values: dict[FrameData, bytes] = {
            block: struct.pack({"size": tap.size, "steps": tap.steps, **own})
            for tap, block, own in zip(taps, blocks, uniforms, strict=True)
        }
        return start_examining(self._engine, debug, values)


def viewing_passes(plan: Plan, graph: Graph) -> Iterator[Pass]:
    """Yields passes with the shaders that a `FrameInspector` needs to show or probe any port that a plan draws."""
    for kernel, format in (("show", "rgba8unorm"), ("values", "rgba32float")):
        block, result = UniformBlock("Tap", "", lambda *_: {}, _STRUCTS[kernel]), Texture(kernel, format, THUMBNAIL)
        for tap in port_taps(plan, graph).values():
            yield tap.read_by(f"inspection/{kernel}", block, result, THUMBNAIL)


def _fitted(size: Size, room: Size, largest: float) -> Size:
    """Scales a size to fit in `room`, keeping its aspect ratio, by a factor of at most `largest`."""
    scale = min(room[0] / size[0], room[1] / size[1], largest)
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)
