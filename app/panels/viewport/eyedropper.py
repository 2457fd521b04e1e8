"""Picks colours from the picture, as they arrive at a node, for whichever button has asked."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from qtpy.QtCore import QObject, QPointF, Qt, Signal
from qtpy.QtGui import QColor, QMouseEvent, QPainter, QPen, QPolygonF

from ...editor.preview.preview import Preview
from ...editor.session.masks import picture_input
from ...editor.session.session import Change, Session
from ...graph.nodes.ports import Socket
from ...scene.model import Floats
from .. import theme
from .tool import Placing

_MOST_PLACES = 32  # of a stroke; each is a pass

OnPicked = Callable[[Floats], None]  # gets a row of linear RGB for each place along the stroke


class Eyedropper(QObject):
    """While it has been taken up, a click or a stroke on the picture reads colours, and then puts it down."""

    changed = Signal()

    def __init__(self, session: Session, preview: Preview) -> None:
        super().__init__()
        self.hint = ""  # what to do with it; empty unless it has been taken up
        self.on_picked: OnPicked | None = None
        self._session = session
        self._preview = preview
        self._node_id = ""
        self._sink: Socket | None = None  # the input that is read
        self._stroke: list[tuple[float, float]] = []  # places in the node's picture, from 0 to 1
        self._trail: list[QPointF] = []  # the same in the widget
        self._stays = False  # it is not put down after this stroke
        self._asked: object = None  # the query whose answer is awaited
        session.subscribe(self._session_changed)

    def sink_of(self, node_id: str) -> Socket | None:
        """The input whose colours are picked for a node. For a node with no picture it is None: the output's."""
        node = self._session.document.nodes[node_id].node
        port = picture_input(node) if node else None
        return Socket(node_id, port) if port else None

    def take_up(self, node_id: str, hint: str, on_picked: OnPicked, port: str = "") -> None:
        """Starts to pick for a node: from its picture, or from the input `port` if one is named."""
        self.cancel()
        if self._preview.showing.measuring:
            self._preview.notify("The eyedropper is off while measuring.")
            return
        self._sink = Socket(node_id, port) if port else self.sink_of(node_id)
        self._node_id, self.hint, self.on_picked = (
            node_id,
            f"{hint} With Shift you can go on picking. Esc cancels.",
            on_picked,
        )
        self.changed.emit()

    def refresh(self) -> None:
        """Passes on the colours, once the renderer has read them."""
        asked, colors = self._preview.found("colors") or (None, None)
        if (on_picked := self.on_picked) and asked is not None and asked == self._asked:
            if self._stays:
                self._asked, self._trail = None, []
            else:
                self.cancel()
            if colors is None and self._sink and self._sink != self.sink_of(self._node_id):
                self._preview.notify(f"Nothing is wired to {self._sink}.")
            elif colors is None:
                self._preview.notify(
                    f"No picture reaches {self._node_id}, as it is bypassed or unwired. Drop it on a wire."
                )
            else:
                on_picked(colors.astype(float))

    def press(self, event: QMouseEvent, placing: Placing) -> bool:
        if event.button() != Qt.MouseButton.LeftButton or self.cursor_at(event.position(), placing) is None:
            return False
        self._stroke, self._trail = [], []
        self._stays = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self.move(event, placing)
        return True

    def pick_at(self, point: QPointF, placing: Placing) -> None:
        """Picks at a point in the widget, as a click there would."""
        self._stroke, self._trail, self._stays = [], [], False
        self._extend(point, placing)
        self.release()

    def move(self, event: QMouseEvent, placing: Placing) -> None:
        self._extend(event.position(), placing)

    def release(self) -> None:
        if self.on_picked:
            stroke = np.array(self._stroke)
            walked = np.concatenate([[0], np.linalg.norm(np.diff(stroke, axis=0), axis=1).cumsum()])
            along = np.linspace(0, walked[-1], min(1 + int(walked[-1] * 200), _MOST_PLACES))
            places = zip(*(np.interp(along, walked, axis).tolist() for axis in stroke.T), strict=True)
            self._asked = self._sink, tuple(places)
            self._preview.want("colors", self._asked)

    def cancel(self) -> None:
        had_asked, self._asked = self._asked is not None, None
        self.hint, self.on_picked, self._trail = "", None, []
        if had_asked:
            self._preview.want("colors", wanted=False)
        self.changed.emit()

    def cursor_at(self, point: QPointF, placing: Placing) -> Qt.CursorShape | None:
        return Qt.CursorShape.CrossCursor if self.hint and (placing.picture & placing.room).contains(point) else None

    def paint(self, painter: QPainter, placing: Placing) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for color, width in ((theme.BACKDROP, 3.5), (theme.TEXT, 1.5)):
            painter.setPen(QPen(QColor(color), width))
            painter.drawPolyline(QPolygonF(self._trail))

    def _extend(self, point: QPointF, placing: Placing) -> None:
        own = placing.of_node(self._session, self._preview, self._node_id) if self._sink else placing
        at = own.from_widget(point)
        self._stroke.append((min(max(at.real / placing.aspect, 0), 1), min(max(at.imag, 0), 1)))
        self._trail.append(point)

    def _session_changed(self, change: Change) -> None:
        is_gone = change == "document" and self._node_id not in self._session.document.nodes
        if self.hint and (is_gone or change in ("selection", "opened", "scope")):
            self.cancel()
