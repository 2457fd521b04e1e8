"""Helpers that make Qt actions, and the buttons and menus that present them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from qtpy.QtCore import QSize, Qt
from qtpy.QtGui import QAction, QIcon, QKeySequence, QPaintEvent
from qtpy.QtWidgets import QMenu, QMenuBar, QStyle, QStyleOptionToolButton, QStylePainter, QToolButton, QWidget

from . import icons, theme

_CHEVRON = 14  # its width in pixels


def make_action(
    owner: QWidget, text: str, run: Callable[[], object], *keys: str, local: bool = False, icon: str = ""
) -> QAction:
    """Creates an action with keyboard shortcuts, and adds it to `owner`. `icon` is a name for `icons.icon`.

    A `local` action's shortcuts work only while its owner has the focus. Others work in floating panels too.
    """
    action = QAction(text, owner)
    action.setShortcuts([QKeySequence(key) for key in keys if key])
    action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut if local else Qt.ShortcutContext.ApplicationShortcut)
    action.triggered.connect(lambda: run())
    if icon:
        action.setIcon(icons.icon(icon))
    owner.addAction(action)
    return action


def make_toggle(
    owner: QWidget, text: str, run: Callable[[bool], object], *keys: str, on: bool = False, icon: str = ""
) -> QAction:
    """Creates a checkable action that calls `run` with its new state."""
    action = make_action(owner, text, lambda: None, *keys, icon=icon)
    action.setCheckable(True)
    action.setIconVisibleInMenu(False)  # it would take the tick's place
    action.setChecked(on)
    action.toggled.connect(run)
    return action


def keys_of(action: QAction) -> str:
    """Returns an action's keys as the platform writes them, whether they are shortcuts or only follow its text."""
    shortcuts = (key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts())
    return " or ".join(shortcuts) or action.text().partition("\t")[2]


def literal(text: str) -> str:
    """Escapes a user's text for a menu or a button, where & would mark a mnemonic and a tab a shortcut."""
    return " ".join(text[:200].split()).replace("&", "&&")


def button_for(action: QAction, text: str = "", about: str = "") -> QToolButton:
    """Creates a button for an action, with its icon if it has one and its keys in the tooltip.

    Without a `text`, the button is only that icon.
    """
    name, keys = plain(action.text()), keys_of(action)
    action.setIconText(text or name)
    action.setToolTip(theme.tooltip(f"{about or name}{f' ({keys})' if keys else ''}"))
    button = _tool_button(name, has_text=bool(text))
    button.setDefaultAction(action)
    return button


def menu_button(menu: QMenu, text: str = "", icon: str = "", name: str = "") -> QToolButton:
    """Creates a button that opens a menu. `name` is its tooltip and accessible name, by default the menu's title."""
    button = _tool_button(name or plain(menu.title()) or text, has_text=bool(text), kind=_MenuButton)
    button.setText(text)
    button.setToolTip(theme.tooltip(button.accessibleName()))
    button.setIcon(icons.icon(icon) if icon else QIcon())
    button.setMenu(menu)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return button


def _tool_button(name: str, *, has_text: bool, kind: type[QToolButton] = QToolButton) -> QToolButton:
    button, styles = kind(), Qt.ToolButtonStyle
    button.setAccessibleName(name)
    button.setIconSize(QSize(icons.SIDE, icons.SIDE))
    button.setToolButtonStyle(styles.ToolButtonTextBesideIcon if has_text else styles.ToolButtonIconOnly)
    button.setAutoRaise(not has_text)
    button.setFixedHeight(max(button.fontMetrics().height(), icons.SIDE) + 9)
    button.setMinimumWidth(0 if has_text else button.height())
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the graph or the picture
    return button


class _MenuButton(QToolButton):
    """A button with a chevron after its text, in place of Fusion's speck of an arrow."""

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(_CHEVRON - 4, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        option, painter = QStyleOptionToolButton(), QStylePainter(self)
        self.initStyleOption(option)
        painter.drawPrimitive(QStyle.PrimitiveElement.PE_PanelButtonTool, option)
        option.rect = self.rect().adjusted(2, 0, -_CHEVRON, 0)
        painter.drawControl(QStyle.ControlElement.CE_ToolButtonLabel, option)
        chevron = icons.icon("chevron-down", theme.MUTED)
        chevron.paint(painter, self.width() - _CHEVRON - 3, 0, icons.SIDE, self.height())


class Choices(QMenu):
    """A menu that chooses one of several values by label.

    `options` maps labels to values, or is a function that is called for them each time the menu opens. `current`
    returns the value to tick, and `keys` maps labels to shortcuts.
    """

    def __init__(
        self,
        owner: QWidget,
        title: str,
        options: Mapping[str, Any] | Callable[[], Mapping[str, Any]],
        choose: Callable[[Any], object],
        current: Callable[[], object] | None = None,
        keys: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(title, owner)
        self._owner, self._choose, self._current, self._keys = owner, choose, current, keys or {}
        self._options = options if callable(options) else lambda: options
        self._listed: Mapping[str, Any] | None = None
        self._button: QToolButton | None = None
        self.aboutToShow.connect(self.relist)
        if keys:
            self.relist()

    def button(self, icon: str = "") -> QToolButton:
        """Creates a button that opens this menu. `show_current` sets the button's label."""
        self._button = menu_button(self, plain(self.title()), icon)
        return self._button

    def show_current(self, otherwise: str = "") -> None:
        """Labels the button with the current choice, or with the text `otherwise` if that is given."""
        assert self._button is not None
        current = self._current and self._current()
        label = otherwise or next((label for label, value in self._options().items() if value == current), "")
        self._button.setText(literal(label[:28]))

    def relist(self) -> None:
        """Rebuilds the entries if the options have changed, and ticks the current one."""
        if (options := self._options()) != self._listed:
            self._listed = options
            for action in self.actions():
                self.removeAction(action)
                action.deleteLater()
            for label, value in options.items():
                action = make_action(self, literal(label), partial(self._choose, value), self._keys.get(label, ""))
                action.setCheckable(self._current is not None)
                if label in self._keys:
                    self._owner.addAction(action)
            if not options:
                self.addAction("None").setEnabled(False)
        for action, value in zip(self.actions(), options.values(), strict=False):
            action.setChecked(self._current is not None and value == self._current())


def commands_in(bar: QMenuBar) -> Iterator[tuple[str, QAction]]:
    """Yields every action in a menu bar, with its path through the menus, as in "File › Save"."""
    # `QAction.menu` is avoided, as PySide takes ownership of the menu that it returns.
    menus = {menu.menuAction(): menu for menu in bar.window().findChildren(QMenu)}

    def within(actions: list[QAction], path: str) -> Iterator[tuple[str, QAction]]:
        for action in actions:
            if menu := menus.get(action):
                if isinstance(menu, Choices):
                    menu.relist()
                yield from within(menu.actions(), f"{path}{plain(action.text())} › ")
            elif not action.isSeparator():
                yield path + plain(action.text()), action

    return within(bar.actions(), "")


def plain(text: str) -> str:
    """Removes from a menu's text its mnemonic markers, and any keys that follow it."""
    return re.sub("&(.)", r"\1", text).partition("\t")[0]
