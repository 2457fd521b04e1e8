"""What can be wrong with a preset."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from ..errors import FrameloomError

_FAULTS_SHOWN = 20


@dataclass(frozen=True)
class Fault:
    message: str
    node: str | None = None
    key: str = ""  # within the node's table, or from the top of the file where there is no node
    blocks: bool = True  # whether a picture that needs this node cannot be drawn

    @property
    def brief(self) -> str:
        """For a place where the node is already known."""
        return f"{self.key}: {self.message}" if self.key else self.message

    def __str__(self) -> str:
        place = ".".join(part for part in ("" if self.node is None else f"nodes.{self.node}", self.key) if part)
        return f"{place}: {self.message}" if place else self.message


class PresetError(FrameloomError):
    """A preset that cannot be used. `faults` lists everything that is wrong with it."""

    def __init__(self, faults: Iterable[Fault], origin: str = "") -> None:
        self.faults = tuple(faults)
        self.origin = origin
        super().__init__(self.faults, origin)

    def __str__(self) -> str:
        lines = [f"{self.origin}: {fault}" if self.origin else str(fault) for fault in self.faults[:_FAULTS_SHOWN]]
        if len(self.faults) > _FAULTS_SHOWN:
            lines.append(f"…and {len(self.faults) - _FAULTS_SHOWN} more faults.")
        return "\n".join(lines)
