"""Where the package's data lives, and how files are replaced safely."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from platformdirs import user_cache_path

from .errors import FileError


def _data_folder(name: str) -> Path:
    # A wheel holds the folder inside the package; a checkout holds it beside app/.
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parent / name


SHADERS = _data_folder("shaders")
PRESETS = _data_folder("presets")
BAKES = _data_folder("bakes")
FONTS = _data_folder("fonts")

WHOLE_FRAMES = ("standard", "showcase", "minimal")  # the other shipped presets are finishes


def cache_root() -> Path:
    return Path(os.environ.get("FRAMELOOM_CACHE") or user_cache_path("frameloom", appauthor=False))


def shipped_finishes() -> dict[str, Path]:
    return {name: path for name, path in shipped_presets().items() if name not in WHOLE_FRAMES}


def shipped_presets() -> dict[str, Path]:
    return {path.stem: path for path in sorted(PRESETS.glob("*.toml"))}


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path with the same suffix, which takes the place of `path` only once it is whole."""
    target = Path(os.path.realpath(path))  # write through a link, not over it
    scratch = target.with_name(f".frameloom-{uuid4().hex[:12]}{path.suffix}")
    try:
        check_writable(path)
        scratch.touch()
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        raise FileError(f"{path}: cannot write: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def check_writable(path: Path) -> None:
    """Refuses an output that plainly cannot be written, so that no work is spent on it first."""
    try:
        if not path.parent.is_dir():
            cause = f"the folder {path.parent} does not exist"
        elif path.exists() and not path.is_file():
            cause = "it is a folder or a device, not a file"
        elif not os.access(path if path.exists() else path.parent, os.W_OK):
            cause = "permission denied"
        else:
            return
    except OSError as error:
        cause = error.strerror or str(error)
    raise FileError(f"{path}: cannot write: {cause}")


def made_folder(path: Path) -> Path:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"{path}: cannot make this folder: {error.strerror}") from error
    return path


def version_of(path: str) -> tuple[int, int] | None:
    """Differs once the file has changed, and so serves as a cache key. None where there is no file."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """Yields an empty folder, which takes the place of `path` and all that is in it only once it is whole."""
    target = Path(os.path.realpath(path))
    scratch, old = (target.parent / f".frameloom-{uuid4().hex[:12]}" for _ in range(2))
    try:
        if target.exists() and not target.is_dir():
            raise FileError(f"{path}: cannot write a folder here, as it is a file.")
        scratch.mkdir()
        yield scratch
        if target.exists():
            target.rename(old)
        scratch.rename(target)
    except OSError as error:
        raise FileError(f"{path}: cannot write: {error.strerror or error}") from error
    finally:
        if old.exists() and not target.exists():
            old.rename(target)
        for leftover in (scratch, old):
            shutil.rmtree(leftover, ignore_errors=True)
