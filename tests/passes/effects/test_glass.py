import numpy as np
import pytest

from frameloom.offline.tracing import with_reference
from frameloom.runtime.queries import pick
from frameloom.scene.shapes import sphere
from support.graphs import changed, draw, frame, names, plan_of, shared_engine
from support.kernels import on_gpu
from support.models import LAMBERT, Model, flat
from support.volumes import glass, spliced, with_block, with_mesh

SIZE = (48, 48)
UNLIT = {"daylight__bypass": True, "glass_shadows__size": 64}  # without a sun, nothing casts a shadow
ABSORPTION = np.array([4.0, 1.0, 0.2])


def before_a_white_wall(path, add, **settings):
    """In the dark, so that all light is the unlit wall's."""
    model = Model().square(flat([1, 1, 1]), translation=[0, 0, -2], scale=[8, 8, 8]).head_on(1)
    add(model)
    return frame(model.write(path), **UNLIT, taa__bypass=True, cascades__bypass=True, **settings)


def seen(document, size=SIZE):
    return draw(document, size=size, port="glass.color")[..., :3]


def turned(degrees):
    return [0, np.sin(np.radians(degrees / 2)), 0, np.cos(np.radians(degrees / 2))]


@pytest.mark.parametrize("rasteriser", ["hardware", "compute"])
@pytest.mark.parametrize(("thickness", "degrees"), [(0.1, 0), (0.5, 0), (0.3, 45)])
def test_a_slab_follows_beer_lambert_and_fresnel(tmp_path, rasteriser, thickness, degrees):
    def slab(model):
        with_block(model, (2.5, 2.5, thickness), glass(ABSORPTION), rotation=turned(degrees))

    found = seen(before_a_white_wall(tmp_path / "slab.gltf", slab, glass__rasteriser=rasteriser))[20:28, 20:28]
    way = thickness / np.sqrt(1 - (np.sin(np.radians(degrees)) / 1.5) ** 2)
    reflected = 0.04 + 0.96 * (1 - np.cos(np.radians(degrees))) ** 5
    assert np.abs(found / ((1 - reflected) ** 2 * np.exp(-ABSORPTION * way)) - 1).max() < 0.02


def test_a_slanted_slab_shifts_an_edge_as_snell_says(tmp_path):
    def slab_and_edge(model):
        with_block(model, (2.5, 2.5, 0.5), glass(), rotation=turned(45))
        model.square(flat([0, 0, 0]), translation=[1, 0, -1.9])

    document = before_a_white_wall(tmp_path / "edge.gltf", slab_and_edge)
    edges = [(seen(changed(document, glass__refraction=n), (200, 200))[100, 60:140, 1] > 0.45).sum() for n in (0, 1)]
    inside = np.arcsin(np.sin(np.pi / 4) / 1.5)
    assert edges[0] == 40
    assert abs(edges[1] - 40) == pytest.approx(100 * 0.5 * np.sin(np.pi / 4 - inside) / np.cos(inside), abs=1)


@pytest.mark.parametrize("rasteriser", ["hardware", "compute"])
def test_panes_in_front_of_each_other_multiply(tmp_path, rasteriser):
    def two(model):
        model.square(glass(color=(1, 0.5, 1), solid=False), translation=[0, 0, 1])
        with_block(model, (2.5, 2.5, 0.25), glass(ABSORPTION))

    document = before_a_white_wall(tmp_path / "two.gltf", two, glass__rasteriser=rasteriser)
    thin = 0.96 * np.array([1, 0.5, 1])
    assert seen(document)[24, 24] == pytest.approx(thin * 0.96**2 * np.exp(-0.25 * ABSORPTION), rel=0.02)
    assert seen(changed(document, glass__layers=1))[24, 24] == pytest.approx(thin, rel=0.02)


def test_rough_glass_blurs_what_is_behind_it_and_keeps_its_light(tmp_path):
    def rows(roughness):
        def frosted(model):
            model.square(glass(roughness=roughness, solid=False)).square(flat([0, 0, 0]), translation=[1, 0, -1.9])

        return seen(before_a_white_wall(tmp_path / f"{roughness}.gltf", frosted), (96, 96))[48, 24:72, 1]

    clear, frosted = rows(0), rows(0.3)
    assert np.abs(np.diff(clear)).max() > 0.9 > 0.2 > np.abs(np.diff(frosted)).max()
    assert frosted.mean() == pytest.approx(clear.mean(), rel=0.05)


def test_before_a_transparent_backdrop_it_covers_what_it_holds_back():
    def covered(light, open_):
        both = "vec3f(with_coverage(light, open).{})"
        return [on_gpu(both.format(part), "effects/glass/coverage", light=light, open=open_) for part in ("rgb", "a")]

    tint, reflection = np.array([0.9, 0.5, 0.2]), np.array([[0.02] * 3, [0.6] * 3, [40] * 3])
    color, alpha = covered(reflection[0], tint)
    assert color + (1 - alpha) == pytest.approx(reflection[0] + tint)  # exact over white
    color, alpha = covered(reflection, [0.92] * 3)
    assert color == pytest.approx(reflection)
    assert alpha[:, 0] == pytest.approx([0.08, 0.6, 1])
    assert (covered(reflection, [0] * 3)[1] == 1).all()


