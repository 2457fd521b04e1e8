"""The searchable pop-up list that picks a node type, a node or a command."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache

from qtpy.QtCore import QPoint, Qt, QTimer
from qtpy.QtGui import QColor, QKeyEvent, QPalette
from qtpy.QtWidgets import QFrame, QLineEdit, QTreeWidgetItem, QVBoxLayout, QWidget

from . import theme
from .table import Row, Table

_MAX_SHOWN = 300
_WEAK = 5  # the rank from which a match is only within a word or a description
_PAGE = 10  # rows
_CHOOSABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


@dataclass(frozen=True)
class Option:
    """One entry in a `Chooser`, with the callback that runs when it is chosen."""

    label: str
    choose: Callable[[], object]
    aside: str = ""  # shown to the right of the label
    about: str = ""  # a description, shown below the list
    keywords: str = ""  # searched, but not shown
    highlight: Callable[[], object] = lambda: None  # runs when it becomes the option that Enter would choose
    _: KW_ONLY
    name: str = ""  # another name, such as that in files, which is searched as the label is
    synonyms: Sequence[str] = ()  # what else people call it, the likeliest first
    heading: str = ""  # what it is listed under while the query is empty
    is_secondary: bool = False  # it follows the other options that match as well
    is_unlikely: bool = False  # it follows all other options whose names or synonyms match


def matches(query: str, options: Sequence[Option]) -> list[Option]:
    """Returns the options that match a query, best first. Case, hyphens, plurals and colour/color make no difference.

    Exact names come first, then exact synonyms, names that start with the query, names that contain all its words,
    synonyms that do, and last the options whose other text contains them.
    """
    phrase, stems = _plain(query), _singular(query)
    if not phrase:
        return sorted(options, key=lambda option: option.is_unlikely)
    words, typed = stems.split(), query.casefold().strip()

    def has_words(text: str) -> bool:
        return all(word in _plain(text) or word in _singular(text) for word in words)

    def has_word_starts(text: str) -> bool:
        return all(f" {word}" in f" {_plain(text)} {_singular(text)}" for word in words)

    def rank(option: Option) -> tuple[int, int] | None:
        """How an option matches, and by which of its synonyms. Lower is better."""
        names, synonyms = (option.label.rpartition("› ")[2], option.name), list(enumerate(option.synonyms))
        if stems in map(_singular, names):
            return 0, typed not in map(str.casefold, names)
        if exact := [index for index, synonym in synonyms if _singular(synonym) == stems]:
            return 1, exact[0]
        if any(_plain(name).startswith(phrase) for name in names):
            return 2, not _plain(names[0]).startswith(phrase)
        if has_word_starts(f"{option.label} {option.name}"):
            return 3, phrase not in _plain(option.label)
        if partly := [index for index, synonym in synonyms if has_word_starts(synonym)]:
            return 4, partly[0]
        if has_words(f"{option.label} {option.name}"):
            return _WEAK, 0
        about = " ".join((option.label, option.name, *option.synonyms, option.aside, option.about))
        return (
            (_WEAK + 1, 0) if has_words(about) else (_WEAK + 2, 0) if has_words(f"{about} {option.keywords}") else None
        )

    ranked = [
        ((found[0] >= _WEAK, option.is_unlikely, found[0], option.is_secondary, found[1]), option)
        for option in options
        if (found := rank(option))
    ]
    return [option for _, option in sorted(ranked, key=lambda pair: pair[0])]


@lru_cache(maxsize=8192)
def _plain(text: str) -> str:
    """Evens out spelling, so that slog finds S-Log3, color finds colour, and lift_gamma finds "Lift, Gamma"."""
    return " ".join(re.sub("[_,]", " ", text.casefold().replace("-", "").replace("colour", "color")).split())


@lru_cache(maxsize=8192)
def _singular(text: str) -> str:
    """Returns `_plain` text without the endings of plurals. Short words keep theirs, as vhs and lens are no plurals."""
    return re.sub(r"(?<=\w\w(?:ch|sh|ss))es\b|(?<=\wox)es\b|(?<=\w\w[^\Ws])(?<!\blen)s\b", "", _plain(text))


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
        self._rows: list[int] = []  # the table's row for each option shown; the other rows are headings
        self._owner, self._options = parent, options
        self.query = QLineEdit(placeholderText=prompt)
        self.setAccessibleName(prompt.rstrip("…"))
        self.query.setAccessibleName(self.accessibleName())
        widest = max((option.aside[:18] for option in options), key=len, default="")
        self.results = Table(["", ""], [f"{widest}  "], "Nothing matches.")
        self.results.setHeaderHidden(True)
        self.results.setAccessibleName("Matches")
        self.results.setFocusProxy(self.query)  # whose arrow keys move through the list
        self._about = theme.label(muted=True, wrap=True)
        self._about.setFixedHeight(4 * self.fontMetrics().lineSpacing())
        self._about.setAlignment(Qt.AlignmentFlag.AlignTop)
        layout = QVBoxLayout(self)
        for widget in (self.query, self.results, self._about):
            layout.addWidget(widget)
        self._about.setVisible(any(option.about for option in options))
        self.query.textChanged.connect(self._filter)
        self.query.returnPressed.connect(self._choose)
        self.results.itemClicked.connect(self._click)
        self._filter("")
        screen = parent.screen().availableGeometry()
        self.move(min(at.x(), screen.right() - self.width()), min(at.y(), screen.bottom() - self.height()))
        self.show()
        self.query.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_PageUp: -_PAGE, Qt.Key.Key_PageDown: _PAGE}
        if (step := steps.get(Qt.Key(event.key()))) and self.shown:
            index, count = self._current() + step, len(self.shown)
            self._go_to(index % count if abs(step) == 1 else min(max(index, 0), count - 1))
        else:
            super().keyPressEvent(event)

    def _filter(self, query: str) -> None:
        self.shown, self._rows = matches(query, self._options)[:_MAX_SHOWN], []
        rows, heading, is_listing = list[Row](), "", not query.strip()
        for option in self.shown:
            if is_listing and option.heading != heading:
                rows.append(Row([heading := option.heading, ""], color=theme.ACCENT))
            self._rows.append(len(rows))
            rows.append(Row([option.label, ""] if heading else [option.label, option.aside], key=option))
        self.results.show_rows(rows)
        bold = self.font()
        bold.setBold(True)
        for item, row in zip(self.results.items(), rows, strict=True):
            item.setFont(0, self.font() if row.key else bold)
            item.setFlags(_CHOOSABLE if row.key else Qt.ItemFlag.ItemIsEnabled)
            item.setForeground(1, QColor(theme.MUTED))
        self._go_to(0)

    def _current(self) -> int:
        """The index among those shown of the option that Enter would choose."""
        return min(bisect_left(self._rows, self.results.currentIndex().row()), len(self._rows) - 1)

    def _go_to(self, index: int) -> None:
        self.results.setCurrentIndex(self.results.model().index(self._rows[index] if self.shown else 0, 0))
        if index == 0:
            self.results.scrollToTop()  # to the first heading
        option = self.shown[index] if self.shown else None
        self._about.setText(option.about if option else "")
        self.query.setAccessibleDescription(f"{option.label}. {option.about}" if option else self.results.hint)
        if option:
            option.highlight()

    def _click(self, item: QTreeWidgetItem) -> None:
        self._choose() if self.results.row_of(item).key else self._go_to(self._current())

    def _choose(self) -> None:
        if self.shown:
            option = self.shown[self._current()]
            self.close()
            # Deferred, as a dialog opened by the callback would delete this widget in the middle of its own event.
            QTimer.singleShot(0, self._owner, lambda: option.choose())
