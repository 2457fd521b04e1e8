"""The context menu that publishes a parameter as a control, and the dialog that edits a control."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from qtpy.QtCore import QPoint, Qt
from qtpy.QtWidgets import QCheckBox, QFormLayout, QFrame, QLineEdit, QMenu, QScrollArea, QWidget

from ...editor.session.session import Session
from ...editor.session.target import Target
from ...errors import FrameloomError
from ...graph.document import controls
from ...graph.document.group import Control
from ...graph.document.model import Document
from ...graph.nodes.labels import label_of
from ...graph.nodes.ports import Socket
from ...graph.nodes.wiring import SOURCE
from .. import theme
from ..actions import literal
from ..dialogs import Form
from ..keyboard import name_controls
from ..number_field import typed_number

_TALLEST_LIST = 250
_ABOUT = "As the control goes from its minimum to its maximum, each parameter goes from its first value to its second."


def open_menu(parent: QWidget, target: Target, at: QPoint) -> None:
    """Opens the context menu of a parameter or a control, at a point on the screen."""
    session, where = target.session, Socket(target.node_id, target.name)
    document, menu = target.written_out(), QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def add(to: QMenu, text: str, edit: Callable[[], Document], done: str = "") -> None:
        def run() -> None:
            try:
                session.apply(edit())
                target.on_refused(done) if done else None
            except FrameloomError as error:
                target.on_refused(str(error))

        to.addAction(literal(text), run)

    group = document.groups.get(where.node)
    if group and where.port in group.controls and not (group.link or document.link_around(where.node)):
        menu.addAction("Edit the Control…", lambda: ControlDialog(parent, session, where).open())
        add(menu, "Remove the Control", partial(controls.without_control, document, where))
    for holder in (
        [] if group and (group.is_preset or where.port == SOURCE) else controls.holders_for(document, where.node)
    ):
        owner = f"the Group {document.label_of(holder)}" if holder else "the Preset"
        declared = document.groups[found].controls if (found := holder or document.controls_id) else {}
        if driver := next((name for name, control in declared.items() if where in control.drives), None):
            control = Socket(found or "", driver)
            menu.addAction(literal(f"Edit Its Control {driver}…"), partial(_edit, parent, session, control))
            add(menu, f"Stop {driver} Driving It", partial(controls.without_drive, document, control, where))
            continue
        place = f"Select {holder} to see it." if holder else "Click an empty part of the graph to see it."
        publish = partial(controls.published, document, holder, where)
        done = f"A new control drives {target.label}. {place}"
        add(menu, f"Publish as a Control of {owner}", lambda run=publish: run()[0], done)  # type: ignore[misc]
        if fitting := [name for name, control in declared.items() if controls.can_join(control, target.spec)]:
            submenu = menu.addMenu(literal(f"Drive It by a Control of {owner}"))
            for name in fitting:
                done = f"{name} now drives {where}. Edit the control to choose the values between which it does."
                add(submenu, name, partial(controls.with_drive, document, Socket(found or "", name), where), done)
    menu.addSeparator()
    reset = "Remove the Override" if target.can_inherit else "Reset to the Default"
    menu.addAction(reset, target.reset).setEnabled(target.is_changed)
    menu.popup(at)


def _edit(parent: QWidget, session: Session, control: Socket) -> None:
    ControlDialog(parent, session, control).open()


class ControlDialog(Form):
    """Edits a control's name, description and range, and the values that it drives each parameter between."""

    def __init__(self, parent: QWidget, session: Session, where: Socket) -> None:
        self._session, self._where = session, where
        self._control = control = session.document.groups[where.node].controls[where.port]
        self._is_ranged = None not in control.drives.values()
        super().__init__(parent, "Edit a Control", _ABOUT if self._is_ranged else "")
        spec = control.spec
        self.name, self.doc, self.unit = QLineEdit(where.port), QLineEdit(spec.doc), QLineEdit(spec.unit)
        self.label = QLineEdit(spec.label, placeholderText=label_of(where.port))
        self.doc.setCursorPosition(0)
        self.limits = [QLineEdit(f"{end:.10g}") for end in spec.range or ()] if self._is_ranged else []
        self.ends = {
            target: [QLineEdit(_as_text(end)) for end in ends] for target, ends in control.drives.items() if ends
        }
        self.as_default = QCheckBox("Make its present value the default")
        rows: list[tuple[str, QWidget]] = [("Name", self.name), ("Label", self.label), ("Description", self.doc)]
        if self._is_ranged:
            rows += [("Unit", self.unit), ("Minimum, maximum", _pair(self.limits))]
        passed_on = theme.label(f"It sets {', '.join(map(str, control.drives))}.", muted=True, wrap=True)
        is_own = session.document.groups[where.node].is_preset  # whose present value is always saved as the default
        self.lay_out(
            rows, self._list_of_ends() if self._is_ranged else passed_on, *([] if is_own else [self.as_default])
        )

    def _list_of_ends(self) -> QWidget:
        """Lists each driven parameter with its two values, in an area that scrolls, as there may be dozens."""
        page, area = QWidget(), QScrollArea(widgetResizable=True)
        form = QFormLayout(page)
        form.setContentsMargins(0, 0, 0, 0)
        for target, fields in self.ends.items():
            form.addRow(theme.label(str(target)[:40]), pair := _pair(fields))
            name_controls(pair, str(target))
        area.setWidget(page)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setFixedHeight(min(page.sizeHint().height(), _TALLEST_LIST))
        self.setMinimumWidth(480)
        return area

    def accept(self) -> None:
        try:
            name = "_".join(self.name.text().split())
            self._session.apply(controls.with_control(self._session.document, self._where, self._typed(), name or " "))
        except (ValueError, FrameloomError) as error:
            self.refuse(str(error))
            return
        super().accept()

    def _typed(self) -> Control:
        control, present = self._control, self._session.document.nodes[self._where.node].setting_of(self._where.port)[0]
        default = present if self.as_default.isChecked() else control.spec.default
        if self._is_ranged:
            low, high = (typed_number(field.text(), self.unit.text()) for field in self.limits)
            ends = {target: [_from_text(field.text()) for field in fields] for target, fields in self.ends.items()}
            control = controls.ranged_control(ends, low, high, min(max(default, low), high))
        else:
            control = replace(control, spec=replace(control.spec, default=default))
        label, doc, unit = (field.text().strip() for field in (self.label, self.doc, self.unit))
        return replace(control, spec=replace(control.spec, label=label, doc=doc, unit=unit))


def _pair(fields: list[QLineEdit]) -> QWidget:
    for field, name in zip(fields, ("from", "to"), strict=True):
        field.setAccessibleName(name)
    widget = QWidget()
    widget.setLayout(theme.line_of(*fields, margins=(0, 0, 0, 0)))
    return widget


def _as_text(end: object) -> str:
    if isinstance(end, list | tuple):
        return " ".join(map(_as_text, end))
    return f"{end:.10g}" if isinstance(end, int | float) else str(end)


def _from_text(text: str) -> object:
    """Reads a number, several with spaces between them, or a colour such as #ff8000."""
    if text.strip().startswith("#"):
        return text.strip()
    numbers = [typed_number(word.strip(",;"), "") for word in text.split() or [""]]
    return numbers if len(numbers) > 1 else numbers[0]
