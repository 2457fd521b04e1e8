"""The Match to Reference commands, which start the background job and apply its result."""

from __future__ import annotations

from functools import partial

from qtpy.QtCore import Signal
from qtpy.QtWidgets import QWidget

from ..editor.preview.preview import Preview
from ..editor.render_process.messages import ComparisonSource
from ..editor.render_process.reference_picture import ReferencePicture
from ..editor.session.matching import Match, match_nodes, with_match
from ..editor.session.session import Change, Session
from ..errors import FrameloomError
from . import theme
from .actions import button_for, make_action, make_toggle
from .background_jobs import BackgroundJobs
from .compare import Compare


class Matching(QWidget):
    """The row of buttons in the Compare panel that match the output's colours to a reference."""

    applied = Signal()  # the document has the match's nodes

    def __init__(self, session: Session, preview: Preview, jobs: BackgroundJobs, compare: Compare) -> None:
        super().__init__()
        self._session, self._preview, self._jobs, self._compare = session, preview, jobs, compare
        self._job: object = None  # the job that was last started here
        self.to_file = make_action(self, "Match to Re&ference…", self._match_to_a_file, "Ctrl+R")
        self.to_side = make_action(self, "Match to Side &A", self._match_to_side_a)
        self.strong = make_toggle(self, "Match Stron&gly", lambda _: None)
        buttons = (
            button_for(self.to_file, "Match to…", "Match to Reference: grade the output to look like a picture file"),
            button_for(self.to_side, "Match to A", "Grade the output to look like side A"),
            None,
            button_for(self.strong, "Strong", "In the next match, allow stronger casts and shifts of hue"),
        )
        self.setLayout(theme.line_of(*buttons, margins=(theme.GAP, 0, theme.GAP, 3)))
        session.subscribe(self._session_changed)
        self.refresh()

    def refresh(self) -> None:
        self.to_side.setEnabled(self._preview.other is not None)

    def _match_to_a_file(self) -> None:
        if reference := self._compare.ask_for_picture("Match to Reference"):
            self._start(reference, reference, reference.path.name)

    def _match_to_side_a(self) -> None:
        if (drawn := self._preview.other) and (chosen := self._preview.showing.other):
            self._start(drawn.source, chosen.source, self._compare.name)

    def _start(self, drawn: ComparisonSource, shown: ComparisonSource, name: str) -> None:
        """Starts a match to the picture of `drawn`. Afterwards, `shown` is side A."""
        self._preview.play(False)  # the match is to this frame
        reference = drawn.document if isinstance(drawn, ReferencePicture) else drawn
        if self._jobs.match(reference, self.strong.isChecked(), partial(self._apply, shown, name)):
            self._job = self._jobs.job

    def _apply(self, reference: ComparisonSource, name: str, match: Match) -> str:
        """Sets the match's nodes in the document as it now is, and returns the outcome for the user."""
        try:
            document = with_match(self._session.document, match.grade)
        except FrameloomError as error:
            return f"The match was not applied: {error}"
        node_ids = list(match_nodes(document).values())
        self._session.apply(document)
        self._session.select(reversed(node_ids))
        self._compare.show_beside(reference, name)
        self.applied.emit()
        method = "pixel by pixel" if match.is_same_picture else "by its distribution of colours"
        return f"Matched to {name[:80]} {method}. Edit {', '.join(node_ids)} to adjust it."

    def _session_changed(self, change: Change) -> None:
        if change == "opened" and self._jobs.job and self._jobs.job is self._job:
            self._jobs.cancel()  # its grade is for the document that has just been closed
