"""The built-in dock layouts, "artist" and "engineer"."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from qtpy.QtCore import Qt
from qtpy.QtWidgets import QDockWidget, QMainWindow

Group = tuple[str, ...]  # the names of panels that are tabbed together, the front one first


@dataclass(frozen=True)
class Layout:
    """An arrangement of panels to the left of the viewport, below it and to its right."""

    left: Group
    below: Group
    right: tuple[Group, ...]  # from the top down
    wide_below: bool  # the lower group extends under the right column too
    below_share: float  # the lower group's share of the window's height


LAYOUTS = {
    "artist": Layout(
        ("Presets", "Outliner", "Compare", "Timings"), ("Graph",), (("Inspector",), ("Scopes", "Probe")), False, 0.26
    ),
    "engineer": Layout(
        ("Timings", "Outliner", "Compare", "Presets"),
        ("Graph", "Code", "Resources", "WGSL", "Fit to Budget"),
        (("Inspector", "Probe", "Scopes"),),
        True,
        0.35,
    ),
}
FIRST_LAYOUT = "engineer"
# The panels that release 0.1 lacked, each with the panel whose tabs it joins in a layout that was saved without it.
_ADDED_BESIDE = {"Outliner": "Presets"}

_FOUR_TABS = 318  # the width at which the left group's titles are whole
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


def lay_out(window: QMainWindow, docks: Mapping[str, QDockWidget], layout: Layout) -> None:
    """Arranges the docks in a layout. Docks that it does not name become hidden tabs of the lower group."""
    groups = layout.left, layout.below, *layout.right
    left, below, right, *lower_right = (docks[group[0]] for group in groups)
    viewport, area = docks["Viewport"], Qt.DockWidgetArea.TopDockWidgetArea
    for dock in docks.values():
        window.removeDockWidget(dock)
        dock.setFloating(False)
    window.addDockWidget(area, left)
    window.splitDockWidget(left, viewport, _ACROSS)
    splits = [(below, _DOWN), (right, _ACROSS)]
    for dock, direction in splits if layout.wide_below else reversed(splits):
        window.splitDockWidget(viewport, dock, direction)
    for dock in lower_right:
        window.splitDockWidget(right, dock, _DOWN)
    placed = {"Viewport", *(name for group in groups for name in group)}
    for first, *others in (*groups, (layout.below[0], *(name for name in docks if name not in placed))):
        for name in others:
            window.tabifyDockWidget(docks[first], docks[name])
    for name, dock in docks.items():
        dock.setVisible(name in placed)
    for group in groups:
        docks[group[0]].raise_()

    width, height = window.width(), window.height() - 50
    side = max(round(0.18 * width), 272)
    tabs = max(side, _FOUR_TABS if width > 4 * _FOUR_TABS else 0)
    window.resizeDocks([left, viewport, right], [tabs, max(width - tabs - side - 12, side), side], _ACROSS)
    window.resizeDocks(
        [viewport, below], [round((1 - layout.below_share) * height), round(layout.below_share * height)], _DOWN
    )
    for dock in lower_right:
        window.resizeDocks([right, dock], [round(0.58 * height), round(0.42 * height)], _DOWN)


def place_new_docks(window: QMainWindow, docks: Mapping[str, QDockWidget], saved: Collection[str]) -> None:
    """Makes each panel that a restored layout does not know a tab at the back, which moves no other panel."""
    for name in _ADDED_BESIDE.keys() - set(saved):
        docked = [dock for other, dock in docks.items() if other != name and not (dock.isHidden() or dock.isFloating())]
        hosts = [dock for dock in (docks[_ADDED_BESIDE[name]], docks["Timings"], docks["Inspector"]) if dock in docked]
        docks[name].hide()  # or it would come to the front
        for host in hosts[:1]:
            window.tabifyDockWidget(host, docks[name])
        docks[name].setVisible(bool(hosts))
