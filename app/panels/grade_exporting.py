"""The dialogs that export the finish's grade for other programs, as a LUT or as an ASC CDL."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from qtpy.QtCore import QSettings
from qtpy.QtWidgets import QComboBox, QWidget

from ..editor.session.session import Session
from ..errors import FrameloomError, redirecting_warnings
from ..export.cdl import cdl_nodes, cdl_text, plan_cdl
from ..export.cube import LUT_SIZE, left_out_of, source_space_of
from ..export.finish import note_on_keyframes
from ..export.inputs import input_files
from ..outputs import check_writable, keeping_originals, write_file
from . import theme
from .dialogs import Form, LossList, ask_for_file, sentence
from .exporting import proposed_stem
from .number_field import typed_number

_LUT_SIZES = 17, 33, 65
_ENCODINGS = {"sRGB, for finished pictures": "srgb", "ACEScct log, for HDR": "log"}
_CDL_FORMATS = {
    "Color Decision List (.cdl)": ".cdl",
    "Color Correction Collection (.ccc)": ".ccc",
    "Color Correction (.cc)": ".cc",
    "CMX 3600 EDL (.edl)": ".edl",
}


class _GradeDialog(Form):
    """The base of these dialogs. It lists what the file will lack as the fields change, and on OK asks for the file."""

    def __init__(self, parent: QWidget, title: str, about: str, session: Session) -> None:
        super().__init__(parent, title, about)
        self._document, self._stem = replace(session.document, time=session.time), proposed_stem(session)
        self.losses = LossList()
        self.setMinimumWidth(480)

    def accept(self) -> None:
        try:
            self._losses()
            suffix = self._suffix()
            kinds = {f"{suffix} files": (suffix,)}
            if path := ask_for_file(self, self.windowTitle(), f"{self._stem}{suffix}", kinds, saving=True):
                if path.suffix.lower() != suffix:
                    raise ValueError(f"The file's name must end in {suffix}.")
                check_writable(path)
                self._export(path)
                super().accept()
        except (ValueError, FrameloomError) as error:
            self.refuse(sentence(str(error)))

    def _suffix(self) -> str:
        raise NotImplementedError

    def _losses(self) -> Iterable[str]:
        """Returns what the file will lack. Raises ValueError or FrameloomError if it cannot be written as chosen."""
        raise NotImplementedError

    def _export(self, path: Path) -> None:
        raise NotImplementedError

    def _show_fields(self, fields: dict[str, QComboBox]) -> None:
        self.lay_out(fields.items(), self.losses, verb="Export…")
        for field in fields.values():
            field.currentTextChanged.connect(self._show_losses)
        self._show_losses()

    def _show_losses(self) -> None:
        try:
            losses, cause = [*filter(None, [note_on_keyframes(self._document), *self._losses()])], ""
        except (ValueError, FrameloomError) as error:
            losses, cause = [], str(error)
        self.losses.show_losses(losses)
        self.refuse(sentence(cause))


class LutDialog(_GradeDialog):
    """Asks for a LUT's size and encoding, and calls `start` with its file and those. `settings` remembers them."""

    def __init__(
        self, parent: QWidget, session: Session, start: Callable[[Path, int, str], None], settings: QSettings
    ) -> None:
        about = "A .cube LUT holds every node whose result depends only on a pixel's colour."
        if source_space := source_space_of(session.document):
            about += f" This one takes {source_space[:80]}, as the input node does, and gives the encoding below."
        super().__init__(parent, "Export a LUT", about, session)
        self._start, self._settings = start, settings
        self.points = _box(
            {str(size): size for size in _LUT_SIZES},
            f"{LUT_SIZE.doc} 33 suits cameras and monitors, and 65 follows steep curves and keys more closely.",
        )
        self.points.setEditable(True)
        self.points.setCurrentText(str(settings.value("export/lut_size", LUT_SIZE.default)))
        self.encoding = _box(_ENCODINGS, "The encoding of the LUT's input and output, on Rec. 709 primaries.")
        self.encoding.setCurrentIndex(max(self.encoding.findData(settings.value("export/lut_space")), 0))
        self._show_fields({"Points a side": self.points, "Encoding": self.encoding})

    def _suffix(self) -> str:
        return ".cube"

    def _losses(self) -> Iterable[str]:
        self._size()
        left_out = left_out_of(self._document, self.encoding.currentData())
        return [f"leaves out {node_id}: {why}." for node_id, why in left_out.items()]

    def _export(self, path: Path) -> None:
        self._settings.setValue("export/lut_size", self._size())
        self._settings.setValue("export/lut_space", self.encoding.currentData())
        self._start(path, self._size(), self.encoding.currentData())

    def _size(self) -> int:
        return int(LUT_SIZE.parse_number(typed_number(self.points.currentText(), "")))


class CdlDialog(_GradeDialog):
    """Asks which cdl nodes to write and in which format, and writes them. `notify` is told how it went."""

    def __init__(self, parent: QWidget, session: Session, notify: Callable[[str, Path], None]) -> None:
        super().__init__(parent, "Export a CDL", "An ASC CDL file holds the values of cdl nodes.", session)
        self._notify, node_ids = notify, []
        with suppress(FrameloomError):  # which the dialog then shows
            node_ids = list(cdl_nodes(self._document))
        every = {"All of them": None} if len(node_ids) > 1 else {}
        self.node = _box(every | {name: name for name in node_ids}, "The cdl node whose values are written.")
        self.node.setCurrentText(next((name for name in session.selection if name in node_ids), ""))
        self.format = _box(_CDL_FORMATS, "A .cc file or an EDL holds one correction, and the others any number.")
        self._show_fields({"Node": self.node, "Format": self.format})

    def _suffix(self) -> str:
        return str(self.format.currentData())

    def _losses(self) -> Iterable[str]:
        return plan_cdl(self._document, self._suffix(), self.node.currentData()).losses

    def _export(self, path: Path) -> None:
        export, notes = plan_cdl(self._document, self._suffix(), self.node.currentData()), [f"Exported {path}"]
        with redirecting_warnings(notes.append), keeping_originals(input_files(self._document)):
            write_file(path, cdl_text(self._document, export, self._suffix()).encode())
        self._notify("    ".join(notes), path)


def _box(options: Mapping[str, object], about: str) -> QComboBox:
    box = QComboBox()
    for label, value in options.items():
        box.addItem(label[:80], value)
    box.setToolTip(theme.tooltip(about))
    return box
