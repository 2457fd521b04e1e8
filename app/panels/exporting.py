"""The dialog that asks how a still or a clip is to be exported."""

from __future__ import annotations

import math
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from qtpy.QtWidgets import QLineEdit, QWidget

from ..editor.preview import Preview
from ..editor.session import Session
from ..engine import DEFAULT_SIZE, check_size
from ..errors import FrameloomError
from ..graph.frame import FPS
from ..graph.params import TIME
from ..graph.preset_file import parse_size
from ..graph.resources import Size
from ..media.numbering import Numbering
from ..media.video import VIDEO_OUTPUT_SUFFIXES
from ..media.writing import OUTPUT_SUFFIXES, check_image_path
from ..outputs import check_writable
from .dialogs import Form, ask_for_file
from .number_field import typed_number

Export = Callable[[Path, Size, range | None, float], None]  # the file, its size, its frames and their rate

_USUAL_FPS, _USUAL_SECONDS = 30, 4


class ExportDialog(Form):
    def __init__(self, parent: QWidget, session: Session, preview: Preview, export: Export, *, clip: bool) -> None:
        super().__init__(parent, "Export a Clip" if clip else "Export a Still")
        self._export, self._clip, self._stem = export, clip, (session.path or Path("untitled")).with_suffix("")
        self._max_side = preview.adapter.max_texture_side if preview.adapter else 8192
        drawn = preview.drawn
        last_key = max((track.keys[-1].time for track in session.document.tracks().values()), default=0)
        seconds = max(last_key, (drawn and drawn.source_seconds) or 0) or _USUAL_SECONDS
        size = (drawn and drawn.source_size) or preview.showing.size or DEFAULT_SIZE
        self.fields = {"Size": QLineEdit(f"{size[0]}x{size[1]}")}
        if clip:
            fps = (drawn and drawn.source_fps) or _USUAL_FPS
            self.fields |= {
                "From, s": QLineEdit("0"),
                "To, s": QLineEdit(f"{seconds:.6g}"),
                "Frames a second": QLineEdit(f"{fps:.8g}"),
            }
        self.lay_out(self.fields.items())

    def accept(self) -> None:
        try:
            size = check_size(parse_size(self.fields["Size"].text()), self._max_side)
            frames, fps = self._frames() if self._clip else (None, FPS.default)
            path = self._ask_for_file()
        except (ValueError, FrameloomError) as error:
            self.refusal.setText(str(error))
            return
        if path:
            super().accept()
            self._export(path, size, frames, fps)

    def _frames(self) -> tuple[range, float]:
        """Frame n is at time n / fps, as in `frameloom render`."""
        start, end = (TIME.parse_number(typed_number(self.fields[name].text(), "s")) for name in ("From, s", "To, s"))
        fps = FPS.parse_number(typed_number(self.fields["Frames a second"].text(), "fps"))
        frames = range(round(start * fps), math.ceil(round(end * fps, 2)))
        if start < 0 or not frames:
            raise ValueError("A clip starts at 0 or later, and ends after it starts.")
        return frames, fps

    def _ask_for_file(self) -> Path | None:
        kinds: dict[str, tuple[str, ...]] = {"Video": VIDEO_OUTPUT_SUFFIXES} if self._clip and find_spec("av") else {}
        kinds["Numbered images" if self._clip else "Images"] = OUTPUT_SUFFIXES
        path = ask_for_file(
            self, self.windowTitle(), f"{self._stem}{next(iter(kinds.values()))[0]}", kinds, saving=True
        )
        if path and self._clip and path.suffix.lower() in VIDEO_OUTPUT_SUFFIXES:
            check_writable(path)
        elif path:
            check_image_path(path)
            return path.with_suffix(f".####{path.suffix}") if self._clip and not Numbering.of(path) else path
        return path
