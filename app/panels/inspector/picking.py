"""The inspector's buttons that take up the viewport's eyedropper."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from qtpy.QtWidgets import QPushButton

from ...editor.session.session import Session
from ...scene.model import Floats
from .. import icons, theme
from ..actions import literal
from ..viewport.eyedropper import Eyedropper, OnPicked


class PickButton(QPushButton):
    """Takes up the eyedropper for a node, and stays lit until it is put down. Without a label it is only an icon."""

    def __init__(self, eyedropper: Eyedropper, node_id: str, hint: str, on_picked: OnPicked, label: str = "") -> None:
        super().__init__(icons.icon("eyedropper"), literal(label))
        self._eyedropper, self._node_id, self._hint, self._on_picked = eyedropper, node_id, hint, on_picked
        self.setCheckable(True)
        self.setToolTip(theme.tooltip(f"Eyedropper. {hint}"))
        self.setAccessibleName(label or "Eyedropper")
        self.setMinimumWidth(26) if label else self.setFixedWidth(26)
        self.clicked.connect(self._toggle)
        eyedropper.changed.connect(self._follow)

    def _toggle(self, wanted: bool) -> None:
        self._eyedropper.take_up(self._node_id, self._hint, self._on_picked) if wanted else self._eyedropper.cancel()

    def _follow(self) -> None:
        self.setChecked(self._eyedropper.on_picked is self._on_picked)


@dataclass(frozen=True)
class NodePicker:
    """Gives picked colours to one of a node's own eyedroppers, and sets the values that come back as one undo step."""

    session: Session
    node_id: str
    eyedropper: str
    on_refused: Callable[[str], None]

    def __call__(self, colors: Floats) -> None:
        session, node = self.session, self.session.document.nodes[self.node_id].node
        assert node is not None
        try:
            picked = node.at(session.time).picked(self.eyedropper, colors)
            values = {name: node.params[name].parse(value) for name, value in picked.items()}
        except ValueError as error:
            self.on_refused(str(error))
        else:
            session.apply(session.document.with_values_at(self.node_id, session.time, **values))
