"""The window that shows the report of `frameloom doctor`."""

from __future__ import annotations

import sys

from qtpy.QtCore import QProcess, QProcessEnvironment
from qtpy.QtGui import QFontDatabase
from qtpy.QtWidgets import QApplication, QDialog, QDialogButtonBox, QPlainTextEdit, QWidget

from .. import theme
from ..dialogs import fit_to_screen, lay_out_page

_ABOUT = "Versions, plug-ins, adapters and a self-test: what a bug report needs. The doctor command prints the same."


class SystemReport(QDialog):
    """Runs the command in a process of its own, as a driver may crash in it, and shows its output as it comes."""

    def __init__(self, parent: QWidget, adapter: str | None) -> None:
        super().__init__(parent)
        self._output = b""
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("Report")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.state = theme.label("Running the self-test…")
        buttons = lay_out_page(self, "System Report", _ABOUT, self.text, self.state)
        self.copy = buttons.addButton("Copy", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy.clicked.connect(lambda: QApplication.clipboard().setText(self.text.toPlainText()))
        fit_to_screen(self, 820, 700)
        environment = QProcessEnvironment.systemEnvironment()
        environment.insert("PYTHONIOENCODING", "utf-8")
        self.process = QProcess(self)
        self.process.setProcessEnvironment(environment)
        self.process.setProcessChannelMode(QProcess.ProcessChannelMode.MergedChannels)
        self.process.readyRead.connect(self._read)
        self.process.finished.connect(self._ended)
        self.process.errorOccurred.connect(lambda: self.state.setText(f"It stopped: {self.process.errorString()}."))
        choice = [f"--adapter={adapter}"] if adapter else []
        self.process.start(sys.executable, ["-P", "-m", "frameloom", "doctor", *choice])

    def done(self, result: int) -> None:
        self.process.kill()
        self.process.waitForFinished()
        super().done(result)

    def _read(self) -> None:
        self._output += bytes(self.process.readAll().data())
        self.text.setPlainText(self._output.decode(errors="replace"))

    def _ended(self, code: int, status: QProcess.ExitStatus) -> None:
        if status == QProcess.ExitStatus.NormalExit:
            self.state.setText("The self-test failed. The report says where." if code else "The self-test passed.")
