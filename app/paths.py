"""Where the package's data and the user's cache live."""

from __future__ import annotations

import os
from pathlib import Path

from platformdirs import user_cache_path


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


def version_of(path: str) -> tuple[int, int] | None:
    """Differs once the file has changed, and so serves as a cache key. None where there is no file."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
