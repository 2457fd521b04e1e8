"""The Inspector panel, whose form is generated from the selected node's parameter declarations."""

from __future__ import annotations

import html
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from qtpy.QtCore import Qt, QTimer, Signal
from qtpy.QtGui import QAction, QPalette
from qtpy.QtWidgets import QApplication, QFrame, QLabel, QPushButton, QScrollArea, QToolButton

from ...editor.layout.scope import title_of
from ...editor.preview.preview import Preview
from ...editor.session.draft import Draft
from ...editor.session.inactivity import Source, inactive_params, why_node_is_inactive
from ...editor.session.session import Session
from ...graph.document.entry import Entry, omit
from ...graph.document.model import Document
from ...graph.faults import Fault
from ...graph.nodes.keyframes import KEYFRAMES
from ...graph.nodes.ports import Socket
from .. import theme
from ..actions import button_for, literal, make_action
from ..viewport.eyedropper import Eyedropper
from .caption import Caption
from .curve_editor import CurveTabs
from .fields import Field, Line
from .list_fields import Rows
from .masking import MaskRow
from .page import Page, summarised_nodes
from .picking import NodePicker, PickButton
from .sections import Section, dim, paragraph, show_reasons
from .text_fields import Code, Declarations

_MOST_MEMBERS_LISTED = 24
_UNSELECTED = "Click a node to see all its parameters. Right-click a parameter to publish it here, as a control."
_HOW_TO_EDIT = "Drag a value to change it, with Shift for fine steps, or click it to type. Its diamond sets a keyframe."
_UNKNOWN = "The renderer has not yet reported the model's own value."


