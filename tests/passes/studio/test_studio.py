"""The studio frame: its ground, its backdrop and the sky's shadows, live and path traced."""

import numpy as np
import pytest

import frameloom
from frameloom.graph.formats import presets
from frameloom.graph.nodes.resources import Buffer, DynamicBuffer, Image, StaticBuffer
from frameloom.media.writing import write_image
from frameloom.offline.reference_comparison import compare_to_reference
from frameloom.offline.tracing import with_reference
from frameloom.passes.lighting.environment import load_environment
from frameloom.passes.lighting.panorama import texel_directions
from frameloom.passes.studio.sky_directions import cones_of
from support.everything import rich_model
from support.graphs import changed, decode, draw, plan_of, played, seen_from, shared_engine
from support.models import FACING_UP, LAMBERT, Model, flat, surface
from support.rays import pixel_rays
from support.shading import unit

SIZE = 64, 36
SMALL = {"ground__lamplight": 1, "sky_shadows__size": 96, "cascades__size": 256, "ssr__bypass": True}
CUT_OUT = {"backdrop__transparent": True, "ground__rows": 0}
# A roof of side 2, with the ground a metre under it.
UNDER_A_ROOF = {"ground__offset": -(0.5**0.5), **seen_from([0, -0.1, 2.6], [0, -1, 0], 50)}


def studio(scene, **settings):
    return changed(presets.with_scene(presets.load("studio"), scene), **SMALL, **settings)


def both(document, samples=64):
    """The live and the traced picture, premultiplied."""
    return draw(document, port="backdrop.color"), draw(with_reference(document, samples)[0], port="reference.color")


def on_the_ground(height):
    """Where each pixel of the last picture meets the ground, and whether it does so away from the picture's edges."""
    origin, steps = pixel_rays(SIZE)
    inside = np.zeros(SIZE[::-1], bool)
    inside[4:-4, 6:-6] = True
    return origin + steps * (height - origin[1]) / steps[..., 1:2], inside & (steps[..., 1] < -0.15)


def form_factor(points, height):
    """From a level point to a square of side 2 that is `height` above the origin (Howell's catalogue, B-3)."""

    def corner(x, z):
        a, b = np.hypot(x, height), np.hypot(z, height)
        return (x / a * np.arctan(z / a) + z / b * np.arctan(x / b)) / (2 * np.pi)

    return sum(i * k * corner(i - points[..., 0], k - points[..., 2]) for i in (-1, 1) for k in (-1, 1))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, (directions, solid_angles) = tmp_path_factory.mktemp("studio"), texel_directions(64)
    write_image(folder / "even.exr", np.ones((64, 128, 4), np.float32))
    sunny = np.ones((64, 128, 4), np.float32)
    sunny[16, 40, :3] = 3 * np.pi / (solid_angles[16, 40] * directions[16, 40, 1])  # three times the sky's light
    write_image(folder / "sunny.exr", sunny)
    Model().floor(LAMBERT, 1).write(folder / "roof.gltf")
    Model().square(flat([0.2, 0.6, 0.1], doubleSided=True), rotation=[0, 0, 0.05, 0.99875]).write(folder / "card.gltf")
    return folder


def test_the_skys_shadow_on_the_ground_is_the_form_factor_of_what_stands_over_it(files):
    document = studio(files / "roof.gltf", **UNDER_A_ROOF, **CUT_OUT, daylight__environment=files / "even.exr")
    live, traced = both(document)
    points, seen = on_the_ground(-1)
    expected = form_factor(points, 1)[seen]
    assert expected.max() > 0.5
    assert np.abs(live[..., 3][seen] - expected).mean() < 0.025
    assert np.mean(traced[..., 3][seen] - expected) == pytest.approx(0, abs=0.01)
    assert not live[..., :3][seen].any()


def test_both_rasterisers_give_the_sky_the_same_shadow(files):
    document = studio(files / "roof.gltf", **UNDER_A_ROOF, **CUT_OUT)
    hardware, compute = (
        draw(changed(document, sky_shadows__rasteriser=name), port="backdrop.color") for name in ("hardware", "compute")
    )
    assert hardware[..., 3].mean() > 0.1
    assert np.abs(hardware - compute).mean() < 0.001


def test_tinted_glass_shades_the_ground_by_what_it_holds_back(files):
    pane = surface([0.5] * 3, roughness=0, transmission={"transmissionFactor": 1})
    scene = Model().floor(pane, 1).write(files / "pane.gltf")
    pictures = both(studio(scene, **UNDER_A_ROOF, **CUT_OUT, daylight__environment=files / "even.exr"), 16)
    points, seen = on_the_ground(-1)
    expected = (1 - 0.96 * 0.5) * form_factor(points, 1)[seen].mean()
    assert [picture[..., 3][seen].mean() for picture in pictures] == pytest.approx([expected] * 2, abs=0.015)


