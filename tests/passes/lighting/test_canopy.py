import numpy as np
import pytest

from frameloom.graph.formats import presets
from frameloom.graph.nodes.ports import Socket
from support.graphs import changed, draw, plan_of
from support.models import FACING_UP, Model
from support.volumes import spliced

SIDE, HALF = 256, 10  # the picture's side in pixels, and half of it in metres
X, Z = np.meshgrid(*[(np.arange(SIDE) + 0.5) * 2 * HALF / SIDE - HALF] * 2)
OPEN = np.maximum(abs(X + 8), abs(Z + 8)) > 1.9  # away from the roof's shadow


@pytest.fixture(scope="module")
def garden(tmp_path_factory):
    """A floor from above, under a sun that is overhead, with a roof of side 2 over one corner."""
    model = Model().floor(half_side=12).square(rotation=FACING_UP, translation=[-8, 1, -8])
    lens = {"xmag": HALF, "ymag": HALF, "znear": 0.01, "zfar": 10}
    camera = model.add("cameras", {"type": "orthographic", "orthographic": lens})
    model.node(camera=camera, translation=[0, 0.5, 0], rotation=FACING_UP)
    scene = presets.with_scene(presets.load("minimal"), model.write(tmp_path_factory.mktemp("garden") / "a.gltf"))
    small = {"cascades__size": 128, "cascades__count": 1, "cascades__penumbra": False, "cascades__contact": 0}
    document = changed(scene, daylight__latitude=23.44, daylight__hour=12, **small)
    return spliced(document, "canopy", "cascades.shadow", size=256, leaf_size=0.16)


def sunlit(document, time=0.0, **values):
    document = changed(document, **{f"canopy__{name}": value for name, value in values.items()})
    return draw(document, size=(SIDE, SIDE), port="lit.sunlit", time=time)[..., 0] / 255


@pytest.mark.parametrize("coverage", [0, 0.3, 0.75, 0.95])
def test_its_mean_transmittance_is_what_its_coverage_leaves_and_other_shadows_stay(garden, coverage):
    found = sunlit(garden, coverage=coverage)
    assert found[OPEN].mean() == pytest.approx(1 - coverage, abs=0.03)
    assert (found <= sunlit(garden, bypass=True)).all()
    assert found[np.maximum(abs(X + 8), abs(Z + 8)) < 0.4].max() < 0.01


def test_its_blur_follows_the_height_times_the_suns_radius(garden):
    def edges(height, sun_radius):
        return np.abs(np.diff(sunlit(changed(garden, daylight__sun_radius=sun_radius), height=height))[64:]).mean()

    assert edges(40, 0.25) == pytest.approx(edges(10, 1), rel=0.01)
    assert edges(40, 0.25) < 0.6 * edges(10, 0.25)


def test_it_moves_smoothly_with_the_time_alone(garden):
    first, soon, later, again = (sunlit(garden, time) for time in (3, 3 + 1 / 60, 4, 3))
    assert (first == again).all()
    assert 0 < 8 * np.abs(soon - first).mean() < np.abs(later - first).mean()
    assert (sunlit(garden, 3, wind=0) == sunlit(garden, 4, wind=0)).all()


def test_it_does_not_repeat(garden):
    pattern = sunlit(garden, leaf_size=0.05)[64:]  # the picture is more than five cookies wide
    pattern -= pattern.mean()
    correlation = np.fft.irfft2(np.abs(np.fft.rfft2(pattern)) ** 2) / (pattern**2).sum()
    correlation = np.roll(correlation, (8, 8), (0, 1))
    correlation[:17, :17] = 0
    assert correlation.max() < 0.2


def test_a_crown_shades_only_what_is_under_it(garden):
    found, away = sunlit(garden, radius=5, position=[2, 0, 1], leaf_size=0.06), np.hypot(X - 2, Z - 1)
    assert found[OPEN & (away > 6.6)].min() == 1
    assert found[away < 3].mean() == pytest.approx(0.25, abs=0.04)
    assert sunlit(garden, position=[0, -20, 0])[OPEN].min() == 1


def test_it_needs_no_other_shadows_and_a_second_one_warns(garden):
    assert any(step.name == "canopy blur" for step in plan_of(garden.without_wire(Socket("canopy", "shadow"))).passes)
    twice = garden.with_node("second", "canopy").with_wire(Socket("daylight", "light"), Socket("second", "light"))
    twice = twice.with_wire(Socket("canopy", "shadow"), Socket("second", "shadow"))
    plan = plan_of(twice.with_wire(Socket("second", "shadow"), Socket("lit", "shadow")))
    assert any("has a canopy already" in warning for warning in plan.hints.warnings)
