"""The label of a parameter in the inspector, with its keyframe and reset buttons."""

from __future__ import annotations

from qtpy.QtCore import QPointF, QRectF, QSize, Qt
from qtpy.QtGui import QColor, QPainter, QPaintEvent, QPalette, QPen
from qtpy.QtWidgets import QAbstractButton, QWidget

from ...editor.session.target import Target
from .. import icons, theme

_SIDE = 14


class _Mark(QAbstractButton):
    """A small button that paints its own icon, and keeps its space while hidden."""

    def __init__(self, name: str, about: str) -> None:
        super().__init__()
        self.setFixedSize(_SIDE, self.fontMetrics().height() + 8)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolTip(theme.tooltip(about))
        self.setAccessibleName(name)
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)

    def painter(self, color: str) -> QPainter:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(QRectF(self.rect()).center())
        painter.setPen(QPen(QColor(color), 1.3))
        return painter


class _KeyButton(_Mark):
    """The keyframe diamond: orange if the parameter has keys, and filled if one is at the current time."""

    keyed = on_key = False

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = self.painter(theme.ACCENT if self.keyed else "#6d727c")
        painter.setBrush(QColor(theme.ACCENT) if self.on_key else Qt.BrushStyle.NoBrush)
        painter.drawPolygon(theme.diamond(QPointF(), 5 if self.keyed else 4))


class _ResetButton(_Mark):
    """The arrow that restores a parameter's default."""

    def paintEvent(self, event: QPaintEvent) -> None:
        icons.icon("undo-variant", theme.MUTED).paint(QPainter(self), self.rect())


class Caption(QWidget):
    """A parameter's label between its keyframe and reset buttons.

    The label is highlighted once the value leaves its default or overrides an inherited one, and is in italics if a
    control drives it.
    """

    def __init__(self, target: Target) -> None:
        super().__init__()
        self.changed = False
        self._driver, self._width = "", 0
        self.key = _KeyButton(
            "Keyframe", "Add or remove a key at this time. Once it has one, a new value is a key too."
        )
        before = "the model's own value" if target.can_inherit else "the default"
        self.reset = _ResetButton("Reset", f"Back to {before}, without keys (Backspace)")
        self._target, self._name = target, theme.label(target.label)
        row = theme.line_of(self.key, self._name, self.reset, None, margins=(0, 0, 0, 0))
        row.setSpacing(2)
        self._name.setMinimumWidth(1)  # a user's long label must not widen the panel
        self.setLayout(row)
        self.key.setVisible(target.spec.is_keyable)
        self.reset.hide()
        self.key.clicked.connect(target.toggle_key)
        self.reset.clicked.connect(target.reset)

    def set_width(self, width: int) -> None:
        """Asks for the width of the widest caption on the page, so that the fields line up."""
        self._width = width
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return super().sizeHint().expandedTo(QSize(self._width, 0))

    def hide_name(self) -> None:
        """Leaves only the buttons, for a parameter that the widgets around it name."""
        self._name.hide()

    def refresh(self) -> None:
        target = self._target
        state = bool(target.track.keys), target.track.key_at(target.session.time) is not None
        if state != (self.key.keyed, self.key.on_key):
            self.key.keyed, self.key.on_key = state
            self.key.update()
        if (driver := target.driver) != self._driver:
            self._driver, font = driver, self._name.font()
            font.setItalic(bool(driver))
            self._name.setFont(font)
            self._name.setToolTip(driver and theme.tooltip(f"{target.spec.doc}\n{driver}", key=target.key))
        if target.is_changed != self.changed:
            self.changed = not self.changed
            self.reset.setVisible(self.changed)
            theme.tint(self._name, QPalette.ColorRole.WindowText, theme.ACCENT if self.changed else theme.TEXT)
