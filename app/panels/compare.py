"""The A/B comparison panel."""

from __future__ import annotations

from functools import partial
from itertools import islice
from pathlib import Path

from qtpy.QtCore import Signal
from qtpy.QtGui import QPalette
from qtpy.QtWidgets import QMenu, QTreeWidgetItem, QWidget

from ..editor.preview.preview import Preview
from ..editor.render_process.messages import ComparisonSide, ComparisonSource
from ..editor.render_process.reference_picture import ReferencePicture
from ..editor.session.library import tried_on
from ..editor.session.session import Session
from ..graph.document.model import Document
from ..graph.formats.presets import open_preset
from ..graph.nodes.ports import Socket
from ..graph.nodes.traits import Role
from ..media.footage import FOOTAGE_SUFFIXES
from ..profiling.comparison import Changed, CostChange, changes_between, cost_changes
from . import theme
from .actions import Choices, button_for, make_action, menu_button
from .browser import Browser
from .dialogs import ask_for_file, reporting
from .flip_meter import FlipMeter
from .table import Row, Table
from .viewport.panel import image_ports
from .viewport.picture import Picture

_WIPE, _SIDE_BY_SIDE, _FLIP_MAP = 0, -1, -2  # any other mode is the gain of the difference image
_MODES = {
    "Wipe": _WIPE,
    "Side by Side": _SIDE_BY_SIDE,
    "FLIP Map": _FLIP_MAP,
    "Difference": 1,
    "Difference × 8": 8,
    "Difference × 64": 64,
}
_MAX_CHANGES = 200
_HINT = "Pin the present state as A, and then edit. Or choose the original, a picture, a preset or a port for A."


