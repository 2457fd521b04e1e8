"""Builds the pipelines of likely edits while the render process has nothing else to do.

The graphs are compiled on the main thread, one at a time between looks for a message: a busy Python thread would slow
every frame, as they would share the GIL. Only the driver's compiling, which needs no GIL, runs on other threads.
Nothing is submitted to the GPU.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from time import perf_counter
from typing import Any

from ...gpu.device import is_opengl
from ...graph.compiler.plan import Pass
from ...graph.compiler.plugin_faults import PLUGIN_ERRORS
from ...graph.compiler.resolve import resolve
from ...graph.document.changes import same_structure
from ...graph.document.model import Document
from ...inspection.frame_inspector import viewing_passes
from ...runtime.engine import Engine, LastFrame
from ...threads import core_count
from ...wgsl.source import plugin_files_read
from .likely_edits import cuts, day_and_night, is_safe_to_try, toggles

_REST_SECONDS = 0.1  # how long the editor must have been silent, so that playback and drags are left alone
_POLL_SECONDS = 0.005  # between looks at the driver's progress
_MOST_SELECTED = 4  # the nodes of a selection whose edits come first
_MOST_SECONDS = 5  # of the main thread's time for one graph's guesses, as a large graph has very many

Guess = Callable[[], Iterable[Pass]]  # compiles a likely edit, and gives its passes


def warming_helps(engine: Engine) -> bool:
    """Whether pipelines are worth building in advance on an engine's adapter.

    A CPU adapter compiles a shader at its first dispatch, and OpenGL would hold up frames while it compiled.
    """
    return not (engine.adapter.is_cpu or is_opengl(engine.device.adapter))


class Warmer:
    """Works through the likely edits of the document that an engine drew last."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._drawn: tuple[Document, LastFrame] | None = None
        self._selection: Collection[str] = ()
        self._hinted: Iterator[None] | None = None  # the steps for what the user is pointing at, which come first
        self._guessed: Iterator[None] | None = None
        self._seconds = 0.0  # spent on `_guessed`
        self._building: list[Future[Any]] = []
        self._most_building = max(core_count() // 2, 1)  # leaves cores for the window, and for an edit's own shaders

    def follow(self, document: Document) -> None:
        """Notes that the engine has drawn a document. Warming starts over, unless only values or the size changed."""
        before, last = self._drawn, self._engine.last_frame
        if last is None or not warming_helps(self._engine):
            return
        self._drawn = document, last
        if not (before and same_structure(before[0], document) and _same_shaders(before[1], last)):
            self._hinted, self._guessed, self._seconds = None, self._steps(self._all_guesses(document, last)), 0

    def prefer(self, selection: Collection[str]) -> None:
        """Puts the edits of these nodes first."""
        self._selection = selection
        if self._drawn:
            self._hinted = self._steps(self._guesses_for_selection(*self._drawn))

    def expect(self, edited: Document) -> None:
        """Puts this edit first."""
        if self._drawn:
            self._hinted = self._steps([partial(self._passes_of, edited, self._drawn[1])])

    def work(self, has_message: Callable[[float], bool]) -> None:
        """Warms pipelines until all are started or a message arrives. `has_message` waits that many seconds for one."""
        patience = _REST_SECONDS
        while (self._hinted or self._guessed) and not has_message(patience):
            self._building = [pipeline for pipeline in self._building if not pipeline.done()]
            patience = _POLL_SECONDS if len(self._building) >= self._most_building and not self._hinted else 0
            if not patience:
                self._advance()

    def _advance(self) -> None:
        started, versions = perf_counter(), dict(plugin_files_read)
        if self._hinted:
            self._hinted = None if next(self._hinted, True) else self._hinted
        elif self._guessed:
            is_done = next(self._guessed, True)
            self._seconds += perf_counter() - started
            self._guessed = None if is_done or self._seconds > _MOST_SECONDS else self._guessed
        plugin_files_read.clear()  # the editor watches for changes to the versions that were drawn
        plugin_files_read.update(versions)

    def _steps(self, guesses: Iterable[Guess]) -> Iterator[None]:
        """Starts the pipelines of each guess, pausing after each pass and each guess."""
        for guess in guesses:
            with suppress(*PLUGIN_ERRORS):  # the user has not made this edit, and hears of its faults if they do
                for step in guess():
                    if not step.shader.is_glsl:  # GLSL is first tried in another process, which takes too long
                        self._building += self._engine.executor.pipelines.warm(step)
                    yield
            yield

    def _all_guesses(self, document: Document, last: LastFrame) -> Iterator[Guess]:
        node_ids = list(document.nodes)[::-1]  # a preset ends with its finish, which is edited the most
        yield from self._guesses_for_selection(document, last)
        yield from (partial(self._passes_of, edited, last) for edited in day_and_night(document, last.graph.nodes))
        yield from (partial(self._passes_of, edited, last) for edited in toggles(document, node_ids))
        yield partial(viewing_passes, last.plan, last.graph)
        if not last.plan.frames:  # a path tracer would build a BVH for each time
            yield from (partial(self._passes_at, time, last) for time in document.key_times())
        yield from (partial(self._passes_of, edited, last) for edited in cuts(document, node_ids))

    def _guesses_for_selection(self, document: Document, last: LastFrame) -> Iterator[Guess]:
        node_ids = [node_id for node_id in self._selection if node_id in document.nodes][:_MOST_SELECTED]
        for edits in (toggles, cuts):
            yield from (partial(self._passes_of, edited, last) for edited in edits(document, node_ids))

    def _passes_of(self, edited: Document, last: LastFrame) -> Iterator[Pass]:
        """Yields the passes of each plan of an edited document, unless it draws a node that is not safe to try."""
        variants = self._engine.variants
        graph = resolve(edited, variants.settings).at(last.frame.time)
        if all(node_id in last.graph.nodes or is_safe_to_try(edited.nodes[node_id]) for node_id in graph.nodes):
            for plan in variants.compile(graph, last.frame.time):
                yield from plan.passes

    def _passes_at(self, time: float, last: LastFrame) -> Iterator[Pass]:
        """Yields the passes of the plans that keyframes switch to at a time, if the loaded ones do not suit it."""
        variants, graph = self._engine.variants, last.graph.at(time)
        if not variants.suit(graph, time):
            for plan in variants.compile(graph, time):
                yield from plan.passes


def _same_shaders(first: LastFrame, second: LastFrame) -> bool:
    def texts(last: LastFrame) -> list[str]:
        return [step.shader.source.text for step in last.plan.passes]

    return first.plan is second.plan or texts(first) == texts(second)
