"""The plot of recent frame times."""

from __future__ import annotations

import numpy as np
import qtpy  # noqa: F401 (it chooses the Qt binding, which pyqtgraph then follows)
from pyqtgraph import BarGraphItem, InfiniteLine, PlotCurveItem, PlotWidget, mkPen
from qtpy.QtCore import QEvent, QPointF, Qt, Signal
from qtpy.QtGui import QMouseEvent

from ...editor.preview.timing_log import FRAMES_COUNTED, FRAMES_KEPT, TimingLog
from .. import theme

_FEWEST_FRAMES_SHOWN = 12
_NO_PEN = {"style": Qt.PenStyle.NoPen}


class History(PlotWidget):  # type: ignore[misc]
    """Plots recent frames as stacked bars of pass times, with lines for the CPU time and the budget.

    The bars are at the GPU's full speed. Where it ran slower, a grey line above them shows the time as measured.

    The x axis counts frames from the first one logged. The wheel zooms, a drag pans, and a double click returns to
    following the newest frames.
    """

    hovered = Signal(object, str)  # the hovered frame's index in the log, or None, and the pass's name

    def __init__(self, log: TimingLog) -> None:
        super().__init__(background=theme.PANEL)
        self.bars: dict[str, BarGraphItem] = {}  # by pass
        self.follows = True
        self.cpu = PlotCurveItem(pen=mkPen(theme.TEXT, width=1))
        self.measured = PlotCurveItem(pen=mkPen(theme.MUTED, width=1), connect="finite")
        self.budget = InfiniteLine(angle=0, pen=mkPen(theme.FAULT, width=1, style=Qt.PenStyle.DashLine))
        self._log = log
        self._outside = BarGraphItem(x=[], height=[], width=1, brush=theme.LINE, pen=_NO_PEN)
        self._budget_ms: float | None = None
        self.setAccessibleName("Recent frame times")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the table has its figures
        self.setMenuEnabled(False)
        self.setMouseEnabled(x=True, y=False)
        self.setAcceptDrops(False)
        self.hideButtons()
        self.hideAxis("bottom")
        self.disableAutoRange()
        self.setLimits(minXRange=4, maxXRange=FRAMES_KEPT + 1)
        self.getAxis("left").setPen(theme.LINE)
        self.getAxis("left").setTextPen(theme.MUTED)
        self.getAxis("left").setStyle(tickFont=theme.font(10), maxTickLevel=1)
        self.getPlotItem().setContentsMargins(2, 6, 6, 6)
        for height, item in enumerate((self._outside, self.measured, self.cpu, self.budget)):
            item.setZValue(height)
            self.addItem(item)
        self.getViewBox().sigRangeChangedManually.connect(self._zoomed)
        self.scene().sigMouseMoved.connect(self._hover)

    def show_log(self, colors: dict[str, str], budget_ms: float | None) -> None:
        if list(colors) != list(self.bars):
            for bars in self.bars.values():
                self.removeItem(bars)
            self.bars = {
                name: BarGraphItem(x=[], height=[], width=1, brush=color, pen=_NO_PEN) for name, color in colors.items()
            }
            for bars in self.bars.values():
                self.addItem(bars)
        self._budget_ms = budget_ms
        self.budget.setVisible(budget_ms is not None)
        self.budget.setValue(budget_ms or 0)
        self._draw()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.follows = True
        self._draw()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.hovered.emit(None, "")

    def _draw(self) -> None:
        log, first = self._log, self._log.count - len(self._log)
        if self.follows:
            start = max(log.count - FRAMES_COUNTED, 0)
            self.setXRange(start - 0.7, max(log.count, start + _FEWEST_FRAMES_SHOWN) - 0.3, padding=0)
        left, right = self.viewRange()[0]
        start, stop = (min(max(round(end) - first, 0), len(log)) for end in (left, right + 1))
        heights = np.nan_to_num(log.heights(start, stop))
        tops, frames = heights.cumsum(axis=0), np.arange(start, stop) + first
        rows = {name: row for row, (name, _) in enumerate(log.workload.passes)}
        for name, bars in (*self.bars.items(), (None, self._outside)):
            row = -1 if name is None else rows.get(name)
            if row is not None:
                ran = heights[row] > 0
                bars.setOpts(
                    x=frames[ran],
                    y0=(tops[row] - heights[row])[ran],
                    height=heights[row][ran],
                    width=0.86 if right - left < 60 else 1,
                )
        cpu = [log[index].cpu_ms for index in range(start, stop)]
        self.cpu.setData(frames, np.array(cpu))
        slowdowns = np.array([log[index].slowdown for index in range(start, stop)])
        measured = tops[-1] * slowdowns
        self.measured.setData(frames, np.where(slowdowns > 1, measured, np.nan))
        self.setYRange(0, 1.05 * (max(measured.max(initial=0), self._budget_ms or 0, *cpu) or 1), padding=0)

    def _zoomed(self) -> None:
        self.follows = False
        self._draw()

    def _hover(self, position: QPointF) -> None:
        at, log = self.getViewBox().mapSceneToView(position), self._log
        index = round(at.x()) - (log.count - len(log))
        if not 0 <= index < len(log):
            self.hovered.emit(None, "")
            return
        row = int(np.searchsorted(np.nan_to_num(log.heights(index, index + 1))[:-1, 0].cumsum(), at.y()))
        self.hovered.emit(index, [*(name for name, _ in log.workload.passes), ""][row])
