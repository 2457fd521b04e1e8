"""Paints each video scope into a rectangle, for the output alone or, as side B, with the `other` side, A."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QPainter, QPen, QPolygonF

from ..inspection.scopes import CHROMA_BINS, LEVELS, Scopes
from ..media.color import LUMINANCE_WEIGHTS
from . import theme

_HEADER = 14  # the height of the line of labels above a plot
_CHANNEL_COLORS = "#b8302c", "#2c9438", "#3858d0"  # red, green and blue, which add up to white
_TRACE_TINTS = (1.0, 0.3, 0.27), (0.3, 1.0, 0.36), (0.4, 0.56, 1.0)
_A_COLOR, _B_COLOR = "#ffa030", "#50b0ff"  # where two traces overlap, these add up to white
_BARS = {"R": (1, 0, 0), "Y": (1, 1, 0), "G": (0, 1, 0), "C": (0, 1, 1), "B": (0, 0, 1), "M": (1, 0, 1)}
_SKIN_DEGREES = 123
_CHROMA_SCALES = 1.8556, 1.5748  # ITU-R BT.709, section 3
_Align = Qt.AlignmentFlag


def paint_waveform(painter: QPainter, area: QRectF, scopes: Scopes, other: Scopes | None) -> None:
    """Paints the three channels' waveforms over one another, with side A's to the left of side B's."""
    plot, sides = _trace_plot(area, other is not None), _sides(scopes, other)
    for (letter, side), column in zip(sides.items(), _columns(plot, len(sides), 4), strict=True):
        _paint_trace(painter, column, side.waveform[..., :3], 1.0, letter)
    _paint_levels(painter, area, plot)


def paint_parade(painter: QPainter, area: QRectF, scopes: Scopes, other: Scopes | None) -> None:
    """Paints the waveforms of red, green and blue in a row. Each channel's two sides adjoin, to compare levels."""
    plot, sides = _trace_plot(area, other is not None), _sides(scopes, other)
    for channel, third in enumerate(_columns(plot, 3, 5)):
        for (letter, side), column in zip(sides.items(), _columns(third, len(sides), 1), strict=True):
            _paint_trace(painter, column, side.waveform[..., channel, None], _TRACE_TINTS[channel], letter)
    _paint_levels(painter, area, plot)


def paint_histogram(painter: QPainter, area: QRectF, scopes: Scopes, other: Scopes | None) -> None:
    """Paints the RGB and luma histograms over one another, or a row for each channel with side A as its outline."""
    painter.setPen(Qt.PenStyle.NoPen)
    if other is None:
        plot = area.adjusted(3, 6, -3, -2)
        *outlines, luma = _outlines(_shares(scopes), plot)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Plus)
        for outline, color in zip(outlines, _CHANNEL_COLORS, strict=True):
            painter.setBrush(QColor(color).darker(125))
            painter.drawPolygon(QPolygonF([plot.bottomLeft(), *outline, plot.bottomRight()]))
        painter.setPen(QPen(QColor(theme.MUTED), 1))
        painter.drawPolyline(QPolygonF(luma))
        return
    both, height = np.dstack([_shares(other), _shares(scopes)]), (area.height() - _HEADER) / 3
    for channel, color in enumerate(_CHANNEL_COLORS):
        plot = QRectF(area.left() + 3, area.top() + _HEADER + channel * height, area.width() - 6, height - 3)
        a, b = _outlines(both[:, channel], plot)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(color))
        painter.drawPolygon(QPolygonF([plot.bottomLeft(), *b, plot.bottomRight()]))
        painter.setPen(QPen(QColor(theme.TEXT), 1))
        painter.drawPolyline(QPolygonF(a))
    _paint_legend(painter, area, ("A: line", theme.TEXT), ("B: filled", theme.MUTED))


def paint_vectorscope(painter: QPainter, area: QRectF, scopes: Scopes, other: Scopes | None) -> None:
    """Paints the vectorscope, with the targets for 75% colour bars and the skin tone line."""
    side = min(area.width(), area.height())
    plot = QRectF(0, 0, side, side)
    plot.moveCenter(area.center())
    glow = _glow(scopes.vectorscope[..., None], scopes.vectorscope.mean() * 3)
    if other is None:
        red, blue = np.meshgrid(*(np.linspace(end, -end, CHROMA_BINS) for end in (0.5, -0.5)), indexing="ij")
        light = glow * np.clip(0.85 + 2 * np.dstack([1.57 * red, -0.47 * red - 0.19 * blue, 1.86 * blue]), 0.15, 1)
    else:
        other_glow = _glow(other.vectorscope[..., None], other.vectorscope.mean() * 3)
        light = other_glow * _tint_of(_A_COLOR) + glow * _tint_of(_B_COLOR)
    _paint_light(painter, plot, light)
    bin_side = side / CHROMA_BINS
    center, reach = plot.center() + QPointF(bin_side, bin_side) / 2, side - 2 * bin_side
    painter.setPen(QPen(QColor(255, 255, 255, 50), 1))
    painter.drawEllipse(center, 0.47 * reach, 0.47 * reach)
    skin = np.radians(_SKIN_DEGREES)
    painter.drawLine(center, center + QPointF(np.cos(skin), -np.sin(skin)) * 0.47 * reach)
    painter.setPen(QColor(theme.MUTED))
    for name, (r, g, b) in _BARS.items():
        luma = float(np.dot((r, g, b), LUMINANCE_WEIGHTS))
        at = center + QPointF((b - luma) / _CHROMA_SCALES[0], (luma - r) / _CHROMA_SCALES[1]) * 0.75 * reach
        painter.drawText(QRectF(at.x() - 7, at.y() - 7, 14, 14), _Align.AlignCenter, name)
    if other:
        _paint_legend(painter, area, ("● A", _A_COLOR), ("● B", _B_COLOR))


