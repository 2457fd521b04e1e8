"""Joins the selected object to the viewport, which picks and outlines it, and to the inspector, which edits it."""

from __future__ import annotations

from collections.abc import Callable

from qtpy.QtCore import QEvent, QObject, Qt, Signal
from qtpy.QtGui import QKeyEvent
from qtpy.QtWidgets import QWidget

from ..editor.preview.preview import Preview
from ..editor.session import hiding, materials
from ..editor.session.draft import Draft
from ..editor.session.selected_object import Chosen
from ..editor.session.session import Change, Session
from ..errors import FrameloomError
from ..graph.document.model import Document
from ..graph.nodes.traits import Role
from ..scene.outline import Outline
from .actions import make_action
from .selection_mark import SelectionMark
from .viewport.picture import Picture


class ObjectSelection(QObject):
    """Chooses an object at a click in the picture, offers its material for editing, and has the commands for it."""

    draft_changed = Signal(object)  # the `Draft` for the inspector to show while no node is selected, or None
    editing_started = Signal()  # the inspector has a node or a draft to show

    def __init__(self, window: QWidget, session: Session, preview: Preview, picture: Picture) -> None:
        super().__init__(window)
        self.outline = Outline()  # as the outliner last had it
        self.click_edits: Callable[[], bool] = lambda: True  # whether a click in the picture takes the inspector
        self.mark = SelectionMark(session, preview, picture)
        self._session, self._preview, self._picture = session, preview, picture
        self._draft: Draft | None = None
        self._picked: object = None
        self._awaits_pick = False
        self._committed = session.committed
        self.edit = make_action(window, "&Edit the Material", self.edit_material)
        self.edit_alone = make_action(
            window, "Edit the Material on This &Object Only", lambda: self.edit_material(True)
        )
        self.hide = make_action(window, "&Hide the Object", self._hide, "H")
        self.show_all = make_action(window, "&Show All Objects", lambda: self.apply(hiding.with_all_shown), "Shift+H")
        self.deselect = make_action(window, "&Deselect", lambda: self.choose(None))
        self.actions = self.edit, self.edit_alone, self.hide, self.show_all, self.deselect
        self._enable_actions()
        picture.clicked.connect(self._await_pick)
        picture.edit_wanted.connect(self.edit_node)
        picture.installEventFilter(self)

    @property
    def chosen(self) -> Chosen | None:
        return self._session.selected_object.chosen

    def choose(self, chosen: Chosen | None, *, edits: bool = True) -> None:
        """Selects an object or a material. If it `edits`, the inspector shows the material."""
        self._session.selected_object.choose(chosen)
        self._enable_actions()
        self.mark.refresh()
        if chosen and chosen.material and edits:
            self.edit_material()
        else:
            self._drop_draft()
            if chosen and edits:
                self._session.select([])

    def edit_node(self, node_id: str) -> None:
        """Selects a node in place of any object, and brings it into view on the canvas and in the inspector."""
        self.give_way()
        self._session.select([node_id])
        self.editing_started.emit()

    def give_way(self) -> None:
        """Deselects the object, and forgets a click that is still unanswered, as a node is being selected."""
        if self.chosen or self._awaits_pick:
            self._awaits_pick = False
            self._preview.want("pick", wanted=False)
            self.choose(None)

    def edit_material(self, alone: bool = False) -> None:
        """Selects the chosen material's node, or shows a draft of one."""
        session = self._session
        if self.chosen is None:
            return
        draft = materials.draft_for(session.document, self.chosen, alone=alone)
        try:
            draft.within(session.document)
        except FrameloomError as error:
            self._preview.notify(f"Its material cannot be edited. {error}")
            return
        self._draft = draft
        session.select([draft.node_id])
        self.draft_changed.emit(draft)
        self.editing_started.emit()

    def apply(self, edit: Callable[[Document], Document]) -> None:
        """Makes an edit of the document, or says why it is refused."""
        try:
            self._session.apply(edit(self._session.document))
        except FrameloomError as error:
            self._preview.notify(str(error))

    def prepare_for(self, change: Change) -> None:
        """Drops what a change in the session has made stale, before any panel shows that change."""
        session, draft = self._session, self._draft
        if change == "opened" or _sources(session.committed) != _sources(self._committed):
            self.choose(None)
        elif change in ("selection", "scope") and session.selection not in ((), (draft and draft.node_id,)):
            self.give_way()
        elif draft:
            try:
                draft.within(session.document)
            except FrameloomError:
                self._drop_draft()

    def follow(self, change: Change) -> None:
        """Selects a draft's node once an edit has added it, and clears the pick's card, which that has outdated."""
        session, draft = self._session, self._draft
        is_edit, self._committed = session.committed is not self._committed, session.committed
        if change == "opened" or is_edit:
            self._enable_actions()
        if is_edit and draft and draft.node_id in session.document.nodes:
            self._preview.want("pick", wanted=False)
            if not session.selection:
                session.select([draft.node_id])
                self.editing_started.emit()
        self.mark.refresh()

    def refresh(self) -> None:
        """Takes up the answer to a click."""
        picked, before = self._preview.found("pick"), self._picked
        self._picked = picked
        if self._awaits_pick and (picked is not before or not self._preview.busy):
            self._awaits_pick = False
            self.choose(picked and Chosen(picked.name, picked.material), edits=self.click_edits())
        self.mark.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Deselects at Escape in the picture, unless that cancels a drag or puts the eyedropper down."""
        is_escape = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
        is_press = event.type() == QEvent.Type.KeyPress
        if is_escape and is_press and not (self._session.dragging or self._picture.eyedropper.hint):
            self.choose(None)
        return False

    def _drop_draft(self) -> None:
        if self._draft:
            self._draft = None
            self.draft_changed.emit(None)

    def _await_pick(self) -> None:
        self._awaits_pick = True
        self.refresh()

    def _hide(self) -> None:
        if chosen := self.chosen:
            self.apply(lambda document: hiding.with_hidden(document, self.outline, [chosen.object]))
            self._preview.want("pick", wanted=False)
            self.choose(None)

    def _enable_actions(self) -> None:
        chosen = self.chosen or Chosen()
        self.edit.setEnabled(bool(chosen.material))
        self.edit_alone.setEnabled(bool(chosen.material and chosen.object))
        self.hide.setEnabled(bool(chosen.object) and chosen.object not in self.outline.undrawn)
        self.deselect.setEnabled(self.chosen is not None)
        self.show_all.setEnabled(bool(hiding.hiding_nodes(self._session.document)))


def _sources(document: Document) -> list[object]:
    """The files that the picture is drawn from. What was selected in one means nothing in another."""
    nodes = (document.nodes[node_id] for role in (Role.SCENE, Role.INPUT) for node_id in document.ids_of(role))
    return [entry.values.get("source") or entry.values.get("plate") or None for entry in nodes]
