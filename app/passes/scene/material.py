from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...scene.coverings import Covering, coverings_of
from ...scene.material_needs import Needs, needs_of, prepared, unmet_by
from ...scene.model import Pose, Scene
from ...scene.naming import complaints_about, matching, quoted_name
from ...scene.objects import objects_of, owners_of, with_descendants
from ...scene.overrides import changes_for, values_of
from ...sdk import Builder, Categories, SceneAssets, choice, color, line, param, section, switch
from .posing import SceneEdit

_MOST_LISTED, _MOST_OFFERED = 4, 500
# The properties that shape a layer, by the one that gives its strength.
_OF_A_LAYER = {
    "anisotropy": ("anisotropy_rotation",),
    "clearcoat": ("clearcoat_roughness", "clearcoat_normal_scale"),
    "iridescence": ("iridescence_ior", "iridescence_thickness"),
    "diffuse_transmission": ("diffuse_transmission_color",),
}


def _share(default: float, doc: str, label: str = "") -> Any:
    return param(default, range=(0, 1), label=label, doc=doc)


class MaterialOverride(
    SceneEdit,
    type="material",
    category=Categories.SCENE,
    title="Material Override",
    keywords=(
        "pbr",
        "surface",
        "principled bsdf",
        "base colour",
        "roughness",
        "metallic",
        "recolour",
        "clearcoat",
        "emission",
    ),
):
    """Overrides properties of materials. One that is not given keeps the model's value. Bakes ignore the change."""

    name: str = line(
        label="Materials",
        doc="The names of the materials to change, separated by commas; * stands for anything. If empty, all change.",
    )
    objects: str = line(
        doc="Limits the change to the objects with these names, and those beneath them. If empty, there is no limit."
    )
    textures: str = choice(
        "detail",
        "tint",
        "replace",
        label="Texture use",
        labels=("Keep detail", "Tint", "Replace"),
        doc="How a given base colour, metallic, roughness or emissive colour meets the material's texture: as its "
        "average, with the texture's detail; as a factor that multiplies it, as in glTF; or in its place.",
    )

    base_color: tuple[float, ...] = color("#cccccc", doc="The surface's colour.")
    metallic: float = _share(0.0, "How metallic the surface is: 0 is a dielectric such as plastic, and 1 a metal.")
    roughness: float = _share(0.5, "The surface's roughness: 0 is a mirror, and 1 is matt.")
    opacity: float = _share(1.0, "The surface's alpha, which multiplies its texture's. For glass, use transmission.")
    normal_scale: float = param(
        1.0, range=(-16, 16), slider=(0, 3), label="Normal strength", doc="The strength of the normal map, if any."
    )
    occlusion_strength: float = _share(1.0, "The strength of the ambient occlusion map, if any.", label="AO strength")

    emissive: tuple[float, ...] = color(
        "#000000", label="Emission colour", doc="The colour of the light that the surface emits."
    )
    emissive_strength: float = param(
        1.0,
        range=(0, 1e6),
        slider=(0, 20),
        unit="cd/m²",
        label="Emission strength",
        doc="Multiplies the emissive colour.",
    )

    ior: float = param(1.5, range=(0, 10), slider=(1, 2.5), doc="The index of refraction, which also sets reflectance.")
    specular: float = _share(1.0, "The strength of a dielectric's reflection.")
    specular_color: tuple[float, ...] = color("#ffffff", doc="The tint of a dielectric's reflection, seen head on.")

    anisotropy: float = _share(0.0, "How far reflections are stretched, as on brushed metal.")
    anisotropy_rotation: float = param(
        0.0,
        range=(-3600, 3600),
        slider=(0, 180),
        unit="°",
        label="Rotation",
        doc="The direction of that stretch, from the UVs' U axis.",
    )

    clearcoat: float = _share(0.0, "The strength of a clear layer over the surface, such as lacquer.")
    clearcoat_roughness: float = _share(0.0, "The clearcoat's roughness.", label="Coat roughness")
    clearcoat_normal_scale: float = param(
        1.0,
        range=(-16, 16),
        slider=(0, 3),
        label="Coat normal",
        doc="The strength of the clearcoat's normal map, if any.",
    )

    sheen_color: tuple[float, ...] = color("#000000", doc="The colour of a sheen like velvet's. Black is none.")
    sheen_roughness: float = _share(0.0, "The sheen's roughness. Rougher sheen spreads further from the edges.")

    iridescence: float = _share(0.0, "The strength of thin-film interference, as on a soap bubble.")
    iridescence_ior: float = param(
        1.3, range=(1, 10), slider=(1, 2.5), label="Film IOR", doc="The thin film's index of refraction."
    )
    iridescence_thickness: float = param(
        400.0,
        range=(0, 60_000),
        slider=(100, 1200),
        unit="nm",
        label="Film thickness",
        doc="The thin film's thickness, or its map's greatest.",
    )

    transmission: float = _share(0.0, "How much light passes through, as through glass. A metal passes none.")
    solid: bool = switch(False, structural=True, doc="Makes glass a volume that refracts, rather than a thin wall.")
    dispersion: float = param(
        0.0, range=(0, 100), slider=(0, 5), doc="How far solid glass splits colours: 20 over its Abbe number."
    )
    attenuation_color: tuple[float, ...] = color(
        "#ffffff",
        label="Volume colour",
        doc="The colour that white light has after the attenuation distance in solid glass.",
    )
    attenuation_distance: float = param(
        1.0,
        range=(1e-6, 1e6),
        slider=(0.001, 1),
        unit="m",
        label="Colour depth",
        doc="How far light goes to take the attenuation colour.",
    )

    diffuse_transmission: float = _share(
        0.0, "How much light is scattered through the surface, as through a leaf.", label="Translucency"
    )
    diffuse_transmission_color: tuple[float, ...] = color(
        "#ffffff", label="Translucent tint", doc="The tint of the light scattered through."
    )
    thickness: float = param(
        0.0,
        range=(0, 1e6),
        slider=(0, 1),
        doc="The depth of a solid, in its mesh's own units, for where its far side cannot be measured.",
    )

    alpha_cutoff: float = _share(
        0.0, "Cuts the surface out where its alpha is below this, in place of blending it.", label="Alpha cut-off"
    )
    double_sided: bool = switch(False, structural=True, label="Double-sided", doc="Draws the back of the surface too.")
    unlit: bool = switch(False, structural=True, doc="Shows the base colour as it is, without lighting.")

    sections = (
        section("Textures", "textures", "normal_scale", "occlusion_strength", folded=True),
        section("Emission", "emissive", "emissive_strength", folded=True),
        section("Reflection", "ior", "specular", "specular_color", folded=True),
        section("Anisotropy", "anisotropy", "anisotropy_rotation", folded=True),
        section("Clearcoat", "clearcoat", "clearcoat_roughness", "clearcoat_normal_scale", folded=True),
        section("Sheen", "sheen_color", "sheen_roughness", folded=True),
        section("Iridescence", "iridescence", "iridescence_ior", "iridescence_thickness", folded=True),
        section(
            "Glass", "transmission", "solid", "dispersion", "attenuation_color", "attenuation_distance", folded=True
        ),
        section("Translucency", "diffuse_transmission", "diffuse_transmission_color", "thickness", folded=True),
        section("Drawing", "alpha_cutoff", "double_sided", "unlit", folded=True),
    )

    def inactive(self) -> dict[str, str]:
        unused = {
            name: f"It applies only while {self.params[layer].labelled(layer)} is above 0."
            for layer, names in _OF_A_LAYER.items()
            if self.stays_at(**{layer: 0})
            for name in names
        }
        if self.stays_at(sheen_color=(0, 0, 0)):
            unused["sheen_roughness"] = "There is no sheen while Sheen colour is black."
        if all(map(self.inherits, ("base_color", "metallic", "roughness", "emissive"))):
            unused["textures"] = "It needs a change of Base colour, Metallic, Roughness or Emission colour."
        return unused

    def build(self, passes: Builder) -> None:
        assets = passes.info(self.scene, SceneAssets)
        objects, coverings = self._targets(assets.scene)
        self._tell_of_names(passes, assets.scene, coverings)
        lacking = unmet_by([each.material for each in coverings])
        needs = passes.specialise_on(lambda node, _: node.needs() & lacking)
        if ("transmission", 1) in needs and not assets.packing.glass_apart:
            passes.warn(f"{passes.node_id}: its glass is drawn as opaque, as the scene node's glass is off.")
        # A material that other objects have too is copied, under a key of its own.
        keys = {each.material.key: each.material.key for each in coverings}
        keys |= {each.material.key: (each.material.key, passes.node_id) for each in coverings if each.is_shared}
        distance = _distance_in(assets)

        def amend(node: MaterialOverride, pose: Pose) -> Pose:
            given = node.overrides()
            changes = {
                keys[each.material.key]: {
                    **pose.materials.get(each.material.key, {}),
                    **changes_for(given, pose.material(each.material), each, node.textures, distance),
                }
                for each in coverings
            }
            return Pose(materials={key: values for key, values in changes.items() if values})

        key = self.name, self.objects, needs
        self.provide_edited(passes, key, lambda scene: (prepared(scene, keys, objects, needs), None), amend)

    def needs(self) -> Needs:
        """What the node's values need at any time, so that playing its keys compiles nothing."""
        keyed = {name: [key.value for key in track.keys] for name, track in self.keyframes.items()}
        return needs_of({name: [value] for name, value in self.overrides().items()} | keyed)

    def overrides(self) -> dict[str, Any]:
        """The properties that are given, with their values."""
        return {name: self.value_of(name) for name in self.inheriting if not self.inherits(name)}

    def inherited_values(self, info: SceneAssets, state: Pose) -> Mapping[str, Any]:
        """The values of the first material that the node changes, as they arrive at it."""
        for covering in self._targets(info.scene)[1][:1]:
            values = values_of(state.material(covering.material), covering, self.textures, _distance_in(info))
            return {name: values[name] for name in self.inheriting}
        return {}

    def _targets(self, scene: Scene) -> tuple[frozenset[str] | None, list[Covering]]:
        """The objects that the change is limited to, if it is, and what each material to change covers of them."""
        objects = None
        if self.objects.strip():
            every = objects_of(scene)
            objects = with_descendants(every, matching(self.objects, [each.name for each in every]))
        names = matching(self.name, _material_names(scene)) if self.name.strip() else None
        coverings = coverings_of(scene, objects).values()
        return objects, [each for each in coverings if names is None or each.material.name in names]

    def _tell_of_names(self, passes: Builder, scene: Scene, coverings: list[Covering]) -> None:
        materials, objects = _material_names(scene), [each.name for each in objects_of(scene)]
        passes.offer("name", map(quoted_name, materials))
        owners = objects if self.objects.strip() or not self.name.strip() else _owners_in(coverings)
        passes.offer("objects", map(quoted_name, owners[:_MOST_OFFERED]))
        complaints = [*complaints_about(self.name, materials, "material")]
        complaints += complaints_about(self.objects, objects, "object")
        for complaint in complaints:
            passes.warn(f"{passes.node_id}: {complaint}")
        names = list(dict.fromkeys(each.material.name for each in coverings))
        if len(names) > 1:
            more = f" and {len(names) - _MOST_LISTED} more" * (len(names) > _MOST_LISTED)
            passes.report(f"Changes {', '.join(names[:_MOST_LISTED])}{more}. The values shown are the first's.")
        elif not (names or complaints):
            where = "on those objects" if self.objects.strip() else "in this variant"
            passes.report(f"Changes nothing, as no such material is {where}.")
            if self.objects.strip() and not scene.variants:
                passes.warn(f"{passes.node_id}: it changes nothing, as no such material is on those objects.")


MaterialOverride.inheriting = frozenset(MaterialOverride.params) - {"name", "objects", "textures"}


def _material_names(scene: Scene) -> list[str]:
    """The names of the scene's materials, with those that only another variant shows."""
    return list(dict.fromkeys(each.name for part in scene.parts for each in (part.material, *part.variants.values())))


def _owners_in(coverings: list[Covering]) -> list[str]:
    return list(dict.fromkeys(name for each in coverings for part in each.parts for name, _ in owners_of(part)))


def _distance_in(assets: SceneAssets) -> float:
    """An attenuation distance that suits the scene's size."""
    return float(f"{assets.geometry.bounds.radius / 4:.1g}")
