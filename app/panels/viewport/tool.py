"""What the viewport's picture asks of a tool that can take the mouse, such as an eyedropper."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np
from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QMouseEvent, QPainter

from ...editor.preview.preview import Preview
from ...editor.session.placements import placement_of
from ...editor.session.session import Session
from ...graph.nodes.ports import Socket
from ...scene.model import Floats

CLICK_PIXELS = 3  # a press that moves less than this is a click, not a drag


@dataclass(frozen=True)
class Placing:
    """Where the picture lies in the widget. A place is in picture heights from a picture's top left corner."""

    picture: QRectF
    room: QRectF  # the part of the widget in which it is seen
    placement: Floats = field(default_factory=lambda: np.eye(3))  # from a place in a node's picture to one in this
    is_idle: bool = False  # a drag that no tool takes would do nothing, as there is no camera and nothing to scroll

    @property
    def aspect(self) -> float:
        return self.picture.width() / self.picture.height()

    def of_node(self, session: Session, preview: Preview, node_id: str) -> Placing:
        """Returns the placing of a node's own picture, which later nodes may have moved."""
        source = preview.showing.view.source
        shown = source.node if isinstance(source, Socket) else None
        return replace(self, placement=placement_of(session.document, node_id, shown, session.time, self.aspect))

    def to_widget(self, place: complex) -> QPointF:
        x, y, _ = (self.placement @ (place.real, place.imag, 1)).tolist()
        return self.picture.topLeft() + QPointF(x, y) * self.picture.height()

    def from_widget(self, point: QPointF) -> complex:
        at = (point - self.picture.topLeft()) / self.picture.height()
        x, y, _ = (np.linalg.pinv(self.placement) @ (at.x(), at.y(), 1)).tolist()
        return complex(x, y)


class Tool(Protocol):
    def press(self, event: QMouseEvent, placing: Placing) -> bool:
        """Returns whether the tool takes the press. It then gets each `move`, and a `release` or a `cancel`."""

    def move(self, event: QMouseEvent, placing: Placing) -> None: ...

    def release(self) -> None: ...

    def cancel(self) -> None: ...

    def cursor_at(self, point: QPointF, placing: Placing) -> Qt.CursorShape | None:
        """Returns the pointer's shape, or None where the tool would take no press."""

    def paint(self, painter: QPainter, placing: Placing) -> None: ...
