"""Decides which passes a frame must run.

Each pass gets a stamp: a hash of its shader, its uniform bytes and the stamps of all that it reads. Memory remembers
the stamp of what was last written to it, so a pass runs only if its result is needed and is not already there. This
holds across shared textures and across plans.
"""

from __future__ import annotations

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from ..graph.compiler.aliasing import Place
from ..graph.compiler.plan import FrameBytes, Pass, Plan
from ..graph.nodes.resources import DynamicBuffer, External, StaticBuffer, StaticTexture, Stored
from ..graph.nodes.uniforms import FEEDBACK_SOURCE
from ..graph.nodes.work import Groups, Raster


class _Write(NamedTuple):
    """One output of one pass."""

    writer: int  # the index of the pass
    place: Place


class Schedule:
    """Chooses, for each frame, the passes of one plan whose results are needed and out of date."""

    def __init__(self, plan: Plan) -> None:
        self._writes: list[_Write] = []
        self.stamps: list[int] = []  # of each write, as of the last `advance`
        writes_to: dict[Stored, list[int]] = {}
        self._writes_to = writes_to
        self._outputs: list[list[int]] = []  # by pass; this, `_sources` and `_wanted` index `_writes`
        for index, step in enumerate(plan.passes):
            self._outputs.append([])
            for texture in step.writes:
                writes_to.setdefault(texture, []).append(len(self._writes))
                self._outputs[index].append(len(self._writes))
                layer = step.work.layer if isinstance(step.work, Raster | Groups) else 0
                self._writes.append(_Write(index, Place.of(plan.aliases[texture], layer)))
        self._sources = [
            [write for texture in step.reads if texture not in plan.histories for write in writes_to[texture]]
            for step in plan.passes
        ]
        wanted = plan.result, *plan.wanted, *plan.histories, *plan.swaps
        self._wanted = [write for texture in wanted for write in writes_to.get(texture, ())]
        self._identities = [identity_of(step) for step in plan.passes]
        self._frame_data = [[item for item in step.frame_data if item is not FEEDBACK_SOURCE] for step in plan.passes]
        self._external = [any(isinstance(b.resource, External) for b in step.shader.bindings) for step in plan.passes]
        self._settling = [max((plan.histories.get(read, 0) for read in step.reads), default=0) for step in plan.passes]
        self._repeats: dict[int, tuple[int, int]] = {}  # by reader of history: its stamp, and frames unchanged
        self._needed = lru_cache(maxsize=16)(self._find_needed)  # successive frames mostly need the same passes

    @property
    def settled(self) -> bool:
        """Whether drawing the last frame again would change nothing."""
        return all(repeats >= self._settling[index] for index, (_, repeats) in self._repeats.items())

    def writes_to(self, item: Stored) -> list[int]:
        """The places in `stamps` of the writes to a resource: one for each layer."""
        return self._writes_to[item]

    def advance(
        self,
        values: FrameBytes,
        contents: dict[Place, int],
        serial: int,
        everything: bool,
        idle: Collection[int] = (),
        held: Collection[int] = (),
    ) -> list[int]:
        """Returns the indices of the passes to run, in order, and updates `contents` as if they had run.

        `contents` has the stamp of what each place holds. `serial` must differ for every frame, so that passes that
        read an external texture always run. `idle` passes are skipped, as nothing reads their results in this frame.
        So are `held` ones, whose results are read as they were last written.
        """
        stamps = self.stamps = self._stamps(values, serial, idle, held, contents)
        if everything:
            running = [index for index in range(len(self._frame_data)) if index not in idle]
        else:
            in_place = [contents.get(write.place) == stamp for write, stamp in zip(self._writes, stamps, strict=True)]
            running = self._needed(tuple(in_place), frozenset((*idle, *held)))
        contents.update({self._writes[w].place: stamps[w] for index in running for w in self._outputs[index]})
        return running

    def would_run(self, values: FrameBytes, contents: dict[Place, int], serial: int, idle: Collection[int]) -> bool:
        """Whether `advance` would choose any pass. It changes nothing."""
        repeats = dict(self._repeats)
        running = self.advance(values, dict(contents), serial, False, idle)
        self._repeats = repeats
        return bool(running)

    def _stamps(
        self, values: FrameBytes, serial: int, idle: Collection[int], held: Collection[int], contents: dict[Place, int]
    ) -> list[int]:
        """Computes this frame's stamp for each item of `_writes`."""
        stamps: list[int] = []
        stamp_of, bytes_of = stamps.__getitem__, values.__getitem__  # `map` is quicker than a comprehension per pass
        for index, identity in enumerate(self._identities):
            if index in held:
                stamps += (contents.get(self._writes[write].place, 0) for write in self._outputs[index])
                continue
            read, data = map(stamp_of, self._sources[index]), map(bytes_of, self._frame_data[index])
            stamp = hash((identity, serial if self._external[index] else 0, *read, *data))
            if self._settling[index]:
                last, repeats = self._repeats.get(index, (None, 0))
                repeats = min(repeats + 1, self._settling[index]) if stamp == last else 0
                self._repeats[index] = stamp, repeats
                stamp = hash((stamp, repeats))
            stamp = 0 if index in idle else stamp
            stamps += range(stamp, stamp + len(self._outputs[index]))  # a pass's outputs have different contents
        return stamps

    def _find_needed(self, in_place: tuple[bool, ...], idle: Collection[int]) -> list[int]:
        """Finds the passes to run, given for each write whether its result is already in memory."""
        running: set[int] = set()
        first_overwrite: dict[Place, int] = {}
        wanted = list(self._wanted)
        while True:
            known, relied_on = len(running), []
            while wanted:
                write = wanted.pop()
                index, place = self._writes[write]
                if index in running or index in idle:
                    continue
                if in_place[write] and first_overwrite.get(place, index) >= index:
                    relied_on.append(write)
                    continue
                running.add(index)
                wanted += self._sources[index]
                for written in (self._writes[output].place for output in self._outputs[index]):
                    first_overwrite[written] = min(index, first_overwrite.get(written, index))
            if len(running) == known:
                return sorted(running)
            # A result that is in place is lost if an earlier pass has since been chosen that shares its memory.
            wanted = relied_on


def identity_of(step: Pass) -> int:
    """Hashes the parts of a pass that are the same in every frame: its shader, its work and its static resources."""
    constants = [
        resource.serial if isinstance(resource, StaticTexture | StaticBuffer) else resource
        for resource in (binding.resource for binding in step.shader.bindings)
        if not isinstance(resource, Stored | DynamicBuffer)
    ]
    sizes = (target.size for target in step.writes)  # a render pass's draws are the same at any size
    return hash((step.shader.source.text, step.work, *sizes, *constants))
