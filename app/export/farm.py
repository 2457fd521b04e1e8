"""Renders a range of frames on a Dask cluster whose workers share a file system with this process."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from uuid import uuid4

import numpy as np

from ..cluster import Cluster
from ..errors import FileError, warn
from ..graph.document.model import Document
from ..media.alpha import Alpha
from ..outputs import scratch_folder, using_scratch_folder
from ..runtime.engine import worker_engine
from .pictures import Export, Rendered, draw_frames, node_with_feedback, write_frames

_MAX_PART_FRAMES = 48  # frames in one task: few enough to redo, but enough to be worth a seek in a video


def write_on_cluster(
    document: Document,
    export: Export,
    numbers: Sequence[int],
    cluster: Cluster,
    counting: Callable[[Sequence[int]], Iterable[int]],
) -> None:
    """Renders the frames `numbers` on the cluster, and writes the export.

    Workers write the files of an image sequence themselves. A video is encoded in this process, so that it is identical
    to one rendered on a single machine. `counting` wraps the frame numbers to report progress.
    """
    export, parts = replace(export, output=export.output.absolute()), cluster.split(numbers, _MAX_PART_FRAMES)
    if len(parts) > 1 and (looped := node_with_feedback(document)):
        warn(f"each frame of {looped} needs the one before it, so one worker draws them all.")
        parts = [numbers]
    with scratch_folder(export.output) as folder:
        results = cluster.map(partial(_render_part, document, export, cluster.adapter, folder), parts)
        with closing(_collected(parts, results)) as arriving:
            counted = (picture for _, picture in zip(counting(numbers), arriving, strict=True))
            write_frames(export, numbers, filter(None, counted))


def _collected(parts: Sequence[Sequence[int]], results: Iterable[Path | None]) -> Generator[Rendered | None]:
    """Yields each frame's image as its part completes, or None for a frame whose file the worker wrote itself."""
    for part, path in zip(parts, results, strict=True):
        if path is None:
            yield from [None] * len(part)
            continue
        try:
            with path.open("rb") as file:
                yield from (Rendered(np.load(file), Alpha(int(np.load(file))), is_color=True) for _ in part)
            path.unlink()
        except (OSError, EOFError, ValueError) as error:
            raise FileError(f"{path}: cannot read the frames that a worker left here: {error}") from error


def _render_part(
    document: Document, export: Export, adapter: str | None, folder: Path, numbers: Sequence[int]
) -> Path | None:
    """Renders some frames on a worker. For a video, returns the temporary file that holds their pixels."""
    if not folder.is_dir():
        raise FileError(f"{folder.parent} is not the folder that the command sees. It must be on shared storage.")
    engine = worker_engine(adapter)
    export.load(document, engine)
    with closing(draw_frames(export, engine, document.seed, map(export.time_of, numbers))) as pictures:
        if export.delivery is None:
            with using_scratch_folder(folder):
                write_frames(export, numbers, pictures)
            return None
        path = folder / uuid4().hex  # unique, as a worker that was presumed lost may still be writing this part
        try:
            with path.open("wb") as file:
                for picture in pictures:
                    np.save(file, picture.pixels)
                    np.save(file, picture.alpha.value)
        except OSError as error:
            raise FileError(f"{export.output}: cannot write: {error.strerror or error}") from error
        return path
