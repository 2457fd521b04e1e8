"""Decides which passes a frame must run.

Each pass gets a stamp: a hash of its shader, its uniform bytes and the stamps of all that it reads. Memory remembers
the stamp of what was last written to it, so a pass runs only if its result is needed and is not already there. This
holds across shared textures and across plans.
"""

from __future__ import annotations

from collections.abc import Sequence

from .plan import Pass, Plan, Raster
from .resources import External, Picture, Table, Texture

Contents = dict[tuple[Texture, int], int]  # the stamp held by each layer of each home texture


class Schedule:
    def __init__(self, plan: Plan) -> None:
        passes = plan.passes
        writers: dict[Texture, list[int]] = {}
        for index, step in enumerate(passes):
            for texture in step.writes:
                writers.setdefault(texture, []).append(index)
        self._identities = [_identity(step) for step in passes]
        self._external = [any(isinstance(b.resource, External) for b in step.shader.bindings) for step in passes]
        self._settling = [max((plan.histories.get(texture, 0) for texture in step.reads), default=0) for step in passes]
        self._repeats: dict[int, tuple[int, int]] = {}  # for readers of history: last stamp, and frames it has held
        self._sources = [
            [
                (writer, texture)
                for texture in step.reads
                if texture not in plan.histories
                for writer in writers[texture]
            ]
            for step in passes
        ]
        self._places = [{texture: (plan.homes[texture], _layer(step)) for texture in step.writes} for step in passes]
        self._wanted = [(writer, texture) for texture in (plan.result, *plan.histories) for writer in writers[texture]]
        # Two outputs of one pass are different contents.
        self._salts = [{texture: order for order, texture in enumerate(step.writes)} for step in passes]

    @property
    def settled(self) -> bool:
        """Whether drawing the last frame again would change nothing."""
        return all(repeats >= self._settling[index] for index, (_, repeats) in self._repeats.items())

    def advance(self, uniforms: Sequence[bytes], contents: Contents, serial: int, everything: bool) -> list[int]:
        """The passes to run, in order; `contents` is updated as if they had. `serial` differs for every frame."""
        stamps = self._stamps(uniforms, serial)
        running = list(range(len(stamps))) if everything else self._needed(stamps, contents)
        for index in running:
            for texture, place in self._places[index].items():
                contents[place] = stamps[index] + self._salts[index][texture]
        return running

    def _stamps(self, uniforms: Sequence[bytes], serial: int) -> list[int]:
        stamps: list[int] = []
        for index, identity in enumerate(self._identities):
            inputs = (stamps[writer] + self._salts[writer][texture] for writer, texture in self._sources[index])
            stamp = hash((identity, uniforms[index], serial if self._external[index] else 0, *inputs))
            if self._settling[index]:
                last, repeats = self._repeats.get(index, (None, 0))
                repeats = min(repeats + 1, self._settling[index]) if stamp == last else 0
                self._repeats[index] = stamp, repeats
                stamp = hash((stamp, repeats))
            stamps.append(stamp)
        return stamps

    def _needed(self, stamps: list[int], contents: Contents) -> list[int]:
        running: set[int] = set()
        first_overwrite: dict[tuple[Texture, int], int] = {}
        while True:
            # A result that is in place is lost if an earlier pass now writes to the same memory; hence the loop.
            known = len(running)
            wanted = self._wanted + [source for index in running for source in self._sources[index]]
            while wanted:
                index, texture = wanted.pop()
                place = self._places[index][texture]
                in_place = contents.get(place) == stamps[index] + self._salts[index][texture]
                if index in running or (in_place and first_overwrite.get(place, index) >= index):
                    continue
                running.add(index)
                wanted += self._sources[index]
                for written in self._places[index].values():
                    first_overwrite[written] = min(index, first_overwrite.get(written, index))
            if len(running) == known:
                return sorted(running)


def _layer(step: Pass) -> int:
    return step.work.layer if isinstance(step.work, Raster) else 0


def _identity(step: Pass) -> int:
    constants = [
        resource.serial if isinstance(resource, Picture | Table) else resource
        for resource in (binding.resource for binding in step.shader.bindings)
        if not isinstance(resource, Texture)
    ]
    return hash((step.shader.source.text, step.work, *constants))
