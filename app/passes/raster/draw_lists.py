"""GPU-driven draw lists, built by frustum culling, LOD selection and two-phase Hi-Z occlusion culling.

Clusters of up to 64 triangles are tested, and those that pass are listed in packets of 16 triangles. A list keeps the
scene's order, so that depth ties always fall the same way. The shaders are in shaders/raster/culling/.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...graph.nodes.builder import Readable
from ...graph.nodes.resources import Buffer, StaticBuffer, Stored
from ...graph.nodes.sizes import FULL_SCREEN
from ...graph.nodes.symbols import Symbols
from ...scene.meshlets import PACKET_TRIANGLES
from ...sdk import Builder, Fixed, Function, Groups, Screen, Struct, Texture, constants
from ...wgsl.storage import StorageStruct
from .target import RasterTarget

INSTANCE_COUNT = Struct("InstanceCount", count="u32")  # for a pass with a thread for each instance

_THREADS = 256  # the clusters that a workgroup tests; THREADS in shaders/raster/culling/groups.wgsl
_WIDTH = 2048  # FLAT_WIDTH in shaders/lib/texture_list.wgsl
_MOST_VIEWS = 128  # as VIEW_SHIFT in shaders/scene/tables.wgsl allows, above the packets of MAX_CLUSTERS
_MOST_GROUPS, _MOST_PACKETS = 65_535, 8192 * _WIDTH  # WebGPU's default limits
# A row of the `groups` buffer: the clusters that one workgroup tests, and the view that it tests them in.
_GROUP = StorageStruct(
    "Group",
    first_cluster="u32",
    count="u32",
    view="u32",
    first_group="u32",  # the first row of this group's section
    first_packet="u32",  # where this group's section starts in the draw list
    closes="u32",  # in the last group of a section, that section's number from 1; otherwise 0
)


@dataclass(frozen=True)
class Section:
    """The part of a draw list that one draw or dispatch covers. It has room for every packet, so cannot overflow."""

    clusters: range
    views: tuple[int, ...]
    packets: int  # the most packets that can be listed in each view

    @property
    def groups(self) -> int:
        """The number of workgroups that test the section's clusters, over all its views."""
        return -(-len(self.clusters) // _THREADS) * len(self.views)


@dataclass(frozen=True)
class DrawList:
    """The GPU resources that one phase of culling writes, and that a rasteriser draws from."""

    packets: Texture  # the packets to draw, as shaders/raster/packets.wgsl reads them
    arguments: Buffer  # the indirect draw arguments of each section
    visibility_flags: Buffer  # each cluster's test result, as shaders/raster/culling/groups.wgsl describes it


def flat_extent(count: int) -> Fixed:
    """The size of a texture that holds a list of `count` items, as `flat_texel` in lib/texture_list.wgsl indexes it."""
    return Fixed(min(count, _WIDTH), -(-count // _WIDTH))


def packet_capacity(sections: Sequence[Section]) -> int:
    """The number of packets that a draw list of these sections has room for."""
    return sum(section.packets * len(section.views) for section in sections)


def fits_draw_list(sections: Sequence[Section]) -> bool:
    """Whether the sections have anything to draw, and a draw list of them is within WebGPU's default limits."""
    return (
        0 < packet_capacity(sections) <= _MOST_PACKETS
        and sum(section.groups for section in sections) <= _MOST_GROUPS
        and all(view < _MOST_VIEWS for section in sections for view in section.views)
    )


class DrawListBuilder:
    """Adds the compute passes that cull a raster target's clusters and compact the survivors into draw lists.

    Call either `in_view`, or `seen_before` and then `newly_seen`. Those two are the phases of occlusion culling (Haar
    and Aaltonen 2015, "GPU-Driven Rendering Pipelines").
    """

    def __init__(self, passes: Builder, target: RasterTarget, sections: Sequence[Section], culling: Readable) -> None:
        self._passes, self._target, self._sections = passes, target, tuple(sections)
        self._table = _group_table(self._sections)
        self._reads: Readable = target.reads, culling, {"groups": self._table}
        self._groups = Groups(len(self._table.rows))
        self._lists: list[DrawList] = []
        self.pyramid: Texture | None = None  # the Hi-Z pyramid, once `newly_seen` has built it
        self._seen = passes.texture("seen", "r32float", flat_extent(_THREADS * self._groups.x))

    def in_view(self) -> DrawList:
        """Lists the clusters that pass frustum culling and are at their instance's LOD, with no occlusion test."""
        return self._list("", "raster/culling/in_view", [], {})

    def seen_before(self) -> DrawList:
        """Lists the early phase of occlusion culling: the clusters in view that were visible in the last frame."""
        # Shadow maps do not read `u.cut`, or they would be drawn again in the frame after a cut.
        fresh = Function("() -> bool", "return u.cut.fresh != 0u;" if self._target.has_ids else "return false;")
        history: Symbols = {"last_seen": self._passes.previous(self._seen, swapped=True), "starts_afresh": fresh}
        return self._list("early", "raster/culling/seen_before", [history], {})

    def newly_seen(self, early_result: Symbols) -> DrawList:
        """Lists the late phase of occlusion culling: the visible clusters that the early phase did not draw.

        They are tested against a Hi-Z pyramid of `early_result`, the rasteriser's `result_symbols` after that phase.
        """
        passes, target = self._passes, self._target
        across, down = (-(-side // 64) for side in target.size)  # tiles, as in shaders/raster/culling/pyramid.wgsl
        extent = Screen(64, (24, 16)) if target.extent == FULL_SCREEN else Fixed(24 * across, 16 * down)
        pyramid = self.pyramid = passes.texture("pyramid", "r32float", extent, layers=target.views)
        passes.compute(
            "raster/culling/pyramid_build",
            reads=[target.reads, early_result],
            writes={"result": pyramid},
            label="pyramid",
            threads=Groups(across, down, target.views),
            on_screen=target.extent == FULL_SCREEN,
        )
        early: dict[str, Stored] = {"pyramid": pyramid, "early_flags": self._lists[0].visibility_flags}
        return self._list("late", "raster/culling/newly_seen", [early], {"seen": self._seen})

    def tested_by(self, test: str, corners: int) -> DrawList:
        """Lists things other than the scene's clusters, of which the shader `test` gives each one packet or none.

        Such a packet is drawn with this many vertices.
        """
        return self._list("", test, [], {}, corners)

    def count(self) -> None:
        """Adds the counters of the instances and the triangles that were drawn, over both phases."""

        def named(instances: int, triangles: int, *_: int) -> dict[str, float]:
            if self._target.has_ids:
                return {"instances_drawn": instances, "triangles_drawn": triangles}
            return {"shadow_triangles_drawn": triangles}

        visibility_flags = {
            "early_flags": self._lists[0].visibility_flags,
            "late_flags": self._lists[-1].visibility_flags,
        }
        self._passes.count("raster/culling/count", self._groups, named, reads=[self._reads, visibility_flags])

    def _list(
        self,
        phase: str,
        test: str,
        reads: list[Readable],
        writes: dict[str, Stored],
        corners: int = 3 * PACKET_TRIANGLES,
    ) -> DrawList:
        """Adds a pass that tests each cluster with the shader `test`, and a pass that compacts the results."""
        passes, groups = self._passes, self._groups

        def named(name: str) -> str:
            return f"{phase} {name}".strip()

        made = DrawList(
            passes.texture(named("packets"), "r32uint", flat_extent(packet_capacity(self._sections))),
            passes.buffer(named("arguments"), "vec4u", 16 * len(self._sections)),
            passes.buffer(named("visibility flags"), "u32", 4 * _THREADS * groups.x),
        )
        tested = {
            "visibility_flags": made.visibility_flags,
            "totals": passes.buffer(named("totals"), "u32", 4 * groups.x),
        }
        passes.compute(test, reads=[self._reads, *reads], writes=tested | writes, label=named("cull"), threads=groups)
        gathered: dict[str, Stored] = {"packets": made.packets, "arguments": made.arguments}
        reads = [self._reads, tested, constants(CORNERS=corners)]
        passes.compute("raster/culling/gather", reads=reads, writes=gathered, label=named("list"), threads=groups)
        # The two phases must agree, and would not if one were run again from a newer history than the other.
        for item in (*tested.values(), *gathered.values()):
            passes.keep(item)
        self._lists.append(made)
        return made


@lru_cache(maxsize=8)
def _group_table(sections: tuple[Section, ...]) -> StaticBuffer:
    """Builds the `groups` buffer, with a `_GROUP` row for each workgroup of the culling passes."""
    tables: list[NDArray[Any]] = []
    for number, section in enumerate(sections):
        starts = np.arange(section.clusters.start, section.clusters.stop, _THREADS)
        rows = np.zeros((len(section.views), len(starts)), _GROUP.dtype)
        rows["first_cluster"], rows["count"] = starts, np.minimum(section.clusters.stop - starts, _THREADS)
        rows["view"] = np.array(section.views)[:, None]
        rows["first_group"], rows["first_packet"] = sum(map(len, tables)), packet_capacity(sections[:number])
        rows["closes"][-1, -1] = number + 1
        tables.append(rows.ravel())
    return StaticBuffer("groups", _GROUP, np.concatenate(tables))
