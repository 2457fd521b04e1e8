"""GPU time for each pass: a stacked plot of the recent frames, and a table of percentiles."""

from __future__ import annotations

import numpy as np
import qtpy  # noqa: F401 (it chooses the Qt binding, which pyqtgraph then follows)
from pyqtgraph import BarGraphItem, PlotWidget
from qtpy.QtCore import Qt
from qtpy.QtGui import QColor, QIcon, QPalette, QPixmap
from qtpy.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from ..editor.timing_log import FRAMES_KEPT, Percentiles, TimingLog
from . import theme

_COLUMNS = ("p50", "p95", "p99")
_OUTSIDE = "outside any pass"
_FEWEST_FRAMES_SHOWN = 12


class TimingPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bars: dict[str, BarGraphItem] = {}  # by pass
        self._outside = BarGraphItem(x=[], height=[], width=1, brush=theme.LINE, pen=_no_pen())
        self._shown: tuple[str, ...] | None = None
        self.caption = theme.label("Times appear once a frame is drawn.", muted=True, wrap=True)
        self.caption.setContentsMargins(8, 2, 8, 0)

        self.plot = PlotWidget(background=theme.PANEL)
        self.plot.setMinimumHeight(60)
        self.plot.setMenuEnabled(False)
        self.plot.setMouseEnabled(x=False, y=False)
        self.plot.setAcceptDrops(False)
        self.plot.hideButtons()
        self.plot.hideAxis("bottom")
        self.plot.getAxis("left").setPen(theme.LINE)
        self.plot.getAxis("left").setTextPen(theme.MUTED)
        self.plot.getAxis("left").setStyle(tickFont=theme.font(10), maxTickLevel=1)
        self.plot.getPlotItem().setContentsMargins(0, 6, 6, 6)
        self.plot.addItem(self._outside)

        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setFrameShape(QFrame.Shape.NoFrame)
        theme.tint(self.table, QPalette.ColorRole.Base, theme.PANEL)
        self.table.setHeaderLabels(["ms", *_COLUMNS])
        self.table.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        header = self.table.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for column in range(1, len(_COLUMNS) + 1):
            header.resizeSection(column, self.fontMetrics().horizontalAdvance("0.000") + 10)
            self.table.headerItem().setTextAlignment(column, Qt.AlignmentFlag.AlignRight)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.caption)
        layout.addWidget(self.plot, 2)
        layout.addWidget(self.table, 3)
        self.setMinimumWidth(250)

    def refresh(self, log: TimingLog, by_pass: dict[str, Percentiles], has_timestamps: bool) -> None:
        totals = log.totals()
        if tuple(by_pass) != self._shown:
            self._rebuild(tuple(by_pass), tuple(totals))
        for row, times in enumerate([*by_pass.values(), *totals.values()]):
            item = self.table.topLevelItem(row)
            for column, name in enumerate(_COLUMNS, 1) if item else ():
                item.setText(column, theme.milliseconds(times[name]))  # type: ignore[union-attr]
        if not has_timestamps:
            self.caption.setText("This adapter has no timestamps, so only CPU time is known.")
        elif len(log):
            self.caption.setText(f"The last {len(log)} frames drawn; now {log.size[0]} × {log.size[1]}")

        heights = np.nan_to_num(log.heights())
        tops, frames = heights.cumsum(axis=0), np.arange(len(log))
        for bars, height, top in zip([*self.bars.values(), self._outside], heights, tops, strict=True):
            ran = height > 0
            bars.setOpts(x=frames[ran], y0=(top - height)[ran], height=height[ran], width=0.86 if len(log) < 60 else 1)
        right = min(max(len(log), _FEWEST_FRAMES_SHOWN), FRAMES_KEPT) - 0.5
        self.plot.setRange(xRange=(-0.7, right), yRange=(0, 1.05 * (tops.max(initial=0) or 1)), padding=0)

    def _rebuild(self, passes: tuple[str, ...], totals: tuple[str, ...]) -> None:
        self._shown = passes
        for bars in self.bars.values():
            self.plot.removeItem(bars)
        self.bars = {}
        self.table.clear()
        for index, name in enumerate(passes):
            color = theme.PASS_COLORS[index % len(theme.PASS_COLORS)]
            self.bars[name] = BarGraphItem(x=[], height=[], width=1, brush=color, pen=_no_pen())
            self.plot.addItem(self.bars[name])
            self._add_row(name, color, bold=False)
        for name in totals:
            self._add_row(name, theme.LINE if name == _OUTSIDE else theme.PANEL, bold=name != _OUTSIDE)

    def _add_row(self, name: str, color: str, bold: bool) -> None:
        item = QTreeWidgetItem(self.table, [name])
        swatch = QPixmap(10, 10)
        swatch.fill(QColor(color))
        item.setIcon(0, QIcon(swatch))
        item.setToolTip(0, theme.tooltip(name))
        font = item.font(0)
        font.setBold(bold)
        item.setFont(0, font)
        for column in range(1, len(_COLUMNS) + 1):
            item.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)


def _no_pen() -> dict[str, object]:
    return {"style": Qt.PenStyle.NoPen}
