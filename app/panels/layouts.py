"""The built-in dock layouts, which the toolbar offers as workspaces."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from qtpy.QtCore import Qt
from qtpy.QtWidgets import QAbstractButton, QDockWidget, QHBoxLayout, QMainWindow, QTabBar, QWidget

from ..editor.session.scene_choices import model_files
from ..editor.session.staging import plate_of
from ..graph.document.model import Document
from ..graph.nodes.traits import Role
from . import icons

Group = tuple[str, ...]  # the names of panels that are tabbed together, the front one first


@dataclass(frozen=True)
class Layout:
    """An arrangement of panels to the left of the viewport, below it and to its right."""

    left: Group
    below: Group
    right: tuple[Group, ...]  # from the top down
    wide_below: bool  # the lower group extends under the right column too
    below_share: float  # the lower group's share of the window's height
    icon: str
    about: str
    left_share: float = 0.18  # the left group's share of the window's width, if it needs no more for its tabs
    fits_finish: bool = False  # the graph shows the finish, and not every node


LAYOUTS = {
    "artist": Layout(
        ("Presets", "Outliner", "Compare", "Timings"),
        ("Graph",),
        (("Inspector",), ("Scopes", "Probe")),
        False,
        0.28,
        "palette-outline",
        "Artist: looks, grading and scopes",
        fits_finish=True,
    ),
    "lighting": Layout(
        ("Outliner", "Presets", "Compare", "Timings"),
        ("Graph",),
        (("Inspector", "Scopes", "Probe"),),
        False,
        0.28,
        "lightbulb-on-outline",
        "Lighting: a model's lights, materials and environment",
    ),
    "engineer": Layout(
        ("Timings", "Outliner", "Compare", "Presets"),
        ("Graph", "Code", "Resources", "WGSL", "Fit to Budget"),
        (("Inspector", "Probe", "Scopes"),),
        True,
        0.37,
        "speedometer",
        "Engineer: timings, resources and budgets",
    ),
    "shader": Layout(
        ("Code", "WGSL", "Timings"),
        ("Graph",),
        (("Inspector", "Probe"),),
        False,
        0.32,
        "code-braces",
        "Shader: code beside the picture",
        left_share=0.36,
        fits_finish=True,
    ),
}
# The panels that release 0.1 lacked, each with the panel whose tabs it joins in a layout that was saved without it.
_ADDED_BESIDE = {"Outliner": "Presets"}

_NARROWEST_LEFT, _NARROWEST_RIGHT = 312, 304  # in pixels; the first keeps four tabs whole
_CHILDREN = Qt.FindChildOption.FindDirectChildrenOnly
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


def layout_for(document: Document) -> str:
    """Returns the name of the layout that suits a document."""
    is_staged = model_files(document) or document.ids_of(Role.GROUND)
    return "lighting" if is_staged and not plate_of(document) else "artist"


def show_title_bars(docks: Mapping[str, QDockWidget], shown: bool) -> None:
    """Shows or hides the bars by which panels are moved and closed. A floating panel always has its own."""
    for dock in docks.values():
        if (blank := dock.titleBarWidget()) and (shown or dock.isFloating()):
            dock.setTitleBarWidget(None)  # type: ignore[arg-type]
            blank.deleteLater()
        elif not (blank or shown or dock.isFloating()):
            blank = QWidget()
            blank.setLayout(QHBoxLayout())
            blank.layout().setContentsMargins(0, 0, 0, 0)  # type: ignore[union-attr]
            dock.setTitleBarWidget(blank)
        for button in dock.findChildren(QAbstractButton, options=_CHILDREN) if dock.titleBarWidget() is None else ():
            button.setIcon(icons.icon("close" if "close" in button.objectName() else "dock-window"))


def name_tab_bars(window: QMainWindow) -> None:
    """Lets the keyboard reach the tabs of the panels, which Qt makes as it needs them."""
    for bar in window.findChildren(QTabBar, options=_CHILDREN):
        bar.setAccessibleName("Panels")
        bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        bar.setToolTip("Right-click to move or close panels.")
        bar.setExpanding(False)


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

    width, height = window.width(), window.height() - 80
    side = min(max(round(0.17 * width), _NARROWEST_RIGHT), width // 4)
    tabs = max(round(layout.left_share * width), min(_NARROWEST_LEFT, width // 4))
    window.resizeDocks([left, viewport, right], [tabs, max(width - tabs - side - 12, side), side], _ACROSS)
    window.resizeDocks(
        [viewport, below], [round((1 - layout.below_share) * height), round(layout.below_share * height)], _DOWN
    )
    for dock in lower_right:
        window.resizeDocks([right, dock], [round(0.64 * height), round(0.36 * height)], _DOWN)


def place_new_docks(window: QMainWindow, docks: Mapping[str, QDockWidget], saved: Collection[str]) -> None:
    """Makes each panel that a restored layout does not know a tab at the back, which moves no other panel."""
    for name in _ADDED_BESIDE.keys() - set(saved):
        docked = [dock for other, dock in docks.items() if other != name and not (dock.isHidden() or dock.isFloating())]
        hosts = [dock for dock in (docks[_ADDED_BESIDE[name]], docks["Timings"], docks["Inspector"]) if dock in docked]
        docks[name].hide()  # or it would come to the front
        for host in hosts[:1]:
            window.tabifyDockWidget(host, docks[name])
        docks[name].setVisible(bool(hosts))
