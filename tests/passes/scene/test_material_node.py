"""The material node, against models whose files were written with the same values."""

import numpy as np
import pytest

import frameloom
from frameloom.gpu.pipelines import Pipelines
from frameloom.graph.compiler.resolve import resolve
from frameloom.graph.formats import presets
from frameloom.graph.nodes.contracts.scene import SCENE, SceneAssets
from frameloom.graph.nodes.node import NODE_TYPES
from frameloom.graph.nodes.settings import Settings
from frameloom.offline.tracing import with_reference
from frameloom.passes.scene import assets as packing
from frameloom.runtime.queries import inherited_values, pick
from frameloom.scene.geometry import BatchKey
from frameloom.scene.material import material_rows
from frameloom.scene.model import Pose
from support.graphs import decode, draw, plan_of, shared_engine
from support.models import Model, surface

SIZE = 32, 32
GLASS = {"transmission": {"transmissionFactor": 1}}
SOLID = {"thicknessFactor": 1, "attenuationDistance": 2, "attenuationColor": [0.5, 1, 0.25]}

# The node's values, and what a glTF material has to say the same.
AUTHORED = [
    ({"base_color": [0.8, 0, 0]}, {"color": [0.8, 0, 0]}),
    ({"metallic": 0.0}, {"metallic": 0}),  # the parameter's default
    ({"roughness": 0.5}, {"roughness": 0.5}),
    ({"opacity": 0.25}, {"color": [0.1, 0.2, 0.3, 0.25], "alphaMode": "BLEND"}),
    ({"normal_scale": 2}, {"normalTexture": {"scale": 2}}),
    ({"occlusion_strength": 0.5}, {"occlusionTexture": {"strength": 0.5}}),
    ({"emissive": [1, 0.5, 0]}, {"emissiveFactor": [1, 0.5, 0]}),
    (
        {"emissive": [0, 0.5, 0], "emissive_strength": 8},
        {"emissiveFactor": [0, 0.5, 0], "emissive_strength": {"emissiveStrength": 8}},
    ),
    ({"ior": 1.33}, {"ior": {"ior": 1.33}}),
    ({"specular": 0.25}, {"specular": {"specularFactor": 0.25}}),
    ({"specular_color": [1, 0, 0]}, {"specular": {"specularColorFactor": [1, 0, 0]}}),
    (
        {"clearcoat": 0.5, "clearcoat_roughness": 0.25, "clearcoat_normal_scale": 3},
        {
            "clearcoat": {
                "clearcoatFactor": 0.5,
                "clearcoatRoughnessFactor": 0.25,
                "clearcoatNormalTexture": {"scale": 3},
            }
        },
    ),
    (
        {"sheen_color": [0, 0, 0.5], "sheen_roughness": 0.75},
        {"sheen": {"sheenColorFactor": [0, 0, 0.5], "sheenRoughnessFactor": 0.75}},
    ),
    (
        {"iridescence": 0.5, "iridescence_ior": 2, "iridescence_thickness": 700},
        {"iridescence": {"iridescenceFactor": 0.5, "iridescenceIor": 2, "iridescenceThicknessMaximum": 700}},
    ),
    ({"transmission": 1}, GLASS),
    (
        {
            "transmission": 1,
            "solid": True,
            "thickness": 1,
            "attenuation_color": [0.5, 1, 0.25],
            "attenuation_distance": 2,
        },
        {**GLASS, "volume": SOLID},
    ),
    ({"dispersion": 2}, {"dispersion": {"dispersion": 2}}),
    (
        {"anisotropy": 0.5, "anisotropy_rotation": 90},
        {"anisotropy": {"anisotropyStrength": 0.5, "anisotropyRotation": np.pi / 2}},
    ),
    (
        {"diffuse_transmission": 0.5, "diffuse_transmission_color": [0, 1, 0]},
        {"diffuse_transmission": {"diffuseTransmissionFactor": 0.5, "diffuseTransmissionColorFactor": [0, 1, 0]}},
    ),
    ({"alpha_cutoff": 0.25, "opacity": 0.5}, {"color": [0.1, 0.2, 0.3, 0.5], "alphaMode": "MASK", "alphaCutoff": 0.25}),
    ({"double_sided": True}, {"doubleSided": True}),
    ({"unlit": True}, {"unlit": {}}),
]


