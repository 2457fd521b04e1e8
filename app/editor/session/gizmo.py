"""A node's handles in the viewport: where each lies, and what dragging it sets. Its parameters declare them.

A place is a complex number, in picture heights from the picture's top left corner: x + y·j, with y down.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ...graph.nodes.node import Node
from ...graph.nodes.params import MAX_ROWS
from ...graph.nodes.redrawing import Rect

_ARM = 0.14  # the distance from a node's position to a handle that has no edge to lie on
_CLEAR = 0.05  # the distance by which a handle keeps clear of another
_SNAP_DEGREES = 15
_LEAST_STROKE = 0.03  # a shorter one is a slip of the hand
_LEAST_CORNER = 3e-4  # the area of the triangle at a drawn corner, below which it is left out
_SIDES = {"left": -1 + 0j, "top": -1j, "right": 1 + 0j, "bottom": 1j}


@dataclass(frozen=True)
class Grip:
    """One handle, at its place."""

    kind: str  # a parameter's `handle`, or "move" for x and y together, or "edge" for a polygon's side
    at: complex
    outward: complex = 0  # for a handle that moves along a line: that line's direction
    index: int = 0  # for a polygon's corner or side: which


class Gizmo:
    """The outlines and the handles of a node at its present values.

    `bounds` is the rectangle that the node was drawn in, which is its outline if it gives none.
    """

    def __init__(self, node: Node, aspect: float, bounds: Rect | None = None) -> None:
        inactive = node.inactive()
        self._node, self._aspect = node, aspect
        self._names: dict[str, str] = {
            spec.handle: name for name, spec in node.params.items() if spec.handle and name not in inactive
        }
        self.origin = complex(self._value("x", 0.5) * aspect, self._value("y", 0.5))
        self._turn = cmath.rect(1, math.radians(self._value("angle", 0)))
        lines = [[complex(*point) for point in line] for line in node.outlines(aspect)] if self._names else []
        if self._names and bounds and not lines:
            left, top, right, bottom = bounds
            corners = (left, top), (right, top), (right, bottom), (left, bottom), (left, top)
            lines = [[(complex(x * aspect, y) - self.origin) / self._turn for x, y in corners]]
        self._edge = lines[0] if lines else []
        self.outlines = [[self._placed(point) for point in line] for line in lines]
        self.grips = self._grips()

    @property
    def is_movable(self) -> bool:
        return "x" in self._names or "y" in self._names

    @property
    def is_drawable(self) -> bool:
        """Whether a stroke can draw the node anew: it is a shape with a position and a feather."""
        return self._names.keys() >= {"x", "y", "feather"}

    @property
    def feather(self) -> float:
        return float(self._value("feather", 0))

    def drawn(self, stroke: Sequence[complex], *, snap: bool = False) -> dict[str, Any]:
        """Returns the values that draw the shape anew along a stroke, or none while that is too short.

        The stroke is a polygon's edge, a box's diagonal or a circle's radius, or else it runs across the feather.
        """
        start, span = stroke[0], stroke[-1] - stroke[0]
        if max(abs(at - start) for at in stroke) < _LEAST_STROKE:
            return {}
        values: dict[str, Any] = {"angle": 0, "scale": 1}
        if "vertices" in self._names:
            if len(corners := _simplified(stroke)) < 3:
                return {}
            origin = sum(corners) / len(corners)
            values["vertices"] = [((at - origin).real, (at - origin).imag) for at in corners]
            size = max(abs(at - origin) for at in corners)
        elif "radius" in self._names:
            origin, size, values["radius"] = start, abs(span), abs(span)
        elif "height" in self._names:
            origin, size = start + span / 2, min(abs(span.real), abs(span.imag))
            values |= {"width": abs(span.real), "height": abs(span.imag)}
        else:
            degrees = math.degrees(cmath.phase(span / 1j))
            return self._named({**self._position(start), "angle": _rounded(degrees, snap), "feather": abs(span)})
        return self._named({**values, **self._position(origin), "feather": min(self.feather, size / 4)})

    def dragged(self, grip: Grip, by: complex, *, snap: bool = False) -> dict[str, Any]:
        """Returns the values for a handle that has been dragged this far. `snap` keeps to round angles and axes."""
        before, after = grip.at - self.origin, grip.at + by - self.origin
        outward = (by * grip.outward.conjugate()).real
        values: dict[str, Any]
        match grip.kind:
            case "move":
                by = by if not snap else by.real if abs(by.real) > abs(by.imag) else by.imag * 1j
                values = self._position(self.origin + by)
            case "angle":
                degrees = self._value("angle", 0) + math.degrees(cmath.phase(after / before))
                values = {"angle": _rounded(degrees, snap)}
            case "scale":
                values = {"scale": self._value("scale", 1) * abs(after) / max(abs(before), 1e-9)}
            case "width" | "height" | "radius" | "feather":
                both_ways = 2 if grip.kind in ("width", "height") else 1
                values = {grip.kind: self._value(grip.kind, 0) + both_ways * outward}
            case "aspect":
                extent = (grip.outward.conjugate() * after).real * 2
                values = {"aspect": extent if grip.outward.real else self._aspect / max(extent, 1e-3)}
            case "vertices" | "edge":
                corners, corner = list(self._corners), after / self._turn / self._value("scale", 1)
                start = grip.index + (grip.kind == "edge")
                corners[start : grip.index + 1] = [(corner.real, corner.imag)]
                values = {"vertices": corners}
            case side:
                values = {side: self._value(side, 0) - outward / (self._aspect if grip.outward.real else 1)}
        return self._named(values)

    def without(self, grip: Grip) -> dict[str, Any] | None:
        """Returns the values that remove a polygon's corner, or None if the handle is not one that can go."""
        corners, name = self._corners, self._names.get("vertices", "")
        if grip.kind != "vertices" or len(corners) <= self._node.params[name].fewest:
            return None
        return {name: corners[: grip.index] + corners[grip.index + 1 :]}

    def describe(self, grip: Grip) -> str:
        """Names the parameters that a handle sets."""
        kinds = {"move": ("x", "y"), "edge": ("vertices",)}.get(grip.kind, (grip.kind,))
        return ", ".join(self._names[kind] for kind in kinds if kind in self._names)

    @property
    def _corners(self) -> tuple[tuple[float, float], ...]:
        return tuple(self._value("vertices", ()))

    def _value(self, kind: str, otherwise: Any) -> Any:
        return self._node.value_of(self._names[kind]) if kind in self._names else otherwise

    def _position(self, place: complex) -> dict[str, float]:
        return {"x": place.real / self._aspect, "y": place.imag}

    def _named(self, values: dict[str, Any]) -> dict[str, Any]:
        """Turns values by kind of handle into values by parameter, leaving out the kinds that the node lacks."""
        return {self._names[kind]: self._fitted(kind, value) for kind, value in values.items() if kind in self._names}

    def _placed(self, local: complex) -> complex:
        return self.origin + local * self._turn

    def _fitted(self, kind: str, value: Any) -> Any:
        """Clamps a value to its parameter's range, and rounds it so that the saved file reads well."""
        if isinstance(value, list | tuple):
            return tuple(self._fitted(kind, member) for member in value)
        spec = self._node.params[self._names[kind]]
        low, high = spec.range or (value, value)
        value = min(max(round(value, 4 if abs(value) < 10 else 1), low), high)
        return round(value) if spec.kind == "int" else float(value)

    def _reach(self, direction: complex) -> float:
        """How far the outline reaches from the node's position in one of its own directions."""
        return max(((point * direction.conjugate()).real for point in self._edge), default=0)

    def _grips(self) -> list[Grip]:
        """Lists the handles. Of two at one place, the earlier is the one that a press takes."""
        grips: list[Grip] = []

        def along(kind: str, direction: complex, distance: float) -> None:
            if kind in self._names:
                grips.append(Grip(kind, self._placed(direction * distance), direction * self._turn))

        below = self._reach(1j) if self._edge else self._value("height", 0) / 2 + self._value("radius", 0)
        along("feather", 1j, below + max(self._value("feather", 0), _CLEAR))
        along("angle", -1j, max(self._reach(-1j) + _CLEAR * 1.5, _ARM))
        for direction in (1, -1):
            along("width", direction, self._value("width", 0) / 2)
            along("height", direction * 1j, self._value("height", 0) / 2)
            along("aspect", direction * 1j, min(self._aspect / self._value("aspect", 1), 1) / 2)
            along("aspect", direction, min(self._aspect, self._value("aspect", 1)) / 2)
        along("radius", -1j, self._value("radius", 0))
        for side, outward in _SIDES.items():
            along(side, outward, (0.5 - self._value(side, 0)) * (self._aspect if outward.real else 1))
        if "scale" in self._names:
            corner = max(self._edge, key=lambda at: (round(abs(at), 6), at.real + at.imag), default=_ARM * (1 + 1j))
            if self._corners:  # each of which has a handle of its own
                corner = 1.15 * complex(self._reach(1), self._reach(1j))
            grips.append(Grip("scale", self._placed(corner)))
        corners = [self._placed(complex(*corner) * self._value("scale", 1)) for corner in self._corners]
        grips += (Grip("vertices", at, index=index) for index, at in enumerate(corners))
        sides = pairwise([*corners, *corners[:1]]) if len(corners) < MAX_ROWS else ()
        grips += (Grip("edge", (start + end) / 2, index=index) for index, (start, end) in enumerate(sides))
        return [*grips, Grip("move", self.origin)] if self.is_movable else grips


def _rounded(degrees: float, snap: bool) -> float:
    return _SNAP_DEGREES * round(degrees / _SNAP_DEGREES) if snap else round(degrees, 1)


def _simplified(stroke: Sequence[complex]) -> list[complex]:
    """Reduces a closed stroke to its main corners, by dropping the least of them in turn (Visvalingam and Whyatt)."""
    corners = np.array(stroke[:: len(stroke) // 256 + 1])
    while len(corners) >= 3:
        areas = np.abs(((np.roll(corners, 1) - corners).conj() * (np.roll(corners, -1) - corners)).imag) / 2
        if areas.min() >= _LEAST_CORNER and len(corners) <= MAX_ROWS:
            break
        corners = np.delete(corners, areas.argmin())
    return list(corners.tolist())