def test_a_suns_shadow_takes_its_share_of_the_light_from_ground_beyond_the_scenes_bounds(files):
    document = studio(files / "roof.gltf", **UNDER_A_ROOF, **CUT_OUT, daylight__environment=files / "sunny.exr")
    live, traced = both(document)
    (points, seen), sun = on_the_ground(-1), texel_directions(64)[0][16, 40]
    from_edge = np.abs(points + sun / sun[1])[..., ::2].max(axis=-1) - 1
    for region, hidden in ((seen & (from_edge < -0.3), 1), (seen & (from_edge > 0.3), 0)):
        expected = (form_factor(points, 1)[region].mean() + 3 * hidden) / 4
        assert [picture[..., 3][region].mean() for picture in (live, traced)] == pytest.approx([expected] * 2, abs=0.02)


def test_a_lamps_shadow_falls_on_the_ground(files):
    lamp = {"type": "directional", "intensity": 3 * np.pi}
    scene = Model().floor(LAMBERT, 1).lamp(lamp, rotation=FACING_UP).write(files / "lamp.gltf")
    live, traced = both(studio(scene, **UNDER_A_ROOF, **CUT_OUT, daylight__environment=files / "even.exr"), 16)
    points, seen = on_the_ground(-1)
    under = seen & (np.abs(points[..., ::2]).max(axis=-1) < 0.7)
    expected = 1 - (1 - form_factor(points, 1)[under].mean()) / 4
    assert [picture[..., 3][under].mean() for picture in (live, traced)] == pytest.approx([expected] * 2, abs=0.02)


def test_a_lamp_adds_a_pool_of_its_colour_to_an_opaque_backdrop(files):
    lamp = {"type": "directional", "intensity": np.pi, "color": [1, 0.5, 0]}
    scene = Model().floor(LAMBERT, 1).lamp(lamp, rotation=FACING_UP).write(files / "pool.gltf")
    floor = {"backdrop__kind": "color", "backdrop__color": [0.4] * 3, "ground__rows": 0, "ground__shadow": 0}
    pictures = both(studio(scene, **UNDER_A_ROOF, **floor), 2)
    points, seen = on_the_ground(-1)
    from_edge = np.abs(points[..., ::2]).max(axis=-1) - 1
    for picture in pictures:
        assert picture[seen & (from_edge > 0.3), :3].mean(axis=0) == pytest.approx([0.8, 0.6, 0.4], abs=0.01)
        assert picture[seen & (from_edge < -0.3), :3].mean(axis=0) == pytest.approx([0.4] * 3, abs=0.01)


def test_the_sky_is_shadowed_on_the_model_too(files):
    model = Model().floor(surface([0, 0, 0]), 3).square(LAMBERT, rotation=FACING_UP, translation=[0, 1, 0])
    view = seen_from([0, 0.9, 2.6], [0, 0, 0], 50)
    document = studio(model.write(files / "porch.gltf"), **view, daylight__environment=files / "even.exr")
    open_share = draw(changed(document, occlusion__bypass=True), port="sky_shadows.occlusion")[..., 0] / 255
    points, seen = on_the_ground(0)
    seen &= np.abs(points).max(axis=-1) < 2.5
    errors = (1 - open_share - form_factor(points, 1))[seen]
    assert abs(errors.mean()) < 0.02
    assert np.abs(errors).mean() < 0.05  # the noise of so small a picture, whose filter spans an eighth of it


def test_the_ground_mirrors_the_model_by_its_fresnel_reflectance(files):
    settings = {"backdrop__transparent": True, "ground__shadow": 0, "ground__roughness": 0, "ground__offset": -0.1}
    live, traced = both(studio(files / "card.gltf", **settings, **seen_from([0, 0.5, 5], [0, -1.3, 0], 45)), 4)
    origin, steps = pixel_rays(SIZE)
    at_card = origin - steps * origin[2] / steps[..., 2:]  # a straight ray meets the card's image
    floor = -np.sin(0.1) - np.cos(0.1) - 0.1 * 2**0.5
    from_edge = np.maximum(np.abs(at_card[..., 0]), np.abs(at_card[..., 1] - 2 * floor)) - 1
    from_edge[-4:], from_edge[at_card[..., 1] > floor] = 0, 0
    fresnel = 0.04 + 0.96 * (1 + steps[..., 1] / np.linalg.norm(steps, axis=-1)) ** 5
    assert (from_edge < -0.35).sum() > 30
    for picture in (live, traced):
        expected = fresnel[from_edge < -0.35, None] * [0.2, 0.6, 0.1, 1]
        np.testing.assert_allclose(picture[from_edge < -0.35], expected, rtol=0.05)
        assert not picture[from_edge > 0.4].any()


def test_a_transparent_picture_over_a_colour_is_the_picture_with_that_backdrop(files):
    document = studio(files / "card.gltf", backdrop__kind="color", backdrop__color=[0.1, 0.2, 0.5], camera__zoom=0.6)
    opaque, cut = (draw(changed(document, backdrop__transparent=t), port="backdrop.color") for t in (False, True))
    assert cut[0, 0, 3] == 0
    assert ((cut[..., 3] > 0.05) & (cut[..., 3] < 0.9)).sum() > 30
    over = cut[..., :3] + (1 - cut[..., 3:]) * [0.1, 0.2, 0.5]
    np.testing.assert_allclose(over[4:-4, 6:-6], opaque[4:-4, 6:-6, :3], atol=2e-3)


