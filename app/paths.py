"""The locations of the package's data and of the user's cache and plug-ins."""

from __future__ import annotations

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path


def _data_folder(name: str) -> Path:
    # A wheel holds the folder inside the package; a checkout holds it beside app/.
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parent / name


SHADERS = _data_folder("shaders")
PRESETS = _data_folder("presets")
BAKES = _data_folder("bakes")
FONTS = _data_folder("fonts")
WEB = _data_folder("web")
DOCS = _data_folder("docs")  # only the editor has it

# The presets with their own scene passes. The rest are finishes.
WHOLE_FRAMES = ("standard", "showcase", "minimal", "fast", "fine", "multisampled", "studio")


def cache_root() -> Path:
    """Returns the cache folder: $FRAMELOOM_CACHE if it is set, or else the platform's cache folder for the user."""
    return Path(os.environ.get("FRAMELOOM_CACHE") or user_cache_path("frameloom", appauthor=False))


def user_plugin_folder() -> Path:
    """Returns the user's own plug-in folder, within the platform's data folder. It need not exist."""
    return user_data_path("frameloom", appauthor=False) / "plugins"


def shipped_finishes() -> dict[str, Path]:
    """Returns the path of each shipped preset that is only a finish (a post-processing chain), by name."""
    return {name: path for name, path in shipped_presets().items() if name not in WHOLE_FRAMES}


def shipped_presets() -> dict[str, Path]:
    """Returns the path of every shipped preset, by name."""
    return {path.stem: path for path in sorted(PRESETS.glob("*.toml"))}


def version_of(path: str) -> tuple[int, int] | None:
    """Returns a file's modification time and size, for use as a cache key, or None if there is no such file."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
