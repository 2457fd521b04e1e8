"""Impostors against the meshes that they stand for."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from frameloom.graph.formats import presets
from frameloom.graph.nodes.ports import Socket
from frameloom.runtime.queries import gpu_counters
from frameloom.scene.impostors.capture import BACK_FACE, capture, view_axes
from frameloom.scene.impostors.shapes import worthwhile_shapes
from frameloom.scene.material import Material
from frameloom.scene.model import Deformer, Part
from frameloom.scene.shapes import quad, sphere
from frameloom.scene.transforms import translation
from frameloom.sdk import SCENE
from support.graphs import changed, draw, names, plan_of, seen_from, shared_engine
from support.models import FACING_UP, SQUARE, SQUARE_UVS, Model, surface
from support.volumes import spliced, with_block, with_mesh

EXAMPLE = Path(__file__).resolve().parents[3] / "examples" / "impostors.toml"
SIZE, FINER = (120, 90), 4
TREES = 16
MESHES = {"impostors__size": 0, "impostors__shadow_size": 0}


def leaves(model):
    """A mesh of 150 squares in a ball, each red at one side and green at the other, with a round hole."""
    rng = np.random.default_rng(0)
    axes = np.linalg.qr(rng.normal(size=(150, 3, 3)))[0]
    points = rng.normal(size=(150, 1, 3)) * 0.4 + 0.25 * SQUARE @ axes
    y, x = np.indices((16, 16)) / 15
    pixels = 255 * np.dstack([x, 1 - x, 0 * x, np.hypot(x - 0.5, y - 0.5) > 0.3])
    material = surface(alphaMode="MASK", doubleSided=True, name="leaf")
    material["pbrMetallicRoughness"]["baseColorTexture"] = model.texture(pixels)
    arrays = {"POSITION": points.reshape(-1, 3), "TEXCOORD_0": np.tile(SQUARE_UVS, (150, 1))}
    indices = np.uint32(4 * np.arange(150)[:, None] + [0, 1, 2, 0, 2, 3]).ravel()
    attributes = {name: model.accessor(np.float32(array)) for name, array in arrays.items()}
    return model.mesh(material, attributes, indices=model.accessor(indices))


@pytest.fixture(scope="module")
def grove(tmp_path_factory):
    """Trees of three nodes each, turned, stretched and mirrored, whose blue roots are half under the floor."""
    model, rng = Model(), np.random.default_rng(1)
    crown = leaves(model)
    with_block(model, (0.5, 2, 0.4), surface((0.4, 0.2, 0.1)))
    with_mesh(model, sphere(0.8, 16), surface((0.1, 0.2, 0.9)))
    model.json["nodes"], model.json["scenes"][0]["nodes"] = [], []
    for number in range(TREES):
        pieces = {"crown": (crown, 2.4), "trunk": (crown + 1, 1), "root": (crown + 2, 0)}
        children = [
            model.add("nodes", {"name": f"{name} {number}", "mesh": mesh, "translation": [0, height, 0]})
            for name, (mesh, height) in pieces.items()
        ]
        turn = rng.uniform(0, np.pi)
        model.node(
            name=f"tree {number}",
            children=children,
            translation=[3.6 * (number % 4) - 5.4, 0, 4.4 * (number // 4) - 6.6],
            rotation=[0, np.sin(turn), 0, np.cos(turn)],
            scale=[(-1) ** number, rng.uniform(0.8, 1.2), 1],
        )
    floor = model.mesh()
    model.node(mesh=floor, rotation=FACING_UP, scale=[10] * 3)
    model.node(mesh=floor, rotation=[0.5**0.5, 0, 0, 0.5**0.5], scale=[10] * 3, translation=[0, -5, 0])  # faces down
    path = model.write(tmp_path_factory.mktemp("grove") / "grove.gltf")
    document = presets.with_scene(presets.load(str(EXAMPLE)), path)
    for port in "probes", "lights":
        document = document.without_wire(Socket("lit", port))
    shadows = {"cascades__size": 256, "cascades__count": 1, "cascades__penumbra": False, "cascades__contact": 0}
    hardware = {"visibility__rasteriser": "hardware", "cascades__rasteriser": "hardware"}
    view = seen_from((14, 14, 40), (0, 0.5, 0), 24)
    return changed(document, taa__bypass=True, impostors__density=0, **shadows, **hardware, **view)


def instances_seen(document, size=SIZE):
    """The instance at each pixel, or -1, and the number of its part."""
    ids = draw(document, size=size, port="visibility.ids")[..., 0].astype(int)
    geometry = shared_engine().plan.hints.values_of(SCENE)[0].info.geometry
    instances = np.where(ids > 0, geometry.clusters["instance"][(ids - 1) // 64].astype(int), -1)
    parts = np.repeat(np.arange(len(geometry.parts)), [len(part.transforms) for part in geometry.parts])
    return instances, np.append(parts, -1)[instances]


def coverage_and_color(document, size, port="materials.albedo"):
    """The share of the picture that each part covers, and its mean colour at a port, over views from all round."""
    parts, colors = [], []
    for turn, height in enumerate((5, 24, 10, 30, 16)):
        seen = changed(document, **seen_from((42 * np.sin(1.3 * turn), height, 42 * np.cos(1.3 * turn)), fov=24))
        parts.append(instances_seen(seen, size)[1])
        colors.append(draw(seen, size=size, port=port)[..., :3])
    masks = [np.array(parts) == part for part in range(4)]
    return np.mean(masks, axis=(1, 2, 3)), np.array([np.array(colors)[mask].mean(axis=0) for mask in masks])


def test_they_keep_the_coverage_and_colour_of_supersampled_meshes_with_two_triangles_each(grove):
    true_coverage, true_color = coverage_and_color(changed(grove, **MESHES), (FINER * SIZE[0], FINER * SIZE[1]))
    assert gpu_counters(shared_engine())["triangles_drawn"] > 500 * TREES
    coverage, color = coverage_and_color(grove, SIZE)
    counters = gpu_counters(shared_engine())
    assert (counters["impostors_drawn"], counters["triangles_drawn"]) == (TREES, 2 * TREES + 4)
    assert coverage == pytest.approx(true_coverage, rel=0.06)
    assert coverage[[0, 1, 3]].sum() == pytest.approx(true_coverage[[0, 1, 3]].sum(), rel=0.02)  # all but the floor
    assert np.abs(color - true_color).max() < 0.02


def test_a_pixel_has_its_own_instance_and_depth(grove):
    (instances, parts), (true_instances, _) = map(instances_seen, (grove, changed(grove, **MESHES)))
    depth, true_depth = (
        draw(each, size=SIZE, port="visibility.depth")[..., 0] for each in (grove, changed(grove, **MESHES))
    )
    floor = np.bincount(parts[parts >= 0]).argmax()
    on_trees = (parts >= 0) & (parts != floor)
    assert (instances == true_instances)[on_trees].mean() > 0.8
    solid = on_trees & (parts != parts.max()) & (instances == true_instances)  # cut-outs are sorted last
    assert np.percentile(np.abs(depth - true_depth)[solid], 90) < 0.05  # a pixel spans 0.2 m


def test_they_cast_and_take_the_suns_shadows_as_meshes_do(grove):
    meshes = changed(grove, **MESHES)
    true_light, light = (coverage_and_color(each, SIZE, "lit.color")[1][:, 1] for each in (meshes, grove))
    assert gpu_counters(shared_engine())["shadow_triangles_drawn"] == 2 * TREES + 4
    assert light == pytest.approx(true_light, rel=0.05)
    masks = [instances_seen(each)[1] for each in (grove, meshes)]
    lit = [draw(each, size=SIZE, port="lit.color")[..., 1] for each in (grove, meshes)]
    floor = np.bincount(masks[0][masks[0] >= 0]).argmax()
    on_floor = [each[(masks[0] == floor) & (masks[1] == floor)] for each in lit]
    shaded = [each < 0.6 * each.max() for each in on_floor]
    assert shaded[1].mean() > 0.1
    assert (shaded[0] & shaded[1]).sum() > 0.85 * (shaded[0] | shaded[1]).sum()


def test_the_compute_rasteriser_draws_the_same_and_occlusion_culling_drops_hidden_cards(grove):
    culled = changed(grove, visibility__rasteriser="compute", culling__occlusion="on")
    hardware, compute = (draw(each, size=SIZE, port="visibility.ids") for each in (grove, culled))
    assert (hardware != compute).mean() < 0.002
    counts = []
    for document in grove, culled:
        draw(changed(document, **seen_from((0, -50, 1), fov=18)), size=SIZE, port="visibility.ids")
        counts.append(gpu_counters(shared_engine())["impostors_drawn"])
    assert counts[0] > 0 == counts[1]


def test_under_msaa_both_rasterisers_give_each_sample_its_own_surface(grove):
    def error(document):
        return np.abs(draw(document, size=SIZE, port="lit.color")[..., :3] - meshes).mean()

    multisampled = changed(grove, visibility__samples=4, cascades__bypass=True)
    meshes = draw(changed(multisampled, **MESHES), size=SIZE, port="lit.color")[..., :3]
    hardware, compute = error(multisampled), error(changed(multisampled, visibility__rasteriser="compute"))
    assert gpu_counters(shared_engine())["impostors_drawn"] == TREES
    assert hardware == pytest.approx(compute, rel=0.05)
    assert hardware < 0.6 * error(changed(multisampled, visibility__samples=1))


def test_a_clipping_plane_turns_them_off_with_a_warning(grove):
    plan = plan_of(spliced(grove, "clip_plane", "scene.scene"))
    assert any("clipping plane cannot cut" in warning for warning in plan.hints.warnings)
    assert not any("impostors" in name for name in names(plan))


def test_only_small_and_dense_instances_switch_and_that_compiles_nothing(grove):
    counts, plans = [], []
    for size, density in (1, 0), (34, 0), (48, 0), (48, 0.6):
        draw(changed(grove, impostors__size=size, impostors__density=density), size=SIZE, port="visibility.ids")
        counts.append(gpu_counters(shared_engine())["impostors_drawn"])
        plans.append(shared_engine().plan)
    assert counts[0] == 0 < counts[1] < counts[2] == TREES
    assert counts[3] < TREES
    assert all(plan is plans[0] for plan in plans)


@pytest.mark.parametrize(
    ("values", "report", "warning"),
    [
        ({}, "1 impostor for 16 instances, in an atlas of 3.8 MiB. Left as meshes: 1 part with fewer than 16", ""),
        ({"objects": "tree 1, tree 2"}, "1 impostor for 2 instances", ""),
        ({"objects": "shrub"}, "No impostors. No part has those names.", "no object is named 'shrub'"),
        ({"triangles": 5000}, "3 parts with fewer than 5,000 triangles", ""),
        ({"memory": 1}, "No object is within the limits.", "the limit of 1 MiB leaves out 1 object"),
    ],
)
def test_it_says_what_it_made_and_why_not(grove, values, report, warning):
    plan = plan_of(changed(grove, **{f"impostors__{name}": value for name, value in values.items()}))
    assert report in plan.hints.reports["impostors"]
    own = [each for each in plan.hints.warnings if each.startswith("impostors")]
    assert len(own) == bool(warning)
    assert warning in "".join(own)
    if plan.hints.reports["impostors"].startswith("No"):
        assert names(plan) == names(plan_of(changed(grove, impostors__bypass=True)))


def test_an_edit_of_the_scene_keeps_the_atlas_and_a_hidden_part_keeps_its_object_a_mesh(grove):
    def atlas_of(plan):
        found = (binding for step in plan.passes for binding in step.shader.bindings)
        return next(binding.resource for binding in found if binding.name == "impostor_atlas")

    whole, hidden = plan_of(grove), plan_of(spliced(grove, "hide", "scene.scene", objects="crown 3"))
    assert "for 15 instances" in hidden.hints.reports["impostors"]
    assert atlas_of(hidden) is atlas_of(whole)


def shapes_of(*parts):
    return worthwhile_shapes(parts, glass_apart=True, least_instances=2, least_triangles=1)


ROW = np.array([translation(10 * step, 0, 0) for step in range(3)])


def test_only_rigid_opaque_parts_that_touch_in_every_instance_are_joined():
    ball, plain = sphere(1, 8), Material()
    shapes, passed_over = shapes_of(
        Part("body", sphere(2, 8), plain, ROW),
        Part("head", ball, plain, ROW @ translation(0, 2.5, 0)),
        Part("moon", ball, plain, ROW @ translation(0, 9, 0)),
        Part("stray", ball, Material(base_color=(1, 0, 0, 1)), ROW[[0, 2, 1]]),
        Part("lens", ball, Material(transmission=1), ROW),
        Part("veil", ball, Material(blended=True), ROW),
        Part("flag", replace(ball, deformer=Deformer()), plain, ROW),
    )
    joined = [[[part.name for part in each.parts] for each in assemblies] for assemblies in shapes.values()]
    assert sorted(joined) == [[["body", "head"]], [["moon"], ["stray"]]]
    assert passed_over == {"of glass or alpha blended": 2, "skinned or morphed": 1}


def test_a_captured_sphere_has_the_closed_forms_depth_and_slope():
    (shape,), _ = shapes_of(Part("ball", sphere(3, 96), Material(), ROW))
    tiles = capture(shape, 3, 32).texels.reshape(3, 32, 3, 32, 2).swapaxes(1, 2).reshape(9, 32, 32, 2)
    y, x = (np.indices((32, 32)) + 0.5) / 16 - 1
    inside, z = np.hypot(x, y) < 0.9, np.sqrt(np.maximum(1 - x * x - y * y, 1e-9))
    assert (tiles[:, inside, 0] > 0).all()
    assert not tiles[:, np.hypot(x, y) > 1, 0].any()
    assert np.abs(tiles.view(np.int16)[..., 2] / 32767 - z)[:, inside].max() < 0.01
    slopes = np.arctan(tiles.view(np.int8)[..., 6:] * (4 / 127))
    assert np.abs(slopes - np.arctan(-np.dstack([x, y]) / z[..., None]))[:, inside].mean() < 0.03


def test_the_back_of_a_one_sided_surface_is_kept_for_shadows_alone():
    (shape,), _ = shapes_of(Part("sign", quad((-1, -1, 0), (2, 0, 0), (0, 2, 0)), Material(), ROW))
    tiles = capture(shape, 5, 64).texels[..., 0].reshape(5, 64, 5, 64).swapaxes(1, 2).reshape(25, -1)
    facing = view_axes(5)[:, 2, 2]
    assert (tiles > 0).mean(axis=1) == pytest.approx(np.abs(facing) / 2, abs=0.01)  # the square is inscribed in a view
    assert ((tiles >= BACK_FACE).any(axis=1) == (facing < 0)).all()
