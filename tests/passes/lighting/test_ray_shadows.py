"""Ray-traced shadows and the BVH beneath them, against rays that numpy casts at every triangle."""

import numpy as np
import pytest

from frameloom.graph.nodes.contracts.scene import SCENE, SceneAssets
from frameloom.passes.lighting.sun import sun_direction
from frameloom.scene import scene_bvh
from frameloom.scene.flatten import flatten
from frameloom.scene.shapes import sphere
from support.graphs import changed, draw, names, plan_of, seen_from, shared_engine
from support.models import FACING_UP, LAMBERT, Model, surface
from support.ray_tracing import with_ray_shadows
from support.rays import cast, floor_points, pixel_rays
from support.volumes import glass, spliced, with_mesh

SIZE = 120, 90
SUN = sun_direction(15, 172, 45, 28)
LAMPS = np.array([[2 * np.cos(turn), 1.2 + 0.2 * turn, 2 * np.sin(turn)] for turn in range(8)])
SETTINGS = {**seen_from([0.5, 5, 5]), "daylight__hour": 15, "ray_shadows__softness": 0, "ray_shadows__size": 200}


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    """Each kind of geometry that the BVH keeps apart, under eight lamps. What is named `clear` casts no shadow."""
    random, model = np.random.default_rng(0), Model().floor(LAMBERT, 9)
    with_mesh(model, sphere(0.25), LAMBERT, translation=[0, 0.3, 2])
    ball = model.json["nodes"][-1]["mesh"]
    for number in range(12):
        turn, scale = random.normal(size=4), random.uniform(0.5, 1.5, 3) * [(-1) ** number, 1, 1]
        place = {"translation": (random.uniform(-2, 2, 3) * [1, 0.2, 1] + [0, 0.8, 0]).tolist()}
        model.node(mesh=ball, rotation=(turn / np.linalg.norm(turn)).tolist(), scale=scale.tolist(), **place)
        if number < 4:
            model.animate("translation", [0, 1], [place["translation"], [number - 1.5, 1, -1]])
    lying = {"rotation": FACING_UP, "scale": [0.4, 0.4, 0]}  # a transform with no inverse
    square = model.mesh({**LAMBERT, "doubleSided": True})
    model.node(mesh=square, translation=[2, 0.5, 1], **lying).node(mesh=square, translation=[-2, 0.5, 1], **lying)
    ribbon = sphere(0.3)
    arrays = {"POSITION": model.accessor(np.float32(ribbon.positions))}
    bent = {"POSITION": model.accessor(np.float32(ribbon.positions[:, [1]] ** 2 * [12, 0, 0] + [0, 0.5, 0]))}
    morphed = model.mesh(LAMBERT, arrays, indices=model.accessor(ribbon.triangles.ravel()), targets=[bent])
    model.node(mesh=morphed, translation=[-1, 0.5, 0]).animate("weights", [0, 1], [0, 1])
    for clear in surface((1, 1, 1, 0.3), alphaMode="MASK"), glass(solid=False):
        model.square({**clear, "name": "clear"}, rotation=FACING_UP, translation=[0, 1.1, 0])
    for place in LAMPS:
        model.lamp({"type": "point", "intensity": 3000}, translation=place.tolist())
    animations = model.json.pop("animations")
    channels = [{**each["channels"][0], "sampler": row} for row, each in enumerate(animations)]
    model.add("animations", {"samplers": [each["samplers"][0] for each in animations], "channels": channels})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scene_bvh, "_MERGED_TRIANGLES", 0)  # so that the copies are instances
        yield model.write(tmp_path_factory.mktemp("yard") / "yard.gltf")


def surfaces_seen(time, keep=lambda corners: corners):
    """The triangles that cast shadows in the last frame drawn, and each pixel's point and normal on them."""
    assets = shared_engine().plan.hints.values_of(SCENE)[0].info_as(SceneAssets)
    flat = flatten(assets.scene, assets.geometry.materials, assets.scene.pose(time))
    casts = np.array(["clear" not in material.name for material in assets.geometry.materials])[flat.materials]
    triangles, (eye, steps) = keep(flat.corners[casts].astype(float)), pixel_rays(SIZE)
    depths, met = cast(triangles, eye, steps)
    a, b, c = np.moveaxis(triangles[met], 2, 0)
    normals = np.cross(b - a, c - a)
    normals /= -np.sign((normals * steps).sum(axis=2, keepdims=True)) * np.linalg.norm(normals, axis=2, keepdims=True)
    assert np.isfinite(depths).all()
    return triangles, eye + steps * depths[..., None] + 1e-6 * normals, normals


