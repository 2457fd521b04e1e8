"""Starts bakes, exports, fits, matches and comparisons with the path-traced reference, and shows their progress."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Any

from qtpy.QtCore import QTimer, Signal
from qtpy.QtWidgets import QHBoxLayout, QProgressBar, QToolButton, QWidget

from ..editor.preview.background_job import BackgroundJob
from ..editor.preview.folder_export import FolderExport, write_export
from ..editor.preview.preview import Preview
from ..editor.session.matching import Match, find_match
from ..editor.session.session import Session
from ..errors import FrameloomError
from ..export.cube import write_cube
from ..export.pictures import Export, export_pictures
from ..graph.document.model import Document
from ..graph.nodes.keyframes import Track
from ..graph.nodes.ports import Socket
from ..graph.nodes.sizes import Size
from ..offline.baking import bake, bake_all
from ..offline.reference_comparison import ReferenceComparison, compare_to_reference
from ..profiling.fitting.fitter import fit_to_budget, fit_to_share
from ..profiling.fitting.outcome import Outcome
from ..progress import count_text
from . import theme
from .folder_exporting import ExportedDialog
from .reference_comparison import ReferenceComparisonDialog

_POLL_MS = 100
_COMPARISON_ON_GPU, _COMPARISON_ON_CPU = ((640, 360), 1024), ((256, 144), 64)  # resolution, samples per pixel


class BackgroundJobs(QWidget):
    """The status bar's widget that runs one background job at a time, with a progress bar. It is hidden when idle."""

    notice = Signal(str)  # a message for the user, such as a job's outcome
    progressed = Signal(str)  # what the job is doing, and for how much longer
    exported = Signal(str, Path)  # the outcome of an export, and its file

    def __init__(self, session: Session, preview: Preview) -> None:
        super().__init__()
        self.job: BackgroundJob | None = None
        self.view: ReferenceComparisonDialog | None = None
        self.bar, self.cancel_button = QProgressBar(), QToolButton()
        self.cancel_button.setText("Cancel")
        self._session, self._preview = session, preview
        self._activity = theme.label()
        self._name = ""
        self._stage = "", 0, 0.0  # the job's activity, and its step and the time when it was first seen
        self._last_step = 0, ""  # the last step seen, and the estimate made then
        self._warnings: list[str] = []  # the last job's warnings
        self._on_done: Callable[[Any], None] = self._baked
        self._on_stopped: Callable[[str], None] | None = None
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        self.cancel_button.clicked.connect(self.cancel)
        self.bar.setFixedSize(180, 14)
        self.bar.setTextVisible(False)
        self.bar.setAccessibleName("Progress")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 8, 0)
        for widget in (self._activity, self.bar, self.cancel_button):
            row.addWidget(widget)
        self.hide()

    def bake(self, node_id: str | None = None) -> None:
        """Starts to bake one node, or else each that the picture uses."""
        if node_id:
            self._start("bake", lambda folder: self._baked([folder]), bake, node_id)
        else:
            self._start("bake", self._baked, bake_all)

    def run_action(self, action: str, node_id: str) -> None:
        """Starts one of the actions that a node lists in `Node.actions`."""
        {"bake": self.bake, "copy to sliders": self._copy_to_sliders}[action](node_id)

    def export(self, export: Export, frames: range | None) -> None:
        self._start("export", self._exported, export_pictures, export, frames)

    def export_lut(self, path: Path, size: int, space: str) -> None:
        self._start("export", self._exported, write_cube, path, size, space)

    def export_folder(self, export: FolderExport) -> None:
        self._start("export", self._exported_folder, write_export, export)

    def match(self, reference: Document | Socket, is_strong: bool, apply: Callable[[Match], str]) -> bool:
        """Starts a match to a reference, and returns whether it did. `apply` returns the outcome to report."""

        def matched(match: Match) -> None:
            self.notice.emit("    ".join([apply(match), *self._warnings[::-1][:3]]))

        return self._start("match", matched, find_match, reference, is_strong)

    def compare(self) -> None:
        """Starts a comparison of the real-time frame with a path-traced reference."""
        adapter = self._preview.adapter
        effort = _COMPARISON_ON_CPU if adapter and adapter.is_cpu else _COMPARISON_ON_GPU
        self._start("comparison", self._compared, compare_to_reference, *effort)

    def fit(
        self,
        document: Document,
        budget: float,
        size: Size,
        on_done: Callable[[Outcome], None],
        on_stopped: Callable[[str], None],
        *,
        is_share: bool = False,
    ) -> bool:
        """Starts a fit, and returns whether it did. If there is no result, `on_stopped` is told why.

        The `budget` is in milliseconds or, if it `is_share`, a fraction of the frame's present time.
        """

        def fitted(outcome: Outcome) -> None:
            on_done(outcome)
            self.notice.emit("    ".join([outcome.headline(), *self._warnings[::-1][:3]]))

        if has_started := self._start(
            "fit", fitted, fit_to_share if is_share else fit_to_budget, budget, size, document=document
        ):
            self._on_stopped = on_stopped
        return has_started

    def cancel(self) -> None:
        if self.job:
            self.job.cancel(gracefully=True)
            self._end()
            self._stopped(f"The {self._name} was cancelled.")

    def _start(
        self,
        name: str,
        on_done: Callable[[Any], None],
        work: Callable[..., object],
        *args: object,
        document: Document | None = None,
    ) -> bool:
        """Starts `work` on a document, by default the open one. Returns False if another job is still running.

        `on_done` gets its result, and `name` stands for it in messages.
        """
        if self.job:
            self.notice.emit(f"The {self._name} is still running. Wait for it, or cancel it.")
            return False
        self._name, self._on_done, self._on_stopped = name, on_done, None
        document = replace(document or self._session.document, time=self._session.time)
        self.job = BackgroundJob(work, document, self._preview.adapter_name, *args)
        self._activity.setText(f"Starting the {name}")
        self._stage = "", 0, 0.0
        self._preview.notify("")  # an earlier message would run into the progress
        self.bar.setRange(0, 0)
        self.show()
        self._timer.start()
        return True

    def _poll(self) -> None:
        job = self.job
        assert job is not None
        job.poll()
        self._warnings = job.warnings
        if progress := job.progress:
            text = f"{progress.activity}: {count_text(progress.done, progress.total)}".rstrip(": ")
            text += self._time_left(progress.activity, progress.done, progress.total)
            if text != self._activity.text():
                self._activity.setText(text)
                self.progressed.emit(text)
            self.bar.setRange(0, progress.total)
            self.bar.setValue(progress.done + 1)
        if not (job.running or self._session.dragging):  # a result may be an edit, which must not join a drag's
            self._end()
            if job.failure:
                self._stopped(f"The {self._name} failed: {job.failure}")
            else:
                self._on_done(job.results[0])

    def _time_left(self, activity: str, done: int, total: int) -> str:
        """Estimates how long an activity's remaining steps will take, from those seen so far, if that is long."""
        if activity != self._stage[0] or done < self._stage[1]:
            self._stage, self._last_step = (activity, done, monotonic()), (done, "")
        if done != self._last_step[0]:
            _, first, started = self._stage
            minutes = (monotonic() - started) / (done - first) * (total - done) / 60
            self._last_step = done, f", about {minutes:.0f} min left" if minutes >= 1.5 else ""
        return self._last_step[1]

    def _end(self) -> None:
        self.job = None
        self._timer.stop()
        self.hide()

    def _stopped(self, why: str) -> None:
        self.notice.emit(why)
        if self._on_stopped:
            self._on_stopped(why)

    def _copy_to_sliders(self, node_id: str) -> None:
        """Replaces a node's file with the values that it holds, as an exported preset does."""
        document = self._session.document
        node = document.nodes[node_id].node
        try:
            values = node.embedded_values() if node else {}
        except FrameloomError as error:
            self.notice.emit(str(error))
            return
        for name in values:
            document = document.with_track(node_id, name, Track())
        self._session.apply(document.with_values(node_id, **values))
        self.notice.emit(f"{node_id} now has its file's values, and no file." if values else "Choose a file first.")

    def _exported(self, path: Path) -> None:
        self.exported.emit("    ".join([f"Exported {path}", *self._warnings[::-1][:3]]), Path(path))

    def _exported_folder(self, export: FolderExport) -> None:
        self._preview.notify(f"Exported {export.folder}")
        ExportedDialog(self.window(), export, self._warnings).show()

    def _baked(self, folders: list[Path]) -> None:
        self._preview.reread_files()
        self.notice.emit("    ".join([f"Baked into {' and '.join(map(str, folders))}.", *self._warnings[::-1][:3]]))

    def _compared(self, comparison: ReferenceComparison) -> None:
        self.view = self.view or ReferenceComparisonDialog(self.window())
        self.view.show_comparison(comparison)
