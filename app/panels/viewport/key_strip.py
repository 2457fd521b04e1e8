"""The mouse and key handling that the timeline's ruler and the keyframe editor share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from qtpy.QtCore import QPoint, QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter
from qtpy.QtWidgets import QMenu, QWidget

from ...editor.session.session import Session
from ...graph.document.model import Document
from ...graph.nodes.keyframes import EASES, Key, Track
from ...graph.nodes.ports import Socket
from ..keyboard import make_reachable

PLAYHEAD = "#6aa5f5"

_REACH = 8


@dataclass(frozen=True)
class Handle:
    """A draggable marker for the keys that one or more parameters have at the same time."""

    params: tuple[Socket, ...]
    time: float
    at: QPointF
    channel: int = 0  # the component of a colour or a vector that the handle edits


class KeyStrip(QWidget):
    """The base of the widgets with a time axis. It handles scrubbing, and moving, easing and removing keys."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._scrubbing = False
        self._held: Handle | None = None
        # The parameters whose key Delete removes; None means all that are shown.
        self._chosen: tuple[Socket, ...] | None = None
        self._pressed = QPointF()
        make_reachable(self, "Keyframes")

    def x_of(self, time: float) -> float:
        raise NotImplementedError

    def time_at(self, x: float) -> float:
        raise NotImplementedError

    def handles(self) -> list[Handle]:
        raise NotImplementedError

    def dragged_value(self, handle: Handle, key: Key, y: float) -> Any:
        """Returns a key's value once its handle has been dragged to `y`. By default the value does not change."""
        return key.value

    def tracks(self, document: Document | None = None) -> dict[Socket, Track]:
        """Returns the tracks to show: those of the selected nodes and groups or, if they have none, all tracks."""
        tracks, selected = (
            (document or self._session.document).tracks(),
            self._session.document.with_members(self._session.selection),
        )
        return {where: track for where, track in tracks.items() if where.node in selected} or tracks

    def paint_playhead(self, painter: QPainter) -> None:
        painter.fillRect(QRectF(round(self.x_of(self._session.time)) - 1, 0, 2, self.height()), QColor(PLAYHEAD))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = point = event.position()
        near = [each for each in self.handles() if max(map(abs, (each.at - point).toTuple())) <= _REACH]
        handle = min(near, key=lambda each: (each.at - point).manhattanLength(), default=None)
        if event.button() == Qt.MouseButton.RightButton and handle:
            self._open_menu(handle, event.globalPosition().toPoint())
        elif event.button() == Qt.MouseButton.LeftButton:
            self._held, self._scrubbing, self._chosen = handle, handle is None, handle.params if handle else None
            self._session.seek(handle.time if handle else self.time_at(point.x()), exact=True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, held = event.position(), self._held
        if held and (self._session.dragging or (point - self._pressed).manhattanLength() > 2):
            moved = point - self._pressed  # a drag along one axis leaves the other exactly as it was
            time = self.time_at(point.x()) if abs(moved.x()) > 2 else held.time

            def move(track: Track, key: Key) -> Track:
                value = self.dragged_value(held, key, held.at.y() + moved.y()) if abs(moved.y()) > 2 else key.value
                return track.without_key(held.time).with_key(time, value, key.ease)

            self._session.preview(self._edited(held.params, held.time, move))
            self._session.seek(time, exact=True)
        elif self._scrubbing:
            self._session.seek(self.time_at(point.x()), exact=True)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held, self._scrubbing = None, False
        if self._session.dragging:
            self._session.commit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """Opens, for the menu key, the menu of the key at the playhead. A right click has done so at its press."""
        here = [each for each in self.handles() if abs(each.time - self._session.time) < 1e-4]
        if here and event.reason() != QContextMenuEvent.Reason.Mouse:
            self._open_menu(here[0], self.mapToGlobal(here[0].at.toPoint()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._held:
            self._held = None
            self._session.cancel()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._remove(self._chosen or tuple(self.tracks()), self._session.time)
        else:
            event.ignore()

    def _edited(self, params: tuple[Socket, ...], time: float, edit: Callable[[Track, Key], Track]) -> Document:
        """Returns the document with `edit` applied to each of `params` that has a key at `time`.

        A parameter that loses its last key keeps that key's value.
        """
        document = self._session.committed
        for where, track in document.tracks().items():
            if where in params and (key := track.key_at(time)):
                edited = edit(track, key)
                document = document.with_track(*where, edited)
                document = document if edited.keys else document.with_values(where.node, **{where.port: key.value})
        return document

    def _remove(self, params: tuple[Socket, ...], time: float) -> None:
        self._session.apply(self._edited(params, time, lambda track, _: track.without_key(time)))

    def _ease(self, handle: Handle, ease: str) -> None:
        self._session.apply(
            self._edited(handle.params, handle.time, lambda track, key: track.with_key(key.time, key.value, ease))
        )

    def _open_menu(self, handle: Handle, at: QPoint) -> None:
        menu, tracks = QMenu(self), self.tracks()
        eases = {key.ease for where in handle.params if (key := tracks[where].key_at(handle.time))}
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for ease in EASES:
            action = menu.addAction(f"{ease.capitalize()} to the Next Key", partial(self._ease, handle, ease))
            action.setCheckable(True)
            action.setChecked(ease in eases)
        menu.addSeparator()
        menu.addAction("Remove the Key", partial(self._remove, handle.params, handle.time))
        menu.popup(at)