class Inspector(QScrollArea):
    """Shows the last selected node's description, errors, actions and parameters.

    With nothing selected, it shows its `draft`, or else the controls of the open group or of the preset. A preset that
    has none shows the main parameters of its finish.
    """

    refused = Signal(str)  # why a typed value was refused
    action_wanted = Signal(str, str)  # the name of one of a node's actions, and the node's id
    code_panel_wanted = Signal()
    manual_wanted = Signal(object)  # the node type to read about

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
        self._page = Page(session, eyedropper, self.refused.emit, None)
        self.bypass: QToolButton | None = None
        self.masks: MaskRow | None = None
        self.draft: Draft | None = None
        self._opened: dict[str, dict[str, bool]] = {}  # the sections that the user has opened or folded, by node type
        self._source = Source()
        self._viewed: Socket | str | None = None  # what the viewport shows in place of the output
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
        self.reason = QLabel(self._page)  # why the whole node has no effect
        self.state = theme.label()
        self.members = theme.label()  # links to the nodes inside a group
        self.buttons: dict[str, QPushButton] = {}  # by action
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(250)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAccessibleName("Inspector")

    @property
    def fields(self) -> dict[str, Field]:
        return self._page.fields

    @property
    def captions(self) -> dict[str, Caption]:
        return self._page.captions

    @property
    def sections(self) -> dict[str, Section]:
        return self._page.sections

    @property
    def curves(self) -> CurveTabs | None:
        return self._page.curves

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
            [
                (name, self._document.nodes[name].node_type)
                for name in ([] if entry else summarised_nodes(self._document))
            ],
            None if session.selection or self.draft else session.title,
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
        self._show_reason()
        self.show_values()
        if self.bypass and entry:
            self.bypass.defaultAction().setChecked(entry.bypass)
        if entry and (node := entry.node):
            for action in node.actions:
                self.buttons[action].setHidden(action in node.inactive())
        errors, notes = ([each.brief for each in found if each.node == node_id] for found in (faults, warnings))
        self._show_notes("\n".join((errors + notes)[:8]), theme.FAULT if errors else theme.WARNING)

    def show_values(self) -> None:
        """Updates the fields' values without rebuilding the form."""
        self._ask_what_is_inherited()
        self._take_up_inherited()
        document, page = self._document, self._page
        whole = self.reason.text()
        shown = {field.target.node_id for field in self.fields.values()}
        inactive = {name: inactive_params(document, name, self._session.time, self._source) for name in shown}
        for key, field in self.fields.items():
            target = field.target
            is_unknown = not self._knows_inherited and target.can_inherit and not target.is_changed
            own = inactive[target.node_id].get(target.name, "")
            bypassed = "The node is bypassed." * document.nodes[target.node_id].bypass
            field.show_value(target.value)
            field.show_unknown(is_unknown)
            field.why_inactive = _UNKNOWN if is_unknown else whole or bypassed or own
            field.setAccessibleDescription(field.why_inactive)
            self.captions[key].setDisabled(is_unknown)
            self.captions[key].refresh()
            for widget in (field, self.captions[key]):
                dim(widget, bool(field.why_inactive) and not is_unknown)
            if isinstance(field, Rows):  # too tall to be left in sight while it has no effect
                field.setHidden(bool(own))
        if self.curves:
            self.curves.show_changes()
        for rows in (page.rows, *(section.rows for section in page.sections.values())):
            show_reasons(rows, except_for=whole or _UNKNOWN)
        for section in page.sections.values():
            section.refresh()

    def open_quality(self) -> None:
        """Opens the sections whose parameters trade quality for time."""
        for section in self.sections.values():
            if any(row.field.target.spec.quality for row in section.rows):
                section.setChecked(True)

    def show_picture(self) -> None:
        """Updates what depends on the viewport's picture: the curves' histogram, a shown matte, inherited values."""
        frame, before = self._preview.last_frame, (self._source, self._viewed)
        self._viewed = self._preview.showing.view.source
        if frame and not self._preview.showing.override:
            self._source = Source(frame.hdr_source, frame.has_own_tone_mapping)
        if self._take_up_inherited() or (self._source, self._viewed) != before:
            self._show_reason()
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
        if about is None or about != self._inheritor or (self._knows_inherited and values == self._page.inherited):
            return False
        if not values and (self._preview.busy or self._preview.last_frame is None):
            return False  # the node may inherit nothing, or the answer may be from before its scene was drawn
        self._page.inherited.clear()
        self._page.inherited.update(values)
        self._knows_inherited = True
        return True

    def _show_reason(self) -> None:
        """Says why the whole node has no effect. That takes a walk of the graph, so no edit of a value asks it."""
        document, node_id = self._document, self._node_id or ""
        viewed = self._viewed if isinstance(self._viewed, Socket) else None
        self.reason.setText(why_node_is_inactive(document, node_id, viewed) if node_id in document.nodes else "")
        self.reason.setVisible(bool(self.reason.text()))

    def _show_notes(self, text: str, color: str) -> None:
        text = text and f"{'Error' if color == theme.FAULT else 'Warning'}: {text}"
        if text != self._notes.text():
            self._notes.setText(text)
            theme.tint(self._notes, QPalette.ColorRole.WindowText, color)
        self._notes.setVisible(bool(text))

    def _rebuild(self, node_id: str | None, entry: Entry | None, stray_keys: list[str]) -> None:
        """Builds the form again, without losing the focus or any text that a table has refused."""
        focused = None
        had_focus = (holder := QApplication.focusWidget()) is not None and self.isAncestorOf(holder)
        for field in self.fields.values():
            where = Socket(field.target.node_id, field.target.name)
            focused = where if field.hasFocus() else focused
            if isinstance(field, Declarations) and field.draft is not None:
                self._drafts[where] = field.shown, field.draft
        if had_focus:
            self.setFocus()  # Qt would pass it to a field of another panel
        self._build(node_id, entry, stray_keys)
        self.show_values()
        for field in list(self.fields.values()):
            where = Socket(field.target.node_id, field.target.name)
            if isinstance(field, Declarations) and where in self._drafts:
                value, text = self._drafts.pop(where)
                field.restore_draft(text) if value == field.shown else None
            if where == focused:
                field.setFocus()

    def _build(self, node_id: str | None, entry: Entry | None, stray_keys: list[str]) -> None:
        page = self._page = Page(self._session, self._eyedropper, self.refused.emit, self.draft)
        self._notes, self.state, self.reason = paragraph(), paragraph(), paragraph()
        self.bypass, self.masks, self.buttons, self._knows_inherited = None, None, {}, False
        self._add_heading(node_id, entry)
        page.add(self._notes, self.reason, self.state)
        if node_id is None or entry is None:
            page.add_summary(summarised_nodes(self._document))
        else:
            self._add_tools(node_id, entry)
            if entry.node_type:
                page.add_node(node_id, entry.node_type)
            if entry.group and self._session.selection:
                self._add_group_buttons(node_id)
            for key in stray_keys[:8]:
                button = QPushButton(literal(f"Remove the faulty '{key[:24]}'"))
                button.clicked.connect(partial(self._remove_value, node_id, key))
                page.add(button)
        for field in self.fields.values():
            if isinstance(field, Code):
                field.panel_wanted.connect(self.code_panel_wanted)
        page.finish(self._opened.setdefault(entry.type if entry else "", {}))
        if self.fields and not (self._session.selection or self.draft):
            page.add(paragraph(_HOW_TO_EDIT, muted=True))
        if old := self.takeWidget():
            old.setParent(self)
            old.deleteLater()  # deferred, as one of the old page's buttons may have triggered this rebuild
        self.setWidget(page)

    def _add_heading(self, node_id: str | None, entry: Entry | None) -> None:
        """Adds the node's title, its buttons for bypassing and for the manual, and its description."""
        page, document = self._page, self._document
        self.title = paragraph()
        self.title.setFont(theme.heading("").font())
        line = theme.line_of(margins=(2, 0, 0, 0))
        line.addWidget(self.title, 1)
        page.add(line)
        if node_id is None or entry is None or node_id == document.controls_id:
            self.title.setText(self._session.title)
            page.add(paragraph(_UNSELECTED, muted=True))
            return
        self.title.setText(title_of(document, node_id))
        self.title.setToolTip(theme.tooltip(f"A node of the type {entry.type}.", key=f"[nodes.{node_id}]"))
        if entry.bypass or _can_bypass(entry):
            bypass = make_action(page, "Bypass", partial(self._toggle_bypass, node_id), icon="eye-off-outline")
            bypass.setCheckable(True)
            self.bypass = button_for(bypass, about="Bypass: leaves the node out, to see what it does (M in the graph)")
            line.addWidget(self.bypass)
        if entry.node_type:
            read = partial(self.manual_wanted.emit, entry.node_type)
            self.manual = button_for(make_action(page, "This Node in the Manual", read, icon="help-circle-outline"))
            line.addWidget(self.manual)
        page.add(paragraph(_description_of(document, node_id), muted=True))

    def _add_tools(self, node_id: str, entry: Entry) -> None:
        """Adds the buttons of the node's actions and eyedroppers, and those for its mask."""
        if entry.node is None:
            return
        for action, hint in entry.node.actions.items():
            self.buttons[action] = QPushButton(action.capitalize())
            self.buttons[action].setToolTip(theme.tooltip(hint))
            self.buttons[action].clicked.connect(partial(self._start, action, node_id))
            self._page.add(self.buttons[action])
        for label, hint in entry.node.eyedroppers.items():
            picker = NodePicker(self._session, node_id, label, self.refused.emit)
            self.buttons[label] = PickButton(self._eyedropper, node_id, hint, picker, label)
        if pickers := [self.buttons[label] for label in entry.node.eyedroppers]:
            self._page.add(theme.line_of(*pickers, margins=(0, 0, 0, 0)))
        if entry.node.masked_by:
            self.masks = MaskRow(self._session, node_id, self.refused.emit)
            self.masks.matte_wanted.connect(self._show_matte)
            self.masks.mask_added.connect(self._start_picking)
            self._page.add(self.masks)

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

    def _add_group_buttons(self, group_id: str) -> None:
        """Adds links to the nodes inside a group, and buttons for what can be done with it."""
        document = self._session.document
        members = document.groups[group_id].members[:_MOST_MEMBERS_LISTED]
        links = [f'<a href="{index}">{html.escape(title_of(document, name))}</a>' for index, name in enumerate(members)]
        self.members = paragraph()
        theme.allow_links(self.members, "Nodes in the group")
        self.members.setText(f"Inside: {', '.join(links)}" if links else "")
        self.members.linkActivated.connect(lambda index: self._session.select([members[int(index)]]))
        self._page.add(self.members)
        for command in self._group_actions(group_id):
            button = self.buttons[command.iconText().rstrip("…")] = QPushButton(command.text().replace("&", ""))
            button.clicked.connect(command.trigger)
            self._page.add(button)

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
    advice = "" if group.link or group.controls else " Inside it, right-click a parameter to publish it here."
    size = "one node" if len(group.members) == 1 else f"{len(group.members)} nodes"
    return f"A group of {size}{', linked to its source' if group.link else ''}.{advice}"


def _faulty_keys(entry: Entry) -> list[str]:
    """Returns the keys of the node's stored values that have errors, so that the form can offer to remove them."""
    keys = (fault.key if fault.key in entry.values else fault.key.partition(".")[0] for fault in entry.faults)
    return [key for key in dict.fromkeys(keys) if key in entry.values]


def _can_bypass(entry: Entry) -> bool:
    return entry.node_type is not None and entry.node_type.can_bypass()
