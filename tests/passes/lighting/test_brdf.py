"""Each shading function on the GPU, against the specification in float64."""

from itertools import product

import numpy as np
import pytest

from support.kernels import on_gpu
from support.shading import (
    anisotropic_brdf,
    appendix_b,
    coated,
    direction,
    dot,
    film_reflectance,
    ggx,
    hemisphere,
    sheen_brdf,
    smith,
    specular_brdf,
    unit,
)

GOLD, WHITE = np.array([1, 0.71, 0.29]), np.ones(3)
ALPHAS = np.array([0.04, 0.1, 0.25, 0.5, 1])[:, None, None] ** 2
PLAIN = {"specular": [0.04, 0.04, 0.04, 1], "film": [0, 1.3, 0], "sheen": [0, 0, 0, 0], "coat": [0, 0], "boost": 0}
PLAIN |= {"anisotropy": [1, 0, 0, 0], "translucency": [1, 1, 1, 0]}
LIGHTS, SOLID_ANGLES = hemisphere()
SOME_LIGHTS, SOME_VIEWS = direction([[5], [30], [55], [80]], [0, 70, 180])[:, :, None], direction([0, 35, 60, 80])


def reflected(base, metallic, roughness, light, view, **layers):
    """The BRDF times the cosine."""
    surface = "Surface(base, metallic, roughness, Z, specular, film, sheen, coat, Z, anisotropy, translucency, 0.0)"
    core = {"base": base, "metallic": metallic, "roughness": roughness, "l": light, "v": view}
    return on_gpu(f"reflected(viewed({surface}, v, boost > 0.0), l)", **core, **PLAIN | layers)


def albedo(base, metallic, roughness, polar, **layers):
    return (reflected(base, metallic, roughness, LIGHTS, direction(polar), **layers) * SOLID_ANGLES).sum(axis=0)


def test_the_distribution_is_ggx_from_the_roughness_floor_to_one():
    facets = direction([0, 0.01, 0.1, 1, 10, 45, 89, 120])
    found = on_gpu("ggx_distribution(Z, h, alpha)", h=facets, alpha=ALPHAS)[..., :1]
    np.testing.assert_allclose(found, ggx(facets[:, 2:], ALPHAS), rtol=4e-6)


def test_the_distribution_integrates_to_one():
    edges = np.pi / 2 * np.linspace(0, 1, 8001) ** 3
    polar = (edges[1:] + edges[:-1]) / 2
    found = on_gpu("ggx_distribution(Z, h, alpha)", h=direction(np.degrees(polar)), alpha=ALPHAS)[..., 0]
    np.testing.assert_allclose(found @ (np.pi * np.sin(2 * polar) * np.diff(edges)), 1, atol=1e-5)


def test_visibility_is_height_correlated_and_masks_no_more_than_all():
    cosines = np.array(list(product([1e-3, 0.01, 0.3, 0.7, 1], repeat=2)))
    to_light, to_view = cosines[:, :1], cosines[:, 1:]
    found = on_gpu("smith_visibility(a, b, alpha)", a=to_light, b=to_view, alpha=ALPHAS)[..., :1]
    np.testing.assert_allclose(found, smith(to_light, to_view, ALPHAS), rtol=4e-6)
    assert (4 * to_light * to_view * found).max() <= 1 + 1e-6
    assert np.isfinite(on_gpu("smith_visibility(a, a, alpha)", a=0, alpha=ALPHAS)).all()


def test_fresnel_rises_from_f0_to_one():
    found = on_gpu("schlick(f0, cosine)", f0=[0.04, 0.5, 1], cosine=[[1 + 1.2e-7], [1], [0.5], [-0.5], [0]])
    np.testing.assert_allclose(found[:, 0], [0.04, 0.04, 0.07, 0.07, 1], rtol=1e-6)
    np.testing.assert_allclose(found[:, 2], 1, rtol=1e-6)


def test_675_cases_match_appendix_b_and_are_reciprocal():
    angles = [0, 30, 60, 85, 90]
    cases = np.array(list(product([0.04, 0.5, 1], [0, 0.5, 1], angles, angles, [0, 90, 180])))
    roughness, metallic = cases[:, :1], cases[:, 1:2]
    # At exactly 90° the cosine hides the BRDF, so that angle is approached instead.
    view, light = direction(np.minimum(cases[:, 2], 89.9)), direction(np.minimum(cases[:, 3], 89.9), cases[:, 4])
    forth, back = (reflected(GOLD, metallic, roughness, a, b) / a[:, 2:] for a, b in ((light, view), (view, light)))
    assert len(cases) == 675
    np.testing.assert_allclose(forth, appendix_b(GOLD, metallic, roughness, light, view), rtol=1e-4)
    np.testing.assert_allclose(forth, back, rtol=1e-4)


