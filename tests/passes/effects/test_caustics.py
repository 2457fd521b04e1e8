import numpy as np
import pytest

from frameloom.graph.formats import presets
from frameloom.graph.nodes.ports import Socket
from frameloom.scene.shapes import lathe
from support.graphs import changed, draw, names, plan_of
from support.models import FACING_UP, LAMBERT, Model
from support.volumes import glass, spliced, with_block, with_mesh

SIDE, HALF = 128, 0.16  # the picture's side in pixels, and half of it in metres
IOR, CURVATURE, APERTURE, THICKNESS = 1.5, 1.0, 0.1, 0.012  # the lens's faces have a radius of 1 / CURVATURE
STOP = 0.02  # half the side of an opaque square over the lens's middle
ABSORPTION = np.array([13.0, 6.0, 0.0])
X, Z = np.meshgrid(*[(np.arange(SIDE) + 0.5) * 2 * HALF / SIDE - HALF] * 2)
RADIUS, PIXEL_AREA = np.hypot(X, Z), (2 * HALF / SIDE) ** 2


def sag(radius):
    return (1 - np.sqrt(1 - (CURVATURE * radius) ** 2)) / CURVATURE


def floor_from_above():
    model = Model().floor(LAMBERT, 0.5)
    lens = {"xmag": HALF, "ymag": HALF, "znear": 0.001, "zfar": 10}
    camera = model.add("cameras", {"type": "orthographic", "orthographic": lens})
    return model.node(camera=camera, translation=[0, 0.01, 0], rotation=FACING_UP)


def under_the_sun(path):
    """The sun is overhead, and is the only light."""
    light = {"daylight__latitude": 23.44, "daylight__hour": 12, "daylight__sky": 0, "daylight__night": False}
    small = {"cascades__size": 512, "cascades__count": 1, "cascades__penumbra": False, "cascades__contact": 0}
    document = changed(presets.with_scene(presets.load("minimal"), path), scene__glass=True, **light, **small)
    return spliced(document, "caustics", "cascades.shadow", size=128, layers=1, reach=0.3, rasteriser="hardware")


def light_on_the_floor(document, time=0.0):
    """As a multiple of the open sun's, which the picture's corner has."""
    picture = draw(document, size=(SIDE, SIDE), port="lit.color", time=time)[..., :3]
    return picture / picture[0, 0]


@pytest.fixture(scope="module")
def lens(tmp_path_factory):
    """A biconvex lens whose height above the floor, in metres, is the time. Its focus lies in the stop's shadow."""
    radii = np.linspace(0, APERTURE, 17)
    half = np.column_stack([radii, THICKNESS / 2 - sag(radii)])
    mesh = lathe(np.concatenate([half * (1, -1), half[::-1]]), 48, rounding=0)
    mesh.normals[:] = (CURVATURE * mesh.positions) * (1, 0, 1)
    mesh.normals[:, 1] = np.sign(mesh.positions[:, 1]) * np.sqrt(1 - (mesh.normals**2).sum(axis=1))
    model = floor_from_above().square(rotation=FACING_UP, scale=[STOP] * 3, translation=[0, 2.2, 0])
    with_mesh(model, mesh, glass(ABSORPTION)).animate("translation", [0, 2], [[0, 0, 0], [0, 2, 0]])
    return under_the_sun(model.write(tmp_path_factory.mktemp("lens") / "lens.gltf"))


@pytest.mark.parametrize("height", [0.5, 1.0, 1.6])
def test_a_lenss_caustic_carries_the_light_that_enters_it(lens, height):
    enters = (RADIUS < APERTURE) & (np.maximum(abs(X), abs(Z)) > STOP)
    passed = 0.96**2 * np.exp(-ABSORPTION * (THICKNESS - 2 * sag(RADIUS[enters, None])))
    within = RADIUS < 1.2 * APERTURE
    beside_the_lens = np.pi * (1.2**2 - 1) * APERTURE**2
    found = light_on_the_floor(lens, height)[within].sum(axis=0) * PIXEL_AREA - beside_the_lens
    assert found == pytest.approx(passed.sum(axis=0) * PIXEL_AREA, rel=0.04)


def test_a_lens_focuses_where_the_lensmakers_equation_says_and_even_in_a_shadow(lens):
    def spread(height):
        blue = light_on_the_floor(lens, height)[..., 2] * (RADIUS < 0.8 * APERTURE)
        return np.sqrt((blue * RADIUS**2).sum() / blue.sum())

    bending = (IOR - 1) * THICKNESS * CURVATURE / IOR
    focal_length = 1 / ((IOR - 1) * CURVATURE * (2 - bending))
    focus = THICKNESS / 2 + focal_length * (1 - bending)
    # The cone narrows evenly to its tip, and widens again.
    before, after = spread(0.5), spread(1.6)
    assert 0.5 + 1.1 * before / (before + after) == pytest.approx(focus, rel=0.02)
    blue = light_on_the_floor(lens, focus)[..., 2]
    assert blue[RADIUS < STOP].sum() > 0.98 * blue[RADIUS < 0.8 * APERTURE].sum() > 1000
    assert light_on_the_floor(changed(lens, caustics__bypass=True), focus)[RADIUS < STOP / 2].max() < 0.01


def test_a_slab_shifts_the_light_as_snell_says_and_leaves_none_in_its_place(tmp_path):
    tilt, thick, long = np.radians(30), 0.06, 0.16
    turn = [0, 0, np.sin(tilt / 2), np.cos(tilt / 2)]
    model = with_block(floor_from_above(), (long, thick, 0.1), glass(), rotation=turn, translation=[0, 0.2, 0])
    row = light_on_the_floor(under_the_sun(model.write(tmp_path / "slab.gltf")))[SIDE // 2, :, 1]
    inside = np.arcsin(np.sin(tilt) / IOR)
    # Light that enters at the top's low edge would leave by the end, so the beam starts at the bottom's low edge.
    start = -long / 2 * np.cos(tilt) + thick / 2 * np.sin(tilt)
    end = start + (long - thick * np.tan(inside)) * np.cos(tilt)
    assert row[(X[0] > start + 0.045) & (X[0] < end - 0.01)] == pytest.approx(0.96**2, rel=0.02)
    assert row[(X[0] > end + 0.005) & (X[0] < end + 0.014)].max() < 0.1


def test_it_takes_the_place_of_glass_shadows_unless_there_are_thin_panes(lens, tmp_path):
    def buffers(document):
        plan = plan_of(spliced(document, "glass_shadows", "cascades.shadow"))
        (lit,) = (step for step in plan.passes if step.name == "lit")
        return {binding.name for binding in lit.shader.bindings} & {"glass_tints", "caustic_map"}

    model = with_block(floor_from_above(), (1, 1, 1), glass()).square(glass(solid=False))
    assert buffers(lens) == {"caustic_map"}
    assert buffers(under_the_sun(model.write(tmp_path / "both.gltf"))) == {"glass_tints", "caustic_map"}


def test_it_runs_no_pass_without_a_volume_and_warns_if_glass_shadows_follow_it(lens):
    assert not any(name.startswith("caustics") for name in names(plan_of(changed(lens, scene__glass=False))))
    plan = plan_of(spliced(lens, "glass_shadows", "caustics.shadow"))
    assert "caustics trace" in names(plan)
    assert any("would undo the caustics" in warning for warning in plan.hints.warnings)
    assert "caustics trace" in names(plan_of(lens.without_wire(Socket("caustics", "shadow"))))
