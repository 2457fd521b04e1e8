"""The path above the canvas, which shows the open group and leads back out of it."""

from __future__ import annotations

from functools import partial
from itertools import pairwise

from qtpy.QtCore import Qt
from qtpy.QtWidgets import QToolButton, QWidget

from ...editor.session.session import Session
from .. import theme
from ..actions import literal

_LONGEST_NAME = 24


class PathBar(QWidget):
    """A button for the preset and one for each group around the open one. It is hidden at the top level."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.buttons: list[QToolButton] = []
        self._session, self._canvas = session, parent
        self._shown: object = None
        self._row = theme.line_of(margins=(4, 1, 8, 1))
        self.setLayout(self._row)
        self.setAutoFillBackground(True)
        self.setAccessibleName("Path to the open group")
        self.hide()

    def refresh(self) -> None:
        session, scope = self._session, self._session.scope
        levels = [*reversed(session.document.around(scope.group_id)), scope.group_id] if scope.group_id else []
        if (session.title, levels, scope.link) == self._shown:
            return
        self._shown, self.buttons = (session.title, levels, scope.link), []
        while item := self._row.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
        for level in (None, *levels):
            name = session.document.label_of(level) if level else session.title
            button = QToolButton()
            button.setText(literal(name[:_LONGEST_NAME]))
            button.setAutoRaise(True)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setAccessibleName(f"Go to {name}")
            button.setToolTip(theme.tooltip(name))
            button.setFont(theme.font(13, bold=level == scope.group_id))
            button.clicked.connect(partial(self._enter, level))
            self.buttons.append(button)
            for part in (theme.label("›", muted=True), button) if level else (button,):
                self._row.addWidget(part)
        for earlier, later in pairwise([self._canvas, *self.buttons]):
            QWidget.setTabOrder(earlier, later)
        self._row.addStretch()
        advice = "Linked: values can be set here, but not wires.    " if scope.link else ""
        self._row.addWidget(theme.label(f"{advice}Esc: leave", muted=True))
        self.setVisible(bool(levels))

    def _enter(self, group_id: str | None, *_: object) -> None:
        self._canvas.setFocus()  # as the buttons are about to be replaced
        self._session.enter(group_id)
