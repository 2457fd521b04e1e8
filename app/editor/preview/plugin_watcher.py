"""Reloads plug-ins in the editor's window when their files change, and renews the documents that use them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from time import monotonic

from ...graph.document.entry import Entry
from ...graph.document.model import Document
from ...graph.formats.preset_file import absolute
from ...graph.nodes.node import PLUGINS
from ...paths import version_of
from ...plugins.origins import origin_of
from ..session.session import Session
from .file_watcher import POLL_SECONDS


class PluginWatcher:
    """Polls the plug-ins' Python files, and the WGSL files that the render process says it has read."""

    def __init__(self, session: Session) -> None:
        self.shader_files: Mapping[str, object] = {}  # by path: the version that the render process read
        self._session = session
        self._polled_at = -math.inf
        PLUGINS.load_once()

    def reload_if_changed(self) -> bool:
        """Reloads what has changed, and returns whether anything had. Polls are throttled, and skip drags."""
        if self._session.dragging or monotonic() - self._polled_at < POLL_SECONDS:
            return False
        self._polled_at = monotonic()
        if PLUGINS.have_changed():
            PLUGINS.refresh()
            self._renew_entries()
        elif all(version_of(path) == version for path, version in self.shader_files.items()):
            return False
        self.shader_files = {}
        return True

    def _renew_entries(self) -> None:
        """Replaces the entries that have cached a plug-in's old class, or the lack of one, in every undo step."""
        folder = self._session.path.parent if self._session.path else Path()
        renewed: dict[int, tuple[Entry, Entry]] = {}  # by id, so that steps go on sharing the entries that they did

        def renew(entry: Entry) -> Entry:
            if id(entry) not in renewed:
                renewed[id(entry)] = entry, _renewed(entry, folder)  # holding the old one keeps its id its own
            return renewed[id(entry)][1]

        def change(document: Document) -> Document:
            return replace(document, nodes={node_id: renew(entry) for node_id, entry in document.nodes.items()})

        self._session.rewrite_history(change)


def _renewed(entry: Entry, folder: Path) -> Entry:
    """An entry that is parsed afresh, unless its type is built in. Paths become absolute once their type is known."""
    if entry.node_type and not origin_of(entry.node_type):
        return entry
    node_type = replace(entry).node_type
    params = node_type.params if node_type else {}
    files = {
        key: absolute(value, folder)
        for key, value in entry.values.items()
        if key in params and params[key].is_file(value)
    }
    return replace(entry, values={**entry.values, **files})
