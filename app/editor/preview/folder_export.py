"""The export of a finish as a folder of WGSL, as a `BackgroundJob` runs it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ...export.shaders import export_folder
from ...graph.document.model import Document
from ...graph.nodes.sizes import Size


@dataclass(frozen=True)
class FolderExport:
    """The folder to write, and the options that `frameloom export` has for one."""

    folder: Path
    size: Size
    web: bool = False
    geometry: bool = False
    linear: bool = False


def write_export(document: Document, _device: object, export: FolderExport) -> FolderExport:
    """Writes the folder, warning of whatever it leaves out, and returns `export`."""
    export_folder(
        document, export.folder, size=export.size, web=export.web, geometry=export.geometry, linear=export.linear
    )
    return export
