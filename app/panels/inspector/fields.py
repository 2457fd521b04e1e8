"""The inspector's widgets for numbers, switches, choices, names and files."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from qtpy.QtCore import Qt
from qtpy.QtGui import QColor, QPaintEvent, QResizeEvent, QWheelEvent
from qtpy.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QMenu,
    QPushButton,
    QStyle,
    QStyleOptionButton,
    QStylePainter,
    QWidget,
)

from ...editor.session.target import Target
from ...media.color import linear_to_srgb
from ...media.footage import FOOTAGE_SUFFIXES
from .. import theme
from ..actions import literal
from ..dialogs import ask_for_file, ask_for_sequence
from ..number_field import NumberField
from ..viewport.eyedropper import Eyedropper


class Field(QWidget):
    """The base of the widgets that edit one parameter, through its `Target`."""

    def __init__(self, target: Target, eyedropper: Eyedropper) -> None:
        super().__init__()
        self.target = target
        self.eyedropper = eyedropper
        self.row = QHBoxLayout()
        self.column = theme.stack(self, self.row)  # for whatever goes beneath the row
        self.why_inactive = ""  # why the parameter has no effect at present, if it has none
        self._cover: QLabel | None = None
        self.row.setSpacing(2)
        self.build()

    def build(self) -> None:
        """Creates the child widgets and adds them to `row`."""
        raise NotImplementedError

    def show_value(self, value: Any) -> None:
        """Displays a value without editing the document."""
        raise NotImplementedError

    def show_unknown(self, is_unknown: bool) -> None:
        """Covers the field while its value is not known, or uncovers it."""
        if is_unknown and not self._cover:
            self._cover = theme.label("…", muted=True)
            self._cover.setParent(self)
            self._cover.setAutoFillBackground(True)
            self._cover.resize(self.size())
        if self._cover:
            self._cover.setVisible(is_unknown)
            self.setDisabled(is_unknown)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._cover:
            self._cover.resize(event.size())


class Numbers(Field):
    """Edits one number, or the components of a point or a vector."""

    def build(self) -> None:
        target, count = self.target, {"float": 1, "int": 1, "vec2": 2, "points": 2}.get(self.target.spec.kind, 3)
        specs = [target.spec.across, *[target.spec] * (count - 1)]
        prefixes = [""] if count == 1 else target.components
        self.numbers = [
            NumberField(spec, show_unit=count == 1 or spec.axis is not None, widths=count, prefix=prefix)
            for spec, prefix in zip(specs, prefixes, strict=False)
        ]
        for index, number in enumerate(self.numbers):
            number.dragged.connect(partial(self._change, Target.preview, index))
            number.entered.connect(partial(self._change, Target.set, index))
            number.released.connect(target.session.commit)
            number.cancelled.connect(target.session.cancel)
            number.refused.connect(lambda cause: target.on_refused(f"{target.label}: {cause}"))
            number.reset.connect(target.reset)
            self.row.addWidget(number)

    def show_value(self, value: Any) -> None:
        for number, component in zip(self.numbers, value if isinstance(value, tuple) else [value], strict=True):
            number.show_value(component)

    def _change(self, send: Callable[[Target, Any], None], index: int, number: float) -> None:
        values = tuple(number if place == index else field.value for place, field in enumerate(self.numbers))
        send(self.target, values if len(values) > 1 else number)


def as_qt_color(linear: tuple[float, float, float]) -> QColor:
    """Converts a linear RGB colour to an sRGB QColor, clamped to the displayable range."""
    return QColor.fromRgbF(*np.clip(linear_to_srgb(np.array(linear)), 0, 1).tolist())


class Switch(Field):
    """Edits a boolean with a check box."""

    def build(self) -> None:
        self.box = QCheckBox()
        self.box.clicked.connect(lambda: self.target.set(self.box.isChecked()))
        self.row.addWidget(self.box)

    def show_value(self, value: Any) -> None:
        self.box.setChecked(value)


class _ComboBox(QComboBox):
    """Leaves the wheel to the inspector, so that scrolling past it changes no value."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Choice(Field):
    """Edits a parameter that has fixed choices with a combo box."""

    def build(self) -> None:
        self.box = _ComboBox()
        spec = self.target.spec
        self.box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for word in spec.choices:
            self.box.addItem(spec.choice_label(word), word)
            self.box.setItemData(self.box.count() - 1, theme.tooltip("", key=word), Qt.ItemDataRole.ToolTipRole)
        for count in spec.counts:
            self.box.addItem(str(count), count)
        self.box.view().setMinimumWidth(self.box.view().sizeHintForColumn(0) + 30)
        self.box.activated.connect(lambda: self.target.set(self.box.currentData()))
        self.row.addWidget(self.box)

    def show_value(self, value: Any) -> None:
        self.box.setCurrentIndex(self.box.findData(value))


class Line(Field):
    """Edits one line of text, which is typed or chosen from the names that the scene offers."""

    def build(self) -> None:
        self._shown: tuple[str, ...] = ()
        self.box, self.editor = _ComboBox(), QLineEdit()
        self.box.setLineEdit(self.editor)
        self.box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.box.textActivated.connect(self._apply)
        self.editor.editingFinished.connect(
            lambda: self._apply(self.editor.text()) if self.editor.isModified() else None
        )
        self.row.addWidget(self.box)

    def show_value(self, value: Any) -> None:
        if not self.editor.isModified():
            self.box.setEditText(value)

    def show_options(self, names: Sequence[str]) -> None:
        """Sets the names in the drop-down list, and keeps any text that has been typed."""
        if tuple(names) != self._shown:
            self._shown, typed = tuple(names), self.editor.text()
            self.box.clear()
            self.box.addItems(["", *names] if names else [])
            self.box.setEditText(typed)

    def _apply(self, text: str) -> None:
        self.editor.setModified(False)
        self.target.set(text.strip())


class _FileButton(QPushButton):
    """A menu button that leaves out the middle of a name that is too long for it."""

    def shown_text(self) -> str:
        room = self.width() - self.style().pixelMetric(QStyle.PixelMetric.PM_MenuButtonIndicator) - 12
        return self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideMiddle, room, Qt.TextFlag.TextShowMnemonic
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionButton()
        self.initStyleOption(option)
        option.text = self.shown_text()
        QStylePainter(self).drawControl(QStyle.ControlElement.CE_PushButton, option)


class File(Field):
    """Edits a path with a button whose menu offers a file dialog and the built-in choices."""

    def build(self) -> None:
        self.button = _FileButton()
        self.button.setMinimumWidth(60)
        menu = QMenu(self)
        menu.addAction("Choose a File…", self._browse)
        if self.target.spec.suffixes == FOOTAGE_SUFFIXES:
            menu.addAction("Choose a Sequence…", self._browse_for_sequence)
        for name in self.target.spec.choices or ("",):
            menu.addAction(name or "None", partial(self.target.set, name))
        self.button.setMenu(menu)
        self.row.addWidget(self.button)

    def show_value(self, value: Any) -> None:
        self.button.setText(literal(Path(value).name) or "None")
        self.button.setToolTip(theme.tooltip(value))

    def _browse(self) -> None:
        spec, value = self.target.spec, self.target.value
        if path := ask_for_file(
            self, "Choose a File", value if spec.is_file(value) else "", {"Supported files": spec.suffixes}
        ):
            self.target.set(str(path))

    def _browse_for_sequence(self) -> None:
        if pattern := ask_for_sequence(self, str(Path(self.target.value).parent)):
            self.target.set(str(pattern))
