"""The pixel probe, which lists one pixel's value after every node."""

from __future__ import annotations

import math

import numpy as np
from qtpy.QtCore import Signal
from qtpy.QtWidgets import QTreeWidgetItem, QWidget

from ..editor.preview.preview import Preview
from ..editor.session.session import Session
from ..inspection.frame_inspector import Reading
from ..media.color import linear_to_srgb, quantize
from . import theme
from .table import Row, Table
from .viewport.picture import Picture

_HINT = "Point at the picture to list that pixel's value after every node. A click holds it."


class Probe(QWidget):
    """The Probe panel. It follows the pointer over the picture, and a click holds it at one pixel."""

    view_wanted = Signal(object)  # the port to show in the viewport, or None for the final output

    def __init__(self, session: Session, preview: Preview, picture: Picture) -> None:
        super().__init__()
        self._preview, self._picture = preview, picture
        self._active = self._held = False
        self._shown: object = None
        self.caption = theme.note()
        self.table = Table(["port", "R", "G", "B"], ["-0.000"] * 3, _HINT, name="Pixel values")
        self.table.itemClicked.connect(lambda item: session.select([self._reading(item).port.node]))
        self.table.itemDoubleClicked.connect(
            lambda item: self.view_wanted.emit(port if (port := self._reading(item).port).port else None)
        )
        picture.pointed.connect(self._point)
        picture.clicked.connect(self._toggle_hold)
        theme.stack(self, self.table, self.caption)

    @property
    def takes_clicks(self) -> bool:
        """Whether a click in the picture is meant for the probe."""
        return self._active

    def set_active(self, active: bool) -> None:
        self._active, self._held, self._picture.crosshair = active, False, None
        self._preview.want("probe", wanted=False)
        self._picture.update()

    def refresh(self) -> None:
        readings, last_frame, place = self._preview.found("probe"), self._preview.last_frame, self._picture.crosshair
        self.table.hint = "The probe is off while measuring." if self._preview.showing.measuring else _HINT
        if readings is not self._shown:
            self._shown = readings
            self.table.show_rows([_row(reading) for reading in reversed(readings or ())])
        if readings and last_frame and place:
            x, y = (int(at * side) for at, side in zip(place, last_frame.size, strict=True))
            self.caption.setText(
                f"Pixel {x}, {y}. " + ("Held; a click lets go." if self._held else "A click holds it.")
            )
        self.caption.setVisible(bool(readings))

    def _reading(self, item: QTreeWidgetItem) -> Reading:
        reading = self.table.row_of(item).key
        assert isinstance(reading, Reading)
        return reading

    def _point(self, place: tuple[float, float]) -> None:
        if self._active and not self._held:
            self._picture.crosshair = place
            self._picture.update()
            self._preview.want("probe", place)

    def _toggle_hold(self) -> None:
        self._held = self._active and not self._held and self._picture.crosshair is not None
        self.refresh()


def _row(reading: Reading) -> Row:
    values, is_output = reading.values, not reading.port.port
    if is_output:
        texts = [f"{255 * value:.0f}" for value in values]
    else:
        texts = [f"{value:.0f}" if reading.style == "ids" else _brief(value) for value in values]
    color = np.nan_to_num(np.clip(values[:3], 0, 1))
    shown = quantize(color if is_output else linear_to_srgb(color), 8)
    return Row(
        [str(reading.port), *[*texts, "", ""][:3]],
        key=reading,
        color=theme.TEXT if all(map(math.isfinite, values)) else theme.FAULT,
        swatch=f"#{shown.tobytes().hex()}"
        if is_output or (reading.style == "color" and len(values) > 1)
        else theme.PANEL,
        about=f"{reading.port}\n{', '.join(f'{value:.7g}' for value in values)}\nA double click views it.",
    )


def _brief(value: float) -> str:
    return (
        f"{value:.3f}"
        if abs(value) < 10
        else f"{value:.4g}"
        if abs(value) < 1e4
        else f"{value:.0e}".replace("e+0", "e")
    )
