"""The files that make up a glTF, and a hash that tells one glTF from another wherever it is kept."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from pathlib import Path

from .container import Container
from .items import GltfError


def content_hash(path: Path) -> str:
    """Of the file and those beside it that it names. Stored bakes are found by this, so it must never change."""
    digest = hashlib.sha256()
    with suppress(GltfError, OSError):  # a file that is being saved matches no bake
        digest.update(path.read_bytes())
        container = Container(path)
        for item in (*container.root.children("buffers"), *container.root.children("images")):
            with suppress(GltfError):  # one that is not drawn may be missing
                digest.update(container.fetch(item) if "uri" in item else b"")
    return digest.hexdigest()


def files_named_by(path: Path) -> list[Path]:
    """The files that hold a glTF's buffers and images; none if it cannot be read."""
    try:
        return Container(path).files()
    except (GltfError, OSError):
        return []