def paint(path, **values):
    """A square of the material Paint. Any texture that `values` mention is white."""
    model = Model()
    white = model.texture(np.full((1, 1, 3), 255))
    material = surface(**{"color": [0.1, 0.2, 0.3], "metallic": 0.75, "roughness": 0.125, **values}, name="Paint")
    for name in ("normalTexture", "occlusionTexture"):
        material[name] = {**white, **material["extensions"].pop(f"KHR_materials_{name}", {})}
    coat = material["extensions"].setdefault("KHR_materials_clearcoat", {})
    coat["clearcoatNormalTexture"] = {**white, **coat.get("clearcoatNormalTexture", {})}
    return model.square(material).write(path)


def showing(path):
    return presets.with_scene(frameloom.load("minimal"), path).set("scene.glass", True)


def arriving(document, time=0.0):
    """The scene that the passes draw, and its pose."""
    plan, graph = plan_of(document), resolve(document, Settings(size=SIZE)).at(time)
    port = plan.hints.values_of(SCENE)[-1]
    return port.info_as(SceneAssets), plan.frame(graph.nodes, time).state_of(port, Pose)


def materials_by_object(document, time=0.0):
    assets, pose = arriving(document, time)
    return {name: pose.material(part.material) for part in assets.scene.parts for name, _ in part.owners}


@pytest.fixture(scope="module")
def three(tmp_path_factory):
    """A group of Left and Right, which share a mesh, and Other, whose material has an awkward name."""
    model = Model()
    mesh = model.mesh(surface([0.5, 0.5, 0.5], name="Paint"))
    children = [
        model.add("nodes", {"mesh": mesh, "name": n, "translation": [x, 0, 0]}) for n, x in (("Left", -2), ("Right", 2))
    ]
    model.node(children=children, name="Pair").square(surface([0, 1, 0], name="P*, [old]"), name="Other")
    return model.head_on(3).write(tmp_path_factory.mktemp("three") / "three.gltf")


def test_the_table_tries_every_property():
    assert {name for values, _ in AUTHORED for name in values} == NODE_TYPES["material"].inheriting


@pytest.mark.parametrize(("values", "authored"), AUTHORED, ids=lambda each: next(iter(each)))
def test_an_override_packs_as_the_same_value_in_the_file_does_and_changes_nothing_else(tmp_path, values, authored):
    edited = showing(paint(tmp_path / "a.gltf")).edit_scene("edit", "material", name="Paint", **values)
    assets, pose = arriving(frameloom.loads(edited.dumps()))
    (packed,), (expected,) = (
        assets.geometry.materials,
        arriving(showing(paint(tmp_path / "b.gltf", **authored)))[0].geometry.materials,
    )
    rows = material_rows([pose.material(packed), expected], ())
    for name in rows.dtype.names:
        assert rows[name][0] == pytest.approx(rows[name][1], abs=1e-6), name
    for needs in (lambda m: BatchKey.of(m, True), lambda m: m.layers, lambda m: any(m.emissive)):
        assert needs(packed) == needs(expected)


def test_every_property_starts_at_the_models_own_value(tmp_path):
    for index, (values, authored) in enumerate(AUTHORED):
        assets, pose = arriving(showing(paint(tmp_path / f"{index}.gltf", **authored)))
        own = NODE_TYPES["material"]().inherited_values(assets, pose)
        for name in values.keys() - {"attenuation_color", "attenuation_distance"}:  # only their ratio is kept
            scale = own["emissive_strength"] / values.get("emissive_strength", 1) if name == "emissive" else 1
            assert name == "emissive_strength" or scale * np.array(own[name]) == pytest.approx(
                1.0 * np.array(values[name])
            ), name


