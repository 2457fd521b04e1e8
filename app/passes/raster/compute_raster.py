"""The software (compute) rasteriser, which draws triangles in compute shaders and tests depth with atomics.

It packs depth and a triangle id into one 64-bit atomic, as Nanite does (Karis et al. 2021, "A Deep Dive into Nanite
Virtualized Geometry"). One pass draws the small triangles, a thread to each, and queues the large ones in square cells.
A second pass draws those cells, a workgroup to each. The shaders are in shaders/raster/compute_raster/.
"""

from __future__ import annotations

from dataclasses import replace

from ...graph.nodes.builder import Readable
from ...graph.nodes.resources import Stored
from ...graph.nodes.settings import Settings
from ...graph.nodes.symbols import Symbols
from ...scene.meshlets import PACKET_TRIANGLES
from ...sdk import Builder, Groups, Module, constants
from .draw_lists import DrawList, Section, packet_capacity
from .target import RasterTarget

QUEUED_CELLS = 2**20  # the capacity of the queue of large triangles' cells

_PACKETS_A_GROUP, _MOST_GROUPS = 8, 32_768  # 8 packets are the THREADS of compute_raster/small.wgsl
_PIXELS_A_GROUP, _FEWEST_GROUPS = 256, 256  # these size the dispatch that draws the large triangles
_QUEUED_TRIANGLE_BYTES, _FEWEST_QUEUED = 96, 2**16  # 96 is the size of the struct in compute_raster/queue.wgsl
_CLEARED_A_GROUP = 256 * 4 * 16  # the bytes that a workgroup of compute_raster/clear.wgsl clears
_STORE_IDS: Symbols = {"raster/compute_raster/store_depth": Module.at("raster/compute_raster/store_ids")}


def can_rasterise_in_compute(target: RasterTarget, settings: Settings) -> bool:
    """Whether the device can run the compute rasteriser, and the target's Z-buffer is within its limits."""
    return settings.rasterises_in_compute and _z_bytes(target) <= min(
        settings.max_buffer_bytes, 65_535 * _CLEARED_A_GROUP
    )


def sections_of(target: RasterTarget) -> list[Section]:
    """The sections that a draw list needs: just one, as the same shader draws every batch and every view."""
    batches = target.batches
    clusters = range(batches[0].every_level.start, batches[-1].every_level.stop) if batches else range(0)
    return [Section(clusters, tuple(range(target.views)), sum(batch.packets for batch in batches))]


class ComputeRasteriser:
    """Draws a raster target in compute passes, into a Z-buffer that is a storage buffer.

    The constructor adds the pass that clears the buffer.
    """

    def __init__(self, passes: Builder, target: RasterTarget) -> None:
        self._passes, self._target = passes, target
        self._z = passes.buffer("z_buffer", "vec4u", _z_bytes(target))
        self._queue = passes.buffer("queue", "atomic<u32>", 4 * (QUEUED_CELLS + 4))
        # The queue has room for every triangle, but for no more than would cover the target several times over.
        large = min(
            PACKET_TRIANGLES * packet_capacity(sections_of(target)),
            max(_pixels(target) // 24, _FEWEST_QUEUED),
            QUEUED_CELLS,
        )
        self._queued_triangles = passes.buffer("setups", "QueuedTriangle", _QUEUED_TRIANGLE_BYTES * large)
        cleared: dict[str, Stored] = {"z_buffer": self._z, "queue": self._queue}
        groups = Groups(-(-self._z.size // _CLEARED_A_GROUP))
        words = constants(WORDS_A_PIXEL=target.views * target.samples * (1 + target.has_ids))
        passes.compute(
            "raster/compute_raster/clear", reads=[target.reads, words], writes=cleared, label="clear", threads=groups
        )
        self._z = replace(self._z, element="atomic<u64>" if target.has_ids else "atomic<u32>")

    def draw(self, listed: DrawList, phase: str) -> None:
        """Draws a draw list: its small triangles first, and then the large ones that were queued.

        `phase` is "early" or "late" in two-phase occlusion culling, and otherwise empty.
        """
        passes, target = self._passes, self._target
        is_tested = target.purpose != "outline" and any(batch.key.cutout for batch in target.batches)
        cutouts = is_tested or target.is_clipped
        own = {
            "packets": listed.packets,
            "arguments": listed.arguments,
            **constants(PHASE=int(phase == "late"), CUTOUTS=cutouts, DRAWS_BLENDED=target.purpose == "blended"),
        }
        reads: Readable = target.reads, own, _STORE_IDS if target.has_ids else ()
        small, large = (f"{phase} {size}".strip() for size in ("small", "large"))

        self._z = self._z.next_version(f"{self._z.first.name} {small}")
        self._queue = self._queue.next_version(f"{self._queue.first.name} {small}")
        groups = Groups(min(-(-packet_capacity(sections_of(target)) // _PACKETS_A_GROUP), _MOST_GROUPS))
        if phase == "late":
            self._queued_triangles = self._queued_triangles.next_version(f"{self._queued_triangles.name} late")
        queued: dict[str, Stored] = {"queue": self._queue, "queued_triangles": self._queued_triangles}
        writes = {"z_buffer": self._z, **queued}
        passes.compute("raster/compute_raster/small", reads=[reads], writes=writes, label=small, threads=groups)

        self._z = self._z.next_version(f"{self._z.first.name} {large}")
        groups = Groups(min(max(_pixels(target) // _PIXELS_A_GROUP, _FEWEST_GROUPS), _MOST_GROUPS))
        passes.compute(
            "raster/compute_raster/large",
            reads=[reads, queued],
            writes={"z_buffer": self._z},
            label=large,
            threads=groups,
        )

    def result_symbols(self) -> Symbols:
        """The symbols by which a later pass reads the result: `z_at` and, with ids, `id_at`, in raster/read_target."""
        if self._target.has_ids:
            readable, reader = replace(self._z, element="vec2u"), "raster/compute_raster/load_ids"
        else:
            readable, reader = self._z, "raster/compute_raster/load_depth"
        return {"z_buffer": readable, "raster/read_target": Module.at(reader)}

    def count(self) -> None:
        """Adds the counter `queue_overflow`: the number of cells and triangles that did not fit in the queue."""
        self._passes.count(
            "raster/compute_raster/count",
            Groups(1),
            lambda over, *_: {"queue_overflow": over},
            reads=[
                {"queue": self._queue},
                constants(QUEUED_TRIANGLES=self._queued_triangles.size // _QUEUED_TRIANGLE_BYTES),
            ],
        )


def _pixels(target: RasterTarget) -> int:
    return target.size[0] * target.size[1] * target.views


def _z_bytes(target: RasterTarget) -> int:
    return _pixels(target) * target.samples * (8 if target.has_ids else 4)
