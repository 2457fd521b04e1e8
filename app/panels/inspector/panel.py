"""The Inspector panel, whose form is generated from the selected node's parameter declarations."""

from __future__ import annotations

import html
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from qtpy.QtCore import QEvent, QObject, QPoint, Qt, QTimer, Signal
from qtpy.QtGui import QAction, QPalette, QResizeEvent
from qtpy.QtWidgets import (
    QApplication,
    QCheckBox,
    QFormLayout,
    QFrame,
    QLabel,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from ...editor.preview.preview import Preview
from ...editor.session.draft import Draft
from ...editor.session.session import Session
from ...editor.session.target import Target
from ...graph.document.entry import Entry, omit
from ...graph.document.model import Document
from ...graph.faults import Fault
from ...graph.nodes.keyframes import KEYFRAMES
from ...graph.nodes.names import NameParam
from ...graph.nodes.params import Param
from ...graph.nodes.ports import Socket
from ...graph.nodes.wiring import SOURCE
from .. import theme
from ..actions import literal
from ..viewport.eyedropper import Eyedropper
from .caption import Caption
from .color_field import Color
from .curve_editor import Curve, CurveTabs
from .fields import Choice, Field, File, Line, Numbers, Switch
from .list_fields import Rows
from .masking import MaskRow
from .picking import NodePicker, PickButton
from .publishing import open_menu
from .sections import Section
from .text_fields import Code, Declarations, Name
from .wheel_field import Wheel, wheel_grid

_FIELDS: dict[str, type[Field]] = {
    "color": Color,
    "bool": Switch,
    "choice": Choice,
    "path": File,
    "colors": Rows,
    "points": Rows,
    "text": Code,
    "table": Declarations,
}
_LONGEST_BESIDE = 12  # in characters; a longer name goes above its field, so as not to narrow all the fields
_MOST_MEMBERS_LISTED = 24
_EMPTY = (
    "Click a node in the graph to see its parameters, or an object in the picture to edit its material.\n\n"
    "Drag a value to change it, with Shift for fine steps, or click it to type. Its diamond sets a keyframe, "
    "and a right click publishes it as a control.\n\n"
    "Drop a preset, a glTF model, an image or a clip anywhere on the window to open it, "
    "or an HDR panorama to light the scene with it."
)
_UNKNOWN = "The renderer has not yet reported the model's own value."


class Inspector(QScrollArea):
    """Shows the last selected node's description, errors, actions and parameters.

    With nothing selected, it shows its `draft`, or else the controls of the open group or of the preset.
    """

    refused = Signal(str)  # why a typed value was refused
    action_wanted = Signal(str, str)  # the name of one of a node's actions, and the node's id
    code_panel_wanted = Signal()

    def __init__(
        self,
        session: Session,
        preview: Preview,
        eyedropper: Eyedropper,
        group_actions: Callable[[str], Sequence[QAction]],
    ) -> None:
        """`group_actions` gives the actions to offer as buttons while a group, given by its id, is selected."""
        super().__init__()
        self._group_actions = group_actions
        self.fields: dict[str, Field] = {}
        self.captions: dict[str, Caption] = {}
        self.bypass: QCheckBox | None = None
        self.curves: CurveTabs | None = None
        self.masks: MaskRow | None = None
        self.sections: dict[str, Section] = {}  # by title
        self.draft: Draft | None = None
        self._inherited: dict[str, Any] = {}  # the form's fields share it
        self._inheritor: tuple[str, Entry] | None = None  # the node that the renderer is asked about
        self._knows_inherited = False  # the renderer has answered about that node
        self._node_id: str | None = None
        self._session = session
        self._preview = preview
        self._eyedropper = eyedropper
        self._matte: Socket | None = None  # the port that a Matte button has put in the viewport
        self._matte_page: MaskRow | None = None  # the row that has that button
        self._built_for: tuple[object, ...] | None = None
        self._drafts: dict[Socket, tuple[object, str]] = {}  # for a table whose text was refused: its value, that text
        self._notes = theme.label()
        self.state = theme.label()
        self.members = theme.label()  # links to the nodes inside a group
        self.buttons: dict[str, QPushButton] = {}  # by action
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(250)

    def refresh(self, faults: Iterable[Fault], warnings: Iterable[Fault]) -> None:
        """Rebuilds the form if it does not match the selected node, and shows that node's values and problems."""
        session = self._session
        unselected = self.draft.node_id if self.draft else session.scope.group_id or session.document.controls_id
        node_id = session.selection[-1] if session.selection else unselected
        entry = None if node_id is None else self._document.nodes[node_id]
        stray_keys = _faulty_keys(entry) if entry and entry.node else []
        wanted = (
            node_id,
            entry and (entry.type, entry.node_type, bool(entry.group and session.selection)),
            self.draft,
            stray_keys,
            entry and entry.bypass and not _can_bypass(entry),
        )
        if wanted != self._built_for:
            self._built_for, self._node_id = wanted, node_id
            self._rebuild(node_id, entry, stray_keys)
            sink = self.curves and self.curves.sink
            self._preview.want("overview", wanted=False)
            self._preview.want("overview", sink, wanted=bool(sink))
        if self.masks:
            self.masks.refresh()
        if self._matte:  # later, as changing the view refreshes every panel
            QTimer.singleShot(0, self, self._follow_matte)
        self.show_values()
        if self.bypass and entry:
            self.bypass.setChecked(entry.bypass)
        if entry and (node := entry.node):
            for action in node.actions:
                self.buttons[action].setHidden(action in node.inactive())
        errors, notes = ([each.brief for each in found if each.node == node_id] for found in (faults, warnings))
        self._show_notes("\n".join((errors + notes)[:8]), theme.FAULT if errors else theme.WARNING)

    def show_values(self) -> None:
        """Updates the fields' values without rebuilding the form."""
        self._ask_what_is_inherited()
        self._take_up_inherited()
        for name, field in self.fields.items():
            is_unknown = not self._knows_inherited and field.target.can_inherit and not field.target.is_changed
            field.show_value(field.target.value)
            field.show_unknown(is_unknown)
            field.show_inactive(_UNKNOWN if is_unknown else field.target.why_inactive)
            self.captions[name].setDisabled(is_unknown)
            self.captions[name].refresh()
            if isinstance(field, Rows):  # too tall to be left in sight while it has no effect
                for widget in (field, self.captions[name]):
                    widget.setHidden(bool(field.target.why_inactive))
        if self.curves:
            self.curves.show_changes()
        for section in self.sections.values():
            section.refresh()

    def show_picture(self) -> None:
        """Updates what depends on the viewport's picture: the curves' histogram, a shown matte, inherited values."""
        if self._take_up_inherited():
            self.show_values()
        if self.curves:
            self.curves.show_colors(self._preview.found("overview"))
        if self.masks:
            self.masks.show_view(self._preview.showing.view.source)

    def show_reports(self, states: Mapping[str, str], options: Mapping[Socket, Sequence[str]]) -> None:
        """Shows the status text that the renderer reported for the node, and the names that its fields can take."""
        node_id = self._session.selection[-1] if self._session.selection else ""
        self.state.setText(states.get(node_id, ""))
        self.state.setVisible(bool(self.state.text()))
        for name, field in self.fields.items():
            if isinstance(field, Line) and (names := options.get(Socket(node_id, name))) is not None:
                field.show_options(names)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Keeps wrapped labels at their full height, as the scroll area would otherwise squeeze lines off them."""
        if isinstance(watched, QLabel) and isinstance(event, QResizeEvent):
            watched.setMinimumHeight(0)  # otherwise the old minimum would bound `heightForWidth`
            watched.setMinimumHeight(max(watched.heightForWidth(event.size().width()), 0))
        return super().eventFilter(watched, event)

    @property
    def _document(self) -> Document:
        return self.draft.within(self._session.document) if self.draft else self._session.document

    def _ask_what_is_inherited(self) -> None:
        inheritor, node_id = None, self._node_id
        entry = self._document.nodes.get(node_id) if node_id else None
        if node_id and entry and entry.node and entry.node.inheriting:
            inheritor = node_id, Entry(entry.type, omit(entry.values, {*entry.node.inheriting, KEYFRAMES}))
        if inheritor != self._inheritor:
            self._inheritor, self._knows_inherited = inheritor, False
            self._preview.want("inherited", inheritor, wanted=inheritor is not None)

    def _take_up_inherited(self) -> bool:
        """Takes the renderer's answer about what the node inherits, and returns whether that is news."""
        about, values = self._preview.found("inherited") or (None, {})
        if about is None or about != self._inheritor or (self._knows_inherited and values == self._inherited):
            return False
        if not values and (self._preview.busy or self._preview.last_frame is None):
            return False  # the node may inherit nothing, or the answer may be from before its scene was drawn
        self._inherited.clear()
        self._inherited.update(values)
        self._knows_inherited = True
        return True

    def _show_notes(self, text: str, color: str) -> None:
        if text != self._notes.text():
            self._notes.setText(text)
            theme.tint(self._notes, QPalette.ColorRole.WindowText, color)
        self._notes.setVisible(bool(text))

    def _rebuild(self, node_id: str | None, entry: Entry | None, stray_keys: list[str]) -> None:
        """Builds the form again, without losing the focus or any text that a table has refused."""
        focused = None
        had_focus = (holder := QApplication.focusWidget()) is not None and self.isAncestorOf(holder)
        for name, field in self.fields.items():
            where = Socket(field.target.node_id, name)
            focused = where if field.hasFocus() else focused
            if isinstance(field, Declarations) and field.draft is not None:
                self._drafts[where] = field.shown, field.draft
        if had_focus:
            self.setFocus()  # Qt would pass it to a field of another panel
        self._build(node_id, entry, stray_keys)
        self.show_values()
        for name, field in list(self.fields.items()):
            where = Socket(field.target.node_id, name)
            if isinstance(field, Declarations) and where in self._drafts:
                value, text = self._drafts.pop(where)
                field.restore_draft(text) if value == field.shown else None
            if where == focused:
                field.setFocus()

    def _build(self, node_id: str | None, entry: Entry | None, stray_keys: list[str]) -> None:
        page = QWidget()
        form = QFormLayout(page)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        form.setVerticalSpacing(5)
        form.setHorizontalSpacing(2)
        form.setContentsMargins(6, 6, 6, 6)
        self.fields, self.bypass, self.curves, self.masks, self._notes = {}, None, None, None, _paragraph("")
        self.state, self.captions, self.buttons, self.sections = _paragraph(""), {}, {}, {}
        self._inherited, self._knows_inherited = {}, False
        if node_id is None or entry is None:
            self.state.setParent(page)
            form.addRow(_paragraph(_EMPTY, muted=True))
            form.addRow(self._notes)
        else:
            is_preset = node_id == self._session.document.controls_id
            name = node_id if node_id == entry.type else f"{node_id} ({entry.type})"
            title = _paragraph("Controls" if is_preset else name)
            title.setFont(theme.font(15, bold=True))
            form.addRow(title)
            form.addRow(_paragraph(_description_of(self._document, node_id), muted=True))
            form.addRow(self._notes)
            form.addRow(self.state)
            for action, hint in entry.node.actions.items() if entry.node else ():
                self.buttons[action] = QPushButton(action.capitalize())
                self.buttons[action].setToolTip(theme.tooltip(hint))
                self.buttons[action].clicked.connect(partial(self._start, action, node_id))
                form.addRow(self.buttons[action])
            self._add_tools(form, node_id, entry)
            self._add_fields(form, node_id, entry)
            if entry.group and self._session.selection:
                self._add_group_buttons(form, node_id)
            for key in stray_keys[:8]:
                button = QPushButton(literal(f"Remove the faulty '{key[:24]}'"))
                button.clicked.connect(partial(self._remove_value, node_id, key))
                form.addRow(button)
        for label in page.findChildren(QLabel):
            if label.wordWrap():
                label.installEventFilter(self)
        if old := self.takeWidget():
            old.setParent(self)
            old.deleteLater()  # deferred, as one of the old page's buttons may have triggered this rebuild
        self.setWidget(page)

    def _add_tools(self, form: QFormLayout, node_id: str, entry: Entry) -> None:
        """Adds the buttons of the node's eyedroppers, and those for its mask."""
        if entry.node is None:
            return
        for label, hint in entry.node.eyedroppers.items():
            picker = NodePicker(self._session, node_id, label, self.refused.emit)
            self.buttons[label] = PickButton(self._eyedropper, node_id, hint, picker, label)
        if pickers := [self.buttons[label] for label in entry.node.eyedroppers]:
            form.addRow(theme.line_of(*pickers, margins=(0, 0, 0, 0)))
        if entry.node.masked_by:
            self.masks = MaskRow(self._session, node_id, self.refused.emit)
            self.masks.matte_wanted.connect(self._show_matte)
            self.masks.mask_added.connect(self._start_picking)
            form.addRow(self.masks)

    def _show_matte(self, port: Socket | None) -> None:
        self._matte, self._matte_page = port, self.masks
        self._preview.view(source=port, range=None)

    def _follow_matte(self) -> None:
        """Moves a shown matte on to the selected node if that is a mask, and otherwise brings the picture back."""
        row = self.masks
        is_unchanged = row is not None and row is self._matte_page and row.port == self._matte
        if self._matte != self._preview.showing.view.source:  # the user has since chosen another view
            self._matte = None
        elif self._matte and not is_unchanged:
            self._show_matte(row.own if row else None)

    def _start_picking(self) -> None:
        """Takes up the selected node's first eyedropper, if it has one."""
        for button in [each for each in self.buttons.values() if isinstance(each, PickButton)][:1]:
            button.click()

    def _add_field(self, node_id: str, entry: Entry, name: str, spec: Param) -> None:
        target = Target(self._session, node_id, name, spec, self.refused.emit, None, self.draft, self._inherited)
        line = Name if isinstance(spec, NameParam) else Line
        is_curve = spec.kind == "points" and spec.axis
        kind = line if spec.is_line else Curve if is_curve else Wheel if spec.master else _FIELDS.get(spec.kind)
        field = self.fields[name] = (kind or Numbers)(target, self._eyedropper)
        if isinstance(field, Code):
            field.panel_wanted.connect(self.code_panel_wanted)
        caption = self.captions[name] = Caption(target)
        limits = f"\nFrom {spec.range[0]:g} to {spec.range[1]:g} {spec.unit}".rstrip() + "." if spec.range else ""
        limits += (
            f" The default is {spec.default:g}." if spec.kind in ("float", "int") and not target.can_inherit else ""
        )
        for widget in (caption, field):
            widget.setToolTip(theme.tooltip(spec.doc + limits))
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(partial(self._open_menu, widget, target))
        field.setDisabled(bool(entry.group and name == SOURCE and self._session.document.link_around(node_id)))

    def _add_fields(self, form: QFormLayout, node_id: str, entry: Entry) -> None:
        document, params = self._session.document, entry.node_type.params if entry.node_type else {}
        for name, spec in params.items():
            self._add_field(node_id, entry, name, spec)
        curves = {name: field for name, field in self.fields.items() if isinstance(field, Curve)}
        wheels = {name: spec.master for name, spec in params.items() if spec.master}
        if curves:
            self.curves = CurveTabs(curves, self.captions)
            form.addRow(self.curves)
        if wheels:
            form.addRow(wheel_grid(wheels, self.fields, self.captions))
        section = None
        for name in (name for name in params if name not in (*curves, *wheels, *wheels.values())):
            if entry.node and (title := next((s.title for s in entry.node.sections if s.params[0] == name), "")):
                section = self.sections[title] = Section(title, form)
                form.addRow(section)
            spec, caption, first_row = params[name], self.captions[name], form.rowCount()
            is_tall = spec.kind in ("colors", "points", "text", "table") and not spec.is_line
            if is_tall or (len(name) > _LONGEST_BESIDE and spec.kind != "bool"):
                form.addRow(caption)
                form.addRow(self.fields[name])
            else:
                form.addRow(caption, self.fields[name])
            if section:
                section.targets.append(self.fields[name].target)
                section.rows += range(first_row, form.rowCount())
                section.show_rows()
        if node_id != document.controls_id and (entry.bypass or _can_bypass(entry)):
            self.bypass = theme.check_box()
            self.bypass.clicked.connect(partial(self._toggle_bypass, node_id))
            label = theme.label("bypass")
            label.setContentsMargins(16, 0, 0, 0)
            form.addRow(label, self.bypass)

    def _add_group_buttons(self, form: QFormLayout, group_id: str) -> None:
        """Adds links to the nodes inside a group, and buttons for what can be done with it."""
        document = self._session.document
        members = document.groups[group_id].members[:_MOST_MEMBERS_LISTED]
        links = [
            f'<a href="{index}" style="color: {theme.ACCENT}">{html.escape(document.label_of(name))}</a>'
            for index, name in enumerate(members)
        ]
        self.members = _paragraph("")
        self.members.setTextFormat(Qt.TextFormat.RichText)
        self.members.setText(f"Inside: {', '.join(links)}" if links else "")
        self.members.linkActivated.connect(lambda index: self._session.select([members[int(index)]]))
        form.addRow(self.members)
        for command in self._group_actions(group_id):
            button = self.buttons[command.iconText().rstrip("…")] = QPushButton(command.text().replace("&", ""))
            button.clicked.connect(command.trigger)
            form.addRow(button)

    def _open_menu(self, widget: QWidget, target: Target, at: QPoint) -> None:
        open_menu(self, target, widget.mapToGlobal(at))

    def _start(self, action: str, node_id: str, *_: object) -> None:
        self.action_wanted.emit(action, node_id)

    def _toggle_bypass(self, node_id: str, *_: object) -> None:
        document = self._document
        self._session.apply(document.with_bypass(node_id, not document.nodes[node_id].bypass))

    def _remove_value(self, node_id: str, key: str, *_: object) -> None:
        self._session.apply(self._session.document.without_value(node_id, key))


def _description_of(document: Document, node_id: str) -> str:
    entry, group = document.nodes[node_id], document.groups.get(node_id)
    if group is None:
        return entry.node_type.description() if entry.node_type else ""
    if group.is_preset:
        return "The preset's own controls. Click a node for its parameters, and right-click one to publish it here."
    advice = "" if group.link or group.controls else " Inside it, right-click a parameter to publish it here."
    size = "one node" if len(group.members) == 1 else f"{len(group.members)} nodes"
    return f"A group of {size}{', linked to its source' if group.link else ''}.{advice}"


def _faulty_keys(entry: Entry) -> list[str]:
    """Returns the keys of the node's stored values that have errors, so that the form can offer to remove them."""
    keys = (fault.key if fault.key in entry.values else fault.key.partition(".")[0] for fault in entry.faults)
    return [key for key in dict.fromkeys(keys) if key in entry.values]


def _can_bypass(entry: Entry) -> bool:
    return entry.node_type is not None and entry.node_type.can_bypass()


def _paragraph(text: str, *, muted: bool = False) -> QLabel:
    """Creates a word-wrapped label in which a long word does not widen the panel."""
    label = theme.label(text, muted=muted, wrap=True)
    policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    policy.setHeightForWidth(True)
    label.setSizePolicy(policy)
    label.setMinimumWidth(1)
    return label