def test_a_ray_that_is_reflected_inside_a_cube_still_crosses_all_of_it(tmp_path):
    def cube(model):
        with_block(model, (1, 1, 1), glass(ABSORPTION), rotation=[0.1, -0.19, -0.02, 0.976])

    def pale_pixels(searches):
        document = changed(before_a_white_wall(tmp_path / "cube.gltf", cube), glass__exit_searches=searches)
        red = seen(document, (96, 96))[..., 0]
        return ((red > 2 * np.exp(-ABSORPTION[0])) & (red < 0.99)).sum()

    assert pale_pixels(4) < 0.3 * pale_pixels(1)


def test_a_ball_turns_the_picture_over(tmp_path):
    model = Model().square(flat([1, 1, 1]), translation=[0, 0, -4], scale=[30, 30, 30]).head_on(3)
    model.square(flat([1, 0, 0]), translation=[10, 0, -3.9], scale=[10, 10, 10])
    document = frame(with_mesh(model, sphere(1, 48), glass()).write(tmp_path / "ball.gltf"), **UNLIT)
    left, right = seen(document, (96, 96))[48, [42, 54]]
    assert left[0] > 0.8 > 0.05 > left[1]
    assert right[1] > 0.8


@pytest.fixture(scope="module")
def slab_over_a_floor(tmp_path_factory):
    model = with_block(Model().floor(LAMBERT), (1, 0.25, 1), glass(ABSORPTION), translation=[0, 1.5, 0], name="slab")
    view = {"camera__view": "free", "camera__position": [0, 0.9, 2], "camera__target": [0, 0, 0], "camera__fov": 8}
    overhead = {"daylight__latitude": 23.44, "daylight__hour": 12, "daylight__sky": 0, "cascades__size": 256}
    return frame(
        model.write(tmp_path_factory.mktemp("slab") / "slab.gltf"), **view, **overhead, glass_shadows__size=256
    )


@pytest.mark.parametrize("rasteriser", ["hardware", "compute"])
def test_its_shadow_carries_its_tint_in_the_frame_and_in_the_trace(slab_over_a_floor, rasteriser):
    document = changed(slab_over_a_floor, glass_shadows__rasteriser=rasteriser)
    tinted, open_ = (
        draw(changed(document, glass_shadows__strength=n), size=(16, 16), port="lit.color") for n in (1, 0)
    )
    expected = 0.96**2 * np.exp(-0.25 * ABSORPTION)
    assert (tinted / open_)[8, 8, :3] == pytest.approx(expected, rel=0.02)
    traced = changed(with_reference(document, 4)[0], reference__bounces=1)
    assert (draw(traced, size=(16, 16), port="reference.color") / open_)[8, 8, :3] == pytest.approx(expected, rel=0.02)


def test_it_is_picked_and_marked_for_taa(slab_over_a_floor):
    document = changed(slab_over_a_floor, camera__position=[0, 3, 3], camera__target=[0, 1.5, 0], camera__fov=40)
    mask = draw(document, size=SIZE, port="glass.reactive")[..., 0]
    assert (mask[24, 24], mask[2, 2]) == (round(0.35 * 255), 0)
    assert pick(shared_engine(), 0.5, 0.5).name == "slab"
    assert pick(shared_engine(), 0.5, 0.95).name != "slab"


def test_without_glass_its_nodes_run_no_pass_and_with_it_off_it_is_opaque(small_scene, slab_over_a_floor):
    assert not [name for name in names(plan_of(frame(small_scene))) if "glass" in name]
    plan = plan_of(changed(slab_over_a_floor, scene__glass=False))
    assert not [name for name in names(plan) if "glass" in name]
    assert "drawn as opaque" in plan.hints.warnings[0]


def test_still_liquid_is_a_slab_and_rippling_liquid_is_not(tmp_path):
    floor = Model().floor(flat([1, 1, 1])).write(tmp_path / "floor.gltf")
    view = {"camera__view": "free", "camera__position": [0, 20, 0], "camera__target": [0, 0, 0], "camera__fov": 2}
    document = frame(floor, **UNLIT, taa__bypass=True, **view)
    pool = spliced(
        document, "liquid", "scene.scene", center=[0, 0.2, 0], size=[1, 0.6, 1], wavelength=0.3, tint=[0.2, 0.5, 1]
    )
    level = 0.98 * np.array([0.2, 0.5, 1]) ** (0.5 / 0.25)  # down to the floor, which is inside it
    assert np.abs(seen(changed(pool, liquid__steepness=0)) / level - 1).max() < 0.02
    first, later = (draw(pool, size=SIZE, port="glass.color", time=time)[..., 0] for time in (0, 1))
    assert first.std() > 0.01 * level[0]
    assert first.mean() == pytest.approx(level[0], rel=0.03)
    assert np.abs(first - later).mean() > 0.01 * level[0]


@pytest.mark.parametrize("name", ["AttenuationTest", "SunglassesKhronos"])
def test_the_khronos_models_are_near_our_trace_of_them(samples, name):
    document = frame(samples / "gltf" / f"{name}.glb", daylight__hour=12, cascades__size=512, glass_shadows__size=512)
    size = (104, 78)
    covered = draw(document, size=size, port="glass.reactive")[..., 0] == round(0.35 * 255)
    live = draw(document, size=size, port="glass.color")[covered, :3].mean(axis=0)
    traced = draw(with_reference(document, 24)[0], size=size, port="reference.color")[covered, :3].mean(axis=0)
    assert covered.sum() > 100
    assert np.abs(live - traced).max() < 0.1 * traced.max(), (live, traced)
