"""The dialogs that export the finish as a web page or as WGSL shaders, and that report the outcome."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from qtpy.QtCore import QUrl
from qtpy.QtGui import QDesktopServices
from qtpy.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QPushButton,
    QWidget,
)

from ..editor.preview.folder_export import FolderExport
from ..editor.preview.preview import Preview
from ..editor.session.session import Session
from ..errors import FrameloomError
from ..export.shaders import earlier_export_in
from ..export.web import PAGE
from ..graph.formats.preset_file import parse_size
from ..graph.formats.presets import input_of
from ..outputs import check_writable
from ..runtime.engine import check_size
from . import theme
from .dialogs import Form, LossList, lay_out_page
from .exporting import largest_side, proposed_stem, size_field

_ABOUT_PAGE = (
    "The page plays the finish on a picture or a clip that its visitor picks, with the controls as sliders. "
    "It holds nothing of your scene or plate. The folder also gets the shaders and frameloom.js, for a web product."
)
_ABOUT_SHADERS = "The folder gets the finish as WGSL compute shaders and a manifest, which any WebGPU engine can run."


class FolderDialog(Form):
    """Asks for the folder and the options of an export of WGSL, with a web page if `web`, and calls `start`."""

    def __init__(
        self, parent: QWidget, session: Session, preview: Preview, start: Callable[[FolderExport], None], *, web: bool
    ) -> None:
        title, about = ("Export a Web Page", _ABOUT_PAGE) if web else ("Export WGSL Shaders", _ABOUT_SHADERS)
        super().__init__(parent, title, about)
        self._document, self._start, self._web, self._max_side = session.document, start, web, largest_side(preview)
        self._proposed = Path(f"{proposed_stem(session)}_{'web' if web else 'wgsl'}").absolute()
        self.folder, self.choose = QLineEdit(str(self._proposed)), QPushButton("Choose…", autoDefault=False)
        self.folder.setAccessibleName("Folder")
        self.exported_size = size_field(preview)
        self.exported_size.setToolTip(theme.tooltip("The size at which a host draws unless it follows its target's."))
        self.depth_and_normals, self.linear = QCheckBox(), QCheckBox()
        self.depth_and_normals.setToolTip(theme.tooltip("The host must then give a depth and a normal texture."))
        self.linear.setToolTip(theme.tooltip("The result is linear light in half floats, rather than sRGB bytes."))
        self.replaces = theme.label(muted=True, wrap=True)
        folder_row = QWidget()
        folder_row.setLayout(theme.line_of(self.folder, self.choose, margins=(0, 0, 0, 0)))
        switches = {"Depth and normals": self.depth_and_normals, "Linear output": self.linear}
        options = {} if web else {"Size": self.exported_size, **switches}  # a page follows its picture's size
        self.setMinimumWidth(520)
        self.lay_out({"Folder": folder_row, **options}.items(), self.replaces, verb="Export")
        self.choose.clicked.connect(self._choose)
        for field in (self.folder, self.exported_size):
            field.textChanged.connect(self._checked)
        self._checked()

    def accept(self) -> None:
        if export := self._checked():
            super().accept()
            self._start(export)

    def _checked(self) -> FolderExport | None:
        """Returns the export that the fields describe, or else shows why it cannot be written."""
        self.replaces.clear()
        try:
            input_of(self._document)
            size = check_size(parse_size(self.exported_size.text()), self._max_side)
            folder = self._typed_folder()
            if earlier_export_in(folder):
                self.replaces.setText("This replaces the earlier export in that folder.")
        except (ValueError, FrameloomError) as error:
            self.refuse(str(error))
            return None
        self.refuse("")
        return FolderExport(folder, size, self._web, self.depth_and_normals.isChecked(), self.linear.isChecked())

    def _typed_folder(self) -> Path:
        """Returns the folder in the field, where a relative path starts beside the preset. It need not exist yet."""
        if not (text := self.folder.text().strip().strip('"')):  # Windows copies a path in quotes
            raise ValueError("Type or choose a folder.")
        folder = self._proposed.parent / os.path.expanduser(text)  # noqa: PTH111, as Path's raises for ~nobody
        if os.path.isfile(folder):  # noqa: PTH113, as Path's raises for a name that is too long
            raise ValueError(f"{folder} is a file, not a folder.")
        check_writable(folder / PAGE if os.path.isdir(folder) else folder)  # noqa: PTH112
        return folder

    def _choose(self) -> None:
        """Asks for a folder. If that holds other files, the export gets a folder of its own inside it."""
        if chosen := QFileDialog.getExistingDirectory(self, self.windowTitle(), str(self._proposed.parent)):
            folder = Path(chosen)
            try:
                earlier_export_in(folder)
            except FrameloomError:
                folder /= self._proposed.name
            self.folder.setText(str(folder))


class ExportedDialog(QDialog):
    """Says that a folder was exported and what it lacks, and offers to open it or its page. It is not modal."""

    def __init__(self, parent: QWidget, export: FolderExport, warnings: Sequence[str]) -> None:
        super().__init__(parent)
        self.setMinimumWidth(520)
        self.losses, self.hint = LossList(), theme.label(muted=True, wrap=True)
        self.losses.show_losses(warnings)
        self.hint.setText(f"To send the look to someone, {PAGE} alone is enough." if export.web else "")
        self.buttons = lay_out_page(self, "Exported", str(export.folder), self.hint, self.losses)
        self.losses.setVisible(bool(warnings))
        self.hint.setVisible(export.web)
        places = {"Open the Page": export.folder / PAGE} if export.web else {}
        for text, path in (places | {"Show the Folder": export.folder}).items():
            button = self.buttons.addButton(text, QDialogButtonBox.ButtonRole.ActionRole)
            button.clicked.connect(lambda _=False, path=path: self._open(path))

    def _open(self, path: Path) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            self.hint.setText(f"No program is set to open {path}.")
            self.hint.show()
