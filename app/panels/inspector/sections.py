"""A heading in the inspector that folds away the parameters beneath it."""

from __future__ import annotations

from qtpy.QtCore import QPointF, QSize, Qt
from qtpy.QtGui import QColor, QPainter, QPaintEvent, QPolygonF
from qtpy.QtWidgets import QAbstractButton, QFormLayout

from ...editor.session.target import Target
from .. import theme


class Section(QAbstractButton):
    """Starts folded, and unfolds by itself once one of its parameters is in use. It is marked while one is changed."""

    def __init__(self, title: str, form: QFormLayout) -> None:
        super().__init__()
        self.targets: list[Target] = []
        self.rows: list[int] = []  # of the form
        self.is_changed = False
        self._form, self._was_in_use = form, False
        self.setText(title)
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.toggled.connect(self.show_rows)

    def refresh(self) -> None:
        is_changed = any(target.is_changed for target in self.targets)
        if not self._was_in_use and (is_changed or any(_is_on(target) for target in self.targets[:1])):
            self._was_in_use = True
            self.setChecked(True)
        if is_changed != self.is_changed:
            self.is_changed = is_changed
            self.update()

    def show_rows(self) -> None:
        for row in self.rows:
            self._form.setRowVisible(row, self.isChecked())

    def sizeHint(self) -> QSize:
        return QSize(100, self.fontMetrics().height() + 7)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.FILL if self.hasFocus() else theme.RAISED))
        painter.drawRoundedRect(self.rect(), 3, 3)
        corners = ((-4, -2), (4, -2), (0, 3)) if self.isChecked() else ((-2, -4), (-2, 4), (3, 0))
        painter.setBrush(QColor(theme.MUTED))
        painter.drawPolygon(QPolygonF([QPointF(8 + x, self.height() / 2 + y) for x, y in corners]))
        painter.setPen(QColor(theme.ACCENT if self.is_changed else theme.TEXT))
        painter.drawText(self.rect().adjusted(17, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self.text())


def _is_on(target: Target) -> bool:
    return bool(target.value != target.spec.default)
