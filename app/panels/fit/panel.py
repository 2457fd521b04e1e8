"""The panel that starts a fit, plots what it measured, and applies the point that is clicked."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from qtpy.QtCore import Qt, Signal
from qtpy.QtGui import QPalette, QShowEvent
from qtpy.QtWidgets import QFrame, QLineEdit, QPlainTextEdit, QSplitter, QTreeWidgetItem, QWidget

from ...editor.preview.preview import Preview
from ...editor.session.session import Change, Session
from ...errors import FrameloomError
from ...graph.document.model import Document
from ...graph.formats.preset_file import BUDGET_MS, parse_size
from ...profiling.fitting.outcome import Outcome, Point
from ...profiling.flip import require_flip
from ...runtime.engine import DEFAULT_SIZE
from .. import theme
from ..actions import button_for, make_action
from ..background_jobs import BackgroundJobs
from ..number_field import typed_number
from ..table import Row, Table

if TYPE_CHECKING:
    from .plot import TradeOffPlot

_ABOUT = (
    "Type the GPU time that a frame may take, in ms or as a share such as 70%, and press Fit to Budget. It measures "
    "the nodes' quality settings on this scene, and applies those that meet the budget with the least visible change. "
    "That change is given as a FLIP error, from 0 for none to 1."
)
_RUNNING = "Measuring… Other work for the GPU, such as playing or editing, would disturb the times."
_ON_CPU = " On the CPU the room takes several minutes, and the town far longer."


class FitPanel(QWidget):
    """Fits the open document to a budget in the background. Each applied point is one undo step."""

    wanted = Signal()  # the panel should be brought to the front
    started = Signal()

    def __init__(self, session: Session, preview: Preview, jobs: BackgroundJobs) -> None:
        super().__init__()
        self.outcome: Outcome | None = None
        self._session, self._preview, self._jobs = session, preview, jobs
        self._hovered: Point | None = None
        self._is_fitting = False
        self.ask = make_action(self, "F&it to Budget…", self._ask, icon="target")
        self.start = make_action(self, "Fit to Budget", self._start)
        self.budget, self.at_size = QLineEdit(), QLineEdit()
        for field in (self.budget, self.at_size):
            field.setFixedWidth(self.fontMetrics().horizontalAdvance("00000x00000"))
            field.returnPressed.connect(self.start.trigger)
        self.now, self.caption = theme.label(muted=True), theme.note()
        self.now.setMinimumWidth(1)
        self.caption.setForegroundRole(QPalette.ColorRole.WindowText)
        self._plot_room, self.report = QWidget(), QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        for control, name in ((self.budget, "Budget in ms"), (self.at_size, "At the size"), (self.report, "Report")):
            control.setAccessibleName(name)
        self.report.setFrameShape(QFrame.Shape.NoFrame)
        self.report.setAcceptDrops(False)
        theme.tint(self.report, QPalette.ColorRole.Base, theme.PANEL)
        self.changes = Table(
            ["change", "saves alone, ms", "FLIP alone"], ["saves alone, ms ", "FLIP alone "], name="Changes"
        )
        self.changes.itemClicked.connect(self._select)
        self._details, splitter = QWidget(), QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False)
        theme.stack(self._details, self.caption, self.changes)
        for part in (self._plot_room, self._details, self.report):
            splitter.addWidget(part)
        splitter.setSizes([500, 400, 300])
        bar = theme.line_of(
            *(theme.label("Budget"), self.budget, theme.label("at"), self.at_size),
            *(button_for(self.start, "Fit to Budget", _ABOUT), self.now, None),
        )
        theme.stack(self, bar, splitter).setStretchFactor(splitter, 1)
        self._show(None)
        session.subscribe(self._session_changed)
        jobs.progressed.connect(self._show_progress)

    @cached_property
    def plot(self) -> TradeOffPlot:
        """The plot, which is made when it is first needed, as importing pyqtgraph would hold up the window's start."""
        from .plot import TradeOffPlot

        plot = TradeOffPlot()
        plot.hovered.connect(self._hover)
        plot.chosen.connect(self._choose)
        theme.stack(self._plot_room, plot)
        return plot

    def refresh(self) -> None:
        """Shows the frame's present time, and the budget and size that an empty field stands for."""
        if not self.isVisible():
            return
        budget, log = self._session.document.budget, self._preview.stopwatch.log
        drawn = self._preview.last_frame.size if self._preview.last_frame and self._preview.divisor == 1 else None
        if size := (budget and budget.size) or drawn or (not self.at_size.placeholderText() and DEFAULT_SIZE):
            self.at_size.setPlaceholderText("{}x{}".format(*size))
        self.budget.setPlaceholderText(f"{budget.frame_ms:g}" if budget and budget.frame_ms else "ms or %")
        if self._is_fitting:  # the preview no longer runs every pass, so its time is not the one being fitted
            self.now.clear()
        elif ms := next((frame.at_full_speed().gpu_ms for frame in reversed(log.whole_frames())), None):
            self.now.setText(
                "  The preview last took {} ms, at {}x{}.".format(theme.milliseconds(ms), *log.workload.size)
            )

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _ask(self) -> None:
        self.wanted.emit()
        self.budget.setFocus()
        self.budget.selectAll()

    def _start(self) -> None:
        saved = self._session.document.budget
        budget = self.budget.text().strip() or (f"{saved.frame_ms:g}" if saved and saved.frame_ms else "")
        size = self.at_size.text().strip() or self.at_size.placeholderText()
        try:
            require_flip("Fitting a preset to a budget")
            if not budget:
                raise ValueError("Type a budget in milliseconds first, or a share such as 70%.")
            is_share, at_size = budget.endswith("%"), parse_size(size)
            allowed = BUDGET_MS.parse_number(typed_number(budget, "%" if is_share else "ms")) / (100 if is_share else 1)
        except (FrameloomError, ValueError) as error:
            self._say(str(error), is_fault=True)
            return
        if self._jobs.fit(self._unfitted(), allowed, at_size, self._finished, self._failed, is_share=is_share):
            self._is_fitting = True
            self._show_progress("")
            self.report.setFocus()  # or else Ctrl+Z would undo the typing, and not the fit
            self.started.emit()

    def _show_progress(self, progress: str) -> None:
        if self._is_fitting:
            is_on_cpu = bool(self._preview.adapter and self._preview.adapter.is_cpu)
            self._say(f"{_RUNNING}{_ON_CPU * is_on_cpu}\n\n{progress}")

    def _unfitted(self) -> Document:
        """The document without the last fit's changes, so that a looser budget wins quality back."""
        return self.outcome.taken_back(self._session.document) if self.outcome else self._session.document

    def _finished(self, outcome: Outcome) -> None:
        document, self._is_fitting = self._unfitted(), False
        self._show(outcome)
        advice = "The ringed dot is applied. Point at another to see its changes, and click to apply them." * (
            len(outcome.points) > 1
        )
        lines = outcome.headline(), *outcome.hindrances(), *outcome.notes, advice
        self._say("\n\n".join(filter(None, lines)))
        self._apply(document, outcome.best if outcome.limits[0].is_met else outcome.unchanged)
        self.wanted.emit()

    def _failed(self, message: str) -> None:
        self._is_fitting = False
        self._say(message, is_fault=True)

    def _choose(self, point: Point) -> None:
        self._apply(self._session.document, point)

    def _apply(self, document: Document, point: Point) -> None:
        assert self.outcome is not None
        try:
            self._session.apply(self.outcome.applied_to(document, point))
        except FrameloomError as error:
            self._say(str(error), is_fault=True)
        self._show_point()

    def _show(self, outcome: Outcome | None) -> None:
        self.outcome, self._hovered = outcome, None
        for part in (self._plot_room, self._details):
            part.setVisible(outcome is not None)
        if outcome:
            self.plot.show_outcome(outcome)
        else:
            self._say(_ABOUT)

    def _say(self, text: str, *, is_fault: bool = False) -> None:
        theme.tint(self.report, QPalette.ColorRole.Text, theme.FAULT if is_fault else theme.TEXT)
        self.report.setPlainText(text)

    def _hover(self, point: Point | None) -> None:
        self._hovered = point
        self._show_point()

    def _show_point(self) -> None:
        """Lists the changes of the point under the pointer, or else of the one that the document has."""
        if (outcome := self.outcome) is None:
            return
        applied = outcome.point_of(self._session.document)
        self.plot.mark(applied)
        point = self._hovered or applied
        self.changes.hint = "The preset as it was." if point else "The preset's values are those of no dot."
        self.changes.show_rows(
            [
                Row([str(change), theme.milliseconds(saved), f"{flip:.4f}"], key=change.node)
                for change, saved, flip in (outcome.effects_of(point) if point else ())
            ]
        )
        state = "Applied" if point is applied else "Click to apply"
        ms = point and f"{'' if point.is_verified else 'about '}{theme.milliseconds(point.ms)} ms"
        self.caption.setText(f"{state}: {ms}, FLIP {point.flip:.4f}" if point else "")

    def _select(self, item: QTreeWidgetItem, *_: object) -> None:
        self._session.select([str(self.changes.row_of(item).key)])

    def _session_changed(self, change: Change) -> None:
        if change == "opened":
            if self._is_fitting:
                self._jobs.cancel()
            self._show(None)
        elif change == "document" and not self._session.dragging:
            self._show_point()
