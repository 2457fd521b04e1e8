"""The presets that the user has starred."""

from __future__ import annotations

from pathlib import Path

from qtpy.QtCore import QSettings

from ...paths import PRESETS

_KEY = "favourite_presets"


class Favourites:
    """Keeps favourites in the window's settings. A shipped one is kept by name, as an upgrade may move its file."""

    def __init__(self, settings: QSettings) -> None:
        self._settings = settings

    def paths(self) -> list[Path]:
        """Returns the favourites' files, which need not exist any more."""
        return [Path(name) if Path(name).is_absolute() else PRESETS / f"{name}.toml" for name in self._names()]

    def toggle(self, path: Path) -> None:
        name, names = path.stem if path.parent == PRESETS else str(path.absolute()), self._names()
        self._settings.setValue(_KEY, [each for each in names if each != name] if name in names else [*names, name])

    def _names(self) -> list[str]:
        names = self._settings.value(_KEY, [], list)
        return [name for name in names if isinstance(name, str)] if isinstance(names, list) else []
