"""The Code panel, which applies an edit when the typing pauses and shows the compiler's answer."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from qtpy.QtCore import Qt, QTimer
from qtpy.QtGui import QHideEvent, QKeyEvent, QPalette, QShowEvent
from qtpy.QtWidgets import QLineEdit, QPushButton, QSizePolicy, QWidget

from ...editor.session.session import Change, Session
from ...editor.session.starting import with_a_shader
from ...editor.session.target import Target
from ...errors import FileError, FrameloomError
from ...graph.faults import Fault
from ...graph.nodes.traits import Role
from ...wgsl.glsl import is_glsl
from .. import theme
from ..dialogs import Button, ask
from .sources import ConflictError, FileSource, ParameterSource
from .text_edit import CodeEdit

PAUSE_MS = 350

_DISK_EVERY_MS = 500
_LINE = re.compile(r"\bline (\d+): .*", re.DOTALL)
_EMPTY = "Select a node that has code, such as a shader, or add one."
_UNWIRED = "Nothing leads from this node to the output, so its code is not compiled."


class CodePanel(QWidget):
    """Edits the selected node's parameter that `is_code`, or the file that takes its place."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._opened: tuple[str, str, str] | None = None  # the node's id, the parameter's name, and any file
        self._source: ParameterSource | FileSource | None = None
        self._stored = ""  # the text that the source has; the editor's differs while an edit waits
        self._refusal: FileError | None = None  # why the file cannot be read or written
        self._drafts: dict[str, tuple[FileSource, str, str]] = {}  # by file that refused an edit: stored, and typed
        self._faults: list[Fault] = []
        self._warnings: tuple[str, ...] = ()
        self._marked: object = None
        self._is_busy = False

        self.title, self.language, self.message = theme.label(), theme.label(muted=True), theme.note()
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setForegroundRole(QPalette.ColorRole.WindowText)
        self.editor = CodeEdit()
        self.go_to = QPushButton("Go to the Error")
        self.keep_mine, self.load_theirs = QPushButton("Save Mine over It"), QPushButton("Load the File")
        self.add = QPushButton("Add a Shader")
        self.add.clicked.connect(self._add_shader)
        self.search = QLineEdit(placeholderText="Find")
        self.search.setMaximumWidth(160)
        self.search.setAccessibleName("Find")
        self.editor.setAccessibleName("Code")
        header = theme.line_of(self.add, self.title, self.language, self.search)
        header.setStretch(1, 1)
        footer = theme.line_of(self.message, self.go_to, self.keep_mine, self.load_theirs, margins=(0, 2, 6, 2))
        footer.setStretch(0, 1)
        theme.stack(self, header, self.editor, footer)
        self.setFocusProxy(self.editor)

        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._disk_watch = QTimer(self, interval=_DISK_EVERY_MS)
        self._pause.timeout.connect(self.apply)
        self._disk_watch.timeout.connect(self._follow_source)
        self.editor.textChanged.connect(self._typed)
        self.editor.interrupted.connect(self.apply)
        self.editor.left.connect(self._end_burst)
        self.editor.find_wanted.connect(self.search.setFocus)
        self.editor.find_wanted.connect(self.search.selectAll)
        self.search.returnPressed.connect(lambda: self.editor.find_next(self.search.text()))
        self.go_to.clicked.connect(self.editor.go_to_fault)
        self.keep_mine.clicked.connect(lambda: self.apply(overwrite=True))
        self.load_theirs.clicked.connect(self._load)
        session.subscribe(self._session_changed)
        self._open(None)

    def show_faults(self, faults: Iterable[Fault]) -> None:
        """Takes the document's and the renderer's present faults, and shows any of the node that is being edited."""
        self._faults = list(faults)
        self._show_state()

    def show_warnings(self, warnings: tuple[str, ...]) -> None:
        """Takes the last frame's warnings, and shows the first that is about a line of the code being edited."""
        if warnings != self._warnings:
            self._warnings = warnings
            self._show_state()

    def apply(self, *, overwrite: bool = False) -> None:
        """Stores what has been typed. `overwrite` replaces a file even if another program has changed it."""
        self._pause.stop()
        source, text = self._source, self.editor.text
        if source is None or text == self._stored or self._is_busy:
            return
        try:
            with self._busy():
                source.write(text, overwrite=overwrite) if isinstance(source, FileSource) else source.write(text)
            self._stored, self._refusal = text, None
        except FileError as error:
            self._refusal = error
        self._show_state()

    def may_close(self) -> bool:
        """Stores what has been typed, and asks before an edit is lost that its file has refused."""
        self.apply()
        paths = [*self._drafts, *([self._source.path] if self._source and self._has_edit else [])]
        if not paths:
            return True
        headline = f"Your edit of {', '.join(Path(path).name for path in paths)} is not saved."
        buttons = Button.Discard | Button.Cancel
        return ask(self, headline, "The Code panel says why.", buttons, Button.Cancel) == Button.Discard

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.editor.setFocus() if event.key() == Qt.Key.Key_Escape else super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_source()
        self._disk_watch.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._disk_watch.stop()

    @property
    def _has_edit(self) -> bool:
        return self.editor.text != self._stored

    @contextmanager
    def _busy(self) -> Iterator[None]:
        """Within the block, the panel ignores the changes that it makes itself."""
        was, self._is_busy = self._is_busy, True
        try:
            yield
        finally:
            self._is_busy = was

    def _add_shader(self) -> None:
        try:
            document, node_id = with_a_shader(self._session.document)
        except FrameloomError as error:
            self.message.setText(str(error))
            return
        self._session.apply(document)
        self._session.select([node_id])
        self.editor.setFocus()

    def _typed(self) -> None:
        if not self._is_busy:
            self._pause.start()

    def _end_burst(self) -> None:
        self.apply()
        if self._source:
            self._source.end_burst()

    def _session_changed(self, change: Change) -> None:
        if self._is_busy or change in ("time", "file"):
            return
        if change == "opened" and isinstance(self._source, ParameterSource):
            self._source = None  # its node was another document's
        wanted = self._selected_code()
        if wanted != self._opened or change == "opened":
            self._open(wanted)
        elif isinstance(self._source, ParameterSource):
            self._follow_source()

    def _selected_code(self) -> tuple[str, str, str] | None:
        node_id = self._session.selection[-1] if self._session.selection else ""
        node = self._session.document.nodes[node_id].node if node_id else None
        for name, spec in node.params.items() if node else ():
            if node and spec.is_code:
                return node_id, name, node.value_of(spec.file_param) if spec.file_param else ""
        return None

    def _open(self, wanted: tuple[str, str, str] | None) -> None:
        self.apply()
        if isinstance(self._source, FileSource) and self._has_edit:
            self._drafts[self._source.path] = self._source, self._stored, self.editor.text
        self._opened, self._source, self._stored, self._refusal, self._marked = wanted, None, "", None, None
        node_id, name, path = wanted or ("", "", "")
        text = ""
        if path in self._drafts:
            self._source, self._stored, text = self._drafts.pop(path)
            self._pause.start()  # to try again, and to say why if that fails
        elif wanted:
            node = self._session.document.nodes[node_id].node
            assert node is not None
            target = Target(self._session, node_id, name, node.params[name], self.message.setText)
            self._source = FileSource(path) if path else ParameterSource(target)
            text = self._stored = self._read()
        with self._busy():
            self.editor.setPlainText(text)
        self.add.setVisible(wanted is None)
        self.title.setText(f"{node_id}: {path or name}" if wanted else "")
        self._show_state()

    def _read(self) -> str:
        """Returns the source's text. If it cannot be read, notes why and returns what it last had."""
        assert self._source is not None
        try:
            text, self._refusal = self._source.read(), None
        except FileError as error:
            text, self._refusal = self._stored, error
        return text

    def _follow_source(self) -> None:
        """Shows a change from elsewhere, such as an undo or another program's, unless an edit here is waiting."""
        if self._source and not self._has_edit:
            self._load()

    def _load(self) -> None:
        before = self._refusal
        self._stored = self._read()
        if is_new := self._has_edit:
            with self._busy():
                self.editor.replace_text(self._stored)
            self._marked = None
        if is_new or str(before) != str(self._refusal):
            self._show_state()

    def _show_state(self) -> None:
        node_id, _, path = self._opened or ("", "", "")
        fault = next((each for each in self._faults if self._opened and each.node == node_id), None)
        warnings = [each.removeprefix(node_id) for each in self._warnings if each.startswith(f"{node_id}: line ")]
        message = fault.message if fault else next(iter(warnings), "")
        at_line = _LINE.search(message)
        if (fault or message) != self._marked:
            self._marked = fault or message
            self.editor.mark_line(int(at_line[1]) if at_line else None, theme.FAULT if fault else theme.WARNING)
        glsl = is_glsl(self._stored, path)
        with self._busy():
            self.editor.highlighter.set_language(is_glsl=glsl)
        self.language.setText(("GLSL" if glsl else "WGSL") if self._opened else "")
        is_unreadable = self._refusal is not None and not self._has_edit
        self.editor.setReadOnly(self._source is None or is_unreadable)
        self.editor.setPlaceholderText("" if self._opened else _EMPTY)

        text, color = "", theme.MUTED
        if self._refusal:
            text, color = str(self._refusal), theme.WARNING
        elif fault:
            text, color = f"L{at_line[0][1:]}" if at_line else fault.brief, theme.FAULT
        elif self._opened and not self._reaches_output(node_id):
            text = _UNWIRED
        elif at_line:
            more = f" (1 of {len(warnings)} warnings)" * (len(warnings) > 1)
            text, color = f"L{at_line[0][1:]}{more}", theme.WARNING
        self.message.setText(text)
        theme.tint(self.message, QPalette.ColorRole.WindowText, color)
        self.go_to.setText("Go to the Error" if fault else "Go to the Line")
        self.go_to.setVisible(bool(at_line) and not self._refusal)
        self.keep_mine.setVisible(isinstance(self._refusal, ConflictError))
        self.load_theirs.setVisible(self._refusal is not None and not is_unreadable)

    def _reaches_output(self, node_id: str) -> bool:
        document = self._session.document
        return node_id in document.upstream(document.ids_of(Role.OUTPUT))
