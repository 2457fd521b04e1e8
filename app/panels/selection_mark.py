"""The line that is drawn around the selected object or material, over the viewport's picture."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from qtpy.QtGui import QImage

from ..editor.preview.preview import Preview
from ..editor.session.session import Session
from ..graph.document.scene_edits import scene_chain
from . import theme
from .viewport.picture import Picture


class SelectionMark:
    """Gives the picture its `mark`. That comes from the visibility buffer at rest, so it slows no frame in motion."""

    def __init__(self, session: Session, preview: Preview, picture: Picture) -> None:
        self._session, self._preview, self._picture = session, preview, picture
        self._asked: object = None
        self._at_rest: object = None  # the view when the picture was last complete
        self._shown: object = None
        self._image = QImage()

    def refresh(self) -> None:
        preview, chosen = self._preview, self._session.selected_object.chosen
        view = self._view() if chosen else None
        if view and (self._asked is None or not preview.busy):
            self._at_rest = view if not preview.playing else None
        wanted = (chosen, view) if view and view == self._at_rest else None
        if wanted != self._asked and (wanted or not chosen):
            self._asked = wanted
            preview.want("silhouette", wanted, wanted=wanted is not None)
        about, mask = preview.found("silhouette") or (None, None)
        if mask is not None and mask is not self._shown:
            self._shown, self._image = mask, _line_around(mask)
        mark = self._image if wanted and about == wanted and mask is not None else None
        if mark is not self._picture.mark:
            self._picture.mark = mark
            self._picture.update()

    def _view(self) -> object:
        """All that decides which pixels an object covers. None if the picture is not of the open document's scene."""
        frame, document = self._preview.last_frame, self._session.document
        if frame is None or frame.camera is None or self._preview.showing.override:
            return None
        entries = (document.nodes[port.node] for port in scene_chain(document))
        shaping = [(entry.values, entry.bypass) for entry in entries if not (entry.node and entry.node.inheriting)]
        return frame.camera, frame.size, self._session.time, shaping


def _line_around(mask: NDArray[np.bool_]) -> QImage:
    """An image of a line just outside the mask, so that it hides none of the surface that is being edited."""
    grown = mask.copy()
    for _ in range(1 + len(mask) // 400):
        before = grown.copy()
        grown[1:] |= before[:-1]
        grown[:-1] |= before[1:]
        grown[:, 1:] |= before[:, :-1]
        grown[:, :-1] |= before[:, 1:]
    pixels = np.zeros((*mask.shape, 4), np.uint8)
    pixels[grown & ~mask] = (*bytes.fromhex(theme.ACCENT[1:]), 255)
    return theme.image_of(pixels).convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
