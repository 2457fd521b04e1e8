"""The Outliner panel."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from qtpy.QtCore import QPoint, Qt
from qtpy.QtWidgets import QLineEdit, QMenu, QWidget

from ...editor.preview.preview import Preview
from ...editor.session import hiding, materials, scene_choices
from ...editor.session.environment import environment_of
from ...editor.session.selected_object import Chosen
from ...editor.session.session import Change, Session
from ...editor.session.staging import plate_of
from ...graph.document.model import Document
from ...graph.document.scene_edits import edits_of_type
from ...graph.nodes.traits import Role
from ...scene.model import Vec3
from ...scene.outline import Outline
from .. import theme
from ..actions import literal, menu_button, plain
from ..inspector.fields import as_qt_color
from ..object_selection import ObjectSelection
from .tree import Listed, Looks, Place, Tree

_SECTIONS = "Stage", "Objects", "Materials", "Lights", "Cameras", "Variants"
STAGE, OBJECTS, MATERIALS, LIGHTS, CAMERAS, VARIANTS = _SECTIONS

_ON_STAGE = {Role.CAMERA: "Camera", Role.SUN: "Environment", Role.GROUND: "Ground", Role.BACKDROP: "Backdrop"}
_CHOICES = {CAMERAS: scene_choices.CAMERA, VARIANTS: scene_choices.VARIANT}
_MOST_MATERIALS_IN_MENU = 12


class Outliner(QWidget):
    """Lists the nodes that stage the scene, and the objects, materials, lights, cameras and variants found in it."""

    def __init__(self, session: Session, preview: Preview, selection: ObjectSelection) -> None:
        super().__init__()
        self._session, self._preview, self._selection = session, preview, selection
        self._is_active = False
        self._colors: Mapping[str, Vec3] = {}  # of the materials whose colour an edit or an animation changes
        self._nodes: dict[Place, str] = {}  # the id of the node that a row stands for, if it does
        self._overridden: set[str] = set()
        self._hidden = frozenset[str]()
        self._hidden_by: object = None
        self.filter = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.filter.setAccessibleName("Filter")
        self.tree = Tree(_SECTIONS, self.looks_of)
        self.tree.setAccessibleName("Scene")
        self.tree.hint = "A scene's objects, materials, lights, cameras and variants are listed here once it is drawn."
        self.filter.textChanged.connect(self._set_filter)
        self.tree.chosen.connect(self.choose)
        self.tree.eye_clicked.connect(self.toggle)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.customContextMenuRequested.connect(self._open_menu)
        session.selected_object.subscribe(self._show_chosen)
        session.subscribe(self._session_changed)
        self._column = theme.stack(self, theme.line_of(self.filter), self.tree)

    def add_menus(self, *adding: QMenu, environment: QMenu) -> None:
        """Adds a row of buttons for the menus that add lights, and for the one that chooses the surroundings."""
        menus = dict.fromkeys(adding, "plus") | {environment: "panorama-outline"}
        self.menu_buttons = [menu_button(menu, plain(menu.title()), icon) for menu, icon in menus.items()]
        for button, menu in zip(self.menu_buttons, menus, strict=True):
            menu.menuAction().enabledChanged.connect(button.setEnabled)
            button.setEnabled(menu.menuAction().isEnabled())
        self._column.insertLayout(0, theme.line_of(*self.menu_buttons, None, margins=(theme.GAP, 3, theme.GAP, 0)))

    @property
    def outline(self) -> Outline:
        return self._selection.outline

    def set_active(self, active: bool) -> None:
        self._is_active = active
        self._preview.want("outline", self.outline.version, wanted=active)
        self._show_document()

    def refresh(self) -> None:
        """Takes up the render process's latest answer."""
        answer = self._preview.found("outline")
        last_frame = self._preview.last_frame
        if (
            not self._is_active
            or self._preview.showing.override
            or (answer is None and last_frame and last_frame.camera)
        ):
            return
        outline, colors = answer or (Outline(), {})
        if colors != self._colors:
            self._colors = colors
            self.tree.viewport().update()
        if outline and outline.version != self.outline.version:
            self.show_outline(outline)
            self._preview.want("outline", outline.version)

    def looks_of(self, place: Place) -> Looks:
        (section, name), document = place, self._session.document
        if place == (STAGE, None):
            return Looks(section)
        if name is None:
            return Looks(f"{section} ({self.tree.count_in(section) - (section in _CHOICES):,})")
        if choice := _CHOICES.get(section):
            return Looks(name or choice.unnamed, is_marked=choice.current(document) == name)
        if section == MATERIALS:
            color = as_qt_color(self._colors.get(name) or self.outline.materials[name])
            return Looks(name or "unnamed", color, is_marked=name in self._overridden)
        if entry := document.nodes.get(self._nodes.get(place, "")):
            return Looks(name, is_visible=not entry.bypass if entry.node and entry.node.can_bypass() else None)
        return Looks(name or "unnamed", is_visible=None if name in self.outline.undrawn else name not in self._hidden)

    def choose(self, place: Place) -> None:
        """Edits a material, an object's first material or a row's node, or switches to a camera or a variant."""
        section, name = place
        if name is None:
            return
        self._preview.want("pick", wanted=False)
        if choice := _CHOICES.get(section):
            self._selection.apply(partial(choice.chosen, name=name))
        elif section == MATERIALS:
            self._selection.choose(Chosen(material=name))
        elif place in self._nodes:
            self._selection.edit_node(self._nodes[place])
        else:
            self._selection.choose(Chosen(name, *self.outline.worn.get(name, ())[:1]))
        self.tree.show_current(place)

    def toggle(self, place: Place) -> None:
        """Hides an object or a light with all that is beneath it, or bypasses a row's node, or undoes that."""
        name, outline = place.name or "", self.outline
        if node_id := self._nodes.get(place):
            self._selection.apply(lambda document: document.with_bypass(node_id, not document.nodes[node_id].bypass))
        elif name in self._hidden:
            self._selection.apply(lambda document: hiding.with_shown(document, outline, name))
        else:
            self._selection.apply(lambda document: hiding.with_hidden(document, outline, [name]))

    def show_outline(self, outline: Outline) -> None:
        self._selection.outline, self._hidden_by = outline, None
        self.tree.show_section(OBJECTS, _drawn_first(outline), outline.undrawn)
        self.tree.show_section(MATERIALS, [(name, None) for name in sorted(outline.materials, key=str.casefold)])
        for section, names in ((CAMERAS, outline.cameras), (VARIANTS, outline.variants)):
            self.tree.show_section(section, [(name, None) for name in dict.fromkeys(("", *names))] if names else [])
        self._show_document()

    def _session_changed(self, change: Change) -> None:
        if change in ("opened", "document"):
            self._show_document()
        elif change in ("selection", "scope"):
            self._show_chosen()

    def _show_document(self) -> None:
        """Shows what the document does to the scene, which needs no answer from the render process."""
        document, outline = self._session.document, self.outline
        if not self._is_active:
            return
        before, self._nodes = self._nodes, _nodes_in(document)
        own_lights = (place for name in outline.lights if (place := Place(LIGHTS, name)) not in before)
        places = dict.fromkeys([*self._nodes, *own_lights])
        for section in (STAGE, LIGHTS):
            self.tree.show_section(section, [(each.name or "", None) for each in places if each.section == section])
        if self._nodes != before:
            self._show_chosen()
        self._overridden = materials.overridden(document, outline.materials)
        if (hidden_by := hiding.hiding_nodes(document)) != self._hidden_by:
            self._hidden_by, self._hidden = hidden_by, hiding.hidden_in(document, outline)
        self.tree.viewport().update()

    def _set_filter(self, text: str) -> None:
        self.tree.set_filter(text)
        self._show_chosen()

    def _show_chosen(self) -> None:
        chosen, current = self._selection.chosen, self.tree.place_at(self.tree.currentIndex())
        if chosen and chosen.object:
            self.tree.show_current(Place(LIGHTS if current == (LIGHTS, chosen.object) else OBJECTS, chosen.object))
        elif chosen:
            self.tree.show_current(Place(MATERIALS, chosen.material))
        else:
            edited = self._session.selection[-1:]
            self.tree.show_current(next((place for place, node_id in self._nodes.items() if node_id in edited), None))

    def _open_menu(self, at: QPoint) -> None:
        place, selection = self.tree.place_at(self.tree.indexAt(at)), self._selection
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if place and place.name is not None and place.section in (OBJECTS, MATERIALS):
            self.choose(place)
            worn = self.outline.worn.get(place.name, ()) if place.section == OBJECTS else ()
            for name in worn[1:_MOST_MATERIALS_IN_MENU]:
                menu.addAction(literal(f"Edit {name}"), partial(selection.choose, Chosen(place.name, name)))
        menu.addActions(selection.actions)
        menu.popup(self.tree.viewport().mapToGlobal(at))


def _nodes_in(document: Document) -> dict[Place, str]:
    """The rows that stand for nodes, each with its node's id. There are none while a plate takes the scene's place."""
    if plate_of(document):
        return {}
    nodes = {}
    for role, title in _ON_STAGE.items():
        for node_id in (node_ids := document.ids_of(role)):
            name = f"{title} ({node_id})" if len(node_ids) > 1 else title
            nodes[Place(STAGE, f"{name}: {environment_of(document, node_id)}" if role is Role.SUN else name)] = node_id
    return nodes | {Place(LIGHTS, node_id): node_id for node_id in edits_of_type(document, "light")}


def _drawn_first(outline: Outline) -> list[Listed]:
    """The objects' rows, with those that draw nothing after their siblings that do."""
    ordered = sorted(enumerate(outline.objects), key=lambda each: each[1].name in outline.undrawn)
    rows = {old: new for new, (old, _) in enumerate(ordered)}
    return [(each.name, None if each.parent is None else rows[each.parent]) for _, each in ordered]
