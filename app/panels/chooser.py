"""The searchable pop-up list that picks a node type, a node or a command."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from qtpy.QtCore import QPoint, Qt, QTimer
from qtpy.QtGui import QKeyEvent, QPalette
from qtpy.QtWidgets import QFrame, QLineEdit, QVBoxLayout, QWidget

from . import theme
from .table import Row, Table

_MAX_SHOWN = 300


@dataclass(frozen=True)
class Option:
    """One entry in a `Chooser`, with the callback that runs when it is chosen."""

    label: str
    choose: Callable[[], object]
    aside: str = ""  # shown to the right of the label
    about: str = ""  # a description, shown below the list
    keywords: str = ""  # searched, but not shown
    highlight: Callable[[], object] = lambda: None  # runs when it becomes the option that Enter would choose


def matches(query: str, options: Sequence[Option]) -> list[Option]:
    """Returns the options that match a query, best first.

    Exact labels come first, then labels that start with the query, then labels that contain all its words, and last the
    options whose other text contains them.
    """
    words, plain = query.casefold().split(), _plain(query).split()

    def rank(option: Option) -> int:
        label = option.label.casefold()
        name = label.rpartition("› ")[2]
        about = _plain(f"{label} {option.aside} {option.about}")
        held = [
            name == " ".join(words),
            name.startswith(" ".join(words)),
            all(word in label for word in words),
            all(word in about for word in plain),
            all(word in f"{about} {_plain(option.keywords)}" for word in plain),
        ]
        return [*held, True].index(True)

    return sorted((option for option in options if rank(option) < 5), key=rank)


def _plain(text: str) -> str:
    """Evens out spelling, so that slog finds S-Log3 and color finds colour."""
    return text.casefold().replace("-", "").replace("colour", "color")


class Chooser(QFrame):
    """A pop-up with a search field above a list of options. It deletes itself when it closes."""

    def __init__(self, parent: QWidget, prompt: str, options: Sequence[Option], at: QPoint, width: int = 300) -> None:
        """Opens the pop-up at `at`, in global screen coordinates."""
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFrameShape(QFrame.Shape.Box)
        theme.tint(self, QPalette.ColorRole.WindowText, theme.MUTED)
        self.setFixedSize(width, 350)
        self.shown: list[Option] = []
        self._owner, self._options = parent, options
        self.query = QLineEdit(placeholderText=prompt)
        widest = max((option.aside[:16] for option in options), key=len, default="")
        self.results = Table(["", ""], [f"{widest}  "], "Nothing matches.")
        self.results.setHeaderHidden(True)
        self._about = theme.label(muted=True, wrap=True)
        self._about.setFixedHeight(4 * self.fontMetrics().lineSpacing())
        self._about.setAlignment(Qt.AlignmentFlag.AlignTop)
        layout = QVBoxLayout(self)
        for widget in (self.query, self.results, self._about):
            layout.addWidget(widget)
        self._about.setVisible(any(option.about for option in options))
        self.query.textChanged.connect(self._filter)
        self.query.returnPressed.connect(self._choose)
        self.results.itemClicked.connect(self._choose)
        self._filter("")
        screen = parent.screen().availableGeometry()
        self.move(min(at.x(), screen.right() - self.width()), min(at.y(), screen.bottom() - self.height()))
        self.show()
        self.query.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self.shown:
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            self._go_to((self.results.currentIndex().row() + step) % len(self.shown))
        else:
            super().keyPressEvent(event)

    def _filter(self, query: str) -> None:
        self.shown = matches(query, self._options)[:_MAX_SHOWN]
        self.results.show_rows([Row([option.label, option.aside]) for option in self.shown])
        self._go_to(0)

    def _go_to(self, row: int) -> None:
        self.results.setCurrentIndex(self.results.model().index(row, 0))
        self._about.setText(self.shown[row].about if self.shown else "")
        if self.shown:
            self.shown[row].highlight()

    def _choose(self) -> None:
        if self.shown:
            option = self.shown[self.results.currentIndex().row()]
            self.close()
            # Deferred, as a dialog opened by the callback would delete this widget in the middle of its own event.
            QTimer.singleShot(0, self._owner, lambda: option.choose())
