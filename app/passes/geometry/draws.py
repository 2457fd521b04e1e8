"""The few draws that cover a whole scene, for shaders/geometry/raster.wgsl."""

from __future__ import annotations

from ...graph.plan import Draw
from ...graph.resources import Bundle, Table
from ...scene.geometry import CLUSTER_TRIANGLES, Batch
from ..world.assets import SceneAssets

_CLUSTER_CORNERS = range(3 * CLUSTER_TRIANGLES)


def scene_draws(scene: Bundle, *, depth_only: bool) -> tuple[Draw, ...]:
    assert isinstance(scene.facts, SceneAssets)
    casters = scene.members["casters"]
    assert isinstance(casters, Table)
    return tuple(_depth(batch, casters) if depth_only else _ids(batch) for batch in scene.facts.geometry.batches)


def _ids(batch: Batch) -> Draw:
    stages = ("cutout_vertex", "write_id_or_cut_out") if batch.cutout else ("solid_vertex", "write_id")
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
