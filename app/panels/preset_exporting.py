"""The dialog that writes the finish as one self-contained preset, for a product to load."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from qtpy.QtCore import Qt
from qtpy.QtGui import QFontDatabase
from qtpy.QtWidgets import QApplication, QPushButton, QWidget

from ..editor.session.session import Session
from ..errors import FrameloomError
from ..export.finish import note_on_scene_nodes
from ..export.inputs import input_files
from ..export.preset import export_preset
from ..outputs import check_writable, keeping_originals, write_file
from . import theme
from .dialogs import Form, LossList, ask_for_file, sentence
from .exporting import proposed_stem

_ABOUT = (
    "The file holds the look, with any LUT, shader or linked group inside it, and nothing of your scene or plate. "
    "A Python product draws the same pixels with it:"
)
_MOST_SET = 6  # controls in the example
_OTHERS = "For a web product, export a web page. For any other WebGPU engine, export WGSL shaders."


class PresetDialog(Form):
    """Says what the preset will hold, asks for its file and writes it. `notify` is told the outcome and that file."""

    def __init__(self, parent: QWidget, session: Session, notify: Callable[[str, Path], None]) -> None:
        super().__init__(parent, "Export a Preset for a Product", _ABOUT)
        self._session, self._notify = session, notify
        document, self._proposed = session.document, Path(f"{proposed_stem(session)}_look.toml")
        controls = document.groups[document.controls_id].controls if document.controls_id else {}
        lines = [f"renderer = frameloom.Renderer({self._proposed.name[-40:]!r}, device=device)"]
        lines += [
            f"renderer.set({f'controls.{name}'!r}, {controls[name].spec.default!r})"
            for name in list(controls)[:_MOST_SET]
        ]
        lines += ["renderer.submit(inputs={'color': texture}, target=view)"]
        example, self.losses = theme.label("\n".join(line[:90] for line in lines)), LossList()
        example.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        example.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        example.setAccessibleName("Example")
        advice = "To offer the product a named control, right-click a parameter in the inspector and publish it."
        self.losses.show_losses([*filter(None, [note_on_scene_nodes(document)])])
        notes = (theme.label(text, muted=True, wrap=True) for text in ([] if controls else [advice]) + [_OTHERS])
        self.setMinimumWidth(520)
        self.copy = QPushButton("Copy the Code", autoDefault=False)
        self.copy.clicked.connect(lambda: QApplication.clipboard().setText("\n".join(lines)))
        self.lay_out((), example, self.copy, *notes, self.losses, verb="Export…")

    def accept(self) -> None:
        session = self._session
        try:
            export_preset(session.document)  # so that no file is asked for in vain
            if path := ask_for_file(
                self, self.windowTitle(), str(self._proposed), {"Presets": (".toml",)}, saving=True
            ):
                if session.path and path.exists() and path.samefile(session.path):
                    raise FrameloomError("that is the open document's file, which holds more. Choose another name.")
                check_writable(path)
                with keeping_originals(input_files(session.document)):
                    write_file(path, export_preset(replace(session.document, name=path.stem)).encode())
                super().accept()
                self._notify(f"Exported {path}", path)
        except FrameloomError as error:
            self.refuse(sentence(str(error)))