@pytest.mark.parametrize(("roughness", "polar"), [(0.5, 0), (0.5, 60), (0.5, 85), (1, 0), (1, 85)])
def test_a_white_metal_in_the_furnace_reflects_at_most_all_and_with_compensation_all(roughness, polar):
    expected = (specular_brdf(roughness, LIGHTS, direction(polar)) * LIGHTS[:, 2:] * SOLID_ANGLES).sum()
    assert albedo(WHITE, 1, roughness, polar) == pytest.approx([expected] * 3, rel=1e-4)
    assert expected <= 1
    assert albedo(WHITE, 1, roughness, polar, boost=1) == pytest.approx([1] * 3, abs=0.01)


def test_all_is_finite_and_never_negative_at_opposite_grazing_and_hidden_directions():
    views = np.float32([[0, 0, 1], [1, 0, 0], [0.6, 0, 0.8], [0, 0, -1]])
    lights, roughness = np.stack([-views, views, views[::-1]]), np.array([0, 1])[:, None, None, None]
    everything = {"film": [1, 1.3, 400], "sheen": [1, 1, 1, 0], "coat": [1, 0], "boost": 1}
    for layers in (
        {},
        everything,
        {"anisotropy": [0, 0, 0, 1]},
        {"anisotropy": [0, 0, 1, 1e-6], "translucency": [1] * 4},
    ):
        found = reflected(GOLD, 0.5, roughness, lights, views, **layers)
        assert np.isfinite(found).all()
        assert found.min() == 0


@pytest.mark.parametrize("roughness", [0.3, 0.55, 0.8, 1])
def test_the_split_sums_table_is_its_integral(roughness):
    lights, solid_angles = hemisphere(300, 360)
    for view in direction([0, 25, 50, 70, 82]):
        lobe = specular_brdf(roughness, lights, view) * lights[:, 2:] * solid_angles
        schlick = (1 - dot(view, unit(lights + view))) ** 5
        sheen = (sheen_brdf(roughness, lights, view) * lights[:, 2:] * solid_angles).sum()
        found = on_gpu("lobe_albedos(roughness, cosine)", roughness=roughness, cosine=view[2])
        assert found == pytest.approx([(lobe * (1 - schlick)).sum(), (lobe * schlick).sum(), sheen], abs=0.005)


def test_a_clearcoat_has_its_own_roughness():
    beneath = appendix_b(GOLD, 0.3, 0.8, SOME_LIGHTS, SOME_VIEWS)
    expected = coated(beneath, 0.7, 0.15, SOME_LIGHTS, SOME_VIEWS) * SOME_LIGHTS[..., 2:]
    np.testing.assert_allclose(reflected(GOLD, 0.3, 0.8, SOME_LIGHTS, SOME_VIEWS, coat=[0.7, 0.15]), expected, 1e-4)


def test_specular_sets_the_strength_and_colour_of_a_dielectrics_reflection():
    f0 = np.array([0.02, 0.1, 0.3])
    expected = appendix_b(GOLD, 0.3, 0.4, SOME_LIGHTS, SOME_VIEWS, f0, 0.6) * SOME_LIGHTS[..., 2:]
    np.testing.assert_allclose(reflected(GOLD, 0.3, 0.4, SOME_LIGHTS, SOME_VIEWS, specular=[*f0, 0.6]), expected, 1e-4)


@pytest.mark.parametrize(("strength", "degrees"), [(1e-4, 0), (0.5, 30), (1, 100)])
def test_anisotropy_roughens_one_direction_and_gains_no_energy(strength, degrees):
    layers = {"anisotropy": [*direction(70, degrees), strength]}  # a normal map leaves the direction off the plane
    expected = anisotropic_brdf(0.4, strength, degrees, SOME_LIGHTS, SOME_VIEWS) * SOME_LIGHTS[..., 2:]
    np.testing.assert_allclose(reflected(WHITE, 1, 0.4, SOME_LIGHTS, SOME_VIEWS, **layers)[..., :1], expected, 1e-4)
    for polar in (0, 60):
        assert 0.5 < albedo(WHITE, 1, 0.4, polar, **layers)[0] <= 1
        assert albedo(WHITE, 1, 0.4, polar, boost=1, **layers)[0] == pytest.approx(1, abs=0.11)  # by an isotropic table


