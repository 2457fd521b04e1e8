"""What the canvas knows of each node and wire. They handle no input, and hold only what they were last told to show."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import ceil

import numpy as np
from numpy.typing import NDArray
from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QPainterPath, QPainterPathStroker, QPixmap

from ...editor.layout.placement import THUMBNAIL_ROW, Shape
from ...editor.preview.timing_log import NodeTime
from ...graph.document.model import Position
from ...graph.nodes.node import Node
from ...graph.nodes.ports import Kind, Port
from .. import theme

Extent = tuple[float, float, float, float]  # left, top, right and bottom


@dataclass(frozen=True)
class NodeLook:
    """Everything that determines how a node is painted."""

    title: str
    node_type: type[Node] | None
    shape: Shape
    selected: bool = False
    state: str = ""  # "bypassed", "unused", "skipped" or empty
    mark: str | None = None  # the colour that flags an error or a warning, if the node has one
    tooltip: str = ""
    keyed: bool = False  # the node has keyframes
    viewed: str | None = None  # the output that the viewport shows
    time: NodeTime | None = None
    heat: float = 0  # the node's cost as a fraction of the costliest node's, or 0 if tinting is off
    has_thumbnail: bool = False
    is_group: bool = False  # a closed group, which is drawn as a stack of cards

    @cached_property
    def footer(self) -> str:
        """The text at the bottom of the node: its state, or else its GPU time."""
        if self.state or self.time is None:
            return self.state
        kind = (
            "over · "
            if self.time.over_budget
            else "fused · "
            if self.time.shared
            else "cached · "
            if self.time.cached
            else ""
        )
        return f"{kind}{self.brief_footer}"

    @cached_property
    def brief_footer(self) -> str:
        return self.state or (f"{theme.milliseconds(self.time.ms)} ms" if self.time else "")

    @cached_property
    def height(self) -> float:
        return self.shape.height + THUMBNAIL_ROW * self.has_thumbnail

    @cached_property
    def badges(self) -> tuple[tuple[str, str], ...]:
        """The name and the colour of an icon for each state, so that no state is told by colour alone."""
        badges = (
            (self.mark == theme.FAULT, "close-octagon", theme.FAULT),
            (self.mark == theme.WARNING, "alert", theme.WARNING),
            (self.time and self.time.over_budget, "timer-alert", theme.FAULT),
            (self.viewed, "eye", theme.TEXT),
            (self.state == "bypassed", "debug-step-over", theme.TEXT),
            (self.keyed, "rhombus", theme.ACCENT),
        )
        return tuple((name, color) for applies, name, color in badges if applies)


def port_of(node_type: type[Node] | None, name: str, *, is_input: bool) -> Port | None:
    return (node_type.inputs if is_input else node_type.outputs).get(name) if node_type else None


def kind_of(node_type: type[Node] | None, name: str, *, is_input: bool) -> Kind | None:
    """The kind of a port, or None if a wire names a port that the type lacks."""
    port = port_of(node_type, name, is_input=is_input)
    return port.kind if port else None


class NodeItem:
    """One node on the canvas."""

    def __init__(self, node_id: str, look: NodeLook) -> None:
        self.node_id = node_id
        self.look = look
        self.position: Position = 0, 0
        self.thumbnail: QPixmap | None = None
        self.thumbnail_size: tuple[float, float] = 0, 0
        self._pixels: NDArray[np.uint8] | None = None

    def show_thumbnail(self, pixels: NDArray[np.uint8] | None) -> bool:
        """Replaces the thumbnail, and returns whether it has changed."""
        if pixels is self._pixels or (
            pixels is not None and self._pixels is not None and np.array_equal(pixels, self._pixels)
        ):
            return False
        self._pixels, self.thumbnail = pixels, None
        if pixels is not None:
            self.thumbnail = QPixmap.fromImage(theme.image_of(pixels).copy())
            self.thumbnail_size = pixels.shape[1], pixels.shape[0]
        if self.look.has_thumbnail != (pixels is not None):
            self.look = replace(self.look, has_thumbnail=pixels is not None)
        return True

    def pos(self) -> QPointF:
        return QPointF(*self.position)

    def port_at(self, port: str, *, is_input: bool) -> Position:
        x, y = self.look.shape.input_at(port) if is_input else self.look.shape.output_at(port)
        return self.position[0] + x, self.position[1] + y

    def extent(self) -> Extent:
        x, y = self.position
        return x, y, x + self.look.shape.width, y + self.look.height

    def body(self) -> QRectF:
        """Returns the node's rectangle in the diagram's coordinates."""
        return QRectF(*self.position, self.look.shape.width, self.look.height)


class WireItem:
    """One wire, as a chain of Bézier curves through its waypoints."""

    def __init__(self, points: Sequence[Position], kind: Kind | None) -> None:
        self.points, self.kind = points, kind
        self.is_strong = False  # it is highlighted
        self._path = QPainterPath(QPointF(*points[0]))
        for (x0, y0), (x1, y1) in pairwise(points):
            pull = (x1 - x0) / 2.5 if x1 > x0 else 60
            if y0 == y1:
                self._path.lineTo(x1, y1)
            else:
                self._path.cubicTo(x0 + pull, y0, x1 - pull, y1, x1, y1)
        self.extent = extent_of(self._path.controlPointRect())

    def path(self) -> QPainterPath:
        return self._path

    def crosses(self, area: QRectF | QPainterPath) -> bool:
        """Returns whether the wire's line intersects `area`. Qt's own test would count the area under the curve too."""
        bounds = area if isinstance(area, QRectF) else area.controlPointRect()
        is_near = bounds.intersects(self._path.controlPointRect().adjusted(-1, -1, 1, 1))
        return is_near and QPainterPathStroker().createStroke(self._path).intersects(area)


def extent_of(rect: QRectF) -> Extent:
    return rect.left(), rect.top(), rect.right(), rect.bottom()


def blank(width: float, height: float, scale: float) -> QPixmap:
    """A transparent picture for a display of this scale."""
    picture = QPixmap(ceil(width * scale), ceil(height * scale))
    picture.setDevicePixelRatio(scale)
    picture.fill(Qt.GlobalColor.transparent)
    return picture
