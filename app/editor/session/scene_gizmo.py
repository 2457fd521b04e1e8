"""Places a node's handles in the 3D scene from its parameters' declarations, and turns a drag into values.

A place is a complex number, in picture heights right and down from the picture's top left corner.
"""

from __future__ import annotations

import cmath
import math
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...graph.nodes.node import Node
from ...scene.framing import MAX_PITCH, Orbit, rounded, wrapped
from ...scene.model import Floats, Viewpoint
from ...scene.transforms import view_basis
from .orbit import DEGREES_PER_HEIGHT

Shape = Literal["point", "cone", "rectangle", "arrow"]
# A point moves in the view's plane, along x, y or z, or about the target.
Constraint = Literal["plane", "axis", "orbit"]

_CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 65))
_NEAR = 0.01  # lines are cut off at this fraction of the distance from the camera to its target
_SHORTEST_AXIS = 0.2  # an axis that is foreshortened to less than this would move too far for each pixel


class Projection:
    """Maps points in the scene to places in a camera's picture."""

    def __init__(self, view: Viewpoint, aspect: float) -> None:
        self.basis = view_basis(np.subtract(view.target, view.position), view.up)
        self.center = complex(aspect / 2, 0.5)
        self._view = view
        self._distance = math.dist(view.position, view.target) or 1
        self._near = _NEAR * self._distance

    def place_of(self, point: ArrayLike) -> complex:
        """A point's place. One behind the camera is put far outside the picture, on the side that it is on."""
        seen = self._seen(point)
        if -seen[2] >= self._near:
            return self._place(seen)
        return self.center + cmath.rect(1e3, cmath.phase(complex(seen[0], -seen[1])))

    def height_at(self, point: ArrayLike) -> float:
        """The metres that the picture is high at a point's depth. Beside the camera, it is as if that were farther."""
        return self._height(max(abs(self._seen(point)[2]), self._distance / 4))

    def lines(self, points: Floats) -> list[tuple[complex, complex]]:
        """The segments of a polyline, without what is behind the camera."""
        seen, segments = self._seen(points), []
        for start, end in pairwise(seen):
            first, last = -start[2] - self._near, -end[2] - self._near  # how far each is beyond the near plane
            if max(first, last) > 0:
                cut = start + (end - start) * first / (first - last) if min(first, last) < 0 else start
                segments.append((self._place(cut if first < 0 else start), self._place(cut if last < 0 else end)))
        return segments

    def direction_of(self, vector: Floats, point: ArrayLike) -> complex:
        """The way that a point's place goes as it moves along a unit vector. Its length is 1 in the view's plane."""
        (x, y, z), (dx, dy, dz) = self._seen(point), self.basis @ vector
        if self._view.orthographic_height or -z < self._distance / 4:
            return complex(dx, -dy)
        return complex(dx - x * dz / z, -(dy - y * dz / z))

    def _seen(self, points: ArrayLike) -> Floats:
        return np.asarray(np.subtract(points, self._view.position) @ self.basis.T)

    def _height(self, depth: float) -> float:
        return self._view.orthographic_height or 2 * depth * math.tan(math.radians(self._view.fov) / 2)

    def _place(self, seen: Floats) -> complex:
        return self.center + complex(seen[0], -seen[1]) / self._height(-seen[2])


class SceneGrip(NamedTuple):
    """One handle of a node."""

    kind: str  # the `handle` of the parameter that it sets
    point: Floats  # in the scene