def test_diffuse_transmission_moves_diffuse_light_to_the_far_side():
    color, lights = np.array([0.2, 0.9, 0.4]), np.stack([SOME_LIGHTS, SOME_LIGHTS * [1, 1, -1]])
    front, back = reflected(GOLD, 0, 0.4, lights, SOME_VIEWS, translucency=[*color, 0.3]) / SOME_LIGHTS[..., 2:]
    fresnel = 0.04 + 0.96 * (1 - dot(SOME_VIEWS, unit(SOME_LIGHTS + SOME_VIEWS))) ** 5
    np.testing.assert_allclose(front, appendix_b(0.7 * GOLD, 0, 0.4, SOME_LIGHTS, SOME_VIEWS), 1e-4)
    np.testing.assert_allclose(back, 0.3 * (1 - fresnel) * color / np.pi, 1e-4)
    assert not reflected(GOLD, 1, 0.4, lights[1], SOME_VIEWS, translucency=[*color, 0.3]).any()  # a metal lets none by


def test_with_multiple_scattering_a_rough_dielectric_withholds_its_f0_from_diffuse_sky_light():
    """As in the specular-glossiness model, whose diffuse colour is scaled by 1 minus the specular colour."""
    at = "viewed(Surface(Z, 0.0, 1.0, Z, specular, vec3f(), vec4f(), vec2f(), Z, vec4f(), vec4f(), 0.0), Z, true)"
    found = on_gpu(f"shares_of({at}, {at}.albedos).diffuse", specular=[[1, 0.5, 0, 1], [0.6, 0.6, 0.6, 1]])
    assert found[:, 2] == pytest.approx([0, 0.4], abs=0.02)


def test_sheen_is_its_lobe_and_takes_what_it_reflects_from_the_layer_beneath():
    found = on_gpu("sheen_lobe(Z, l, v, normalize(l + v), 0.6)", l=SOME_LIGHTS, v=SOME_VIEWS)[..., :1]
    np.testing.assert_allclose(found, sheen_brdf(0.6, SOME_LIGHTS, SOME_VIEWS), rtol=1e-3, atol=1e-7)
    for polar in (0, 60, 80):
        assert 0.8 < albedo(WHITE, 0, 1, polar, specular=[0] * 4, sheen=[1, 1, 1, 0.6])[0] <= 1.005


@pytest.mark.parametrize(("film", "base"), [(1.8, 1.5), (1.3, 1.5), (1.4, 3)])
def test_a_thin_film_has_the_colours_of_airys_formula(film, base):
    thicknesses = np.arange(100, 800, 50)
    expected = np.maximum([film_reflectance(film, base, thickness) for thickness in thicknesses], 0)
    f0 = [((base - 1) / (base + 1)) ** 2] * 3
    found = on_gpu("thin_film_fresnel(f0, ior, nm, 1.0)", f0=f0, ior=film, nm=thicknesses[:, None])
    # The extension fits the eye's curves with Gaussians, and leaves its white unbalanced.
    assert np.abs(found - expected).mean() < 0.1 * np.ptp(expected)


def point_lamp(position, candela):
    """WGSL for a point light with a range of 4 m."""
    return f"Lamp({position}, 4.0, Z, 0u, vec3f({candela}), 0u, vec4f(0.0, 1.0, -1.0, 0.0), Z, 0.0, vec2f(), 0u)"


def test_a_light_falls_off_by_the_inverse_square_within_its_range_window():
    metres = np.array([[0.02], [0.5], [1], [3.9], [4], [7]])
    found = on_gpu(f"arrival_from({point_lamp('vec3f()', 1.0)}, metres * Z).illuminance", metres=metres)[:, :1]
    np.testing.assert_allclose(found, np.clip(1 - (metres / 4) ** 4, 0, 1) / metres**2, rtol=1e-5)


def test_a_surface_that_touches_a_light_is_finite():
    arrival = f"arrival_from({point_lamp('at', 1e6)}, at)"
    assert all(np.isfinite(on_gpu(f"{arrival}.{part}", at=[1, 2, 3])).all() for part in ("l", "illuminance"))


def test_rgb9e5_keeps_nine_bits_of_the_brightest_channel():
    colors = np.exp2(np.random.default_rng(0).uniform(-14, 15.9, (500, 3)))
    colors[:3] = [[0, 0, 0], [0.99999, 0.5, 0], [65408, 1, 0]]  # black, a carry into the exponent, and the largest
    step = np.exp2(np.floor(np.log2(np.maximum(colors.max(axis=1, keepdims=True), 2.0**-16))) - 8)
    np.testing.assert_allclose(
        on_gpu("unpack_rgb9e5(pack_rgb9e5(color))", color=colors) / step, colors / step, atol=0.501
    )
