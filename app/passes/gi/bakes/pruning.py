"""Keeps the cache of bakes under a size, by deleting those that were used least recently.

It serves any kind of bake: a folder whose name has the cache's hashes, with a manifest that lists its other files.
"""

from __future__ import annotations

import json
import math
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from ....errors import warn
from ....outputs import names_in
from ....paths import cache_root
from ....sdk import FileError

LIMIT_VARIABLE, DEFAULT_LIMIT = "FRAMELOOM_BAKE_CACHE_MB", 1000

_MANIFEST = "manifest.json"
_MEGABYTE = 10**6
_HASHED_NAME = re.compile(r"[0-9a-f]{16}-(\w+-)?[0-9a-f]{16}")
_HIDDEN = ".frameloom-"  # starts the names that `names_in` leaves out, which include those of writes in progress
_KEPT = f"{_HIDDEN}kept"


class _CachedBake(NamedTuple):
    used: int  # the folder's modification time, in nanoseconds
    folder: Path
    size: int  # in bytes


def cached_bakes() -> Path:
    """The folder in the cache that holds the bakes."""
    return cache_root() / "bakes"


def mark_used(folder: Path) -> None:
    """Records that a bake was loaded, if it is in the cache. A cache that is read-only is left as it is."""
    with suppress(OSError):
        if _is_in_cache(folder):
            os.utime(folder)


def keep(folder: Path) -> None:
    """Exempts a bake that the user has named from pruning for good, if it is in the cache."""
    with suppress(OSError):
        if _is_in_cache(folder) and not (folder / _KEPT).exists():
            (folder / _KEPT).touch()


def prune(spared: Path) -> None:
    """Deletes the least recently used bakes in the cache, other than `spared`, until the rest fit the limit.

    It warns of what it deleted or could not delete, and raises nothing.
    """
    limit, bakes = _limit(), _prunable()
    excess, removed = sum(bake.size for bake in bakes) - limit * _MEGABYTE, []
    for bake in bakes:
        if excess > 0 and os.path.realpath(bake.folder) != os.path.realpath(spared) and _delete(bake.folder):
            excess -= bake.size
            removed.append(f"{bake.folder.name} ({bake.size / _MEGABYTE:.1f} MB)")
    if removed:
        warn(
            f"the bakes in {cached_bakes()} were over the limit of {limit:g} MB, which {LIMIT_VARIABLE} sets, so the "
            f"least recently used were deleted: {', '.join(removed)}."
        )


def _is_in_cache(folder: Path) -> bool:
    return Path(os.path.realpath(folder)).parent.samefile(cached_bakes())


def _limit() -> float:
    """The most megabytes of bakes to keep. There is no limit if the variable cannot be understood."""
    written = os.environ.get(LIMIT_VARIABLE) or DEFAULT_LIMIT
    with suppress(ValueError):
        if (limit := float(written)) >= 0:
            return limit
    warn(f"{LIMIT_VARIABLE}: expected a number of megabytes from 0 up, found '{written}', so no bake is deleted.")
    return math.inf


def _prunable() -> list[_CachedBake]:
    """The cache's own finished bakes, the least recently used first."""
    bakes = []
    for folder in cached_bakes().glob("*"):
        with suppress(OSError, FileError, ValueError, TypeError, KeyError, RecursionError):  # then it is not a bake
            if not _HASHED_NAME.search(folder.name) or folder.is_symlink():
                continue
            files, manifest = list(folder.iterdir()), json.loads((folder / _MANIFEST).read_bytes())
            is_plain = all(file.is_file() and not file.name.startswith(_HIDDEN) for file in files)
            if is_plain and "format" in manifest and names_in(folder) <= {_MANIFEST, *manifest["files"]}:
                size = sum(file.lstat().st_size for file in files)
                bakes.append(_CachedBake(folder.stat().st_mtime_ns, folder, size))
    return sorted(bakes)


def _delete(folder: Path) -> bool:
    """Deletes a bake, and returns whether it could. It is renamed first, so that no reader finds half of it."""
    try:
        shutil.rmtree(folder.rename(folder.with_name(f"{_HIDDEN}{uuid4().hex[:12]}")))
    except FileNotFoundError:  # another process has pruned it
        return True
    except OSError as error:
        warn(f"{folder}: cannot delete this old bake: {error.strerror}.")
        return False
    return True
