"""The part of the main window that arranges its panels, and moves the keyboard among them."""

from __future__ import annotations

from functools import partial
from itertools import islice

from qtpy.QtCore import QByteArray, QChildEvent, QSettings, Qt, QTimer, Signal
from qtpy.QtGui import QContextMenuEvent
from qtpy.QtWidgets import QApplication, QDockWidget, QMainWindow, QMenu, QTabBar, QTabWidget, QToolBar, QWidget

from .actions import make_action, make_toggle
from .keyboard import is_in_sight, tab_stops
from .layouts import LAYOUTS, lay_out, name_tab_bars, place_new_docks, show_title_bars

DEFAULT_SIZE = 1600, 940

_LAYOUT_KEYS = {"shader": "H"}  # the key after Ctrl+K, where it is not the layout's initial


class DockedWindow(QMainWindow):
    """A window of docked panels, with an action for each built-in layout. `settings` keeps how the user left it."""

    laid_out = Signal()  # a built-in layout has been applied

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self.settings = settings
        self.docks: dict[str, QDockWidget] = {}
        self._docks_before: QByteArray | None = None  # the dock state to restore after "Only the Picture"
        self._workspace = ""  # the name of the layout that the panels were last put in
        self._dress_soon = QTimer(self, singleShot=True, interval=0)
        self._dress_soon.timeout.connect(self._dress_docks)
        self.setDockNestingEnabled(True)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        action = partial(make_action, self)
        self.title_bars = make_toggle(self, "&Move and Close Panels", lambda _: self._dress_docks())
        self.reset_layout = action("&Reset the Workspace's Layout", lambda: self.use_layout(self._workspace))
        self.panel_steps = (
            action("&Next Panel", partial(self._step_panel, 1), "F4"),
            action("Pre&vious Panel", partial(self._step_panel, -1), "Shift+F4"),
        )
        self.only_picture = make_toggle(self, "Only the &Picture", self._show_only_picture, "F12", "Ctrl+Shift+F")
        self.layouts = {
            name: action(
                f"&{name.capitalize()} Workspace",
                partial(self._choose_workspace, name),
                f"Ctrl+K, {_LAYOUT_KEYS.get(name, name[0].upper())}",
                icon=layout.icon,
            )
            for name, layout in LAYOUTS.items()
        }
        for each in self.layouts.values():
            each.setCheckable(True)
            each.setIconVisibleInMenu(False)

    def add_panel(self, name: str, panel: QWidget) -> None:
        dock = self.docks[name] = QDockWidget(name, self)
        dock.setObjectName(name)
        dock.setWidget(panel)
        dock.dockLocationChanged.connect(lambda _: self._dress_soon.start())

    def use_layout(self, name: str) -> None:
        """Arranges the panels in a built-in layout, and remembers how the workspace that is left was arranged."""
        self.only_picture.setChecked(False)
        if self._workspace and self.isVisible():
            self.settings.setValue(f"workspaces/{self._workspace}", self.saveState())
        self._workspace = name
        focus = self.focusWidget()
        lay_out(self, self.docks, LAYOUTS[name])
        (focus if focus and is_in_sight(focus) else self.docks["Graph"].widget()).setFocus()
        for each, action in self.layouts.items():
            action.setChecked(each == name)
        self._dress_docks()
        self.laid_out.emit()

    def _choose_workspace(self, name: str) -> None:
        """Goes to a workspace as the user left it."""
        self.use_layout(name)
        if isinstance(state := self.settings.value(f"workspaces/{name}"), QByteArray) and self.restoreState(state):
            self._dress_docks()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """Opens the menu of the panels' tabs and title bars."""
        if isinstance(self.childAt(event.pos()), QTabBar | QDockWidget):
            menu = QMenu(self)
            menu.addActions([self.title_bars, self.reset_layout])
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.popup(event.globalPos())

    def show_panel(self, name: str) -> None:
        self.only_picture.setChecked(False)
        self.docks[name].show()
        self.docks[name].raise_()
        self._dress_docks()

    def go_to_panel(self, name: str) -> None:
        """Shows a panel, and gives its first control the keyboard."""
        self.show_panel(name)
        for control in islice(tab_stops(self.docks[name]), 1):
            control.setFocus(Qt.FocusReason.TabFocusReason)

    def bring_forward(self, name: str) -> None:
        """Raises a panel among its tabs, unless the user has closed it."""
        if not self.docks[name].isHidden():
            self.docks[name].raise_()

    def save_layout(self) -> None:
        self.settings.setValue("geometry", self.saveGeometry())
        self.settings.setValue("docks", self._docks_before or self.saveState())
        self.settings.setValue("panels", ",".join(self.docks))
        self.settings.setValue("layout", self._workspace)
        self.settings.setValue("title_bars", self.title_bars.isChecked())

    def restore_layout(self, layout: str | None, first: str) -> str:
        """Restores the geometry, and the docks unless a built-in `layout` is named. Without any, uses `first`.

        Returns a message if they cannot be read.
        """
        screen, settings = self.screen().availableSize(), self.settings
        self.resize(min(DEFAULT_SIZE[0], screen.width()), min(DEFAULT_SIZE[1], screen.height() - 40))
        name = str(settings.value("layout"))
        self.title_bars.setChecked(settings.value("title_bars") in ("true", True))
        geometry, docks = settings.value("geometry"), settings.value("docks")
        is_whole = isinstance(geometry, QByteArray) and isinstance(docks, QByteArray)
        is_restored = is_whole and self.restoreGeometry(geometry)
        self.use_layout(layout or (name if name in LAYOUTS else first))
        if is_restored and not layout and (is_restored := self.restoreState(docks)):
            place_new_docks(self, self.docks, str(settings.value("panels", "")).split(","))
            self._dress_docks()
        if not is_restored and (settings.contains("docks") or settings.status() != QSettings.Status.NoError):
            self.use_layout(layout or first)
            return f"The saved layout cannot be read, so the default layout is used. It was in {settings.fileName()}"
        return ""

    def childEvent(self, event: QChildEvent) -> None:
        if event.polished() and self.isVisible():  # as Qt makes the bars of tabs when it needs them
            self._dress_soon.start()

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Passes by the controls of the panels that are behind other tabs."""
        stops, focus = list(tab_stops(self)), self.focusWidget()
        if focus not in stops:
            return super().focusNextPrevChild(forward)
        reason = Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason
        stops[(stops.index(focus) + (1 if forward else -1)) % len(stops)].setFocus(reason)
        return True

    def _dress_docks(self) -> None:
        show_title_bars(self.docks, self.title_bars.isChecked())
        name_tab_bars(self)

    def _step_panel(self, step: int) -> None:
        """Moves the keyboard on to the next panel in sight, which is the way out of those that use Tab themselves."""
        areas = *self.findChildren(QToolBar), *self.docks.values()
        firsts = [(area, control) for area in areas for control in islice(tab_stops(area), 1)]
        focus = QApplication.focusWidget() or self
        here = next((index for index, (area, _) in enumerate(firsts) if area.isAncestorOf(focus)), -1)
        control = firsts[(here + step) % len(firsts)][1]
        control.activateWindow()
        control.setFocus(Qt.FocusReason.TabFocusReason)

    def _show_only_picture(self, only: bool) -> None:
        if only:
            self._docks_before = self.saveState()
            for toolbar in self.findChildren(QToolBar):
                toolbar.hide()
            for name, dock in self.docks.items():
                dock.setVisible(name == "Viewport")
        elif self._docks_before:
            self.restoreState(self._docks_before)
            self._docks_before = None
