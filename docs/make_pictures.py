"""Writes the pictures of the README and the guides into docs/images. Screenshots are taken from the real editor.

python docs/make_pictures.py        all of them
python docs/make_pictures.py page   only the exported web page, which needs Chromium
"""

from __future__ import annotations

import os
import sys
from base64 import b64decode
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from qtpy.QtCore import QRect
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication

import frameloom
from frameloom.editor.layout.scope import Scope
from frameloom.editor.preview.preview import Preview
from frameloom.editor.session.edits import added
from frameloom.editor.session.groups import with_preset_appended
from frameloom.editor.session.library import tried_on
from frameloom.editor.session.masks import with_mask
from frameloom.editor.session.session import Session
from frameloom.editor.session.splicing import inserted
from frameloom.export.shaders import export_folder
from frameloom.export.web import PAGE
from frameloom.graph.document.model import Budget, Document
from frameloom.graph.formats.presets import open_preset
from frameloom.graph.nodes.ports import Socket
from frameloom.panels import style
from frameloom.panels.docked_window import DEFAULT_SIZE
from frameloom.panels.flip_meter import FlipMeter
from frameloom.panels.window import Window
from frameloom.paths import shipped_presets

DOCS = Path(__file__).resolve().parent
IMAGES = DOCS / "images"
RAMP = {"strength": [[0, 0, "smooth"], [0.3, 1, "smooth"], [0.6, 0]]}

os.environ["FRAMELOOM_PLUGINS"] = str(DOCS.parent / "examples" / "plugins")  # for the picture in plugins.md


def ending_in(document: Document, type_name: str, **values: object) -> Document:
    """Returns the document with a new node of this type inserted just before its output."""
    scope = Scope(added(Scope(document), type_name, (0, 0))[0].with_values(type_name, **values))
    return scope.written(inserted(scope.view, type_name, Socket("output", "color")))


def wait(window: Window) -> None:
    """Waits until the editor is idle, and clears its messages."""
    QTest.qWait(600)
    while window.preview.busy or window.browser.busy:
        QTest.qWait(100)
    QTest.qWait(600)
    window.statusBar().clearMessage()
    window.outcome.hide()


def save(window: Window, name: str, part: QRect | None = None) -> None:
    """Waits until the editor is idle, then saves a screenshot of the window, or of `part` of it."""
    wait(window)
    window.grab(part or window.rect()).save(str(IMAGES / f"{name}.jpg"), quality=86)


def from_the_viewport(window: Window) -> QRect:
    """Returns the window without its menus, its toolbar and its left panels."""
    return QRect(window.docks["Viewport"].pos(), window.rect().bottomRight())


def fit(window: Window) -> None:
    """Fits the open document to 70% of its time, at 4K on a GPU, and waits for the result."""
    size = (480, 270) if window.preview.adapter and window.preview.adapter.is_cpu else (3840, 2160)
    window.fit.ask.trigger()
    window.fit.budget.setText(f"{0.7 * frameloom.measure(window.session.document, size)['gpu_ms']['p95']:.3g}")
    window.fit.at_size.setText("{}x{}".format(*size))
    window.fit.start.trigger()
    while window.jobs.job:
        QTest.qWait(100)


def web_page() -> None:
    """Saves a screenshot of the page that `frameloom export vhs --web` writes, in the tests' headless Chromium."""
    sys.path.insert(0, str(DOCS.parent / "tests"))
    from support.browser import Browser, find_chromium
    from support.page import opened_page

    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        export_folder(frameloom.load("vhs"), Path(home, "vhs"), web=True)
        with (
            closing(Browser(find_chromium(), Path(home, "profile"))) as browser,
            opened_page(browser, Path(home, "vhs", PAGE).as_uri(), time=3.5, window=(1360, 700)) as page,
        ):
            page.slide("controls.wear", 0.75)
            page.click("compare")
            screenshot = browser.call("Page.captureScreenshot", format="jpeg", quality=86)
    (IMAGES / "page.jpg").write_bytes(b64decode(screenshot["data"]))


def main() -> None:
    room, session = frameloom.load("standard"), Session()
    session.adopt(room, None)
    style.apply(QApplication([]))
    with TemporaryDirectory() as home:
        window = Window(session, Preview(session), Path(home))
        window.resize(*DEFAULT_SIZE)
        window.show()
        window.use_layout("artist")
        window.start.offer()
        save(window, "start")

        session.adopt(open_preset("studio"), None)
        window.use_layout("lighting")
        wait(window)
        add_light = window.viewport.camera.lighting[0]
        add_light.relist()
        add_light.actions()[0].trigger()
        save(window, "lighting")

        session.adopt(room, None)
        window.use_layout("engineer")
        session.select(["cascades"])
        window.inspector.sections["Quality"].click()
        save(window, "editor")

        fit(window)
        save(window, "fit", window.docks["Fit to Budget"].geometry())
        session.apply(room)
        window.show_panel("Graph")

        window.compare.pin.trigger()
        session.apply(replace(room.with_values("cascades", size=512), budget=Budget(None, 1000)))
        window.viewport.picture.wipe = 0.56
        while window.preview.busy or window.findChild(FlipMeter).mean is None:
            QTest.qWait(100)
        save(window, "compare")
        window.compare.stop.trigger()

        session.apply(tried_on(room, frameloom.load("film")))
        session.select(["halation"])
        window.use_layout("artist")
        save(window, "artist")

        keys = {"strength": [[0, 0], [2, 1], [6, 1], [8, 0]]}
        session.apply(ending_in(session.document, "tape", direction="rewind", bands=5, split=3, keyframes=keys))
        session.select(["tape"])
        session.seek(2)
        window.compare.original.trigger()
        window.canvas.fit_finish()
        save(window, "wipe")
        window.compare.stop.trigger()

        green_to_blue = [[0, 0], [55, 0], [95, 110], [170, 60], [230, 0]]
        graded = ending_in(room, "hue_curves", hue=green_to_blue)
        scope = Scope(added(Scope(graded), "shape_mask", (0, 0))[0].with_values("shape_mask", x=0.6, rotation=-15))
        session.apply(scope.written(with_mask(scope.view, "hue_curves", "shape_mask")))
        session.select(["hue_curves"])
        window.canvas.fit_finish()
        save(window, "grading", from_the_viewport(window))

        session.apply(with_preset_appended(room, shipped_presets()["crt"], None)[0])
        session.enter("crt")
        save(window, "group", from_the_viewport(window))
        session.enter(None)

        session.apply(ending_in(room, "invert", amount=0.9))
        session.select(["invert"])
        window.canvas.fit_finish()
        save(window, "node", from_the_viewport(window))
        window.shut_down()

    plate = frameloom.render(room, size=(960, 540))[150:420, 330:650]
    ramp = frameloom.load("tape_rewind").with_values("tape", bands=8, split=8, keyframes=RAMP)
    frames = [frameloom.render(ramp, plate=plate, time=time)[..., :3] for time in np.linspace(0, 0.6, 5)]
    Image.fromarray(np.hstack(frames)).save(IMAGES / "ramp.jpg", quality=86)

    showcase = frameloom.load("showcase").with_bypass("timecode", True).with_values("daylight", hour=16.15)
    pixels = frameloom.render(showcase, size=(1920, 1080), time=1.5)
    Image.fromarray(pixels[..., :3]).save(IMAGES / "showcase.jpg", quality=88, subsampling=0)


if __name__ == "__main__":
    if sys.argv[1:] != ["page"]:
        main()
    web_page()