def _sides(scopes: Scopes, other: Scopes | None) -> dict[str, Scopes]:
    return {"A": other, "B": scopes} if other else {"": scopes}


def _trace_plot(area: QRectF, is_labelled: bool) -> QRectF:
    return area.adjusted(24, _HEADER if is_labelled else 8, -2, -6)


def _columns(plot: QRectF, count: int, gap: float) -> list[QRectF]:
    pitch = (plot.width() + gap) / count
    return [QRectF(plot.left() + index * pitch, plot.top(), pitch - gap, plot.height()) for index in range(count)]


def _paint_trace(
    painter: QPainter, plot: QRectF, counts: NDArray[Any], tint: tuple[float, ...] | float, label: str
) -> None:
    """Paints a waveform from counts of levels x strips x channels, under its label."""
    # Counts are summed down to the screen's pixels, since scaling the image would skip thin lines such as clipping.
    for axis, pixels in enumerate((plot.height(), plot.width())):
        have, room = counts.shape[axis], max(int(pixels * painter.device().devicePixelRatioF()), 1)
        if room < have:
            starts = np.arange(room) * have // room
            spans = np.expand_dims(np.diff(starts, append=have), (1 - axis, 2))
            counts = np.add.reduceat(counts, starts, axis) / spans
    _paint_light(painter, plot, _glow(counts[::-1], counts.mean()) * tint)
    painter.setPen(QColor(theme.MUTED))
    painter.drawText(QRectF(plot.left(), plot.top() - _HEADER, plot.width(), _HEADER), _Align.AlignCenter, label)


def _paint_levels(painter: QPainter, area: QRectF, plot: QRectF) -> None:
    for level in (0, 64, 128, 192, 255):
        y = plot.bottom() - plot.height() * (level + 0.5) / LEVELS
        painter.setPen(QPen(QColor(255, 255, 255, 36), 1))
        painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
        painter.setPen(QColor(theme.MUTED))
        if level in (0, 128, 255) or plot.height() > 70:
            painter.drawText(QRectF(area.left(), y - 7, 21, 14), _Align.AlignRight, str(level))


def _paint_legend(painter: QPainter, area: QRectF, a: tuple[str, str], b: tuple[str, str]) -> None:
    """Paints the two sides' labels, each with its colour, in the top corners."""
    for (text, color), alignment in ((a, _Align.AlignLeft), (b, _Align.AlignRight)):
        painter.setPen(QColor(color))
        painter.drawText(area.adjusted(4, 1, -4, 0), alignment, text)


def _glow(counts: NDArray[Any], even: float) -> NDArray[Any]:
    """The brightness of a 2D histogram's trace. A count of `even` is well lit, and a single pixel still shows."""
    return np.where(counts > 0, 0.14 + 0.86 * (1 - np.exp(-np.sqrt(counts.astype(np.float32) / even) * 0.55)), 0)


def _paint_light(painter: QPainter, area: QRectF, light: NDArray[Any]) -> None:
    pixels = np.full((*light.shape[:2], 4), 255, np.uint8)
    pixels[..., :3] = 12 + 243 * np.minimum(light, 1)
    painter.drawImage(area, theme.image_of(pixels))


def _tint_of(color: str) -> NDArray[Any]:
    return np.frombuffer(bytes.fromhex(color[1:]), np.uint8) / 255


def _shares(scopes: Scopes) -> NDArray[Any]:
    """The histograms as fractions of the picture, so that pictures of different sizes compare."""
    counts = scopes.histogram
    return np.asarray(counts / counts[:, 0].sum())


def _outlines(shares: NDArray[Any], plot: QRectF) -> list[list[QPointF]]:
    """The outline of each column of `shares`, scaled without the two end levels so that clipping shows as a spike."""
    heights = np.minimum(shares / max(np.percentile(shares[1:-1], 99.5), 1e-9), 1) * plot.height()
    across = (plot.left() + np.arange(LEVELS) / (LEVELS - 1) * plot.width()).tolist()
    return [list(map(QPointF, across, (plot.bottom() - column).tolist())) for column in heights.T]
