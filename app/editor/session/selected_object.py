"""The part of the scene that the user has chosen, in the viewport or in the outliner."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Chosen:
    """An object with all that is beneath it, or, if `object` is empty, every surface that has a material."""

    object: str = ""  # an exact name, not a pattern
    material: str = ""  # for an object: the material where it was clicked, if it was


class SelectedObject:
    """Holds a session's `Chosen`, which is neither saved nor undone, and tells listeners when it changes."""

    def __init__(self) -> None:
        self.chosen: Chosen | None = None
        self._listeners: list[Callable[[], None]] = []

    def subscribe(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    def choose(self, chosen: Chosen | None) -> None:
        if chosen != self.chosen:
            self.chosen = chosen
            for listener in self._listeners:
                listener()
