"""Lists the files that a document reads, so that no output destroys one of them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..errors import FileError
from ..graph.document.model import Document
from ..media.footage import ImageSequence, source_of
from ..paths import version_of
from ..scene.gltf.fingerprint import files_named_by
from ..scene.library import SCENE_SUFFIXES


def input_files(document: Document) -> Iterator[Path]:
    """Yields the preset's file and every file that it names, with a sequence's frames and a model's resources."""
    yield Path(document.origin)
    if Path(document.frame).is_absolute():
        yield Path(document.frame)
    for name in {name for entry in document.nodes.values() for name in entry.files}:
        path = Path(name)
        yield path
        if path.suffix.lower() in SCENE_SUFFIXES:
            yield from files_named_by(path)
        elif version_of(name) is None:
            with suppress(FileError):  # compiling reports the error, if the output needs this file
                if isinstance(sequence := source_of(name), ImageSequence):
                    yield from map(sequence.file_of, sequence.present)
