"""Drives the real window with mouse and key events."""

from contextlib import contextmanager

import numpy as np
from qtpy.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from qtpy.QtGui import QDragEnterEvent, QDropEvent, QImage, QMouseEvent, QWheelEvent
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication, QFileDialog, QLineEdit, QListView, QMessageBox

from frameloom.editor.preview.preview import Preview
from frameloom.editor.session.session import Session
from frameloom.graph.nodes.ports import Socket
from frameloom.panels.canvas.diagram import End
from frameloom.panels.window import Window

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
CONTROL = Qt.KeyboardModifier.ControlModifier
SHIFT, RIGHT = Qt.KeyboardModifier.ShiftModifier, Qt.MouseButton.RightButton
SMALL = 128, 72


class Editor:
    def __init__(
        self, qtbot, home, document, path=None, *, rendering=True, picture=None, screen=None, layout="engineer"
    ):
        """A `picture` size keeps the viewport small, and so quick to draw."""
        self.qtbot = qtbot
        self.session = Session()
        self.session.adopt(document, path)
        self.preview = Preview(self.session)
        if not rendering:
            self.preview.close()
        self.window = Window(self.session, self.preview, home, None if (home / "window.ini").exists() else layout)
        self.canvas, self.picture = self.window.canvas, self.window.viewport.picture
        if picture:
            self.picture.setFixedSize(*picture)
        if screen:
            self.window.setScreen(screen)
            self.window.move(screen.geometry().topLeft())
        self.window.show()
        self.activate()

    @property
    def nodes(self):
        return self.session.document.nodes

    def activate(self):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)

    def close(self):
        self.window.shut_down()
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(
            None, QEvent.Type.DeferredDelete
        )  # or its shortcuts would clash with the next one's

    def settle(self):
        self.qtbot.waitUntil(lambda: not self.preview.busy, timeout=120_000)
        self.window.show_timings()
        self.window.show_costs()
        return self.preview.pixels

    def open_level_of(self, node_id):
        """Enters or leaves groups until the canvas shows this node."""
        if node_id in self.nodes:
            self.session.enter(self.session.document.parents.get(node_id))

    def at_node(self, node_id):
        self.open_level_of(node_id)
        return self.canvas.mapFromScene(self.canvas.diagram.nodes[node_id].pos() + QPointF(60, 12))

    def at_port(self, name, is_input):
        self.open_level_of(Socket.parse(name).node)
        return self.canvas.mapFromScene(self.canvas.diagram.point_of(End(Socket.parse(name), is_input)))

    def click_node(self, node_id, modifiers=NONE):
        QTest.mouseClick(self.canvas.viewport(), LEFT, modifiers, self.at_node(node_id))

    def drag_on_canvas(self, start, end, **options):
        drag(self.canvas.viewport(), start, end, **options)

    def wire(self, source, sink):
        self.drag_on_canvas(self.at_port(source, is_input=False), self.at_port(sink, is_input=True))

    def cut(self, sink):
        self.drag_on_canvas(self.at_port(sink, is_input=True), QPoint(3, 3))

    def press(self, key, modifiers=NONE):
        QTest.keyClick(QApplication.focusWidget() or self.window, key, modifiers)

    def add(self, query):
        self.canvas.setFocus()
        self.press(Qt.Key.Key_Tab)
        self.choose(query)

    def choose(self, query):
        """In the open chooser. Gives what it listed."""
        chooser = QApplication.activePopupWidget()
        QTest.keyClicks(chooser.query, query)
        listed = [option.label for option in chooser.shown]
        QTest.keyClick(chooser.query, Qt.Key.Key_Return)
        self.qtbot.wait(5)
        if not QApplication.activeModalWidget():
            self.activate()
        return listed

    def command(self, query):
        self.press(Qt.Key.Key_P, CONTROL | SHIFT)
        assert self.choose(query)

    def fill(self, field, text):
        """Replaces a line of text, and presses Return."""
        field.activateWindow()  # shortcuts go by the focus, whichever widget is sent the key
        field.setFocus()
        QApplication.processEvents()
        QTest.keyClick(field, Qt.Key.Key_A, CONTROL)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)

    def click_row(self, table, text):
        item = next(item for item in table.items() if item.text(0) == text)
        table.scrollToItem(item)
        QTest.mouseClick(table.viewport(), LEFT, NONE, table.visualItemRect(item).center())
        return table.visualItemRect(item).center()

    def scrub_to(self, time):
        timeline = self.window.viewport.transport.timeline
        QTest.mouseClick(timeline, LEFT, NONE, QPoint(round(timeline.x_of(time)), 4))

    def on_screen(self):
        """The picture's widget as RGB."""
        image = self.picture.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
        return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]

    def wait_for_job(self):
        self.qtbot.waitUntil(lambda: self.window.jobs.job is None, timeout=180_000)

    def number(self, name, index=0):
        QApplication.processEvents()
        return self.window.inspector.fields[name].numbers[index]

    def type_into(self, name, text):
        field = self.number(name)
        QTest.mouseClick(field, LEFT)
        QTest.keyClicks(field.editor, text)
        QTest.keyClick(field.editor, Qt.Key.Key_Return)

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        details = Qt.DropAction.CopyAction, data, LEFT, NONE
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(400, 200), *details))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(400, 200), *details))
        self.qtbot.wait(20)


def drag(widget, start, end, *, steps=6, button=LEFT, modifiers=NONE, release=True):
    QTest.mousePress(widget, button, modifiers, start)
    for step in range(1, steps + 1):
        move(widget, start + (end - start) * (step / steps), button, modifiers)
    if release:
        QTest.mouseRelease(widget, button, modifiers, end)


def move(widget, to, button=Qt.MouseButton.NoButton, modifiers=NONE):
    """QTest's own carries no modifiers."""
    at, nothing = QPointF(to), Qt.MouseButton.NoButton
    QApplication.sendEvent(
        widget, QMouseEvent(QEvent.Type.MouseMove, at, widget.mapToGlobal(at), nothing, button, modifiers)
    )


def scroll(widget, at, *, angle=(0, 0), pixels=(0, 0), modifiers=NONE):
    phase = Qt.ScrollPhase.ScrollUpdate if any(pixels) else Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(
        QPointF(at), QPointF(at), QPoint(*pixels), QPoint(*angle), Qt.MouseButton.NoButton, modifiers, phase, False
    )
    QApplication.sendEvent(widget, event)


@contextmanager
def answering(*answers):
    """Answers each dialog in turn, with a button's name, "Return" or a path, and yields the list of what they said."""
    pending, said = list(answers), []

    def answer():
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            said.append(f"{dialog.text()}\n\n{dialog.informativeText()}")
            if (name := pending.pop(0)) == "Return":
                QTest.keyClick(dialog, Qt.Key.Key_Return)
            else:
                QTest.mouseClick(dialog.button(getattr(QMessageBox.StandardButton, name)), LEFT)
        elif isinstance(dialog, QFileDialog):
            dialog.findChild(QListView, "listView").clearSelection()
            name = dialog.findChild(QLineEdit, "fileNameEdit")
            name.setText(str(pending.pop(0)))
            dialog.accept()
        elif dialog and dialog.windowTitle() == "Save to My Presets":
            dialog.findChild(QLineEdit).setText(pending.pop(0))
            dialog.accept()

    timer = QTimer(interval=10)
    timer.timeout.connect(answer)
    timer.start()
    yield said
    timer.stop()
    assert pending == []
