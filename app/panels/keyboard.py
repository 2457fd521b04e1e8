"""Makes the window's controls usable from the keyboard."""

from __future__ import annotations

from collections.abc import Iterator

from qtpy.QtCore import QEvent, QObject, QRectF, Qt
from qtpy.QtGui import QKeyEvent, QPainter, QPaintEvent, QWindow
from qtpy.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QPushButton,
    QTabBar,
    QWidget,
)

from . import theme


def is_in_sight(widget: QWidget) -> bool:
    """Whether a widget is shown. Qt only moves a panel that is behind another tab, or a spare tab bar, far away."""
    outer = widget
    while (parent := outer.parentWidget()) and not (outer.isWindow() or parent.isWindow()):
        outer = parent
    return widget.isVisible() and (outer.isWindow() or outer.geometry().right() >= 0)


def tab_stops(area: QWidget) -> Iterator[QWidget]:
    """Yields the widgets in an area that Tab goes to, in its order."""
    start = widget = area.window()
    while (widget := widget.nextInFocusChain() or start) is not start:
        is_stop = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
        if is_stop and area.isAncestorOf(widget) and is_in_sight(widget) and widget.isEnabled():
            yield widget


def name_controls(area: QWidget, name: str) -> None:
    """Gives an accessible name to each control in an area. One that has a name or a text gets `name` before that."""
    for widget in (area, *area.findChildren(QWidget)):
        if widget.focusPolicy() != Qt.FocusPolicy.NoFocus:
            own = widget.accessibleName() or (widget.text() if isinstance(widget, QAbstractButton) else "")
            if not own.startswith(name):
                widget.setAccessibleName(f"{name}: {own}" if own else name)


def make_reachable(widget: QWidget, name: str) -> None:
    """Lets Tab reach a widget that paints itself, and gives it an accessible name and the focus ring."""
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    widget.setAccessibleName(name)
    widget.setProperty("has_focus_ring", True)


class _Ring(QWidget):
    """The outline that lies over the control with the keyboard focus."""

    def __init__(self, control: QWidget) -> None:
        super().__init__(control)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(control.size())
        control.installEventFilter(self)
        self.show()

    def eventFilter(self, control: QObject, event: QEvent) -> bool:
        """Lets the control have Space, which otherwise plays, and lets Return press a button too."""
        if event.type() == QEvent.Type.Resize and isinstance(control, QWidget):
            self.resize(control.size())
        elif isinstance(event, QKeyEvent) and not self.isHidden():
            if event.type() == QEvent.Type.ShortcutOverride and event.key() == Qt.Key.Key_Space:
                event.setAccepted(isinstance(control, QAbstractButton | QComboBox))
                return event.isAccepted()
            is_return = event.type() == QEvent.Type.KeyPress and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            if is_return and isinstance(control, QAbstractButton) and not control.window().isModal():
                control.showMenu() if isinstance(control, QPushButton) and control.menu() else control.click()
                return True
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        theme.paint_box(QPainter(self), QRectF(self.rect()), None, theme.ACCENT)


class KeyWatcher(QObject):
    """Outlines the control that has the focus, for as long as the user works by keys and not by clicks.

    It also keeps the one-letter shortcuts, which work in every window, out of open menus and dialogs.
    """

    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        self._is_by_key = False
        application.focusChanged.connect(self._follow)
        application.focusWindowChanged.connect(self._watch)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (kind := event.type()) in (QEvent.Type.KeyPress, QEvent.Type.ShortcutOverride):
            self._is_by_key = True
            if (
                kind == QEvent.Type.ShortcutOverride
                and isinstance(event, QKeyEvent)
                and _is_for_a_menu_or_dialog(event)
            ):
                event.accept()
                return True
        elif kind == QEvent.Type.MouseButtonPress:
            self._is_by_key = False
            _remove_ring(QApplication.focusWidget())
        return False

    def _watch(self, window: QWindow | None) -> None:
        """Watches a window's own events, which are far fewer than the application's."""
        if window:
            window.installEventFilter(self)

    def _follow(self, before: QWidget | None, control: QWidget | None) -> None:
        if before is None or control is None:  # only the window has been left, or come back to
            return
        _remove_ring(before)
        if QApplication.mouseButtons() != Qt.MouseButton.NoButton:
            return
        is_unmarked = isinstance(control, QAbstractButton | QComboBox | QTabBar | QAbstractItemView)
        if (
            (is_unmarked or control.property("has_focus_ring"))
            and self._is_by_key
            and before.window() is control.window()
        ):
            _Ring(control)


def _is_for_a_menu_or_dialog(event: QKeyEvent) -> bool:
    """Whether a key is one that types, as a menu's underlined letter does, and the main window should not have it."""
    is_elsewhere = QApplication.activePopupWidget() or isinstance(QApplication.activeWindow(), QDialog)
    is_typed = bool(event.text().strip() or event.key() == Qt.Key.Key_Space)
    return bool(is_elsewhere) and is_typed and not event.modifiers() & Qt.KeyboardModifier.ControlModifier


def _remove_ring(control: QWidget | None) -> None:
    for ring in control.findChildren(_Ring, options=Qt.FindChildOption.FindDirectChildrenOnly) if control else ():
        ring.hide()
        ring.deleteLater()