class SceneGizmo:
    """The outline and the handles of a node that has a `position` handle, at its present values."""

    def __init__(self, node: Node, projection: Projection) -> None:
        self._node, self._projection = node, projection
        self._names: dict[str, str] = {spec.handle: name for name, spec in node.params.items() if spec.handle}
        self._is_relative = "direction" in self._names  # its handle is a target that moves with the position
        if self._is_relative:
            self._names["target"] = self._names.pop("direction")
        inactive = node.inactive()
        self._active = {handle for handle, name in self._names.items() if name not in inactive}
        self.position = np.array(self._value("position"))
        self._target = np.array(self._value("target", self.position)) + self._is_relative * self.position
        self._distance = math.dist(self.position, self._target)
        right, up, self._back = view_basis(self._target - self.position)
        roll = cmath.rect(1, math.radians(self._value("roll", 0)))
        self._right, self._up = roll.real * right - roll.imag * up, roll.real * up + roll.imag * right

    @property
    def shape(self) -> Shape:
        if "cone" in self._active:
            return "cone"
        if {"side_x", "side_y"} <= self._active:
            return "rectangle"
        return "arrow" if "target" in self._active else "point"

    @property
    def grips(self) -> list[SceneGrip]:
        """The handles, with the position's first."""
        points = {"position": self.position, "target": self._target}
        if self.shape == "cone":
            points["cone"] = self._on_rim(self._widest_side())[0]
        if self.shape == "rectangle":
            across, up = self._half_sides()
            points |= {"side_x": self.position + across, "side_y": self.position + up}
            points["roll"] = self.position - across + up
        return [SceneGrip(kind, point) for kind, point in points.items() if kind in self._active]

    @property
    def aim(self) -> list[tuple[complex, complex]]:
        """The line from the position to the target, if the node has one."""
        return self._projection.lines(np.array([self.position, self._target])) if "target" in self._active else []

    @property
    def outline(self) -> list[tuple[complex, complex]]:
        """The segments of the node's cone, rectangle or arrows."""
        polylines: list[ArrayLike] = []
        if self.shape == "cone":
            ribs = self._on_rim(self._widest_side() * np.array([1, -1]))
            polylines = [self._on_rim(_CIRCLE), [ribs[0], self.position, ribs[1]]]
        elif self.shape == "rectangle":
            polylines = [self.position + np.array([[1, 1], [1, -1], [-1, -1], [-1, 1], [1, 1]]) @ self._half_sides()]
        elif self.shape == "arrow":
            step, side = self._distance / 30, self._widest_side()
            across, back = step * (side.real * self._right + side.imag * self._up), step * self._back
            for tip in self._target + 6 * back + np.outer([-3, 0, 3], across):
                polylines += [[tip + 7 * back, tip], [tip + back + across / 2, tip, tip + back - across / 2]]
        return [segment for line in polylines for segment in self._projection.lines(np.array(line))]

    def dragged(self, grip: SceneGrip, by: complex, constraint: Constraint = "plane") -> dict[str, Any]:
        """The values after a handle has been dragged from where it is by a distance in the picture."""
        name, projection = self._names[grip.kind], self._projection
        low, high = self._node.params[name].range or (-math.inf, math.inf)
        metres = by * projection.height_at(grip.point)
        if grip.kind in ("position", "target"):
            if constraint == "orbit" and grip.kind == "position" and self._distance:
                point = self._orbited(by)
            elif constraint == "axis":
                axis = self.axis_for(grip, by)
                point = grip.point + axis * self._along(axis, grip, metres)
            else:
                point = grip.point + metres.real * projection.basis[0] - metres.imag * projection.basis[1]
            point = point - self.position if self._is_relative and grip.kind == "target" else point
            return {name: rounded(np.clip(point, low, high), projection.height_at(grip.point))}
        value = self._value(grip.kind)
        if grip.kind == "roll":
            pivot, start = projection.place_of(self.position), projection.place_of(grip.point)
            x, y = (projection.direction_of(axis, self.position) for axis in (self._right, self._up))
            turn = cmath.phase((start + by - pivot) * (start - pivot).conjugate())
            value = wrapped(value + math.degrees(turn) * (1 if (y * x.conjugate()).imag < 0 else -1))
        elif grip.kind == "cone":
            side, half = self._widest_side(), math.radians(value) / 2
            tangent = math.cos(half) * (side.real * self._right + side.imag * self._up) + math.sin(half) * self._back
            value += 2 * math.degrees(self._along(tangent, grip, metres) / (self._distance or 1))
        else:
            value += 2 * self._along(self._right if grip.kind == "side_x" else self._up, grip, metres)
        return {name: min(max(float(f"{value:.4g}"), low), high)}

    def axis_for(self, grip: SceneGrip, by: complex) -> Floats:
        """The axis of the scene, as a unit vector, that looks the most like the direction of a drag."""

        def likeness(axis: Floats) -> float:
            seen = self._projection.direction_of(axis, grip.point)
            return abs((by * seen.conjugate()).real) / max(abs(seen), _SHORTEST_AXIS)

        axis: Floats = max(np.eye(3), key=likeness)
        return axis

    def describe(self, grip: SceneGrip) -> str:
        """A handle's parameter and, for a number, its value."""
        name = self._names[grip.kind]
        value, unit = self._node.value_of(name), self._node.params[name].unit
        return name if isinstance(value, tuple) else f"{name} {value:.3g}{unit if unit == '°' else f' {unit}'}"

    def _value(self, handle: str, otherwise: object = None) -> Any:
        return self._node.value_of(self._names[handle]) if handle in self._names else otherwise

    def _along(self, direction: Floats, grip: SceneGrip, metres: complex) -> float:
        """How far a handle goes in a direction, for a drag that is measured in metres at its depth."""
        seen = self._projection.direction_of(direction, grip.point)
        return (metres * seen.conjugate()).real / max(abs(seen), _SHORTEST_AXIS) ** 2

    def _orbited(self, by: complex) -> Floats:
        yaw, pitch, distance = Orbit.of(self.position, self._target)
        is_in_front = (self.position - self._target)[::2] @ self._projection.basis[2, ::2] >= 0
        yaw += by.real * DEGREES_PER_HEIGHT * (1 if is_in_front else -1)  # so that it starts off with the pointer
        pitch = min(max(pitch - by.imag * DEGREES_PER_HEIGHT, -MAX_PITCH), MAX_PITCH)
        return np.array(Orbit(yaw, pitch, distance).about(self._target))

    def _half_sides(self) -> Floats:
        return np.array([self._right * self._value("side_x") / 2, self._up * self._value("side_y") / 2])

    def _widest_side(self) -> complex:
        """The direction across the node's axis that the camera sees side on, as its parts along right and up."""
        across = np.cross(self._back, self._projection.basis[2])
        across *= -1 if across @ (self._projection.basis[0] + self._projection.basis[1] / 2) < 0 else 1
        return cmath.rect(1, math.atan2(across @ self._up, across @ self._right))

    def _on_rim(self, sides: ArrayLike) -> Floats:
        """Points on the cone's rim, which is as far from the position as the target is, so that it is always finite."""
        half, around = math.radians(self._value("cone")) / 2, np.atleast_1d(sides)
        outward = np.outer(around.real, self._right) + np.outer(around.imag, self._up)
        return np.asarray(self.position + self._distance * (math.sin(half) * outward - math.cos(half) * self._back))
