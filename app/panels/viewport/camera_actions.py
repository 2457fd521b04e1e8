"""The actions that work on the 3D view: framing, focusing, the turntable, and adding lights."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from qtpy.QtCore import QPointF, Qt
from qtpy.QtGui import QAction
from qtpy.QtWidgets import QMenu

from ...editor.preview.preview import Preview
from ...editor.session import orbit
from ...editor.session.selected_object import Chosen
from ...editor.session.session import Session
from ...editor.session.setups import placeable_types, with_focusing_node
from ...editor.session.splicing import with_scene_edit
from ...errors import FrameloomError
from ...graph.document.cameras import turn_seconds
from ...graph.nodes.node import Node
from ...graph.nodes.traits import Categories, Role
from ...inspection.frame_inspector import BACKGROUND_DEPTH
from ...scene.model import Floats
from ..actions import Choices, make_action
from .picture import Picture

_TURN_SECONDS = 8.0


class CameraActions:
    """Makes the actions for the Scene menu and the picture's context menu. Without a camera they are disabled."""

    def __init__(self, session: Session, preview: Preview, picture: Picture) -> None:
        self.object_actions: list[QAction] = []  # for the selected object; they head the picture's context menu
        self._session, self._preview, self._picture = session, preview, picture
        self._framing: Chosen | None = None  # what the renderer has been asked for the extent of
        self._seconds = _TURN_SECONDS  # what the turntable had when it was last switched off
        action = partial(make_action, picture)
        self.frame = action("&Frame the Selection\tF", lambda: self._ask_extent(session.selected_object.chosen))
        self.frame_all = action("Frame the &Whole Model\tHome", lambda: self._ask_extent(None))
        picture.keys |= {Qt.Key.Key_F: self.frame, Qt.Key.Key_Home: self.frame_all}  # the canvas has these shortcuts
        self.focus = action("Click to F&ocus", self._take_up_focus, "Shift+F")
        self.turntable = action("Tur&ntable", self._toggle_turntable, "Shift+T", icon="rotate-360")
        self.turntable.setIconVisibleInMenu(False)
        self.turntable.setCheckable(True)
        self.reset = action(
            "Reset &Camera",
            lambda: session.apply(orbit.with_camera_reset(session.document)),
            "Ctrl+Home",
            icon="camera-retake-outline",
        )
        adding = {
            node_type: Choices(
                picture,
                f"Add {node_type.type_title()}",
                partial(self._setup_names, node_type),
                partial(self._add, node_type),
            )
            for node_type in placeable_types()
        }
        self.adding = list(adding.values())
        self.lighting = [menu for each, menu in adding.items() if each.traits.category == Categories.LIGHTING]
        picture.menu_wanted.connect(self._open_menu)

    @property
    def menu_entries(self) -> list[QAction | QMenu | None]:
        return [self.reset, self.frame, self.frame_all, self.focus, self.turntable, None, *self.adding]

    def refresh(self) -> None:
        session, camera = self._session, self._preview.camera
        asked, extent = self._preview.found("extent") or (None, None)
        if asked is not None and asked == self._framing:
            self._framing = None
            self._preview.want("extent", wanted=False)
            if extent is None:
                self._preview.notify(f"{asked.object or asked.material} has no surface to frame.")
            elif camera and session.shot:
                shown = session.document, camera[0], session.shot
                session.apply(orbit.with_extent_framed(*shown, extent, session.time, is_whole=asked == Chosen()))
        for each in (
            self.frame,
            self.frame_all,
            self.focus,
            self.turntable,
            *(menu.menuAction() for menu in self.adding),
        ):
            each.setEnabled(camera is not None)
        self.turntable.setChecked(turn_seconds(session.document) > 0)
        self.reset.setEnabled(orbit.with_camera_reset(session.document) is not session.document)

    def _open_menu(self, at: QPointF) -> None:
        if self._preview.camera is None:
            return
        menu = QMenu(self._picture)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([action for action in self.object_actions if action.isEnabled()])
        menu.addSeparator()
        for adding in self.adding:
            menu.addMenu(adding)
        menu.addSeparator()
        menu.addActions([self.frame, self.frame_all])
        menu.addAction("Focus Here", partial(self._focus_at, at)).setEnabled(self._picture.shows(at))
        menu.addSeparator()
        menu.addActions([self.turntable, self.reset])
        menu.popup(self._picture.mapToGlobal(at.toPoint()))

    def _ask_extent(self, chosen: Chosen | None) -> None:
        self._framing = chosen or Chosen()
        self._preview.want("extent", self._framing)

    def _toggle_turntable(self) -> None:
        """Starts a turn from the present view, or stops it."""
        session, preview = self._session, self._preview
        if preview.camera is None:
            return
        if seconds := turn_seconds(session.document):
            self._seconds = seconds
        else:
            session.seek(0)
        session.apply(orbit.with_turntable(session.document, preview.camera[0], 0 if seconds else self._seconds))
        preview.play(not seconds)

    def _take_up_focus(self) -> None:
        for input_id in self._session.document.ids_of(Role.INPUT):
            self._picture.eyedropper.take_up(input_id, "Click what is to be sharp.", self._focus_on, port="depth")

    def _focus_at(self, at: QPointF) -> None:
        self._take_up_focus()
        self._picture.eyedropper.pick_at(at, self._picture.placing())

    def _focus_on(self, depths: Floats) -> None:
        session, depth = self._session, float(depths[-1, 0])
        if not 0 < depth < BACKGROUND_DEPTH:
            self._preview.notify("There is nothing there to focus on.")
            return
        with self._explaining():
            document, node_id = with_focusing_node(session.document, session.shot)
            node = document.nodes[node_id].node
            if node and (name := node.param_with("focus")):
                low, high = node.params[name].range or (depth, depth)
                focus = min(max(float(f"{depth:.4g}"), low), high)
                session.apply(document.with_values_at(node_id, session.time, **{name: focus}))
                self._picture.edit_wanted.emit(node_id)
                self._preview.notify(f"Focused at {focus:g} m. The node {node_id} sets how much the rest is blurred.")

    def _setup_names(self, node_type: type[Node]) -> dict[str, str]:
        return {name: name for name in node_type.setups(self._session.shot)} if self._session.shot else {}

    def _add(self, node_type: type[Node], name: str) -> None:
        session = self._session
        with self._explaining():
            if session.shot:
                values = node_type.setups(session.shot)[name]
                document, node_id = with_scene_edit(session.document, node_type.type_name, name.lower(), **values)
                session.apply(document)
                self._picture.edit_wanted.emit(node_id)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except FrameloomError as error:
            self._preview.notify(str(error))
