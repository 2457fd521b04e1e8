"""What `frameloom check` found for a preset, as lines of text and as JSON. docs/commands.md lists the keys."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from ..errors import FrameloomError
from ..graph.document.model import Document
from ..graph.document.validate import find_warnings
from ..graph.faults import Fault, PresetError
from ..graph.nodes.sizes import Size
from ..paths import version_of
from ..profiling.budgets import Limit
from .flashes import MOST_A_SECOND
from .look import Drift

# How a message starts if it is about a line, and how tomllib's ends.
_PLACE = re.compile(r"(?:(?P<file>.+?\.\w+|code)[:,] )?line (?P<line>\d+)\b|not valid TOML: .*at line (?P<in_toml>\d+)")


@dataclass(frozen=True)
class BudgetTimes:
    """The limits of a budget, and what they were measured on."""

    adapter: str
    size: Size
    limits: Sequence[Limit]


@dataclass
class Report:
    """The results for one preset, which the checks fill in as they finish."""

    preset: str  # as it was given on the command line
    document: Document | None = None  # None if it could not be loaded
    error: FrameloomError | None = None  # what stopped the checks
    warnings: list[str] = field(default_factory=list)
    recorded: Path | None = None
    drift: Drift | None = None
    budget: BudgetTimes | None = None
    flashing: tuple[float, float] | None = None  # the most flashes in a second, and when they start

    @property
    def status(self) -> int:
        """The exit status, had this been the only preset."""
        is_within_budget = self.budget is None or all(limit.is_met for limit in self.budget.limits)
        return 2 if self.error else int(not is_within_budget or not (self.drift is None or self.drift.holds))

    @property
    def verdict(self) -> str:
        return ("ok", "failed", "error")[self.status]

    def in_words(self) -> str:
        lines = [f"recorded the look as {self.recorded}"] if self.recorded else []
        lines += [self.drift.in_words()] if self.drift else []
        if budget := self.budget:
            lines += [
                each.in_words(f"at {budget.size[0]}x{budget.size[1]} on {budget.adapter}") for each in budget.limits
            ]
        return "\n".join(f"{self.preset}: {line}" for line in [*lines, self.verdict])

    def as_json(self) -> dict[str, Any]:
        look: dict[str, Any] | None = {"verdict": "recorded", "image": str(self.recorded)} if self.recorded else None
        if self.drift:
            look = {"verdict": "holds" if self.drift.holds else "drifted", **asdict(self.drift)}
        budget = self.budget and {
            "adapter": self.budget.adapter,
            "size": self.budget.size,
            "limits": [_limit_as_json(limit) for limit in self.budget.limits],
        }
        flashes = self.flashing and {
            "per_second": self.flashing[0],
            "onset": self.flashing[1] if self.flashing[0] > MOST_A_SECOND else None,
        }
        return {
            "preset": self.preset,
            "status": self.status,
            "verdict": self.verdict,
            "faults": self._faults(),
            "warnings": self._warnings(),
            "look": look,
            "budget": budget,
            "flashes": flashes,
        }

    def _faults(self) -> list[dict[str, Any]]:
        if isinstance(self.error, PresetError):
            return [self._placed(fault, self.error.origin or self.preset) for fault in self.error.faults]
        return [self._placed(Fault(str(self.error)), self.preset)] if self.error else []

    def _warnings(self) -> list[dict[str, Any]]:
        """A warning is only text, which starts with the preset's name or a node's id if it is about one."""
        known = {str(each): each for each in find_warnings(self.document)} if self.document else {}
        nodes = sorted(self.document.nodes if self.document else (), key=len, reverse=True)  # an id may hold a colon
        placed = []
        for warning in self.warnings:
            text = warning.removeprefix(f"{self.preset}: ")
            node_id = next((each for each in nodes if warning == text and text.startswith(f"{each}: ")), None)
            fault = known.get(text) or Fault(text.removeprefix(f"{node_id}: " if node_id else ""), node_id)
            placed.append(self._placed(fault, self.preset))
        return placed

    def _placed(self, fault: Fault, file: str) -> dict[str, Any]:
        """A fault with the file and the line that its message names. A node's code may be in a file of its own."""
        place = _PLACE.match(fault.message)
        place = place if place and (place["file"] in (None, "code") or version_of(place["file"])) else None
        entry = self.document.nodes.get(fault.node or "") if self.document else None
        node = entry.node if entry and place else None
        if self.document and node:  # its code is in the nearest preset that holds it
            links = (self.document.groups[group].link for group in self.document.around(fault.node or ""))
            file = next((link.source for link in links if link), file)
        for name, spec in node.params.items() if node else ():
            if node and spec.is_code:
                fault, file = replace(fault, key=name), (spec.file_param and node.value_of(spec.file_param)) or file
        return {
            "message": fault.message,
            "file": place["file"] if place and place["file"] not in (None, "code") else file,
            "node": fault.node,
            "key": fault.key or None,
            "line": int(place["line"] or place["in_toml"]) if place else None,
        }


def json_text(reports: Sequence[Report], warnings: Sequence[str]) -> str:
    """The whole report as strict JSON. `warnings` are those that are about no preset."""
    summary = {
        "status": max(report.status for report in reports),
        "warnings": warnings,
        "presets": [report.as_json() for report in reports],
    }
    return json.dumps(_finite(summary), indent=2, allow_nan=False) + "\n"


def _limit_as_json(limit: Limit) -> dict[str, Any]:
    return {
        "node": limit.node or None,
        "verdict": "unmeasured" if limit.ms is None else "within" if limit.is_met else "over",
        "ms": limit.ms,
        "budget_ms": limit.allowed,
        "slowdown": limit.slowdown,
        "why_missing": limit.why_missing if limit.ms is None else None,
    }


def _finite(value: Any) -> Any:
    """A value with None in place of each NaN or infinity within it, which JSON cannot hold."""
    if isinstance(value, dict):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_finite(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
