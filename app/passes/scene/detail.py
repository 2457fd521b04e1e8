from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ...graph.nodes.contract import PortValue
from ...graph.nodes.contracts.scene import SURFACE_DETAIL
from ...media.blocks import can_encode
from ...scene.detail_recipes import RECIPES
from ...scene.library import BUILT_IN
from ...scene.material import Material
from ...scene.model import Part, Scene
from ...scene.naming import complaints_about, matching, quoted_name
from ...scene.objects import objects_of, split_by, with_descendants
from ...sdk import Builder, Categories, Sampler, SceneAssets, StaticTexture, Struct, choice, line, param, section
from .detail_layers import DetailChain, DetailLayer, detail_symbols
from .material_tables import MAX_SAMPLERS
from .posing import SceneEdit

MAX_LAYERS = 16  # each takes one of a material's 32 tags
_LIFE_SIZE_RADIUS = 0.3  # metres: the automatic scale makes any model look as if it had this radius
_MOST_OFFERED = 500
_TEXTURES = {"hashes": 0, "tiles": 1, "atlas": 3}  # that each method binds
_LAYER = Struct("DetailLayer", strengths="vec3f", rate="f32", grain="vec2f", offset="vec2f", axis="u32")


def _strength(doc: str) -> Any:
    return param(1.0, range=(0, 8), slider=(0, 3), doc=doc)


