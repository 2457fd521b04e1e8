"""Remembers what a document's files held, so that it can still be compiled after one is broken or deleted."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from ..graph.document.model import Document
from ..paths import version_of
from ..scene.library import SCENE_SUFFIXES

_LARGEST = 2**25  # bytes; a 65³ LUT takes 8 MB


class FileCopies:
    """The contents of some small files, which are written to a temporary folder when they are needed."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, bytes]] = {}  # each path's version and contents
        self._folder: TemporaryDirectory[str] | None = None
        self._numbers = count()

    def keep(self, versions: Mapping[str, object]) -> None:
        """Reads those of these files that still have these versions, and forgets all others."""
        self._kept = {path: kept for path, kept in self._kept.items() if versions.get(path) == kept[0]}
        for path in versions.keys() - self._kept.keys():
            version, is_scene = version_of(path), Path(path).suffix.lower() in SCENE_SUFFIXES  # it names other files
            if version and version == versions[path] and version[1] <= _LARGEST and not is_scene:
                with suppress(OSError):
                    self._kept[path] = version, Path(path).read_bytes()

    def in_place_of_changed(self, document: Document) -> Document:
        """Returns the document with a copy of each file that has changed. If none has, it is the same object."""
        changed = {path for path, (version, _) in self._kept.items() if version_of(path) != version}
        for node_id, entry in document.nodes.items():
            if paths := changed.intersection(entry.files):
                copies = {path: self._written(path) for path in paths}
                values = {key: copies.get(v, v) if isinstance(v, str) else v for key, v in entry.values.items()}
                document = document.with_entry(node_id, replace(entry, values=values))
        return document

    def close(self) -> None:
        self._kept = {}
        if self._folder:
            self._folder.cleanup()

    def _written(self, path: str) -> str:
        self._folder = self._folder or TemporaryDirectory(prefix="frameloom-", ignore_cleanup_errors=True)
        copy = Path(self._folder.name, f"{next(self._numbers)}-{Path(path).name}")
        copy.write_bytes(self._kept[path][1])
        return str(copy)
