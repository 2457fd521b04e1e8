"""Adds the passes that refit the moving part of a scene's BVH to its pose."""

from __future__ import annotations

from ...graph.nodes.builder import Readable
from ...graph.nodes.contract import PortValue
from ...graph.nodes.resources import Buffer, StaticBuffer
from ...scene.scene_bvh import ROW, Refit, SceneBvh
from ...sdk import Builder, FileError, Groups, SceneAssets, Struct

_BLOCK = 256  # the threads in a workgroup of the refit, as in shaders/rays/refit/boxes.wgsl
_REFIT = Struct("Refit", first="u32", size="u32", pairs="u32", first_template="u32")


def refitted(passes: Builder, scene: PortValue, bvh: SceneBvh, rows: StaticBuffer) -> Buffer | None:
    """Returns the buffer `moving`, or None if nothing moves. Raises FileError if the adapter cannot bind it."""
    name = scene.info_as(SceneAssets).scene.name
    if (size := ROW.dtype.itemsize * bvh.moving_rows) > passes.settings.max_buffer_bytes:
        raise FileError(
            f"{name}: its {bvh.moving.size:,} moving instances and {bvh.deformed.size:,} deformed "
            "triangles are more than this adapter can trace."
        )
    moving = None
    for kind, level in ("triangles", bvh.deformed), ("instances", bvh.moving):
        if level.size:
            first = moving.next_version(f"{moving.name} placed") if moving else passes.buffer("bvh", ROW.name, size)
            moving = _level(passes, kind, (scene, {"bvh": rows}), bvh, level, first)
    return moving


def _level(passes: Builder, name: str, reads: Readable, bvh: SceneBvh, level: Refit, moving: Buffer) -> Buffer:
    """Adds a pass that poses one level's triangles or instances into `moving`, and one that fits its nodes to them."""
    numbers = {**level._asdict(), "first_template": bvh.first_template}
    reads = reads, {"refit": passes.uniform(_REFIT, lambda *_: numbers, steady=True)}
    blocks = -(-level.size // _BLOCK)
    boxes = passes.buffer(f"{name} boxes", "mat2x4f", 32 * blocks * (_BLOCK + 17))
    writes = {"moving": moving, "boxes": boxes}
    passes.compute(f"rays/refit/{name}", reads=[reads], writes=writes, label=f"{name} pose", threads=Groups(blocks))
    fitted, groups = moving.next_version(f"{moving.name} fitted"), Groups(-(-level.pairs // _BLOCK))
    reads = reads, {"boxes": boxes}
    passes.compute("rays/refit/nodes", reads=[reads], writes={"moving": fitted}, label=f"{name} refit", threads=groups)
    return fitted
