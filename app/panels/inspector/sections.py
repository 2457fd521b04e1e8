"""The inspector's rows, each with one parameter, and the headings that fold them away."""

from __future__ import annotations

from collections.abc import Sequence

from qtpy.QtCore import QRectF, QSize, Qt
from qtpy.QtGui import QColor, QPainter, QPaintEvent
from qtpy.QtWidgets import QAbstractButton, QGraphicsOpacityEffect, QLabel, QSizePolicy, QVBoxLayout, QWidget

from ...editor.session.target import Target
from .. import icons, theme
from .caption import Caption
from .fields import Field

_DIMMED = 0.42  # the opacity of a parameter that has no effect


def paragraph(text: str = "", *, muted: bool = False) -> QLabel:
    """Creates a word-wrapped label in which a long word does not widen the panel. A muted one has smaller type."""
    label = theme.label(text, muted=muted, wrap=True)
    policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    policy.setHeightForWidth(True)
    label.setSizePolicy(policy)
    label.setMinimumWidth(1)
    if muted:
        label.setFont(theme.small_font())
    return label


def dim(widget: QWidget, is_dimmed: bool) -> None:
    """Fades a widget, which stays in use, or brings it back."""
    if is_dimmed != bool(widget.graphicsEffect()):
        widget.setGraphicsEffect(QGraphicsOpacityEffect(widget, opacity=_DIMMED) if is_dimmed else None)  # type: ignore[arg-type]


class Row(QWidget):
    """A parameter's caption, beside its field or above it, and any reason why it has no effect."""

    def __init__(self, caption: Caption, field: Field, *, is_stacked: bool) -> None:
        super().__init__()
        self.caption, self.field = caption, field
        self.reason: QLabel | None = None
        line = theme.line_of(margins=(0, 0, 0, 0))
        line.setSpacing(2)
        line.addWidget(caption, alignment=Qt.AlignmentFlag.AlignTop)
        self._column = theme.stack(self, line)
        self._column.setSpacing(2)
        (self._column if is_stacked else line).addWidget(field, 0 if is_stacked else 1)

    def show_reason(self, why: str) -> None:
        if why and self.reason is None:
            self.reason = paragraph(muted=True)
            self.reason.setContentsMargins(icons.SIDE, 0, 0, 3)
            self._column.addWidget(self.reason)
        if self.reason:
            self.reason.setText(why)
            self.reason.setVisible(bool(why))


def show_reasons(rows: Sequence[Row], *, except_for: str) -> None:
    """Says once, beneath each run of rows that have the same one, why they have no effect."""
    for row, after in zip(rows, (*rows[1:], None), strict=False):
        why = row.field.why_inactive
        row.show_reason("" if why == except_for or (after and after.field.why_inactive == why) else why)


class Section(QAbstractButton):
    """A heading over `body`, which is checked while that is open, and has a dot while a parameter in it is changed.

    One that starts folded opens by itself once its first parameter inherits a value, or the user changes one.
    """

    def __init__(self, title: str, *, is_folded: bool) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self.body = QWidget()
        self.is_changed = False
        self._column = QVBoxLayout(self.body)
        self._column.setContentsMargins(0, 0, 0, 2)
        self._column.setSpacing(theme.GAP)
        self._may_open = is_folded
        self.setText(title)
        self.setAccessibleName(title)
        self.setCheckable(True)
        self.setChecked(not is_folded)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        if is_folded:
            self.body.hide()
        self.toggled.connect(self.body.setVisible)

    def add(self, row: Row) -> None:
        self.rows.append(row)
        self._column.addWidget(row)

    def open_as_asked(self, is_open: bool) -> None:
        """Opens or folds the section as the user last had it, after which it does not open by itself."""
        self._may_open = False
        self.setChecked(is_open)

    def refresh(self) -> None:
        targets = [row.field.target for row in self.rows]
        is_changed = any(target.is_changed for target in targets)
        if self._may_open and any(_is_in_use(target, is_first=target is targets[0]) for target in targets):
            self._may_open = False
            self.setChecked(True)
        if is_changed != self.is_changed:
            self.is_changed = is_changed
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, self.fontMetrics().height() + 8)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        theme.paint_box(painter, QRectF(self.rect()), QColor(theme.RAISED).darker(118))
        chevron = icons.icon("chevron-down" if self.isChecked() else "chevron-right", theme.MUTED)
        chevron.paint(painter, 0, 0, icons.SIDE, self.height())
        room = self.rect().adjusted(icons.SIDE, 0, -icons.SIDE - 2, 0)
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, room.width())
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)
        if self.is_changed:
            icons.icon("circle-medium", theme.ACCENT).paint(painter, room.right(), 0, icons.SIDE, self.height())


def _is_in_use(target: Target, *, is_first: bool) -> bool:
    """Whether a folded parameter is worth showing. Shipped frames set quality parameters, which is no such sign."""
    is_inherited = is_first and target.can_inherit and bool(target.value != target.spec.default)
    return is_inherited or (target.is_changed and not target.spec.quality)
