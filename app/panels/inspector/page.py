"""The inspector's pages: one node's parameters, or the main ones of every node of the finish."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from qtpy.QtCore import QPoint, Qt
from qtpy.QtWidgets import QLayout, QVBoxLayout, QWidget

from ...editor.layout.scope import title_of
from ...editor.session.draft import Draft
from ...editor.session.session import Session
from ...editor.session.target import Target
from ...graph.document.model import Document
from ...graph.document.order import find_cycle, in_order
from ...graph.formats.frames import frame_ids
from ...graph.nodes.names import NameParam
from ...graph.nodes.node import Node
from ...graph.nodes.params import Param
from ...graph.nodes.traits import Role
from ...graph.nodes.wiring import SOURCE
from .. import theme
from ..keyboard import name_controls
from ..viewport.eyedropper import Eyedropper
from .caption import Caption
from .color_field import Color
from .curve_editor import Curve, CurveTabs
from .fields import Choice, Field, File, Line, Numbers, Switch
from .list_fields import Rows
from .publishing import open_menu
from .sections import Row, Section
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
_WIDEST_CAPTION = 21  # in average characters; a longer one goes above its field, so as not to narrow all the fields
_MOST_NODES, _MOST_PARAMS = 12, 3  # on the page for the whole finish


class Page(QWidget):
    """A column of fields. `fields` and `captions` are by parameter, or by "node.parameter" for several nodes."""

    def __init__(
        self, session: Session, eyedropper: Eyedropper, on_refused: Callable[[str], None], draft: Draft | None
    ) -> None:
        super().__init__()
        self.fields: dict[str, Field] = {}
        self.captions: dict[str, Caption] = {}
        self.rows: list[Row] = []  # those above the first section
        self.sections: dict[str, Section] = {}  # by title
        self.curves: CurveTabs | None = None
        self.inherited: dict[str, Any] = {}  # the fields share it
        self._session, self._eyedropper, self._on_refused, self._draft = session, eyedropper, on_refused, draft
        self._beside: list[Caption] = []
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(*[theme.MARGIN - 2] * 4)
        self._column.setSpacing(theme.GAP)

    def add(self, *members: QWidget | QLayout) -> None:
        for member in members:
            self._column.addLayout(member) if isinstance(member, QLayout) else self._column.addWidget(member)

    def add_node(self, node_id: str, node_type: type[Node]) -> None:
        """Adds all of a node's parameters: its curves and wheels, then those of no section, and then the sections."""
        params = node_type.params
        for name, spec in params.items():
            self._make_field(name, node_id, name, spec)
        curves = {name: field for name, field in self.fields.items() if isinstance(field, Curve)}
        wheels = {name: spec.master for name, spec in params.items() if spec.master}
        if curves:
            self.curves = CurveTabs(curves, self.captions)
            self.add(self.curves)
        if wheels:
            self.add(wheel_grid(wheels, self.fields, self.captions))
        in_rows = [name for name in params if name not in (*curves, *wheels, *wheels.values())]
        self.rows = [self._row(name) for name in in_rows if name not in _in_sections(node_type)]
        self.add(*self.rows)
        for section in node_type.sections:
            self._add_section(section.title, [name for name in section.params if name in in_rows], section.is_folded)

    def add_summary(self, node_ids: Iterable[str]) -> None:
        """Adds a section for each node, with its first few parameters."""
        for node_id in node_ids:
            node_type = self._session.document.nodes[node_id].node_type
            assert node_type is not None
            params = _main_params(node_type)
            for name, spec in params.items():
                self._make_field(f"{node_id}.{name}", node_id, name, spec)
            title = title_of(self._session.document, node_id)
            self._add_section(node_id if title in self.sections else title, [f"{node_id}.{name}" for name in params])

    def finish(self, opened: dict[str, bool]) -> None:
        """Lines the fields up, once all have been added. `opened` keeps, by title, the sections that the user folds."""
        for title, section in self.sections.items():
            section.open_as_asked(opened[title]) if title in opened else None
            section.clicked.connect(partial(_note_state, opened, section))
        width = max((caption.sizeHint().width() for caption in self._beside), default=0)
        for caption in self._beside:
            caption.set_width(width)
        self._column.addStretch(1)

    def _add_section(self, title: str, keys: list[str], is_folded: bool = False) -> None:
        section = self.sections[title] = Section(title, is_folded=is_folded)
        for key in keys:
            section.add(self._row(key))
        self._column.addSpacing(2)
        self.add(section, section.body)

    def _row(self, key: str) -> Row:
        caption, field = self.captions[key], self.fields[key]
        spec = field.target.spec
        is_long = caption.sizeHint().width() > _WIDEST_CAPTION * self.fontMetrics().averageCharWidth()
        is_tall = spec.kind in ("colors", "points", "text", "table") and not spec.is_line
        is_stacked = is_tall or spec.kind in ("color", "vector") or (is_long and spec.kind != "bool")
        self._beside += [] if is_stacked or is_long else [caption]
        return Row(caption, field, is_stacked=is_stacked)

    def _make_field(self, key: str, node_id: str, name: str, spec: Param) -> None:
        document = self._session.document
        target = Target(self._session, node_id, name, spec, self._on_refused, None, self._draft, self.inherited)
        line = Name if isinstance(spec, NameParam) else Line
        is_curve = spec.kind == "points" and spec.axis
        kind = line if spec.is_line else Curve if is_curve else Wheel if spec.master else _FIELDS.get(spec.kind)
        kind = Choice if spec.counts else kind
        field = self.fields[key] = (kind or Numbers)(target, self._eyedropper)
        caption = self.captions[key] = Caption(target)
        for widget in (caption, field):
            name_controls(widget, target.label)
            widget.setToolTip(tooltip_of(target))
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(partial(self._open_menu, widget, target))
        field.setDisabled(bool(node_id in document.groups and name == SOURCE and document.link_around(node_id)))

    def _open_menu(self, widget: QWidget, target: Target, at: QPoint) -> None:
        open_menu(self.window(), target, widget.mapToGlobal(at))


