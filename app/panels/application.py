"""Starts Qt and runs the main window, interactively or for one screenshot."""

from __future__ import annotations

import signal
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from qtpy.QtCore import QEventLoop, QStandardPaths, QTimer
from qtpy.QtGui import QColorSpace, QImage, QSurfaceFormat
from qtpy.QtWidgets import QApplication

from ..editor.preview.preview import Preview
from ..editor.session.session import Session
from ..errors import GpuError
from ..gpu.device import AdapterInfo
from ..media.writing import write_image
from . import style
from .docked_window import DEFAULT_SIZE
from .window import Window

_INTERRUPTED = 130


def run_editor(session: Session, preview: Preview, layout: str | None, *, is_blank: bool = False) -> int:
    """Runs the editor until it is closed, and returns the exit status. `is_blank` says that no file was asked for."""
    application = _application()
    data_folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
    window = Window(session, preview, data_folder, layout)
    window.show()
    if is_blank and window.start.at_start.isChecked():
        window.start.offer()
    QTimer.singleShot(0, window, lambda: window.files.offer_abandoned_work(window.recovery))

    def stop(*_: object) -> None:
        window.shut_down(keep_unsaved_work=True)
        application.exit(_INTERRUPTED)

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    return application.exec()


def take_screenshot(
    session: Session, preview: Preview, layout: str | None, path: Path, frame_path: Path | None
) -> AdapterInfo:
    """Saves an image of the window to `path` once rendering has settled, and returns the adapter that was used.

    The viewport's picture also goes to `frame_path`, if that is given. The window has a built-in layout and temporary
    settings, so that the screenshot neither depends on the user's own nor changes them.
    """
    application = _application()
    with TemporaryDirectory() as data_folder:
        window = Window(session, preview, Path(data_folder))
        try:
            window.resize(*DEFAULT_SIZE)
            window.use_layout(layout or "engineer")
            window.show()
            for _ in range(2):  # the window takes its final shape with the first picture
                while preview.busy or (preview.last_frame and not preview.faults and window.browser.busy):
                    application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
                window.show_timings()
                window.show_costs()
                application.processEvents()
            if preview.adapter is None:
                raise GpuError(str(preview.faults[0]))
            write_image(path, _pixels_of(window))
            if frame_path and preview.pixels is not None:
                write_image(frame_path, preview.pixels)
            return preview.adapter
        finally:
            window.shut_down()


def _pixels_of(window: Window) -> NDArray[np.uint8]:
    image = window.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)


def _application() -> QApplication:
    # On macOS a window without a colour space takes the display's, which oversaturates sRGB on a P3 screen.
    surface = QSurfaceFormat.defaultFormat()
    surface.setColorSpace(QColorSpace(QColorSpace.NamedColorSpace.SRgb))
    QSurfaceFormat.setDefaultFormat(surface)
    existing = QApplication.instance()
    application = existing if isinstance(existing, QApplication) else QApplication(["frameloom"])
    application.setApplicationName("Frameloom")
    style.apply(application)
    return application
