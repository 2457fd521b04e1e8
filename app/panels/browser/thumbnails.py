"""Has the browser's thumbnails rendered in the background, and drops those that are out of date."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ...editor.preview.background_job import BackgroundJob
from ...editor.preview.preview import Preview
from ...editor.preview.stopwatch import scene_side
from ...editor.session.library import Backlog, Thumbnail, render_thumbnails
from ...editor.session.session import Session
from ...paths import version_of


class Thumbnails:
    """The thumbnails of presets on the session's scene or plate. Its owner calls `poll` while any are missing."""

    def __init__(self, session: Session, preview: Preview) -> None:
        self.done: dict[Path, Thumbnail] = {}
        self.job: BackgroundJob | None = None
        self._session, self._preview = session, preview
        self._backlog: Backlog | None = None
        self._subject: object = None  # what the thumbnails depend on: the scene, the time and the adapter

    @property
    def must_wait(self) -> bool:
        """Whether the viewport needs the GPU to itself."""
        return self._preview.playing or self._session.dragging or self._preview.showing.measuring

    def drop_outdated(self) -> None:
        """Forgets all thumbnails if the scene or the time has changed, and any whose linked files have."""
        frame = self._preview.last_frame
        time = round(self._session.time, 3) if frame and (frame.camera or frame.timeline) else 0
        subject = scene_side(self._session.document), time, self._preview.adapter
        if subject != self._subject:
            self.stop()
            self._subject, self.done = subject, {}
        for path, thumbnail in list(self.done.items()):
            if any(version_of(name) != version for name, version in thumbnail.links):
                del self.done[path]

    def forget(self, path: Path) -> None:
        """Drops the thumbnail of a file that has changed or gone."""
        self.stop()
        self.done.pop(path, None)

    def poll(self, wanted: Callable[[], Sequence[Path]]) -> Iterator[Thumbnail]:
        """Yields the thumbnails that have arrived. `wanted` gives all that should exist, the most urgent first."""
        preview = self._preview
        is_idle = preview.last_frame is not None and not (preview.busy or preview.faults)
        if self.must_wait:
            self.stop()
        elif self.job and self._backlog:
            self._backlog.put_first(wanted())
            for thumbnail in _collected(self.job, self._backlog):
                self.done[thumbnail.path] = thumbnail
                yield thumbnail
            self.job = self.job if self.job.running else None
        elif is_idle and (missing := [path for path in wanted() if path not in self.done]):
            document, self._backlog = replace(self._session.document, time=self._session.time), Backlog(missing)
            self.job = BackgroundJob(render_thumbnails, document, preview.adapter_name, self._backlog)

    def stop(self) -> None:
        if self.job:
            self.job.cancel()
            self.job = None


def _collected(job: BackgroundJob, backlog: Backlog) -> list[Thumbnail]:
    job.poll()
    arrived, job.results = job.results, []
    # The preset that the job failed on is not tried again.
    return [*arrived, Thumbnail(backlog.current, fault=job.failure)] if job.failure else arrived