def test_later_nodes_win_by_property_and_keys_play(three):
    preset = showing(three).edit_scene("a", "material", name="paint", base_color=[1, 0, 0], roughness=0.25)
    preset = preset.edit_scene("b", "material", objects="Right", roughness=0.75).edit_scene("c", "material", name="Pa*")
    found = materials_by_object(preset.animate("c.opacity", {0: 1, 2: 0}), time=1)
    assert {name: (each.base_color, each.roughness) for name, each in found.items()} == {
        "Left": ((1, 0, 0, 0.5), 0.25),
        "Right": ((1, 0, 0, 0.5), 0.75),
        "Other": ((0, 1, 0, 1), 1),
    }


@pytest.mark.parametrize(
    ("names", "changed"),
    [
        ({"name": "P*"}, {"Left", "Right", "Other"}),
        ({"name": "P*, [old]"}, {"Other"}),
        ({"name": 'Paint, "P*, [old]"', "objects": "left, Oth*"}, {"Left", "Other"}),
        ({"objects": "Pair"}, {"Left", "Right"}),
    ],
)
def test_names_choose_the_materials_and_the_objects(three, names, changed):
    found = materials_by_object(showing(three).edit_scene("edit", "material", **names, metallic=1))
    assert {name for name, material in found.items() if material.metallic} == changed


def test_a_name_that_matches_nothing_warns_with_a_suggestion(three):
    hints = plan_of(showing(three).edit_scene("edit", "material", name="Piant", objects="Lfet")).hints
    assert hints.warnings == (
        "edit: no material is named 'Piant'. Did you mean 'Paint'?",
        "edit: no object is named 'Lfet'. Did you mean 'Left'?",
    )
    assert hints.options["edit", "name"] == ("Paint", '"P*, [old]"')
    (warning,) = plan_of(showing(three).edit_scene("edit", "material", name="Paint", objects="Other")).hints.warnings
    assert "changes nothing" in warning


def test_a_control_or_a_linked_group_keeps_an_override_that_equals_the_default(three, tmp_path):
    preset = showing(three).edit_scene("edit", "material", name="Paint")
    driven = preset.publish("gloss", {"edit.roughness": (0.5, 0)})
    preset.save(tmp_path / "inner.toml")
    linked = frameloom.Preset().add("all", "group", source=tmp_path / "inner.toml").set("all/edit.roughness", 0.5)
    linked = linked.add("output", "output", inputs={"color": "all.color"})
    for each in (driven, linked):
        assert materials_by_object(frameloom.loads(each.dumps()))["Left"].roughness == 0.5


@pytest.fixture(scope="module")
def textured(tmp_path_factory):
    """A square of red stripes, with rough and smooth ones and a glow. It uses only the left half of its atlas."""
    model, stripes = Model(), np.zeros((1, 16, 3))
    stripes[0, :8, 0] = [230, 230, 170, 170] * 2
    half = {"extensions": {"KHR_texture_transform": {"scale": [0.5, 1]}}}
    red, packed = ({**model.texture(each, magFilter=9728), **half} for each in (stripes, stripes[..., [1, 0, 1]]))
    pbr = {"baseColorTexture": red, "metallicRoughnessTexture": packed}
    material = {"name": "Paint", "pbrMetallicRoughness": pbr, "emissiveFactor": [1, 1, 1], "emissiveTexture": red}
    path = model.square(material).head_on().write(tmp_path_factory.mktemp("textured") / "stripes.gltf")
    return showing(path).edit_scene("edit", "material", name="Paint")


def seen(preset, port, **values):
    for name, value in values.items():
        preset = preset.set(f"edit.{name}", value)
    return draw(preset, size=SIZE, port=f"materials.{port}", linear=True)[16, :, :3]


