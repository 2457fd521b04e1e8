from __future__ import annotations

from typing import Any

from ...graph.nodes.builder import Readable
from ...graph.nodes.contracts.scene import CullingPolicy
from ...graph.nodes.resources import Resource
from ...sdk import (
    CAMERA,
    CULLING,
    SCENE,
    Builder,
    Categories,
    Frame,
    Input,
    Module,
    Output,
    SceneAssets,
    SceneNode,
    Struct,
    choice,
    param,
    switch,
)
from .draw_lists import INSTANCE_COUNT, flat_extent

_OCCLUDES_FROM = 500_000  # triangles; with fewer, occlusion culling costs more than it saves
_CULLS_SHADOWS_FROM = 200_000  # triangles
_TESTS = Struct("Tests", frustum="u32")
_POLICY = """\
fn culls_to_frustum() -> bool {{ return u.tests.frustum != 0u; }}
fn level_of(instance: u32) -> u32 {{ return {level}; }}"""
_CHOSEN_LEVEL = "u32(textureLoad(levels, flat_texel(instance), 0).r)"


class Culling(
    SceneNode,
    type="culling",
    category=Categories.RASTER,
    title="Culling and LOD",
    keywords=("frustum culling", "occlusion culling", "level of detail", "hi-z", "hzb", "performance"),
):
    """GPU-driven frustum culling, two-phase Hi-Z occlusion culling and level of detail (LOD) selection.

    Each node that receives its output skips the clusters of triangles that cannot be seen, and draws distant meshes
    coarsely. The occlusion culling follows Haar and Aaltonen 2015.
    """

    scene = Input(SCENE)
    camera = Input(CAMERA, "The camera for which each instance's LOD is chosen.")
    culling = Output(CULLING, "The culling policy, for the nodes that draw geometry.", neutral=True)

    frustum: bool = switch(
        True,
        label="Frustum culling",
        doc="Frustum culling: skips clusters that are outside a view, or that cover no texel of a shadow map.",
    )
    occlusion: str = choice(
        "auto",
        "on",
        "off",
        structural=True,
        label="Occlusion culling",
        doc="Hi-Z occlusion culling: skips hidden clusters, by drawing in two phases. auto turns it on for a scene "
        "of half a million triangles or more.",
    )
    shadows: str = choice(
        "on",
        "auto",
        structural=True,
        label="Shadow maps",
        doc="Culling of the shadow maps that the hardware rasteriser draws. auto turns it off for a scene of under "
        "200,000 triangles without LODs. Such a scene is drawn whole by indexed draws, which transform a fifth as many "
        "vertices.",
    )
    error: float = param(
        0.5,
        range=(0, 64),
        slider=(0, 4),
        quality=(0.5, 1.0, 2.0, 4.0),
        unit="pixels",
        label="LOD error",
        doc="The largest screen-space error that a coarser LOD may have. It applies only if the scene node's "
        "`simplify` is on.",
    )
    hysteresis: float = param(
        0.2,
        range=(0, 0.9),
        label="LOD hysteresis",
        doc="The share by which a coarser LOD's error must be under `error` before a mesh switches to it, so that "
        "the mesh does not flicker between two levels.",
    )

    def build(self, passes: Builder) -> None:
        geometry = passes.info(self.scene, SceneAssets).geometry
        members: dict[str, Resource] = {"tests": passes.uniform(_TESTS, Culling.tests, steady=True)}
        if geometry.details is not None:
            levels = members["levels"] = passes.texture("levels", "r32float", flat_extent(len(geometry.instances)))
            own: dict[str, Resource] = {
                "last_levels": passes.previous(levels, swapped=True),
                "raster_target": passes.size_block(),
                "instance_count": passes.uniform(
                    INSTANCE_COUNT, lambda *_: {"count": len(geometry.instances)}, steady=True
                ),
            }
            reads: list[Readable] = [self.scene, self.camera, own]
            passes.compute("raster/culling/levels", reads=reads, writes={"result": levels}, label="levels")
        policy = Module(_POLICY.format(level="0u" if geometry.details is None else _CHOSEN_LEVEL))
        occludes = geometry.triangle_count >= _OCCLUDES_FROM if self.occlusion == "auto" else self.occlusion == "on"
        is_small = geometry.triangle_count < _CULLS_SHADOWS_FROM and geometry.details is None
        info = CullingPolicy(occludes, shadows=self.shadows == "on" or not is_small)
        passes.provide_value(self.culling, members, shader=policy, info=info)

    def tests(self, frame: Frame) -> dict[str, Any]:
        """The uniforms `u.tests`, by which frustum culling is switched without a compile."""
        return {"frustum": self.frustum}