class Detail(
    SceneEdit,
    type="detail",
    category=Categories.SCENE,
    title="Surface Detail",
    keywords=("procedural", "texture", "wood grain", "plaster", "paper", "fiber", "scratches", "orange peel", "bump"),
):
    """Adds procedural wood grain, plaster, fibre, scratches or coat wobble to materials. It needs no UVs.

    The pattern is fixed to each object, and fades where a pixel cannot show it. Nodes can be chained.
    """

    name: str = line(
        label="Materials",
        doc="The names of the materials that get the detail, separated by commas; * stands for anything. If empty, all "
        "but glass do.",
    )
    objects: str = line(
        doc="Limits the detail to the objects with these names, and those beneath them. If empty, there is no limit."
    )
    kind: str = choice(
        *RECIPES,
        structural=True,
        doc="The pattern. Coat wobble is the waviness and orange peel of a clearcoat, or else of the surface itself.",
    )
    amount: float = param(1.0, range=(0, 4), slider=(0, 2), doc="The strength of the whole pattern.")
    color: float = _strength("How much the pattern varies the base colour.")
    roughness: float = _strength("How much the pattern varies the roughness.")
    bump: float = _strength("How much the pattern tilts the normal. Bumps too small for a pixel add roughness.")
    scale: float = param(
        0.0,
        range=(0, 1000),
        slider=(0, 10),
        at_zero="Auto",
        doc="The size of the pattern, where 1 is life size. Auto is 1 in a built-in scene, and otherwise grows with "
        "the model.",
    )
    axis: str = choice(
        "x", "y", "z", label="Grain axis", labels=("X", "Y", "Z"), doc="Each mesh's own axis that wood grain follows."
    )
    angle: float = param(
        0.0, range=(-90, 90), unit="°", label="Grain angle", doc="Turns wood grain away from that axis, on each face."
    )
    seed: int = param(
        0, range=(0, 2**31 - 1), slider=(0, 100), doc="The random seed. Each value gives different marks."
    )
    method: str = choice(
        *_TEXTURES,
        structural=True,
        label="Evaluate from",
        labels=("Hashes", "Noise tiles", "Baked atlas"),
        doc="Where the pattern comes from: arithmetic alone; the same noise in a texture; or BC7, BC5 and BC4 maps "
        "that are baked once. The path tracer always uses the hashes.",
    )

    sections = (
        section("Strengths", "color", "roughness", "bump"),
        section("Pattern", "scale", "axis", "angle", "seed"),
        section("Performance", "method", folded=True),
    )

    def inactive(self) -> dict[str, str]:
        if self.stays_at(amount=0):
            return dict.fromkeys(self.params.keys() - {"amount"}, "It applies only while Amount is above 0.")
        unused = {} if RECIPES[self.kind].has_grain else dict.fromkeys(("axis", "angle"), "Only wood has a grain.")
        return unused | ({"color": "Coat wobble has no colour."} if self.kind == "coat_wobble" else {})

    def build(self, passes: Builder) -> None:
        before, assets = passes.value(self.scene), passes.info(self.scene, SceneAssets)
        earlier = DetailChain.on(before).layers
        if len(earlier) >= MAX_LAYERS:
            passes.warn(f"{passes.node_id}: it is left out, as a scene can have only {MAX_LAYERS} detail nodes.")
        if len(earlier) >= MAX_LAYERS or not self._selects_any(passes, assets.scene):
            passes.provide(self.result, before)
            return
        automatic = 1.0 if assets.source in BUILT_IN else _rounded(assets.geometry.bounds.radius / _LIFE_SIZE_RADIUS)
        passes.report(f"The automatic scale is {automatic:g}.")
        uniforms = passes.uniform(_LAYER, lambda node, _: node.layer_uniforms(automatic), steady=True)
        tag = f"detail_{len(earlier) + 1}"
        layers = *earlier, DetailLayer(tag, self.kind, self._usable_method(passes, assets, earlier), uniforms)
        symbols = detail_symbols(layers, assets.packing.anisotropy)
        detail = PortValue(SURFACE_DETAIL, passes.node_id, symbols, DetailChain(layers))
        key = self.name, self.objects, tag
        self.provide_edited(passes, key, lambda scene: (self._tagged(scene, tag), None), detail=detail)

    def layer_uniforms(self, automatic_scale: float) -> dict[str, Any]:
        """The fields of `DetailLayer` in WGSL."""
        has_grain = RECIPES[self.kind].has_grain
        angle = math.radians(self.angle) * has_grain
        return {
            "strengths": [self.amount * each for each in (self.color, self.roughness, self.bump)],
            "rate": 1 / max(self.scale or automatic_scale, 1e-6),
            "grain": (math.cos(angle), math.sin(angle)),
            "offset": np.random.default_rng([self.seed, *self.kind.encode()]).uniform(-8, 8, 2).tolist(),
            "axis": "xyz".index(self.axis) * has_grain,
        }

    def _usable_method(self, passes: Builder, assets: SceneAssets, earlier: tuple[DetailLayer, ...]) -> str:
        """The method that was asked for, or else hashes, with a warning."""
        methods = {self.method, *(layer.method for layer in earlier)} - {"hashes"}
        bound = assets.material_symbols.values()
        textures = sum(isinstance(each, StaticTexture) for each in bound) + sum(_TEXTURES[each] for each in methods)
        samplers = sum(isinstance(each, Sampler) for each in bound) + len(methods)
        if self.method == "atlas" and not can_encode():
            cause = "baking the atlas needs the package ispc-texcomp"
        elif self.method != "hashes" and (textures > assets.packing.max_arrays or samplers > MAX_SAMPLERS):
            cause = f"the scene's own textures leave a shader too few bindings for the {self.method}"
        else:
            return self.method
        passes.warn(f"{passes.node_id}: its detail is evaluated from hashes, as {cause}.")
        return "hashes"

    def _selects_any(self, passes: Builder, scene: Scene) -> bool:
        """Whether any surface gets the detail. It also offers the scene's names, and warns of wrong ones."""
        used = (each for part in scene.parts for each in (part.material, *part.variants.values()))
        materials = list(dict.fromkeys(each.name for each in used))
        objects = [each.name for each in objects_of(scene)]
        passes.offer("name", map(quoted_name, materials))
        passes.offer("objects", map(quoted_name, objects[:_MOST_OFFERED]))
        complaints = [*complaints_about(self.name, materials, "material")]
        complaints += complaints_about(self.objects, objects, "object")
        is_used = any(inside for inside, _ in self._divided(scene))
        if not (is_used or complaints or scene.variants):
            complaints = ["it changes nothing, as no surface is among those materials and objects."]
        for complaint in complaints:
            passes.warn(f"{passes.node_id}: {complaint}")
        return is_used

    def _divided(self, scene: Scene) -> list[tuple[Part | None, Part | None]]:
        """Each part, as the instances that get the detail and the rest."""
        names = matching(self.name, {part.material.name for part in scene.parts})
        every = objects_of(scene) if self.objects.strip() else ()
        objects = with_descendants(every, matching(self.objects, [each.name for each in every]))

        def divided(part: Part) -> tuple[Part | None, Part | None]:
            if not (part.material.name in names if self.name.strip() else part.material.transmission == 0):
                return None, part
            return split_by(part, objects) if self.objects.strip() else (part, None)

        return [divided(part) for part in scene.parts]

    def _tagged(self, scene: Scene, tag: str) -> Scene:
        tagged: dict[Material, Material] = {}
        parts = []
        for inside, outside in self._divided(scene):
            if inside:
                if (material := inside.material) not in tagged:
                    tagged[material] = replace(material, tags=material.tags | {tag})
                parts.append(replace(inside, material=tagged[material]))
            parts += filter(None, [outside])
        return replace(scene, parts=tuple(parts), material_tags=(*scene.material_tags, tag))


def _rounded(scale: float) -> float:
    """To two digits, so that it can be typed in. An empty scene gets 1."""
    return float(f"{scale:.2g}") or 1.0
