"""The sky and environments, the light that they give, and what occlusion takes from it."""

import numpy as np
import pytest

from frameloom import PresetError
from frameloom.media.writing import write_image
from frameloom.passes.lighting.sun import sun_direction
from support.graphs import LUMA, changed, draw, frame, luminance, seen_from
from support.models import LAMBERT, Model, surface
from support.rays import floor_points, pixel_rays
from support.shading import ggx, hemisphere, unit

AXES = np.concatenate([np.eye(3), -np.eye(3)])
ALONE = {"daylight__sun": 0, "daylight__environment_luminance": 1000, "occlusion__bypass": True}


def panorama(rows=64):
    """Each texel's direction as OpenEXR defines it, and its solid angle."""
    y, x = np.mgrid[:rows, : 2 * rows] + 0.5
    latitude, longitude = np.pi * (0.5 - y / rows), np.pi * (1 - x / rows)
    toward = np.dstack([np.sin(longitude) * np.cos(latitude), np.sin(latitude), np.cos(longitude) * np.cos(latitude)])
    return toward, np.cos(latitude)[..., None] * (np.pi / rows) ** 2


def blotches(toward):
    """A broad light of each primary."""
    return 0.2 + 3 * np.exp(3 * (toward @ unit(np.array([[1, 0.3, 0], [0, 1, -0.4], [-0.5, 0, 1.0]])).T - 1))


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environments")

    def saved(pixels):
        """The same pixels get the same file, which the engine then need not filter again."""
        if not (path := folder / f"{hash(pixels.tobytes())}.exr").exists():
            write_image(path, np.float32(np.dstack([pixels, np.ones(pixels.shape[:2])])))
        return {**ALONE, "daylight__environment": str(path)}

    return saved


def facing(tmp_path, material, normal, **settings):
    """The luminance of a square with this normal, seen head on."""
    turn = unit(np.array([-normal[1], normal[0], 0, 1 + normal[2]])).tolist() if normal[2] > -1 else [0, 1, 0, 0]
    scene = Model().square(material, rotation=turn).write(tmp_path / f"{len(list(tmp_path.iterdir()))}.gltf")
    return luminance(frame(scene, **seen_from(normal, fov=1), **settings), (1, 1))[0, 0]


@pytest.mark.parametrize("rotation", [0, 90])
def test_an_environment_lies_as_openexr_says_and_turns_anticlockwise(tmp_path, environment, rotation):
    settings, scene = environment(blotches(panorama()[0])), Model().write(tmp_path / "empty.gltf")
    for axis in AXES:
        seen = luminance(
            frame(scene, **seen_from([0, 0, 0], axis, 90), **settings, daylight__rotation=rotation), (64, 64)
        )
        toward = unit(pixel_rays((64, 64))[1])
        before_turning = toward[..., [2, 1, 0]] * [-1, 1, 1] if rotation else toward
        np.testing.assert_allclose(seen, 1000 * blotches(before_turning), rtol=0.03)


def test_irradiance_is_the_integral_over_the_environment(tmp_path, environment):
    toward, solid = panorama()
    settings = environment(blotches(toward))
    for normal in AXES:
        expected = (1000 * blotches(toward) * np.maximum(toward @ normal, 0)[..., None] * solid).sum(axis=(0, 1))
        assert facing(tmp_path, LAMBERT, normal, **settings) == pytest.approx(expected / np.pi, rel=0.03)


