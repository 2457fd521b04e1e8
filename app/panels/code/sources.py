"""The two places that code is kept in, a parameter and a file, and how an edit reaches each."""

from __future__ import annotations

import codecs
from pathlib import Path
from time import monotonic

from ...editor.session.target import Target
from ...errors import FileError
from ...graph.document.model import Document
from ...outputs import write_file

_BURST_GAP = 10  # seconds without an edit after which the next one is a new undo step
_LARGEST_FILE = 2**20  # bytes; far more than a shader may have


class ConflictError(FileError):
    """Raised when a file has been changed by another program since it was last read."""


class ParameterSource:
    """Code that is a parameter's value. The edits of one burst of typing become a single undo step."""

    path = ""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._last_edit: Document | None = None  # the undo step that the burst has made
        self._edited_at = 0.0

    def read(self) -> str:
        return str(self._target.value).replace("\r\n", "\n")

    def write(self, text: str) -> None:
        session = self._target.session
        if session.document is self._last_edit and monotonic() - self._edited_at < _BURST_GAP:
            session.undo()  # not a preview, as a save or another edit would drop what is only previewed
        before = session.committed
        self._target.set(text)
        self._last_edit, self._edited_at = None if session.committed is before else session.committed, monotonic()

    def end_burst(self) -> None:
        self._last_edit = None


class FileSource:
    """Code in a file, which keeps its byte order mark and its line endings. A missing file counts as empty."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._known = b""  # the file as it was last read or written here

    def read(self) -> str:
        """Returns the file's text, which later writes may then replace. Raises FileError if it is not usable."""
        data = self._on_disk()
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise FileError(f"{self.path} is not UTF-8 text.") from None
        self._known = data
        return text.replace("\r\n", "\n")

    def write(self, text: str, *, overwrite: bool = False) -> None:
        """Writes the file. Raises ConflictError if it has changed, unless told to `overwrite`, or else FileError."""
        if not overwrite and self._on_disk() != self._known:
            raise ConflictError(f"{Path(self.path).name} was changed by another program, so your edit is not saved.")
        text = text.replace("\n", "\r\n") if b"\r\n" in self._known else text
        data = codecs.BOM_UTF8 * self._known.startswith(codecs.BOM_UTF8) + text.encode(errors="replace")
        write_file(Path(self.path), data)
        self._known = data

    def end_burst(self) -> None:
        """Does nothing, as a file's edits are outside the preset's undo history."""

    def _on_disk(self) -> bytes:
        path = Path(self.path)
        try:
            if not path.exists():
                return b""
            if not path.is_file() or path.stat().st_size > _LARGEST_FILE:
                raise FileError(f"{path} is not a shader's file: it is too large, or is a folder or a device.")
            return path.read_bytes()
        except OSError as error:
            raise FileError(f"{path}: cannot read it: {error.strerror}.") from error
