"""Imports wgpu's native backend without parsing its C header, which is otherwise the longest step of starting.

wgpu-py gives webgpu.h to cffi's parser, which is written in Python, at every import. cffi can also write the outcome
as tables (its "out-of-line ABI mode"). Here those are cached, and an FFI object that is made from them stands in.
"""

from __future__ import annotations

import ast
import hashlib
import marshal
import re
import sys
from contextlib import redirect_stdout, suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import _cffi_backend  # type: ignore[import-untyped]
import cffi  # type: ignore[import-untyped]
import wgpu

from ..errors import FileError
from ..outputs import made_folder, write_file
from ..paths import cache_root

_BACKEND = "wgpu.backends.wgpu_native"
# Before adding a series, read how its `_ffi.py` makes the FFI, and each use of `ffi`.
_CHECKED_RELEASES = re.compile(r"0\.33\.\d+")
_DIGEST_BYTES = hashlib.sha256().digest_size


class _ParsedFFI(_cffi_backend.FFI):  # type: ignore[misc]
    """An FFI that already has its declarations, and ignores wgpu-py's calls to give it them."""

    def cdef(self, header: str) -> None:
        pass

    def set_source(self, name: str, source: None) -> None:
        pass


def import_backend() -> None:
    """Imports wgpu's native backend from the cached tables or, if there are none, as usual, and then caches them.

    It briefly replaces `cffi.FFI`, so it is for the start of Frameloom's own processes, and never for a product's.
    """
    header = Path(wgpu.__file__).parent / "resources" / "combined_header.h"
    if _BACKEND in sys.modules or not (_CHECKED_RELEASES.fullmatch(wgpu.__version__) and header.is_file()):
        return
    key = hashlib.sha256(f"{cffi.__version__} {sys.version}".encode() + header.read_bytes()).hexdigest()[:16]
    path = cache_root() / "headers" / f"{key}.bin"
    if (tables := _read(path)) is None:
        _write(path, import_module(_BACKEND).ffi)
        return
    parsing = cffi.FFI
    cffi.FFI = lambda: _ParsedFFI("wgpu.h", **tables)
    try:
        import_module(_BACKEND)
    finally:
        cffi.FFI = parsing


def _tables_of(ffi: cffi.FFI) -> dict[str | None, Any]:
    """The keyword arguments of the one call in the module that cffi generates, which is read but never run."""
    with TemporaryDirectory() as folder, redirect_stdout(None):  # cffi announces the file
        path = Path(folder) / "generated.py"
        ffi.emit_python_code(str(path))
        module = ast.parse(path.read_bytes())
    (call,) = (node for node in ast.walk(module) if isinstance(node, ast.Call))
    return {keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords}


def _read(path: Path) -> Any:
    """Returns the cached tables, or None if they are missing or damaged, as a wrong struct would crash the process."""
    with suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(stored[_DIGEST_BYTES:]).digest() == stored[:_DIGEST_BYTES]:
            return marshal.loads(stored[_DIGEST_BYTES:])
    return None


def _write(path: Path, ffi: cffi.FFI) -> None:
    with suppress(FileError, OSError):  # without a cache, each process parses the header
        made_folder(path.parent)
        data = marshal.dumps(_tables_of(ffi))
        write_file(path, hashlib.sha256(data).digest() + data)
