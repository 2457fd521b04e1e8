"""Detects changes on disk to the files that a document refers to."""

from __future__ import annotations

import math
from time import monotonic

from ...graph.document.model import Document
from ...paths import version_of

POLL_SECONDS = 0.2


class FileWatcher:
    """Polls the files that a document's nodes refer to.

    Polling is used because many programs save by replacing a file, which a watch on the old file would miss.
    """

    def __init__(self) -> None:
        self._versions: dict[str, object] = {}
        self._polled_at = -math.inf

    def have_changed(self, document: Document) -> bool:
        """Returns whether any file has changed since the last poll. Polls are throttled, so calling often is cheap."""
        paths = {path for entry in document.nodes.values() for path in entry.files}
        if paths == self._versions.keys() and monotonic() - self._polled_at < POLL_SECONDS:
            return False
        before, self._versions, self._polled_at = (
            self._versions,
            {path: version_of(path) for path in paths},
            monotonic(),
        )
        return any(before.get(path, version) != version for path, version in self._versions.items())
