from __future__ import annotations

from dataclasses import replace

from ...graph.nodes.contracts.scene import Packing
from ...graph.nodes.traits import Role
from ...paths import version_of
from ...scene.library import BUILT_IN, SCENE_SUFFIXES, with_variant
from ...scene.samples.town import BLOCKS
from ...sdk import (
    LIGHT,
    SCENE,
    Builder,
    Categories,
    Input,
    Output,
    SceneAssets,
    SceneNode,
    file,
    line,
    param,
    section,
    switch,
)
from .assets import load_assets, repacked
from .lamplight import lit_at_dusk
from .posing import provide_scene

_ANISOTROPY = 8


class Scene(
    SceneNode,
    type="scene",
    category=Categories.SCENE,
    role=Role.SCENE,
    keywords=("model", "gltf", "glb", "mesh", "import", "geometry", "3d"),
):
    """The scene: loads the meshes, materials, lights and animation of a glTF file or a built-in scene."""

    light = Input(LIGHT, "The daylight, at whose dusk the `lamps` come on.", optional=True)
    scene = Output(SCENE)

    source: str = file(
        *BUILT_IN,
        suffixes=SCENE_SUFFIXES,
        label="Model",
        doc="The name of a built-in scene, or the path of a .gltf or .glb file.",
    )
    animation: str = line(
        doc="The name or number of the glTF animation to play. If empty, the first plays, with each later one that "
        "changes only other nodes, materials, lights and cameras."
    )
    variant: str = line(
        doc="The name or number of the glTF's material variant to show. If empty, it has its default materials."
    )
    time_scale: float = param(
        1.0,
        range=(0, 20),
        slider=(0, 3),
        label="Speed",
        doc="The speed of the scene's animation; 0 holds it still. Its cameras keep to the clock.",
    )
    blocks: int = param(
        BLOCKS,
        range=(1, 40),
        structural=True,
        label="Town blocks",
        doc="The length of the built-in town's side, in blocks of 50 m.",
    )
    simplify: bool = switch(
        False,
        structural=True,
        label="Build LODs",
        doc="Builds coarser levels of detail (LODs) of a glTF's meshes, for the culling node to choose among. It "
        "needs frameloom[lod].",
    )
    glass: bool = switch(
        False,
        structural=True,
        label="Refract glass",
        doc="Leaves transmissive surfaces to the glass node. When this is off, they are drawn as opaque.",
    )
    showpieces: bool = switch(
        False,
        structural=True,
        doc="Adds props for the effects to the built-in room: glass, a tank, a hot drink, a scroll and a tree in the "
        "sun's way.",
    )
    lamps: bool = switch(
        False,
        structural=True,
        doc="Gives the built-in room lamps, and the town lit windows and street lamps. They come on at dusk, if the "
        "`light` input is wired.",
    )

    sections = (
        section("Built-in scenes", "blocks", "showpieces", "lamps"),
        section("Advanced", "glass", "simplify", folded=True),
    )

    def inactive(self) -> dict[str, str]:
        unused: dict[str, str] = {}
        if self.source != "town":
            unused["blocks"] = "It applies only to the built-in town."
        if self.source != "room":
            unused["showpieces"] = "It applies only to the built-in room."
        if self.source not in ("room", "town"):
            unused["lamps"] = "It applies only to the built-in room and town."
        if self.source in BUILT_IN:
            unused |= dict.fromkeys(("animation", "simplify"), "It applies only to a glTF file.")
        return unused

    def build(self, passes: Builder) -> None:
        settings = passes.settings
        packing = Packing(self.simplify, self.glass, settings.max_texture_side, 1 if settings.is_cpu else _ANISOTROPY)
        loaded = load_assets(
            self.source, self.animation, self.blocks, self.showpieces, packing, version_of(self.source), self.lamps
        )
        assets = self._in_variant(loaded, passes.node_id)
        for warning in assets.scene.warnings:
            passes.warn(f"{assets.scene.name}: {warning}.")
        if not self.glass and any(material.transmission > 0 for material in assets.geometry.materials):
            passes.warn(f"{assets.scene.name}: its glass is drawn as opaque, as {passes.node_id}.glass is off.")
        passes.offer("animation", assets.scene.animations)
        passes.offer("variant", assets.scene.variants)
        posed = lit_at_dusk(
            passes, self.light, assets, lambda node, frame: assets.scene.pose(node.time_scale * frame.time)
        )
        provide_scene(passes, self.scene, *posed, {})

    def _in_variant(self, loaded: SceneAssets, node_id: str) -> SceneAssets:
        """Returns the assets in the chosen variant. Bakes see it, unlike a node's edit, so it has no `original`."""
        if not self.variant.strip():
            return loaded
        if loaded.edits.get(node_id, (None,))[0] != self.variant:
            assets = repacked(loaded, with_variant(loaded.scene, self.variant))
            loaded.edits[node_id] = self.variant, replace(assets, original=None)
        cached: SceneAssets = loaded.edits[node_id][1]
        return cached
