"""GPU time for each pass: the recent frames, one frame, and a table of percentiles."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qtpy.QtCore import Qt, Signal
from qtpy.QtGui import QAction, QPalette
from qtpy.QtWidgets import QLayout, QMenu, QWidget

from ...editor.preview.preview import Preview
from ...editor.preview.timing_log import NodeTime, Percentiles
from ...editor.session.session import Session
from ...gpu.timings import PERCENTILES, Timings, why_missing
from ...profiling.reports import EarlierRun, about_slowdown, read_run, write_csv, write_json
from ...profiling.trace import write_trace
from .. import theme
from ..actions import button_for, make_action, make_toggle, menu_button, plain
from ..dialogs import ask_for_file, reporting
from ..table import Row, Table
from .budget import BudgetDialog
from .frame_strip import FrameStrip

if TYPE_CHECKING:
    from .history import History

_MEASURED, _CHANGE = "measured", "vs run"
_COLUMNS = (*PERCENTILES, _MEASURED, _CHANGE)
_SAMPLES = ("0.000",) * len(PERCENTILES) + (_MEASURED, "−0.000")
_FRAME = "GPU frame"


class TimingPanel(QWidget):
    """The Timings panel, with the actions that measure, set budgets, export timings and compare with an earlier run."""

    nodes_chosen = Signal()

    def __init__(self, session: Session, preview: Preview) -> None:
        super().__init__()
        self.node_times: dict[str, NodeTime] = {}
        self.earlier: EarlierRun | None = None
        self._session, self._preview, self._log = session, preview, preview.stopwatch.log
        self._colors: dict[str, str] = {}
        self._most_ms = 0.0  # the median of the costliest pass
        self._hovered: Timings | None = None
        self._measured: dict[str, Percentiles] = {}  # by row, while the GPU is running slow
        self.strip, self._plot_room = FrameStrip(), QWidget()
        self._plot_room.setMinimumHeight(70)
        self.readout, self.caption = theme.note(), theme.note()
        self.readout.setFixedHeight(2 * self.readout.fontMetrics().lineSpacing() + 6)
        self.costliest, self._foot = theme.note(), theme.line_of(None)
        self.costliest.setForegroundRole(QPalette.ColorRole.WindowText)
        self.table = Table(
            ["pass, ms", *_COLUMNS], _SAMPLES, "Times appear once a frame is drawn.", sortable=True, name="Passes"
        )
        self.table.setSelectionMode(Table.SelectionMode.ExtendedSelection)
        self.totals = Table(["", *_COLUMNS], _SAMPLES, name="Totals")
        self.totals.setHeaderHidden(True)
        theme.tint(self.totals, QPalette.ColorRole.Base, theme.BACKDROP)
        self.totals.setSelectionMode(Table.SelectionMode.NoSelection)
        for table in (self.table, self.totals):
            table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.table.itemClicked.connect(self._select_nodes)
        self.strip.hovered.connect(self._show_frame)
        self.strip.chosen.connect(session.select)
        column = theme.stack(
            self,
            self._build_bar(),
            self._plot_room,
            self.strip,
            self.readout,
            self.costliest,
            self.table,
            self.totals,
            self.caption,
            self._foot,
        )
        column.setStretchFactor(self._plot_room, 2)
        column.setStretchFactor(self.table, 5)
        self.setMinimumWidth(270)

    @cached_property
    def history(self) -> History:
        """The plot, which is made when it is first needed, as importing pyqtgraph would hold up the window's start."""
        from .history import History

        history = History(self._log)
        history.hovered.connect(self._hover)
        theme.stack(self._plot_room, history)
        return history

    def add_button(self, action: QAction) -> None:
        """Adds a button at the panel's foot."""
        self._foot.insertWidget(0, button_for(action, plain(action.text())))

    def refresh(self) -> None:
        """Updates the panel from the timing log. `node_times` is updated even while the panel is hidden."""
        log, budget, by_pass = self._log, self._session.document.budget, self._log.by_pass()
        self.node_times = log.by_node(by_pass, self._session.document)
        if not self.isVisible():
            return
        self._colors = dict(zip(by_pass, cycle(theme.PASS_COLORS), strict=False))
        cached, totals, slowdown = log.cached(), log.totals(), log.slowdown()
        self._measured = log.by_pass(measured=True) | log.totals(measured=True) if slowdown else {}
        over = {node_id for node_id, time in self.node_times.items() if time.over_budget}
        culprits = set(self._session.document.with_members(over))
        allowed = budget.frame_ms if budget else None
        frame_is_over = bool(allowed and (totals[_FRAME]["p95"] or 0) > allowed)
        self._show_costliest(by_pass)
        self.table.show_rows(
            [
                self._row(name, by_pass[name], order, nodes, cached=name in cached, over=not culprits.isdisjoint(nodes))
                for order, (name, nodes) in enumerate(log.workload.passes)
            ]
        )
        self.totals.show_rows(
            [self._row(name, times, 0, (), over=name == _FRAME and frame_is_over) for name, times in totals.items()]
        )
        self.totals.setFixedHeight(len(totals) * self.totals.sizeHintForRow(0) + 2)
        self._choose_columns()
        self.history.show_log(self._colors, allowed)
        remarks = self._remarks(len(cached), ["the frame"][:frame_is_over] + sorted(over), slowdown)
        self.caption.setText(" ".join(remarks))
        self.show_selection(scroll=False)
        if self._hovered is None:
            self._show_frame("")

    def show_selection(self, *, scroll: bool = True) -> None:
        selected = set(self._session.document.with_members(self._session.selection))
        for item, row in zip(self.table.items(), self.table.rows, strict=True):
            item.setSelected(isinstance(row.key, tuple) and not selected.isdisjoint(row.key))
        if scroll and self.table.selectedItems():
            self.table.scrollToItem(self.table.selectedItems()[0])

    def edit_budget(self) -> None:
        BudgetDialog(
            self, self._session, self._log.workload.size, self._log.totals()[_FRAME]["p50"], self.node_times
        ).open()

    def _build_bar(self) -> QLayout:
        action, preview = partial(make_action, self), self._preview
        self.pause = make_toggle(
            self, "&Pause the History", partial(setattr, self._log, "paused"), "Shift+P", icon="pause"
        )
        self.measure = make_toggle(
            self, "&Measure", lambda on: preview.show(measuring=on), "Ctrl+Shift+M", icon="timer-outline"
        )
        self.unfused = make_toggle(self, "&Unfused", lambda on: preview.show(fuse=not on), "Ctrl+U")
        self.by_cost = make_toggle(self, "&Sort by Cost", self._sort, icon="sort-variant")
        self.file_actions = [
            action("Set a &Budget…", self.edit_budget, "Ctrl+Shift+B"),
            action("Export &CSV…", partial(self._export, ".csv", lambda path: write_csv(path, self._summary()))),
            action("Export &JSON…", partial(self._export, ".json", lambda path: write_json(path, self._summary()))),
            action("Export a Chrome &Trace…", partial(self._export, ".trace.json", self._write_trace)),
            action("Compare with an &Earlier Run…", self._load_run),
            action("&Forget the Earlier Run", partial(self._show_run, None)),
        ]
        self.file_actions[-1].setEnabled(False)
        menu = QMenu(self)
        menu.addActions(self.file_actions)
        return theme.line_of(
            button_for(
                self.measure,
                "Measure",
                "Runs every pass over and over as a product would, without thumbnails or scopes.",
            ),
            button_for(self.unfused, "Unfused", "Gives each node a pass of its own, and so a price."),
            None,
            button_for(self.by_cost),
            button_for(self.pause),
            menu_button(menu, icon="dots-horizontal", name="Budgets, exports and earlier runs"),
        )

    def _show_costliest(self, by_pass: Mapping[str, Percentiles]) -> None:
        """Names the pass with the highest median, unless most have not run since the last change, and have none."""
        medians = {name: ms for name, times in by_pass.items() if (ms := times["p50"])}
        self._most_ms = max(medians.values(), default=0)
        if 2 * len(medians) > len(by_pass):
            name, share = max(medians, key=medians.__getitem__), self._most_ms / sum(medians.values())
            brief = textwrap.shorten(name, 28, placeholder="…")
            self.costliest.setText(f"Costliest: {brief}, {theme.milliseconds(self._most_ms)} ms ({share:.0%})")
        else:
            self.costliest.setText("Press Measure to time every pass.")

    def _sort(self, by_cost: bool) -> None:
        self.table.sort_by(0)
        self.table.sort_by(int(by_cost))

    def _choose_columns(self) -> None:
        """Shows three columns of numbers, as more would leave the names no room. The higher percentiles give way."""
        extras = [name for name, is_wanted in ((_MEASURED, self._measured), (_CHANGE, self.earlier)) if is_wanted]
        shown = *PERCENTILES[: len(PERCENTILES) - len(extras)], *extras
        for table in (self.table, self.totals):
            for column, name in enumerate(_COLUMNS, 1):
                table.setColumnHidden(column, name not in shown)

    def _row(
        self,
        name: str,
        times: Percentiles,
        order: int,
        nodes: tuple[str, ...],
        *,
        cached: bool = False,
        over: bool = False,
    ) -> Row:
        before, now = self.earlier.medians.get(name) if self.earlier else None, times["p50"]
        change = None if before is None or now is None else now - before
        measured = self._measured.get(name, times)["p50"]
        return Row(
            [
                f"{name} (over)" if over else name,
                *(theme.milliseconds(times[key]) for key in PERCENTILES),
                theme.milliseconds(measured),
                "–" if change is None else theme.change_in_ms(change),
            ],
            key=nodes,
            ranks=[order, *(times[key] or 0 for key in PERCENTILES), measured or 0, change or 0],
            color=theme.FAULT if over else theme.MUTED if cached else theme.TEXT,
            swatch=self._colors.get(name, theme.PANEL) if nodes else "",
            hollow=cached,
            share=(now or 0) / self._most_ms if nodes and self._most_ms else 0,
            about=name + "\nCached: the last frame did not need to run it." * cached + "\nOver budget." * over,
        )

    def _remarks(self, cached: int, over: list[str], slowdown: float | None) -> list[str]:
        """Returns the sentences of the caption under the tables."""
        adapter, budget, (width, height) = self._preview.adapter, self._session.document.budget, self._log.workload.size
        if adapter and not adapter.has_timestamps:
            return ["This adapter has no timestamps, so only CPU time is known."]
        remarks = [f"At {width} × {height}."] if self._log else []
        if slowdown:
            remarks.append(f"{about_slowdown(slowdown)} Only “{_MEASURED}” and the grey line include that.")
        if missing := why_missing(self._log.whole_frames()[-8:]):
            remarks.append(f"Some times are missing, as {missing}.")
        remarks += self._log.workload.in_words() if self._log else []
        remarks += [f"{cached} cached, shown hollow."] if cached and self._log else []
        remarks += [f"Over budget: {', '.join(over)[:120]}."] if over else []
        if budget and budget.size not in (None, (width, height)):
            remarks.append("The budget is for {} × {}, which Measure uses.".format(*budget.size or ()))
        return remarks + ([f"Against {self.earlier.caption}."] if self.earlier else [])

    def _hover(self, index: int | None, name: str) -> None:
        self._hovered = None if index is None else self._log[index]
        self._show_frame(name)

    def _show_frame(self, name: str) -> None:
        """Shows the hovered frame, or else the last whole frame, in the strip, with the time of the pass `name`."""
        timed = self._hovered or next(reversed(self._log.whole_frames()), None)
        frame = timed and timed.at_full_speed()
        self.strip.show_frame(frame, self._colors)
        if timed is None or frame is None:
            self.readout.setText("")
            return
        gpu, outside, cpu = map(theme.milliseconds, (frame.gpu_ms, frame.outside_ms, frame.cpu_ms))
        step = next((step for step in frame.passes if step.name == name), None)
        detail = (
            f"{name[:28]}: {theme.milliseconds(step.ms)} ms"
            if step
            else f"{len(frame.passes)} pass{'es' * (len(frame.passes) != 1)}, and {outside} ms between"
        )
        if timed.slowdown > 1 and not step:
            detail = f"Measured: {theme.milliseconds(timed.gpu_ms)} ms, {timed.slowdown:.1f} times as long"
        self.readout.setText(f"Frame {frame.frame}: GPU {gpu}, CPU {cpu} ms\n{detail}")

    def _select_nodes(self) -> None:
        rows = [self.table.row_of(item) for item in self.table.selectedItems()]
        self._session.select(node_id for row in rows if isinstance(row.key, tuple) for node_id in reversed(row.key))
        self.nodes_chosen.emit()

    def _summary(self) -> dict[str, Any]:
        return self._log.summary(self._session.document)

    def _write_trace(self, path: Path) -> None:
        write_trace(path, list(self._log), self._log.counters(), self._log.workload.adapter)

    def _export(self, suffix: str, write: Callable[[Path], None]) -> None:
        if not self._log:
            self._preview.notify("No frame has been timed yet.")
        elif path := ask_for_file(
            self, "Export Timings", f"timings{suffix}", {"Timings": [Path(f"a{suffix}").suffix]}, saving=True
        ):
            with reporting(self, "The timings were not exported."):
                write(path)
                self._preview.notify(f"Exported {path}")

    def _load_run(self) -> None:
        if path := ask_for_file(self, "Compare with an Earlier Run", "", {"Timings": [".json"]}):
            with reporting(self, "The run cannot be loaded."):
                self._show_run(read_run(path))

    def _show_run(self, run: EarlierRun | None) -> None:
        self.earlier = run
        self.file_actions[-1].setEnabled(run is not None)
        self.refresh()