def test_recolouring_a_texture_gives_the_colour_on_average_and_keeps_its_detail(textured):
    own, blue = seen(textured, "albedo")[:, 0], [0.02, 0.1, 0.6]
    assert inherited_values(shared_engine(), "edit", textured.nodes["edit"])["base_color"] == pytest.approx(
        [decode([230, 170]).mean(), 0, 0], abs=0.01
    )
    recoloured = seen(textured, "albedo", base_color=blue)
    assert recoloured.mean(axis=0) == pytest.approx(blue, rel=0.02)
    assert recoloured[:, 2] / blue[2] == pytest.approx(own / own.mean(), abs=0.03)
    assert pick(shared_engine(), 0.5, 0.5).base_color == pytest.approx(blue, rel=0.02)
    bright = seen(textured, "albedo", base_color=[0, 0, 0.85])[:, 2]
    assert (bright.mean(), bright.max()) == pytest.approx((0.85, 1), abs=0.02)
    assert seen(textured, "albedo", base_color=blue, textures="replace") == pytest.approx(
        np.tile(blue, (32, 1)), abs=1e-3
    )
    assert seen(textured, "albedo", base_color=blue, textures="tint") == pytest.approx(
        np.outer(own, [0.02, 0, 0]), abs=1e-3
    )
    assert seen(textured, "emissive", emissive=[0, 0, 1]) == pytest.approx(np.outer(own, [0, 0, 1]), abs=1e-3)


def test_mapped_roughness_and_metallic_reach_any_average(textured):
    own = seen(textured, "surface")[:, 1]
    for asked in (0.3, 0.9):
        _, roughness, metallic = seen(textured, "surface", roughness=asked, metallic=asked).T
        assert (roughness.mean(), metallic.mean()) == pytest.approx((asked, asked), abs=0.01)
        assert np.corrcoef(roughness, own)[0, 1] > 0.99
    assert seen(textured, "surface", roughness=0.5, textures="tint")[:, 1] == pytest.approx(own / 2, abs=0.01)
    assert seen(textured, "surface", roughness=0.5, textures="replace")[:, 1] == pytest.approx([0.5] * 32, abs=0.01)


def test_a_first_edit_builds_no_pipeline_and_packs_no_geometry_and_sliders_compile_nothing(textured, monkeypatch):
    plain = textured.remove("edit")
    for sink in (sink for sink, source in textured.wires.items() if source == "edit.scene"):
        plain = plain.connect("scene.scene", sink)
    pictures = [draw(plain, size=SIZE)]
    monkeypatch.setattr(Pipelines, "_module", lambda *_: pytest.fail("a shader was compiled"))
    monkeypatch.setattr(packing, "pack_geometry", lambda *_: pytest.fail("the geometry was packed"))
    assert np.array_equal(draw(textured, size=SIZE), pictures[0])
    plan, preset = shared_engine().plan, textured
    for name, value in {"base_color": [0, 0, 1], "roughness": 0.2, "metallic": 1, "emissive_strength": 1e4}.items():
        preset = preset.set(f"edit.{name}", value)
        pictures.append(draw(preset, size=SIZE))
        assert shared_engine().plan is plan
        assert not np.array_equal(*pictures[-2:])


def test_the_tracer_sees_a_recoloured_texture(textured):
    blue = (
        textured.set("edit.base_color", [0, 0, 0.5]).set("edit.emissive", [0, 1, 0]).set("edit.emissive_strength", 3e3)
    )
    live = draw(blue, size=SIZE, port="input.color", linear=True)
    traced = draw(with_reference(blue, 16)[0], size=SIZE, port="input.color", linear=True)
    assert traced.mean(axis=(0, 1)) == pytest.approx(live.mean(axis=(0, 1)), rel=0.15, abs=0.003)