def test_a_cut_outs_edges_are_smooth_and_have_no_fringe_still_or_moving(files):
    document = studio(files / "card.gltf", ground__bypass=True, backdrop__transparent=True)
    moving = played([changed(document, camera__yaw=35 + step) for step in range(6)], port="input.color")[-1]
    for picture, tolerance in ((draw(document, port="input.color"), 0.01), (moving, 0.05)):
        edge = (picture[..., 3] > 0.15) & (picture[..., 3] < 0.85)
        assert edge.sum() > 20
        assert picture[18, 32, 3] == 1
        np.testing.assert_allclose(picture[edge][:, :3], [[0.2, 0.6, 0.1]] * edge.sum(), atol=tolerance)


def test_a_base_colour_reads_true_and_an_emissive_factor_of_1_is_as_bright_as_white(files):
    painted, glowing = surface(decode(np.array([200, 90, 60])), roughness=0.7), surface([0] * 3, emissiveFactor=[1] * 3)
    for material, expected in ((painted, [200, 90, 60]), (glowing, [240] * 3)):
        scene = Model().square(material).write(files / f"{expected[0]}.gltf")
        assert draw(studio(scene))[18, 32, :3] == pytest.approx(expected, abs=14)


@pytest.mark.parametrize("scale", [0.002, 500])
def test_the_picture_is_the_same_at_any_scale(files, scale):
    def picture(side):
        model = Model().square(LAMBERT, scale=[side] * 3).square(LAMBERT, scale=[side] * 3, rotation=FACING_UP)
        return draw(studio(model.write(files / f"{side}.gltf")), port="backdrop.color")

    assert np.abs(picture(scale) - picture(1)).mean() < 0.002


def test_the_ground_is_in_the_depth_and_moves_as_a_surface_there_would(files):
    view = {**seen_from([0, 2, 4]), "camera__turntable": 2}
    caught = studio(files / "card.gltf", **view, ground__offset=np.sin(0.1) / 2**0.5 + np.cos(0.1) / 2**0.5)
    solid = studio(Model().floor(half_side=50).write(files / "floor.gltf"), **view)
    for port, tolerance in (("depth", 0.01), ("velocity", 0.02)):
        found, expected = (draw(each, port=f"ground.{port}", time=0.01)[24:, :, :2] for each in (caught, solid))
        assert np.abs(expected).max() > 0.3
        np.testing.assert_allclose(found, expected, atol=tolerance)


def test_live_is_near_the_trace_in_the_still_life():
    comparison = compare_to_reference(changed(presets.load("studio"), **SMALL), shared_engine().device, SIZE, 32)
    assert np.median([abs(part.error) for part in comparison.parts]) < 0.1


def test_the_cones_hold_all_the_light_of_the_sky_and_its_mean_direction():
    texture = load_environment("studio", None).texture
    directions, solid_angles = texel_directions(256)
    light = texture.levels[0][0, ..., 1] * solid_angles
    cones = cones_of(texture, 24)
    assert sum(cone.power for cone in cones if cone.direction[1] > 0) == pytest.approx(
        light[:128].sum() / light.sum(), 0.01
    )
    mean = unit(np.tensordot(light, directions, 2))
    assert unit(sum(cone.power * cone.direction for cone in cones)) == pytest.approx(mean, abs=0.03)


def test_with_the_environment_bypassed_the_exposure_stays_for_what_glows(files):
    scene = Model().square(surface([0] * 3, emissiveFactor=[1] * 3)).write(files / "glow.gltf")
    assert draw(studio(scene, daylight__bypass=True), port="backdrop.color")[18, 32] == pytest.approx([1] * 4, abs=0.01)


def test_every_pass_binds_no_more_than_webgpus_defaults_allow_with_every_feature_in_use(files):
    model = rich_model()
    glass = {"transmission": {"transmissionFactor": 1}, "volume": {"thicknessFactor": 1}}
    model.square(surface(**glass, clearcoat={"clearcoatFactor": 1}, dispersion={"dispersion": 1}))
    model.square(surface(anisotropy={"anisotropyStrength": 1}, diffuse_transmission={"diffuseTransmissionFactor": 1}))
    preset = frameloom.load("studio").set("scene.source", str(model.write(files / "rich.gltf")))
    preset = preset.edit_scene("softbox", "light", kind="area").edit_scene("paint", "material", roughness=0.2)
    live = changed(preset, daylight__environment=files / "sunny.exr", backdrop__blur=0)
    for step in (*plan_of(live).passes, *plan_of(with_reference(live)[0]).passes):
        bindings = step.shader.bindings
        assert sum(isinstance(each.resource, Image) and not each.written for each in bindings) <= 16, step.name
        assert sum(isinstance(each.resource, Image) and each.written for each in bindings) <= 4, step.name
        assert sum(isinstance(each.resource, Buffer | StaticBuffer | DynamicBuffer) for each in bindings) <= 8, (
            step.name
        )
