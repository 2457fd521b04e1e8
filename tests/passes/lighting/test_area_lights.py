"""Rectangular area lights, live and traced, against closed forms and against quadrature of glTF's BRDF."""

import numpy as np
import pytest

from frameloom.offline.tracing import with_reference
from support.graphs import draw, luminance, seen_from
from support.lights import lit_by
from support.models import LAMBERT, Model, surface
from support.rays import floor_points
from support.shading import appendix_b, dot, unit

SIZE = 24, 16
EYE = np.array([0, 2, 3])
OVERHEAD = {"kind": "area", "position": [0, 1, 0], "target": [0, 0, 0], "width": 2, "height": 1, "intensity": 6}
FACING_EYE = {"kind": "area", "position": [0, 1.4, -2], "target": [0, 1.4, 0], "width": 1.6, "height": 0.8}


def floor_under(tmp_path, material, light):
    return lit_by(Model().floor(material, 8).write(tmp_path / "a.gltf"), light, **seen_from(EYE))


def glossy(roughness, metallic=1):
    return surface((0.9, 0.9, 0.9), metallic, roughness, specular={"specularFactor": 0.999})  # LAMBERT's pipeline


def traced(document, samples):
    return draw(with_reference(document, samples)[0], size=SIZE, port="reference.mean", linear=True)[..., 0]


def parallel_form_factor(points, width, height):
    """From a point to a parallel rectangle 1 m above the origin, as the signed sum over its four corners."""

    def corner(x, y):
        a, b = np.hypot(1, x), np.hypot(1, y)
        return (x / a * np.arctan(y / a) + y / b * np.arctan(x / b)) / (2 * np.pi)

    x, y = points[..., 0], points[..., 2]
    return sum(s * t * corner(s * width / 2 - x, t * height / 2 - y) for s in (-1, 1) for t in (-1, 1))


def by_quadrature(light, brdf):
    """The floor's luminance under an upright light that faces +Z, as a sum over 48x48 points of it."""
    steps = (np.arange(48) + 0.5) / 48 - 0.5
    x, y = (each.ravel() for each in np.meshgrid(light["width"] * steps, light["height"] * steps))
    points = floor_points(SIZE)[:, :, None]
    to_light = (np.column_stack([x, y, 0 * x]) + light["position"] - points)[..., [2, 0, 1]]
    way, to_eye = unit(to_light), unit(EYE - points)[..., [2, 0, 1]]
    lux = 30 * np.maximum(-way[..., :1], 0) * np.maximum(way[..., 2:], 0) / dot(to_light, to_light)
    return (lux * brdf(way, to_eye))[..., 0].mean(axis=2)


def test_a_matt_floor_matches_the_form_factor_live_and_traced(tmp_path):
    document = floor_under(tmp_path, LAMBERT, OVERHEAD)
    live = luminance(document, SIZE)[..., 0]
    expected = 6 / (2 * 1) * parallel_form_factor(floor_points(SIZE), 2, 1)
    np.testing.assert_allclose(live, expected, rtol=0.005)
    ratios = (traced(document, 256) / expected)[4:].reshape(3, 4, 4, 6).mean(axis=(1, 3))  # the top rows span metres
    np.testing.assert_allclose(ratios, 1, atol=0.03)


@pytest.mark.parametrize("side", [1e-6, 1e-2])
def test_a_tiny_one_shines_by_lamberts_cosine_law(tmp_path, side):
    live = luminance(floor_under(tmp_path, LAMBERT, OVERHEAD | {"width": side, "height": side}), SIZE)[..., 0]
    np.testing.assert_allclose(live, 6 / np.pi / ((floor_points(SIZE) ** 2).sum(axis=2) + 1) ** 2, rtol=0.01)


def test_only_the_part_above_the_horizon_shines_and_only_forward(tmp_path):
    sunk = FACING_EYE | {"position": [0, 0.1, -2], "target": [0, 0.1, 0], "height": 1.2}
    live = luminance(floor_under(tmp_path, LAMBERT, sunk), SIZE)[..., 0]
    expected, depths = by_quadrature(sunk, lambda *_: 1 / np.pi), floor_points(SIZE)[..., 2]
    assert (depths < -2).any()
    is_clear = abs(depths + 2) > 0.3  # quadrature is coarse right at the light
    np.testing.assert_allclose(live[is_clear], expected[is_clear], rtol=0.01)


@pytest.mark.parametrize(("roughness", "metallic"), [(0.25, 1), (0.5, 1), (1, 1), (0.4, 0)])
def test_a_glossy_floor_matches_quadrature(tmp_path, roughness, metallic):
    live = luminance(floor_under(tmp_path, glossy(roughness, metallic), FACING_EYE), SIZE)[..., 0]
    expected = by_quadrature(FACING_EYE, lambda way, eye: appendix_b(0.9, metallic, roughness, way, eye))
    assert np.abs(live - expected).sum() < 0.03 * expected.sum()


def test_a_mirror_shows_a_sharp_rectangle_of_its_luminance_live_and_traced(tmp_path):
    document = floor_under(tmp_path, glossy(0), FACING_EYE | {"width": 1.2, "height": 2.4, "roll": 90})
    live, points = luminance(document, SIZE)[..., 0], floor_points(SIZE)
    rays = (points - EYE) * [1, -1, 1]
    met = points + rays * (-2 - points[..., 2:]) / rays[..., 2:]
    margin = np.minimum(1.2 - abs(met[..., 0]), 0.6 - abs(met[..., 1] - 1.4))
    reflected = 0.9 * 30 / (1.2 * 2.4)
    assert (margin > 0.25).sum() > 10
    np.testing.assert_allclose(live[margin > 0.06], reflected, rtol=0.03)
    assert live[margin < -0.06].max() < 0.02 * reflected
    assert traced(document, 4)[margin > 0.25].mean() == pytest.approx(reflected, rel=0.03)
