"""The editor's widget style: Fusion's metrics and behaviour, drawn flat."""

from __future__ import annotations

from qtpy.QtCore import QPointF, QRect, QRectF, Qt
from qtpy.QtGui import QColor, QPainter, QPalette, QPen, QPolygonF
from qtpy.QtWidgets import (
    QApplication,
    QProxyStyle,
    QStyle,
    QStyleOption,
    QStyleOptionComplex,
    QStyleOptionSlider,
    QStyleOptionTab,
    QStyleOptionToolButton,
    QToolTip,
    QWidget,
)

from . import icons, theme
from .keyboard import KeyWatcher

_Primitive, _Control, _State = QStyle.PrimitiveElement, QStyle.ControlElement, QStyle.StateFlag
_Role = QPalette.ColorRole
_NOT_DRAWN = (
    _Primitive.PE_FrameTabBarBase,
    _Primitive.PE_FrameStatusBarItem,
    _Primitive.PE_FrameFocusRect,
    _Primitive.PE_FrameMenu,
)
_COLORS = {
    theme.TEXT: (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.HighlightedText, _Role.ToolTipText),
    theme.RAISED: (_Role.ToolTipBase,),
    theme.BACKDROP: (_Role.Base,),
    theme.STRIPE: (_Role.AlternateBase,),
    theme.FILL: (_Role.Highlight,),
    theme.MUTED: (_Role.PlaceholderText,),
    theme.LINK: (_Role.Link, _Role.LinkVisited),
}


def apply(application: QApplication) -> None:
    """Gives the application its style, palette, icon and focus ring. A style sheet would slow every widget down."""
    if isinstance(application.style(), Flat):
        return
    application.setStyle(Flat("Fusion"))
    palette = QPalette(QColor(theme.RAISED), QColor(theme.PANEL))
    for color, roles in _COLORS.items():
        for role in roles:
            palette.setColor(role, QColor(color))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(theme.DISABLED))
    application.setPalette(palette)
    QToolTip.setPalette(palette)
    KeyWatcher(application)
    application.setWindowIcon(icons.application_icon())


class Flat(QProxyStyle):
    """Draws buttons, fields, tabs and scroll bars without Fusion's gradients and outlines.

    It overrides only painting. Qt asks for metrics far more often, and for icons from other threads.
    """

    def drawPrimitive(
        self, element: QStyle.PrimitiveElement, option: QStyleOption, painter: QPainter, widget: QWidget | None = None
    ) -> None:
        if element in (_Primitive.PE_PanelButtonCommand, _Primitive.PE_PanelButtonTool):
            _paint_button(option, painter)
        elif element == _Primitive.PE_IndicatorCheckBox:
            _paint_check_box(option, painter)
        elif element == _Primitive.PE_FrameLineEdit:
            edge = theme.ACCENT if option.state & _State.State_HasFocus else theme.LINE
            theme.paint_box(painter, QRectF(option.rect), None, edge)
        elif element == _Primitive.PE_IndicatorDockWidgetResizeHandle:
            is_pointed_at = option.state & _State.State_MouseOver
            painter.fillRect(option.rect, QColor(theme.FILL if is_pointed_at else theme.GUTTER))
        elif element == _Primitive.PE_PanelMenu:
            painter.fillRect(option.rect, QColor(theme.DISABLED).darker(130))
            painter.fillRect(option.rect.adjusted(1, 1, -1, -1), QColor(theme.STRIPE))
        elif element not in _NOT_DRAWN:
            super().drawPrimitive(element, option, painter, widget)

    def drawControl(
        self, element: QStyle.ControlElement, option: QStyleOption, painter: QPainter, widget: QWidget | None = None
    ) -> None:
        if element == _Control.CE_TabBarTabShape:
            _paint_tab(option, painter)
        elif element == _Control.CE_HeaderSection:
            painter.fillRect(option.rect, QColor(theme.PANEL))
            painter.fillRect(_foot_of(option.rect, 1), QColor(theme.LINE))
        elif element == _Control.CE_ToolBar:
            painter.fillRect(_foot_of(option.rect, 2), QColor(theme.GUTTER))
        elif element == _Control.CE_ToolButtonLabel and isinstance(option, QStyleOptionToolButton):
            inset = QStyleOptionToolButton(option)
            if option.toolButtonStyle == Qt.ToolButtonStyle.ToolButtonTextBesideIcon and not option.icon.isNull():
                inset.rect = option.rect.adjusted(3, 0, 0, 0)  # Fusion puts the icon against the edge
            super().drawControl(element, inset, painter, widget)
        elif element == _Control.CE_TabBarTabLabel and isinstance(option, QStyleOptionTab):
            label = QStyleOptionTab(option)
            if not option.state & (_State.State_Selected | _State.State_MouseOver):
                palette = label.palette
                palette.setColor(_Role.WindowText, palette.color(_Role.WindowText).darker(140))
                label.palette = palette
            super().drawControl(element, label, painter, widget)
        else:
            super().drawControl(element, option, painter, widget)

    def drawComplexControl(
        self,
        control: QStyle.ComplexControl,
        option: QStyleOptionComplex,
        painter: QPainter,
        widget: QWidget | None = None,
    ) -> None:
        if control != QStyle.ComplexControl.CC_ScrollBar or not isinstance(option, QStyleOptionSlider):
            super().drawComplexControl(control, option, painter, widget)
            return
        painter.fillRect(option.rect, QColor(theme.PANEL))
        if option.maximum > option.minimum:
            thumb = self.subControlRect(control, option, QStyle.SubControl.SC_ScrollBarSlider, widget)  # type: ignore[arg-type]
            color = theme.MUTED if option.state & _State.State_MouseOver else theme.DISABLED
            theme.paint_box(painter, QRectF(thumb).adjusted(4, 4, -4, -4), color)


def _foot_of(rect: QRect, height: int) -> QRect:
    return QRect(rect.left(), rect.bottom() + 1 - height, rect.width(), height)


def _paint_button(option: QStyleOption, painter: QPainter) -> None:
    """Paints a button's face. One that is on has a bar along its foot as well as another colour."""
    state, box = option.state, QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5)
    fill = QColor(theme.FILL) if state & _State.State_On else option.palette.color(_Role.Button)
    if not state & _State.State_Enabled:
        fill.setAlphaF(0.45)
    elif state & _State.State_Sunken:
        fill = fill.darker(120)
    elif state & _State.State_MouseOver:
        fill = fill.lighter(125)
    theme.paint_box(painter, box, fill)
    if state & _State.State_On:
        painter.fillRect(QRectF(box.left() + 4, box.bottom() - 2, box.width() - 8, 2), QColor(theme.LINK))


def _paint_check_box(option: QStyleOption, painter: QPainter) -> None:
    box, is_on = QRectF(option.rect), bool(option.state & _State.State_On)
    painter.save()
    painter.setOpacity(painter.opacity() * (1 if option.state & _State.State_Enabled else 0.45))
    theme.paint_box(painter, box, theme.FILL if is_on else theme.BACKDROP, theme.LINK if is_on else theme.DISABLED)
    if is_on:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.TEXT), 1.8, c=Qt.PenCapStyle.RoundCap))
        tick = (0.25, 0.53), (0.43, 0.72), (0.76, 0.3)
        painter.drawPolyline(QPolygonF([box.topLeft() + QPointF(x, y) * box.width() for x, y in tick]))
    painter.restore()


def _paint_tab(option: QStyleOption, painter: QPainter) -> None:
    if option.state & _State.State_Selected:
        painter.fillRect(_foot_of(option.rect.adjusted(5, 0, -5, -2), 2), QColor(theme.ACCENT))
