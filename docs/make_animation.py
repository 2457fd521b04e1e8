"""Records the README's animation, docs/images/editing.gif, from the real editor.

python docs/make_animation.py
"""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from qtpy.QtCore import Qt
from qtpy.QtGui import QImage, QPainter
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication

import frameloom
from frameloom.editor.preview.preview import Preview
from frameloom.editor.session.session import Session
from frameloom.panels import style
from frameloom.panels.window import Window

TARGET = Path(__file__).resolve().parent / "images" / "editing.gif"
SIZE = 1280, 720


class Recording:
    """Screenshots of a window, each with the milliseconds for which it is shown."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self.frames: list[tuple[Image.Image, int]] = []

    def shoot(self, ms: int, frames: int = 1) -> None:
        """Takes a screenshot, with any pop-up, once the renderer has timed that many more frames."""
        window, log = self.window, self.window.preview.stopwatch.log
        for _ in range(frames):
            before = log.count
            while log.count == before:
                QTest.qWait(10)
        window.show_timings()
        window.show_costs()
        window.statusBar().clearMessage()
        window.timings.table.scrollToTop()
        QTest.qWait(20)
        image = window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
        if popup := QApplication.activePopupWidget():
            painter = QPainter(image)
            painter.drawPixmap(window.mapFromGlobal(popup.pos()), popup.grab())
            painter.end()
        size = image.width(), image.height()
        self.frames.append(
            (Image.frombytes("RGB", size, bytes(image.constBits()), "raw", "RGB", image.bytesPerLine()), ms)
        )

    def save(self) -> None:
        """Writes the GIF with one palette, so that only what changes from frame to frame is stored."""
        sheet = Image.fromarray(np.vstack([np.array(frame) for frame, _ in self.frames[::6]]))
        palette = sheet.quantize(255, Image.Quantize.MEDIANCUT, kmeans=3)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame, _ in self.frames)
        first.save(TARGET, save_all=True, append_images=rest, duration=[ms for _, ms in self.frames], loop=0)


def perform(recording: Recording) -> None:
    window, session, shoot = recording.window, recording.window.session, recording.shoot
    window.timings.by_cost.setChecked(True)
    window.timings.measure.setChecked(True)
    shoot(400, frames=20)
    shoot(400)

    session.select(["exposure"])
    window.canvas.commands.add.trigger()
    chooser = QApplication.activePopupWidget()
    chooser.move(window.canvas.mapToGlobal(window.canvas.rect().center()) - chooser.rect().bottomLeft())
    for letter in "glow":
        shoot(220)
        QTest.keyClicks(chooser.query, letter)
    shoot(900)
    QTest.keyClick(chooser.query, Qt.Key.Key_Return)
    shoot(600, frames=6)
    for strength in np.linspace(0.2, 0.55, 6).round(2).tolist():
        session.apply(session.document.with_values("bloom", strength=strength))
        shoot(200, frames=3)
    shoot(900, frames=4)

    session.select(["ssr"])
    shoot(800)
    for _ in range(2):
        window.inspector.bypass.click()
        shoot(400, frames=8)
        for _ in range(4):
            shoot(350)


def main() -> None:
    session = Session()
    session.adopt(frameloom.load("standard"), None)
    style.apply(QApplication([]))
    with TemporaryDirectory() as home:
        window = Window(session, Preview(session), Path(home))
        window.resize(*SIZE)
        window.show()
        window.use_layout("engineer")
        while window.preview.busy or not window.preview.found("thumbnails"):
            QTest.qWait(100)
        recording = Recording(window)
        perform(recording)
        window.shut_down()
    recording.save()


if __name__ == "__main__":
    main()
