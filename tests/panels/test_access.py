"""Every control has an accessible name, is reached by Tab, and is whole on a small screen."""

from qtpy.QtCore import QEvent, Qt
from qtpy.QtGui import QAccessible
from qtpy.QtTest import QTest
from qtpy.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QTabBar,
    QToolButton,
    QWidget,
)

from frameloom.graph.formats import presets
from frameloom.graph.nodes.node import NODE_TYPES
from frameloom.graph.nodes.ports import Socket
from frameloom.panels.actions import commands_in
from frameloom.panels.inspector.publishing import ControlDialog
from frameloom.panels.keyboard import is_in_sight, tab_stops
from frameloom.panels.layouts import LAYOUTS
from frameloom.panels.number_field import NumberField

Key = Qt.Key
_CONTROLS = QAbstractButton | QAbstractItemView | QComboBox | QLineEdit | QPlainTextEdit | QTabBar | NumberField
_SMALL_SCREEN = 1366, 700  # 768 rows, less a title bar and a task bar


def faults_in(area):
    """Yields a phrase for each control in sight that has no name, that Tab passes by, or that is cut off."""
    for _ in range(2):  # one turn of the event loop makes new bars of tabs, and the next names them
        QApplication.processEvents()
    stops = set(tab_stops(area))
    for widget in area.findChildren(QWidget):
        is_part = isinstance(widget, QHeaderView) or isinstance(widget.parent(), QComboBox | QLineEdit | QTabBar)
        if not is_in_sight(widget) or is_part:
            continue
        name = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
        name = widget.accessibleName() if isinstance(widget, QComboBox) else name  # Qt gives its value on Linux
        what = f"{type(widget).__name__} '{name}' in {type(widget.parent()).__name__}"
        if isinstance(widget, _CONTROLS) or widget in stops:
            yield from [f"{what} has no name"] * (not name)
            yield from [f"{what} is passed by"] * (widget.isEnabled() and widget not in stops)
        is_one_line = (
            isinstance(widget, QLabel)
            and not widget.wordWrap()
            and widget.sizePolicy().horizontalPolicy().name != "Ignored"
        )
        if is_one_line or type(widget) in (QPushButton, QToolButton):
            yield from [f"{what} is narrow"] * (bool(widget.text()) and widget.width() < widget.sizeHint().width() - 8)
        elif isinstance(widget, QLabel) and widget.wordWrap() and widget.text():
            yield from [f"{what} is low"] * (widget.height() < widget.heightForWidth(widget.width()))


def test_every_workspace_and_panel(editor):
    window, faults = editor.window, set()
    window.resize(*_SMALL_SCREEN)
    for name in LAYOUTS:
        window.use_layout(name)
        faults.update(faults_in(window))
        assert window.size().toTuple() == _SMALL_SCREEN
        assert editor.picture.height() >= 280
        assert editor.canvas.height() >= 160
    window.use_layout("engineer")
    window.start.offer()
    for name in window.docks:
        window.show_panel(name)
        faults.update(faults_in(window))
    assert faults == set()


def test_the_inspector_of_every_node(editor):
    inspector, faults, base = editor.window.inspector, set(), editor.session.document
    editor.window.resize(*_SMALL_SCREEN)
    editor.window.use_layout("lighting")
    editor.window.setUpdatesEnabled(False)  # painting would take most of the time
    for type_name, node_type in NODE_TYPES.items():
        editor.session.adopt(type(base)().with_node("x", type_name), None)
        editor.session.select(["x"])
        for section in inspector.sections.values():
            section.setChecked(True)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        faults.update(f"{type_name}: {fault}" for fault in faults_in(inspector))
        assert inspector.fields.keys() == node_type.params.keys()
        assert inspector.widget().minimumSizeHint().width() <= inspector.minimumWidth()
    assert faults == set()


def test_every_dialog(editor):
    window, faults = editor.window, set()
    editor.session.adopt(presets.open_preset("vhs"), None)
    wanted = "File › Export", "Timings › Set a Budget", "Help › Manual", "Help › Keys"
    openers = [action.trigger for path, action in commands_in(window.menuBar()) if path.startswith(wanted)]
    for open_dialog in (*openers, lambda: ControlDialog(window, editor.session, Socket("controls", "wear")).open()):
        open_dialog()
        (dialog,) = (each for each in window.findChildren(QDialog) if each.isVisible())
        faults.update(f"{dialog.windowTitle()}: {fault}" for fault in faults_in(dialog))
        assert dialog.minimumSizeHint().height() < _SMALL_SCREEN[1]
        dialog.close()
    assert (len(openers), faults) == (10, set())


def test_keys_alone_go_from_panel_to_panel_and_press_a_button(editor):
    window = editor.window

    def press(key, modifiers=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(window.windowHandle(), key, modifiers)

    editor.session.select(["vignette"])
    editor.canvas.setFocus()
    QApplication.processEvents()
    press(Key.Key_F4)
    assert QApplication.focusWidget() is window.inspector.bypass
    press(Key.Key_Space)  # which plays, unless a button has been reached by a key
    assert (editor.nodes["vignette"].bypass, editor.preview.playing) == (True, False)
    for _ in range(40):
        press(Key.Key_Tab)
        assert is_in_sight(QApplication.focusWidget())
        if editor.canvas.hasFocus():  # where Tab adds a node
            break
    window.inspector.bypass.setFocus()
    press(Key.Key_F4, Qt.KeyboardModifier.ShiftModifier)
    press(Key.Key_Space)
    assert (editor.canvas.hasFocus(), editor.preview.playing) == (True, True)


def test_a_letter_in_an_open_menu_chooses_its_entry_and_is_no_shortcut(editor):
    window = editor.window
    (menu,) = (each for each in window.menuBar().findChildren(QMenu) if each.title() == "&Window")
    menu.popup(window.pos())
    QTest.keyClick(window.windowHandle(), Key.Key_A)  # which is also the key of the alpha channel
    assert (window.layouts["artist"].isChecked(), editor.preview.showing.view.channel) == (True, "all")
