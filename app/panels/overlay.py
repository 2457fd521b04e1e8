"""The cards that float over the viewport, and the one that reports a finished job."""

from __future__ import annotations

from pathlib import Path

from qtpy.QtCore import QEvent, QObject, QPoint, QRectF, Qt, QTimer, QUrl
from qtpy.QtGui import QDesktopServices, QKeyEvent, QPainter, QPaintEvent, QShowEvent
from qtpy.QtWidgets import QApplication, QLayout, QWidget

from . import theme
from .actions import button_for, make_action

_OUTCOME_MS = 20_000
_LONGEST_OUTCOME = 420  # in characters; the status bar's message is whole


class Card(QWidget):
    """A panel at most `width` wide that lies over `host`, in its middle or at its foot. Escape closes it."""

    def __init__(self, host: QWidget, width: int, *, at_foot: bool = False) -> None:
        super().__init__(host)
        self.hide()
        self._host, self._width, self._at_foot = host, width, at_foot
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.close_button = button_for(make_action(self, "Close", self.hide, icon="close"))
        host.installEventFilter(self)

    def lay_out(self, layout: QLayout) -> None:
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)

    def place(self) -> None:
        room = self._host.rect().adjusted(theme.MARGIN, theme.MARGIN, -theme.MARGIN, -theme.MARGIN)
        width = min(self._width, room.width())
        self.resize(width, max(self.heightForWidth(width), self.minimumSizeHint().height()))
        spare = room.height() - self.height()
        self.move(room.topLeft() + QPoint((room.width() - width) // 2, max(spare if self._at_foot else spare // 2, 0)))
        self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.isVisible():
            self.place()
        return False

    def setVisible(self, visible: bool) -> None:
        if not visible and self.isAncestorOf(QApplication.focusWidget() or self.window()):
            self._host.setFocus()  # Qt would pass the focus to the toolbar, where Space would then press a button
        super().setVisible(visible)

    def showEvent(self, event: QShowEvent) -> None:
        self.place()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.hide() if event.key() == Qt.Key.Key_Escape else event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme.paint_box(QPainter(self), QRectF(self.rect()), theme.PANEL, theme.LINE)


class Outcome(Card):
    """Says for a while how an export or another job has ended, and offers to show the folder of any file it wrote."""

    def __init__(self, host: QWidget) -> None:
        super().__init__(host, 600, at_foot=True)
        self._folder = Path()
        self.text = theme.label(wrap=True)
        self.text.setMinimumWidth(1)
        show = make_action(self, "Show the Folder", self._show_folder, icon="folder-outline")
        self.folder_button = button_for(show, "Show the Folder")
        line = theme.line_of(self.text, self.folder_button, self.close_button, margins=(12, 8, 8, 8))
        line.setStretch(0, 1)
        self.lay_out(line)
        self._timer = QTimer(self, singleShot=True, interval=_OUTCOME_MS)
        self._timer.timeout.connect(self.hide)

    def report(self, text: str, written: Path | None = None) -> None:
        self._folder = written.absolute().parent if written else Path()
        self.text.setText(text[:_LONGEST_OUTCOME].replace("    ", "\n") + "…" * (len(text) > _LONGEST_OUTCOME))
        self.folder_button.setVisible(written is not None)
        self.show()
        self.place()
        self._timer.start()

    def _show_folder(self) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(self._folder)):
            self.report(f"No program is set to open {self._folder}.")