@pytest.mark.parametrize("roughness", [0, 0.25, 0.5, 0.75])
def test_a_metal_reflects_the_environment_filtered_by_ggx(tmp_path, environment, roughness):
    toward, solid = panorama(256)
    settings, metal = environment(blotches(panorama()[0])), surface(metallic=1, roughness=roughness)
    for normal in AXES[::2]:
        lobe = ggx(unit(toward + normal) @ normal, max(roughness, 0.1) ** 2) * np.maximum(toward @ normal, 0)
        expected = np.average(1000 * blotches(toward), axis=(0, 1), weights=lobe * solid[..., 0])
        seen = facing(tmp_path, metal, normal, **settings, lit__multiple_scattering=True)
        assert seen == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize(
    "layers", [{}, {"clearcoat": {"clearcoatFactor": 1}}, {"sheen": {"sheenColorFactor": [1, 1, 1]}}]
)
def test_a_white_surface_vanishes_in_an_even_environment(tmp_path, environment, layers):
    seen = facing(tmp_path, surface(roughness=0.5, **layers), AXES[1], **environment(np.ones((64, 128, 3))))
    assert seen == pytest.approx([1000] * 3, rel=0.01)


def test_a_sun_beyond_half_floats_keeps_its_energy(tmp_path, environment):
    toward, solid = panorama()
    pixels = np.zeros((64, 128, 3))
    pixels[10, 40] = 6e4
    settings = environment(pixels) | {"daylight__environment_luminance": 10}
    expected = 10 * 6e4 * solid[10, 40, 0] / np.pi
    assert facing(tmp_path, LAMBERT, toward[10, 40], **settings)[0] == pytest.approx(expected, rel=0.01)
    left_in = facing(tmp_path, LAMBERT, toward[10, 40], **settings, daylight__sun_from="hour")[0]
    assert left_in == pytest.approx(17 / 16 * expected, rel=0.03)  # nine harmonics overshoot a point by 1/16


def test_a_picture_that_is_no_panorama_is_refused(small_scene, environment):
    with pytest.raises(PresetError, match="twice as wide as high"):
        draw(frame(small_scene, **environment(np.ones((100, 100, 3)))))


def test_a_clear_sky_gives_the_light_that_is_measured_under_one(tmp_path):
    """The IES gives 0.8 + 15.5 √sin(elevation) klx for a clear sky without its sun."""
    for hour in (12, 16, 18):
        lit = facing(tmp_path, LAMBERT, AXES[1], daylight__hour=hour, cascades__bypass=True)
        lit -= facing(tmp_path, LAMBERT, AXES[1], daylight__hour=hour, cascades__bypass=True, daylight__sky=0)
        assert np.pi * lit @ LUMA == pytest.approx(800 + 15_500 * sun_direction(hour, 172, 45, 0)[1] ** 0.5, rel=0.3)
        assert lit[2] > lit[1] > lit[0]


def test_occlusion_in_a_corner_is_the_share_of_rays_that_a_wall_stops_within_the_radius(tmp_path):
    scene = Model().floor(LAMBERT, 20).square(scale=[20, 0.25, 1], translation=[0, 0.25, 0]).write(tmp_path / "a.gltf")
    document, size = frame(scene, **seen_from([0, 6, 6], [0, 0, 0.5], 40), occlusion__radius=1.2), (160, 320)
    found = draw(document, size=size, port="occlusion.occlusion")[..., 0] / 255
    from_wall = floor_points(size)[..., 2]
    near, (rays, solid) = (from_wall > 0.05) & (from_wall < 0.5), hemisphere(30, 60)
    reach = from_wall[near] / rays[:, :1]
    stopped = (reach > 0) & (reach < 1.05) & (reach * rays[:, 2:] < 0.5)  # it fades over the radius's last quarter
    expected = 1 - (stopped * rays[:, 2:] * solid).sum(axis=0) / np.pi
    assert np.abs(found[near] - expected).mean() < 0.08
    assert found[from_wall > 1.4].min() > 0.97


def test_occlusion_dims_the_sky_and_not_the_sun(small_scene):
    document = frame(small_scene, **seen_from([0, 3, 3]), occlusion__radius=3)
    sunlit, sunlit_open, whole, whole_open = (
        luminance(changed(document, daylight__sky=sky, occlusion__bypass=off))
        for sky in (0, 1)
        for off in (False, True)
    )
    assert np.array_equal(sunlit, sunlit_open)
    assert (whole / whole_open).min() < 0.95
