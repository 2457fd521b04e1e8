"""glTF's materials in float64, written from the specification and its extensions. Vectors are rows; n is +Z."""

import numpy as np


def dot(a, b):
    return (a * b).sum(axis=-1, keepdims=True)


def unit(vectors):
    return vectors / np.maximum(np.sqrt(dot(vectors, vectors)), 1e-300)


def direction(polar, azimuth=0.0):
    """Both in degrees."""
    polar, azimuth = np.radians(np.broadcast_arrays(polar, azimuth), dtype=float)
    return np.stack([np.sin(polar) * np.cos(azimuth), np.sin(polar) * np.sin(azimuth), np.cos(polar)], axis=-1)


def hemisphere(rings=90, sectors=180):
    """Directions, and the solid angle of each."""
    polar, azimuth = np.meshgrid((np.arange(rings) + 0.5) * 90 / rings, (np.arange(sectors) + 0.5) * 360 / sectors)
    solid = np.sin(np.radians(polar)) * (np.pi / 2 / rings) * (2 * np.pi / sectors)
    return direction(polar.ravel(), azimuth.ravel()), solid.reshape(-1, 1)


def ggx(n_dot_h, alpha):
    return alpha**2 * (n_dot_h > 0) / (np.pi * (n_dot_h**2 * (alpha**2 - 1) + 1) ** 2)


def smith(n_dot_l, n_dot_v, alpha):
    by_view = abs(n_dot_v) * np.sqrt(alpha**2 + (1 - alpha**2) * n_dot_l**2)
    by_light = abs(n_dot_l) * np.sqrt(alpha**2 + (1 - alpha**2) * n_dot_v**2)
    return 1 / (2 * (by_view + by_light))


def specular_brdf(roughness, light, view):
    alpha = np.maximum(roughness, 0.04) ** 2
    return ggx(unit(light + view)[..., 2:], alpha) * smith(light[..., 2:], view[..., 2:], alpha)


def appendix_b(base, metallic, roughness, light, view, f0=0.04, weight=1.0):
    """`f0` and `weight` are those of KHR_materials_specular."""
    specular, schlick = specular_brdf(roughness, light, view), (1 - abs(dot(view, unit(light + view)))) ** 5
    fresnel = f0 + (1 - f0) * schlick
    dielectric = (1 - weight * fresnel.max(axis=-1, keepdims=True)) * base / np.pi + weight * fresnel * specular
    return (1 - metallic) * dielectric + metallic * specular * (base + (1 - base) * schlick)


def coated(beneath, factor, roughness, light, view):
    """KHR_materials_clearcoat."""
    share = factor * (0.04 + 0.96 * (1 - abs(view[..., 2:])) ** 5)
    return (1 - share) * beneath + share * specular_brdf(roughness, light, view)


def sheen_brdf(roughness, light, view):
    """KHR_materials_sheen, with Conty and Kulla's masking."""
    alpha, cosines = roughness**2, (light[..., 2:], view[..., 2:])
    table = [[21.5473, 3.82987, 0.19823, -1.9776, -4.32054], [25.3245, 3.32435, 0.16801, -1.27393, -4.85967]]
    a, b, c, d, e = np.average(table, axis=0, weights=[1 - (1 - alpha) ** 2, (1 - alpha) ** 2])

    def fit(x):
        return a / (1 + b * x**c) + d * x + e

    masking = 1 + sum(np.exp(np.where(x < 0.5, fit(x), 2 * fit(0.5) - fit(1 - x))) for x in cosines)
    distribution = (2 + 1 / alpha) * np.maximum(1 - unit(light + view)[..., 2:] ** 2, 0) ** (0.5 / alpha) / (2 * np.pi)
    return distribution / (masking * 4 * cosines[0] * cosines[1])


def film_reflectance(film_ior, base_ior, nanometres):
    """Airy's formula at normal incidence, summed over the spectrum into linear Rec. 709."""
    wavelength = np.arange(380.0, 781)

    def lobe(height, peak, below, above):  # Wyman, Sloan and Shirley 2013: the CIE 1931 observer
        return height * np.exp(-0.5 * ((wavelength - peak) / np.where(wavelength < peak, below, above)) ** 2)

    observer = np.array(
        [
            lobe(1.056, 599.8, 37.9, 31) + lobe(0.362, 442, 16, 26.7) - lobe(0.065, 501.1, 20.4, 26.2),
            lobe(0.821, 568.8, 46.9, 40.5) + lobe(0.286, 530.9, 16.3, 31.1),
            lobe(1.217, 437, 11.8, 36) + lobe(0.681, 459, 26, 13.8),
        ]
    )
    top, bottom = (1 - film_ior) / (1 + film_ior), (film_ior - base_ior) / (film_ior + base_ior)
    delayed = bottom * np.exp(4j * np.pi * film_ior * nanometres / wavelength)
    spectrum = abs((top + delayed) / (1 + top * delayed)) ** 2
    to_rgb = np.array([[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.204, 1.057]])
    return to_rgb @ observer @ spectrum / (to_rgb @ observer.sum(axis=1))


def anisotropic_brdf(roughness, strength, degrees, light, view):
    """KHR_materials_anisotropy, without Fresnel, from the slopes of the microfacets. `degrees` is from +X."""
    alphas = np.array([roughness**2 + (1 - roughness**2) * strength**2, roughness**2])
    axes = np.array([direction(90, degrees), direction(90, degrees + 90)]).T
    half = unit(light + view)
    slopes = half @ axes / half[..., 2:] / alphas
    distribution = 1 / (np.pi * alphas.prod() * half[..., 2:] ** 4 * (1 + dot(slopes, slopes)) ** 2)
    tangents = (each @ axes * alphas / each[..., 2:] for each in (light, view))
    masking = 1 + sum((np.sqrt(1 + dot(each, each)) - 1) / 2 for each in tangents)
    return distribution / (masking * 4 * light[..., 2:] * view[..., 2:])
