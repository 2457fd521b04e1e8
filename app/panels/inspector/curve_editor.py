"""The inspector's curve editor: all of a node's curves in one place, with a tab for each."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray
from qtpy.QtGui import QColor
from qtpy.QtWidgets import QSizePolicy, QStackedWidget, QTabBar, QWidget

from ...graph.nodes.params import MAX_ROWS
from ...scene.model import Floats
from .. import theme
from ..actions import literal
from .caption import Caption
from .curve_plots import CurvePlot, HuePlot
from .fields import Field, Numbers
from .picking import PickButton


class Curve(Field):
    """Edits one curve with a plot, the numbers of its selected point, and an eyedropper that adds a point."""

    def build(self) -> None:
        target = self.target
        self.plot = (HuePlot if target.spec.axis == "hue" else CurvePlot)(target)
        self.plot.grabbed.connect(self._select)
        self.point = Numbers(target.part(0, target.spec), self.eyedropper)
        hint = f"Click the {target.spec.axis} to change, and then drag its new point."
        self.pick = PickButton(self.eyedropper, target.node_id, hint, self._picked)
        self.column.insertWidget(0, self.plot)
        self.column.setSpacing(3)
        self.row.addWidget(self.point)
        self.row.addWidget(self.pick)

    def show_value(self, value: Any) -> None:
        self.plot.selected = index = min(self.plot.selected, len(value) - 1)
        self.point.target = self.target.part(index, self.target.spec)
        self.point.show_value(value[index])
        self.plot.update()

    def _select(self, index: int) -> None:
        self.plot.selected = index
        self.show_value(self.target.value)

    def _picked(self, colors: Floats) -> None:
        try:
            points, index = self.plot.with_picked(colors)
            if len(points) > MAX_ROWS:
                raise ValueError(f"{self.target.name} can have at most {MAX_ROWS} points.")
        except ValueError as error:
            self.target.on_refused(str(error))
            return
        self.target.set(points)
        self._select(index)
        self.plot.setFocus()


class CurveTabs(QWidget):
    """Shows one of a node's curves at a time. A tab is marked once its curve has been changed."""

    def __init__(self, curves: Mapping[str, Curve], captions: Mapping[str, Caption]) -> None:
        super().__init__()
        self._curves = list(curves.values())
        self._pixels: NDArray[Any] | None = None
        self.sink = self._curves[0].eyedropper.sink_of(self._curves[0].target.node_id)  # whose histogram is shown
        self.tabs, self._pages = QTabBar(), QStackedWidget()
        self.tabs.setDrawBase(False)
        self.tabs.setAccessibleName("Curve")
        for name, curve in curves.items():
            self.tabs.setTabToolTip(self.tabs.addTab(literal(curve.target.label)), theme.tooltip(curve.target.spec.doc))
            self._pages.addWidget(curve)
            captions[name].hide_name()
            curve.row.insertWidget(0, captions[name])
            if curve.target.spec.axis == "tone":
                curve.plot.others = [each.plot for each in self._curves if each is not curve]
        self.tabs.currentChanged.connect(self._show_tab)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        theme.stack(self, self.tabs, self._pages)

    def show_changes(self) -> None:
        for index, curve in enumerate(self._curves):
            self.tabs.setTabText(index, literal(curve.target.label) + " •" * curve.target.is_changed)
            self.tabs.setTabTextColor(index, QColor(theme.ACCENT if curve.target.is_changed else theme.TEXT))

    def show_colors(self, pixels: NDArray[Any] | None) -> None:
        """Takes a sample of the linear RGBA that arrives at the node, for the histogram."""
        if pixels is not self._pixels:
            self._pixels = pixels
            self._show_tab(self.tabs.currentIndex())

    def _show_tab(self, index: int) -> None:
        self._pages.setCurrentIndex(index)
        self._curves[index].plot.show_colors(self._pixels)