class Compare(QWidget):
    """Chooses side A of a comparison, and shows how B, the open document, differs in values, picture and time."""

    started = Signal()

    def __init__(self, session: Session, preview: Preview, picture: Picture, browser: Browser) -> None:
        super().__init__()
        self._session, self._preview, self._picture = session, preview, picture
        self._mode, self.name, self._folder = _WIPE, "", ""
        self._shown: tuple[object, ...] = ()
        action = partial(make_action, self)
        self.pin = action(
            "&Pin the Present State as A",
            lambda: self.start(session.document, "the pinned state"),
            "Ctrl+P",
            icon="pin-outline",
        )
        self.original = action("Against the &Original", self._against_the_original, "Ctrl+Shift+O")
        self.picture = action("Against a P&icture…", self._against_a_picture)
        self.stop = action("&Stop Comparing", lambda: preview.show(other=None), "Ctrl+Shift+X", icon="close")
        self.presets = Choices(
            self, "Against a P&reset", lambda: {**browser.presets(), "A File…": None}, self._against_a_preset
        )
        self.ports = Choices(
            self, "Against a Por&t", lambda: image_ports(session.document), lambda port: self.start(port, str(port))
        )
        keys = {"Wipe": "F9", "Side by Side": "F10", "FLIP Map": "Ctrl+F9", "Difference": "Shift+F9"}
        self.modes = Choices(self, "&Mode", _MODES, self._set_mode, lambda: self._mode, keys)
        menu = QMenu(self)
        menu.addActions([self.original, self.picture, self.presets.menuAction(), self.ports.menuAction()])

        self.caption, self.conclusion = theme.note(), theme.note()
        self.conclusion.setForegroundRole(QPalette.ColorRole.WindowText)
        self.changes = Table(["changed", "A → B"], [], _HINT, name="Changes")
        self.costs = Table(["pass, ms", "A", "B", "B − A"], ["0.000", "0.000", "within noise"], name="Pass times")
        for table in (self.changes, self.costs):
            table.itemClicked.connect(partial(self._select, table))
        self.flip = FlipMeter(preview)
        self.flip.map_changed.connect(self._show_map)
        self.flip.map_clicked.connect(lambda: self._set_mode(_WIPE if self._mode == _FLIP_MAP else _FLIP_MAP))
        sources = menu_button(menu, "A is", name="Choose what to compare with")
        bar = theme.line_of(
            button_for(self.pin, "Pin A"),
            sources,
            self.modes.button(),
            None,
            button_for(self.stop),
        )
        self._column = column = theme.stack(
            self, bar, self.caption, self.changes, self.flip, self.conclusion, self.costs
        )
        column.setStretchFactor(self.changes, 2)
        column.setStretchFactor(self.flip, 3)
        column.setStretchFactor(self.costs, 3)

    def start(self, source: ComparisonSource, name: str) -> None:
        """Starts comparing against a document, a port or a picture. `name` describes it in the caption."""
        self.name = name
        self._preview.show(other=ComparisonSide(source, max(self._mode, 0)))
        self.started.emit()

    def show_beside(self, source: ComparisonSource, name: str) -> None:
        """Starts comparing as `start` does, in a mode that shows both pictures."""
        self._set_mode(_SIDE_BY_SIDE if self._mode == _SIDE_BY_SIDE else _WIPE)
        self.start(source, name)

    def add_bar(self, bar: QWidget) -> None:
        """Adds a row of buttons under the panel's own."""
        self._column.insertWidget(1, bar)

    def ask_for_picture(self, title: str) -> ReferencePicture | None:
        """Asks for a reference picture, starting beside the last one. Returns None if the user cancels."""
        path = ask_for_file(self, title, self._folder, {"Images and clips": FOOTAGE_SUFFIXES})
        self._folder = str(path.parent) if path else self._folder
        return ReferencePicture(path) if path else None

    def refresh(self) -> None:
        other, stopwatch, document = self._preview.other, self._preview.stopwatch, self._session.document
        self.stop.setEnabled(other is not None)
        self.modes.show_current()
        self.flip.setVisible(other is not None)
        self._show_map()
        state = other, document.nodes, stopwatch.pairs, stopwatch.wanted
        if not self.isVisible() or state == self._shown:
            return
        self._shown, a = state, other.source if other else None
        is_document = isinstance(a, Document)
        self.caption.setText(f"A is {self.name[:80]}. B is what you edit.")
        self.changes.hint = (
            "Nothing differs yet. Change a node."
            if is_document
            else f"A {'port' if isinstance(a, Socket) else 'picture'} has no parameters or cost of its own."
            if a
            else _HINT
        )
        changes = islice(changes_between(a, document), _MAX_CHANGES) if isinstance(a, Document) else ()
        self.changes.show_rows([_change_row(change) for change in changes])
        costs = cost_changes(stopwatch.pairs) if is_document else []
        self.costs.show_rows([_cost_row(change, stopwatch.wanted == "nothing") for change in costs])
        self.costs.hint = (
            "This adapter has no timestamps."
            if self._preview.adapter and not self._preview.adapter.has_timestamps
            else ""
        )
        self.conclusion.setText(
            self._conclusion(costs[0]) if costs else "A and B are timed in turns once both are still…"
        )
        self.caption.setVisible(a is not None)
        self.conclusion.setVisible(is_document)
        self.costs.setVisible(is_document)

    def _conclusion(self, total: CostChange) -> str:
        """Returns a sentence that says whether B is faster than A, slower, or within noise."""
        stopwatch = self._preview.stopwatch
        subject = "B's finish" if stopwatch.scope == "finish" else "B"
        share = f" ({abs(total.ms) / total.a:.0%})" if total.a else ""
        outcome = f"{'saves' if total.ms < 0 else 'adds'} {theme.milliseconds(total.ms)} ms{share}"
        if total.within_noise:
            outcome = "is within noise of A" + ("" if stopwatch.wanted == "nothing" else " so far")
        return f"{subject} {outcome}, over {len(stopwatch.pairs)} frames each."

    def _set_mode(self, mode: int) -> None:
        self._mode, other = mode, self._preview.showing.other
        self._picture.set_side_by_side(mode == _SIDE_BY_SIDE)
        self._preview.show(other=other and ComparisonSide(other.source, max(mode, 0)))
        self._show_map()

    def _show_map(self) -> None:
        """Puts the FLIP map in the viewport in its mode. Until there is one, the viewport shows the wipe."""
        is_wanted = self._mode == _FLIP_MAP and self._preview.other is not None
        self.flip.set_needed(is_wanted)
        self._picture.show_instead(self.flip.map if is_wanted else None)

    def _against_the_original(self) -> None:
        if inputs := self._session.document.ids_of(Role.INPUT):
            self.start(Socket(inputs[0], "color"), "the original, as it enters the finish")
        else:
            self._preview.notify("There is no input node, and so no original.")

    def _against_a_picture(self) -> None:
        if reference := self.ask_for_picture("Compare with a Picture"):
            self.start(reference, reference.path.name)

    def _against_a_preset(self, path: Path | None) -> None:
        if path := path or ask_for_file(self, "Compare with a Preset", "", {"Presets": [".toml"]}):
            with reporting(self, "The preset cannot be opened."):
                self.start(tried_on(self._session.document, open_preset(path)), path.stem)

    def _select(self, table: Table, item: QTreeWidgetItem, *_: object) -> None:
        nodes = table.row_of(item).key
        self._session.select(nodes if isinstance(nodes, tuple) else ())


def _change_row(change: Changed) -> Row:
    name, text = str(Socket(change.node, change.key)), f"{change.a} → {change.b}"
    if not change.key and "–" in (change.a, change.b):
        text = "only in B" if change.a == "–" else "only in A"
    return Row([name, text], key=(change.node,), about=f"{name}\n{text}")


def _cost_row(change: CostChange, is_final: bool) -> Row:
    outcome = ("within noise" if is_final else "…") if change.within_noise else theme.change_in_ms(change.ms)
    color = theme.MUTED if change.within_noise else theme.GOOD if change.ms < 0 else theme.FAULT
    return Row(
        [change.name, theme.milliseconds(change.a), theme.milliseconds(change.b), outcome],
        key=change.nodes,
        color=color,
    )
