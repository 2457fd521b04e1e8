"""The dialog that compares the real-time frame with a path-traced reference."""

from __future__ import annotations

import numpy as np
from qtpy.QtCore import Qt
from qtpy.QtGui import QImage, QPixmap
from qtpy.QtWidgets import QDialog, QGridLayout, QHeaderView, QLabel, QTreeWidget, QTreeWidgetItem, QWidget

from ..offline.reference_comparison import ReferenceComparison
from . import theme
from .dialogs import button_row

_PICTURE_WIDTH = 420
_CAPTIONS = "Live", "Traced", "Ratio: red is live twice as bright, blue half", "The same by cell"
_COLUMNS = "Part", "Pixels", "Live cd/m²", "Traced", "Error"


class ReferenceComparisonDialog(QDialog):
    """Shows the real-time and path-traced images, their ratio, and the error for each part of the scene."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Live Against Trace")
        self.pictures = [QLabel() for _ in _CAPTIONS]
        self.summary = theme.label(wrap=True)
        self.parts = QTreeWidget()
        self.parts.setAccessibleName("Parts")
        self.parts.setHeaderLabels(_COLUMNS)
        self.parts.setRootIsDecorated(False)
        self.parts.setMinimumWidth(400)
        self.parts.header().setStretchLastSection(False)
        self.parts.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.parts.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        grid = QGridLayout(self)
        for index, (caption, picture) in enumerate(zip(_CAPTIONS, self.pictures, strict=True)):
            grid.addWidget(theme.label(caption, muted=True), index // 2 * 2, index % 2)
            grid.addWidget(picture, index // 2 * 2 + 1, index % 2)
        grid.addWidget(self.parts, 0, 2, 4, 1)
        grid.addWidget(self.summary, 4, 0, 1, 2)
        grid.addWidget(button_row(self, "", "Close"), 4, 2)

    def show_comparison(self, comparison: ReferenceComparison) -> None:
        quarters = [quarter for half in np.vsplit(comparison.montage, 2) for quarter in np.hsplit(half, 2)]
        for picture, quarter in zip(self.pictures, quarters, strict=True):
            (height, width, _), data = quarter.shape, quarter.tobytes()
            image = QImage(data, width, height, 3 * width, QImage.Format.Format_RGB888)
            smooth = Qt.TransformationMode.SmoothTransformation
            picture.setPixmap(QPixmap.fromImage(image).scaledToWidth(_PICTURE_WIDTH, smooth))
        self.summary.setText("\n".join([comparison.summary(), *comparison.warnings]))
        self.parts.clear()
        for part in comparison.parts:
            error = f"{part.error:+.0%}" if part.error < 10 else "> +999%"  # as where no traced path found light
            row = QTreeWidgetItem([part.name, f"{part.pixels:,}", f"{part.live:,.1f}", f"{part.traced:,.1f}", error])
            row.setToolTip(0, theme.tooltip(part.name))
            for column in range(1, len(_COLUMNS)):
                row.setTextAlignment(column, Qt.AlignmentFlag.AlignRight)
            self.parts.addTopLevelItem(row)
        self.show()
        self.raise_()
