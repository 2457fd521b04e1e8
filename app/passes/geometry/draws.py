"""The few draws that cover a whole scene, for shaders/geometry/raster.wgsl."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...graph.builder import Builder
from ...graph.frame import Frame
from ...graph.moments import NO_JITTER
from ...graph.plan import Draw, Raster
from ...graph.resources import Bundle, Table, Texture
from ...scene.geometry import CLUSTER_TRIANGLES, Batch
from ...scene.model import Floats
from ...wgsl.layout import Struct
from ..world.assets import assets_of

_CLUSTER_CORNERS = range(3 * CLUSTER_TRIANGLES)
_CASTER = Struct("Caster", view_projection="mat4x4f")


def solid_draws(scene: Bundle) -> tuple[Draw, ...]:
    return tuple(_ids(batch, "write_id_or_cut_out") for batch in assets_of(scene).geometry.batches)


def blended_draws(scene: Bundle) -> tuple[Draw, ...]:
    return tuple(_ids(batch, "write_id_if_next") for batch in assets_of(scene).geometry.batches if batch.blended)


def draw_shadow_map(
    passes: Builder, scene: Bundle, maps: Texture, layer: int, label: str, matrix: Callable[[Any, Frame], Floats]
) -> None:
    """`matrix` gives the light's view and projection, from the node and the frame."""
    casters = scene.members["casters"]
    assert isinstance(casters, Table)
    draws = tuple(_depth(batch, casters) for batch in assets_of(scene).geometry.batches)
    view = passes.uniform(_CASTER, lambda node, frame: {"view_projection": matrix(node, frame)})
    reads = Bundle({"camera": view, "jitter": NO_JITTER})
    passes.raster("geometry/raster", Raster(draws, maps, layer=layer), reads=[scene, reads], label=label)


def _ids(batch: Batch, alpha_test: str) -> Draw:
    stages = ("cutout_vertex", alpha_test) if batch.cutout else ("solid_vertex", "write_id")
    return Draw(_CLUSTER_CORNERS, batch.clusters, "none" if batch.double_sided else "back", *stages)


def _depth(batch: Batch, casters: Table) -> Draw:
    """Nothing is culled: a wall shades the room whichever way it faces."""
    if batch.cutout:
        return Draw(_CLUSTER_CORNERS, batch.clusters, "none", "cutout_vertex", "cut_out")
    if batch.casters is None:
        return Draw(_CLUSTER_CORNERS, batch.clusters, "none", "solid_vertex", None)
    # With no id to carry, triangles can share their vertices, which leaves a fifth as many to transform.
    corners = range(3 * batch.casters.start, 3 * batch.casters.stop)
    return Draw(corners, range(1), "none", "shared_vertex", None, casters)
