"""`frameloom` without a command, which opens the editor or saves a screenshot of it."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from ..errors import FileError, FrameloomError, require_editor
from ..export.inputs import input_files
from ..graph.formats import presets
from ..media.numbering import Numbering
from ..media.writing import check_image_path
from ..outputs import keeping_originals
from . import options as shared
from .console import say

_HEADLESS_FOLDER = Path("frameloom-output")


class _Unnamed(str):
    """The default preset's name, as distinct from the same name typed."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = f"{shared.PRESET_HELP}; or a model, an image, a clip or a sequence named as in shot.####.png"
    parser.add_argument("preset", metavar="PRESET", nargs="?", default=_Unnamed("standard"), help=about)
    parser.add_argument("--screenshot", metavar="FILE", type=Path, help="save an image of the window and exit")
    parser.add_argument(
        "--layout",
        choices=("artist", "lighting", "engineer", "shader"),
        type=str.lower,
        help="the workspace (default: the last one used)",
    )
    shared.add_shared(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    require_editor()
    from ..editor.preview.preview import Preview  # here, as every other command would wait for it
    from ..editor.session.session import Session, kind_of_file
    from ..editor.session.staging import with_plate

    named = None if isinstance(options.preset, _Unnamed) else options.preset
    is_blank = not (named or options.scene or options.plate or options.set)
    if (kind := kind_of_file(Path(named or ""))) in ("scene", "plate"):
        setattr(options, kind, named)
        named = None
    preset = named or ("studio" if kind == "scene" else "standard")
    for name in filter(None, (options.plate, options.scene if Path(options.scene or "").suffix else None)):
        if not Numbering.of(Path(name), expected=True) and not os.path.isfile(name):  # noqa: PTH113 (Path.is_file raises on an overlong name)
            raise FileError(f"{name}: there is no such file.")
    session, document = Session(), presets.open_preset(preset)
    document = with_plate(document, options.plate) if options.plate and not named else document
    session.adopt(shared.apply_options(document, options), presets.locate(preset))

    screenshot, frame = options.screenshot, None
    if not _has_display():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        if screenshot is None:
            screenshot, frame = _headless_outputs()
    if screenshot:
        if screenshot.suffix.lower() == ".exr":
            raise FileError(f"{screenshot}: a screenshot can be a .png or a .jpg.")
        check_image_path(screenshot)

    preview = Preview(session, options.adapter, options.size)  # first, so that its process starts while Qt loads
    try:
        from ..panels.application import run_editor, take_screenshot
    except ImportError as error:
        preview.close()
        raise FrameloomError(
            f"Qt cannot start: {error}. The README lists the system packages that it needs."
        ) from error
    if screenshot is None:
        return run_editor(session, preview, options.layout, is_blank=is_blank)
    with keeping_originals(input_files(session.document)):
        adapter = take_screenshot(session, preview, options.layout, screenshot, frame)
    if adapter.is_cpu:
        say(f"rendering on the CPU, with {adapter.name}.")
    say(f"saved a picture of the editor as {screenshot.absolute()}")
    if frame:
        say(f"saved the rendered frame as {frame.absolute()}")
    return 0


def _has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def _headless_outputs() -> tuple[Path, Path]:
    """Creates the output folder for a run without a display, and returns the paths of the screenshot and the frame."""
    say("there is no display, so the editor is drawn off screen.")
    try:
        _HEADLESS_FOLDER.mkdir(exist_ok=True)
    except OSError as error:
        raise FileError(f"{_HEADLESS_FOLDER.absolute()}: cannot write: {error.strerror}") from error
    return _HEADLESS_FOLDER / "editor.png", _HEADLESS_FOLDER / "frame.png"