def tooltip_of(target: Target) -> str:
    """Returns a parameter's key as a preset writes it, its description and its range."""
    spec = target.spec
    limits = f"\nFrom {spec.range[0]:g} to {spec.range[1]:g} {spec.unit}".rstrip() + "." if spec.range else ""
    limits += f" The default is {spec.default:g}." if spec.kind in ("float", "int") and not target.can_inherit else ""
    return theme.tooltip(spec.doc + limits, key=target.key)


def summarised_nodes(document: Document) -> list[str]:
    """Returns the ids of the finish's nodes and groups that have parameters to offer, in the order that they run."""
    drawn = document.upstream(document.ids_of(Role.OUTPUT)) - frame_ids(document)
    ordered = [] if find_cycle(document) else in_order(document, drawn)
    outermost = ([node_id, *document.around(node_id)][-1] for node_id in ordered)
    entries = {node_id: document.nodes[node_id] for node_id in outermost}
    return [
        node_id
        for node_id, entry in entries.items()
        if entry.node and entry.traits.role is None and _main_params(type(entry.node))
    ][:_MOST_NODES]


def _note_state(opened: dict[str, bool], section: Section, *_: object) -> None:
    opened[section.text()] = section.isChecked()


def _in_sections(node_type: type[Node]) -> set[str]:
    return {name for section in node_type.sections for name in section.params}


def _main_params(node_type: type[Node]) -> Mapping[str, Param]:
    """The first few parameters of no section that take only one row."""
    left_out = _in_sections(node_type)
    plain = ("float", "int", "choice", "bool")
    main = [(name, spec) for name, spec in node_type.params.items() if spec.kind in plain and name not in left_out]
    return dict(main[:_MOST_PARAMS])
