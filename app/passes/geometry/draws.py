"""The few draws that cover a whole scene, for shaders/geometry/raster.wgsl."""

from __future__ import annotations

from ...graph.plan import Draw
from ...graph.resources import Bundle
from ...scene.geometry import CLUSTER_TRIANGLES
from ..world.assets import SceneAssets


def scene_draws(scene: Bundle, *, depth_only: bool) -> tuple[Draw, ...]:
    """For depth alone nothing is culled: a wall shades the room whichever way it faces."""
    assert isinstance(scene.facts, SceneAssets)
    fragments = {False: None, True: "cut_out"} if depth_only else {False: "write_id", True: "write_id_or_cut_out"}
    return tuple(
        Draw(
            vertices=3 * CLUSTER_TRIANGLES,
            instances=batch.clusters,
            cull="none" if depth_only or batch.double_sided else "back",
            vertex="cutout_vertex" if batch.cutout else "solid_vertex",
            fragment=fragments[batch.cutout],
        )
        for batch in scene.facts.geometry.batches
    )