@pytest.mark.parametrize("time", [0, 0.9])
def test_hard_shadows_of_the_sun_are_those_of_rays_on_the_cpu(yard, time):
    sunlit = draw(with_ray_shadows(yard, **SETTINGS), size=SIZE, port="lit.sunlit", time=time)[..., 0] > 127
    triangles, points, normals = surfaces_seen(time)
    expected = (normals @ SUN > 0) & np.isinf(cast(triangles, points, SUN)[0])
    assert 0.03 < 1 - expected.mean() < 0.5
    assert (sunlit == expected).mean() >= 0.998


def test_each_lamp_casts_its_own_shadow(yard):
    document = with_ray_shadows(yard, **SETTINGS, daylight__sun=0, ray_shadows__lamp_count=8, ray_shadows__bias=0.005)
    lit = draw(document, size=SIZE, port="lit.color", time=0.5)[..., 1]
    triangles, points, _ = surfaces_seen(0.5)
    on_floor = np.abs(points[..., 1]) < 1e-4
    offsets = LAMPS[:, None] - points[on_floor]
    lux = offsets[..., 1] / np.linalg.norm(offsets, axis=2) ** 3
    expected = (lux * (cast(triangles, points[on_floor], offsets)[0] > 1)).sum(axis=0)
    assert (expected < 0.98 * lux.sum(axis=0)).mean() > 0.2
    scale = np.median(lit[on_floor] / (expected + 1e-9))
    assert np.isclose(lit[on_floor], scale * expected, rtol=0.01).mean() >= 0.998


def test_lamps_past_the_count_take_the_mean_shadow_of_the_rest(tmp_path):
    model = Model().floor(LAMBERT).square(LAMBERT, rotation=FACING_UP, scale=[9] * 3, translation=[0, 1, 0])
    for place in LAMPS:
        model.lamp({"type": "point", "intensity": 3000}, translation=place.tolist())
    document = with_ray_shadows(model.write(tmp_path / "a.gltf"), **seen_from([0, 0.9, 0.1]), daylight__sun=0)
    assert not draw(document, size=SIZE, port="lit.color")[..., :3].any()


def test_a_penumbra_is_the_share_of_the_suns_disc_that_an_edge_leaves(tmp_path):
    model = Model().floor(LAMBERT).square(LAMBERT, rotation=FACING_UP, scale=[9] * 3, translation=[9, 4, 0])
    settings = {"daylight__hour": 12, "daylight__latitude": 23.44, "ray_shadows__softness": 10, "ray_shadows__rays": 32}
    document = with_ray_shadows(model.write(tmp_path / "a.gltf"), **seen_from([0, 0.7, 1e-3]), **settings)
    sunlit = draw(document, size=SIZE, port="lit.sunlit")[..., 0] / 255
    radius = 4 * 10 * np.radians(document.nodes["daylight"].node.sun_radius)
    x = np.clip(floor_points(SIZE)[..., 0].mean(axis=0) / radius, -1, 1)
    assert x[0] == -1 == -x[-1]
    assert sunlit.mean(axis=0) == pytest.approx((np.arccos(x) - x * np.sqrt(1 - x**2)) / np.pi, abs=0.02)


def test_haze_has_the_suns_shadows_from_the_traced_map(tmp_path):
    def airlight(roof_at):
        model = Model().floor(LAMBERT).square(LAMBERT, rotation=FACING_UP, scale=[9] * 3, translation=[roof_at, 3, 0])
        document = with_ray_shadows(model.write(tmp_path / f"{roof_at}.gltf"), **seen_from([0, 1, 3], [0, 2, 0], 10))
        document = spliced(
            changed(document, ray_shadows__size=200), "haze", "glass.color", size=[2, 2, 2], center=[0, 1.5, 0]
        )
        return draw(document, size=(12, 9), port="haze.color")[4, 6, 1]

    assert airlight(0) < 0.01 * airlight(40)


def test_only_what_moves_is_refitted(yard, small_scene):
    assert {"ray_shadows triangles refit", "ray_shadows instances refit"} <= {*names(plan_of(with_ray_shadows(yard)))}
    still = names(plan_of(with_ray_shadows(small_scene)))
    assert "ray_shadows sun" in still
    assert not [name for name in still if "refit" in name]


def test_a_clipping_plane_takes_the_shadow_with_what_it_cuts(small_scene):
    document = with_ray_shadows(small_scene, **SETTINGS)
    cut = spliced(document, "clip_plane", "scene.scene", point=[0, 0.5, 0], normal=[0, 1, 0])
    on_floor = draw(document, size=SIZE, port="visibility.depth")[..., 0] < 1e8
    whole, open_floor = (draw(each, size=SIZE, port="lit.sunlit")[..., 0][on_floor] for each in (document, cut))
    assert whole.min() == 0
    assert open_floor.min() == 255
