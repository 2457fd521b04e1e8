"""The dialog that sets a preset's GPU time budgets."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from qtpy.QtWidgets import QLineEdit, QWidget

from ...editor.preview.timing_log import NodeTime
from ...editor.session.session import Session
from ...graph.document.model import Budget
from ...graph.formats.preset_file import BUDGET_MS, parse_size
from ...graph.nodes.sizes import Size
from .. import theme
from ..dialogs import Form
from ..number_field import typed_number

_MAX_NODES_OFFERED = 12
_ABOUT = "GPU time at p95, in ms. An empty field is no budget. The nodes listed are the selected and the costliest."


class BudgetDialog(Form):
    """Edits the budgets of the whole frame and of single nodes. Empty fields show the measured medians as hints."""

    def __init__(
        self, parent: QWidget, session: Session, size: Size, frame_ms: float | None, times: Mapping[str, NodeTime]
    ) -> None:
        super().__init__(parent, "Set a Budget", _ABOUT)
        self._session = session
        budget = self._before = session.document.budget or Budget(size if all(size) else None, None)
        costliest = sorted(
            times.keys() & session.document.nodes.keys() - session.document.groups.keys(),
            key=lambda node_id: -times[node_id].ms,
        )[:4]
        offered = list(dict.fromkeys([*session.selection, *budget.nodes, *costliest]))[:_MAX_NODES_OFFERED]
        self.frame = _field(budget.frame_ms, frame_ms)
        self.at_size = QLineEdit("x".join(map(str, budget.size or ())), placeholderText="1920x1080")
        self.nodes = {
            name: _field(budget.nodes.get(name), times[name].ms if name in times else None) for name in offered
        }
        self.lay_out([("The whole frame", self.frame), ("At the size", self.at_size), *self.nodes.items()], verb="Set")

    def accept(self) -> None:
        try:
            typed = {**self._before.nodes, **{name: _milliseconds(field) for name, field in self.nodes.items()}}
            size = parse_size(self.at_size.text()) if self.at_size.text().strip() else None
            budget = Budget(size, _milliseconds(self.frame), {name: ms for name, ms in typed.items() if ms})
        except ValueError as error:
            self.refuse(str(error))
            return
        self._session.apply(replace(self._session.document, budget=budget if budget.frame_ms or budget.nodes else None))
        super().accept()


def _field(allowed: float | None, now: float | None) -> QLineEdit:
    return QLineEdit(
        f"{allowed:g}" if allowed else "", placeholderText=f"the median is {theme.milliseconds(now)}" if now else ""
    )


def _milliseconds(field: QLineEdit) -> float | None:
    return BUDGET_MS.parse_number(typed_number(field.text(), "ms")) if field.text().strip() else None
