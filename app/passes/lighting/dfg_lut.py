"""The DFG LUT of the split-sum approximation for image-based lighting (IBL; Karis 2013).

It holds each lobe's directional albedo: the share of uniform light that the lobe reflects.
"""

from __future__ import annotations

from functools import cache

import numpy as np

from ...scene.model import Floats
from ...sdk import StaticTexture

_SIDE = 32  # as in shaders/lighting/material.wgsl
_LEAST_ROUGHNESS, _LEAST_SHEEN_ROUGHNESS = 0.04, 0.07  # as in lib/brdf.wgsl and lib/sheen.wgsl


@cache
def dfg_lut() -> StaticTexture:
    """The DFG LUT: red and green are the specular lobe's scale and bias of f0, and blue is the sheen lobe's albedo.

    The square root of n·v runs across, and roughness runs down. Both go from 0 to 1 between the centres of the
    outermost texels.
    """
    steps = np.linspace(0, 1, _SIDE, dtype=np.float32)
    cosine, roughness = np.maximum(steps**2, 1e-3)[None, :, None], steps[:, None, None]
    specular = _specular(cosine, np.maximum(roughness, _LEAST_ROUGHNESS) ** 2)
    sheen = _sheen(cosine, np.maximum(roughness, _LEAST_SHEEN_ROUGHNESS) ** 2)
    return StaticTexture(
        "lobe albedos", "rgba16float", (np.dstack([*specular, sheen, 0 * sheen]).astype(np.float16)[None],)
    )


def _lattice(count: int = 610, stride: int = 377) -> tuple[Floats, Floats]:
    """A Fibonacci lattice on the unit square."""
    index = np.arange(count, dtype=np.float32)
    return (index + 0.5) / count, (index * stride % count + 0.5) / count


def _specular(n_dot_v: Floats, alpha: Floats) -> tuple[Floats, Floats]:
    """Integrates the GGX lobe into a scale and a bias of f0.

    It samples visible normals (VNDF), as `visible_facet` in lib/brdf.wgsl does, so a sample's weight is G2 / G1.
    """
    rise, turn = _lattice()
    sine = np.sqrt(1 - n_dot_v**2)
    length = np.hypot(alpha * sine, n_dot_v)
    z = 1 - rise * (1 + n_dot_v / length)
    ring = np.sqrt(np.maximum(1 - z * z, 0))
    h_x, h_y = alpha * (alpha * sine / length + ring * np.cos(np.pi * turn)), alpha * ring * np.sin(np.pi * turn)
    h_z = n_dot_v / length + z
    norm = np.sqrt(h_x**2 + h_y**2 + h_z**2)
    v_dot_h = (sine * h_x + n_dot_v * h_z) / norm
    n_dot_l = np.maximum(2 * v_dot_h * h_z / norm - n_dot_v, 0)
    weight = (
        n_dot_l * (n_dot_v + length) / (n_dot_l * length + n_dot_v * np.sqrt(alpha**2 + (1 - alpha**2) * n_dot_l**2))
    )
    fresnel = (1 - v_dot_h) ** 5
    return (weight * (1 - fresnel)).mean(axis=2), (weight * fresnel).mean(axis=2)


def _sheen(n_dot_v: Floats, alpha: Floats) -> Floats:
    """Integrates the sheen lobe into its albedo, sampling more densely toward the horizon, where the lobe is."""
    root, turn = _lattice()
    n_dot_l = root**2
    l_dot_v = n_dot_l * n_dot_v + np.sqrt((1 - n_dot_l**2) * (1 - n_dot_v**2)) * np.cos(np.pi * turn)
    sine_squared = np.clip(1 - (n_dot_l + n_dot_v) ** 2 / np.maximum(2 + 2 * l_dot_v, 1e-9), 0, 1)
    masking = 1 + _sheen_masking(n_dot_l, alpha) + _sheen_masking(n_dot_v, alpha)
    reflected = (2 + 1 / alpha) * sine_squared ** (0.5 / alpha) / (4 * n_dot_v * masking)
    return np.asarray(np.minimum((reflected * 2 * root).mean(axis=2), 1))


def _sheen_masking(cosine: Floats, alpha: Floats) -> Floats:
    """The sheen lobe's masking term Λ, by the fit of Estevez and Kulla 2017."""
    ends = (21.5473, 25.3245), (3.82987, 3.32435), (0.19823, 0.16801), (-1.9776, -1.27393), (-4.32054, -4.85967)
    a, b, c, d, e = (rough + (smooth - rough) * (1 - alpha) ** 2 for rough, smooth in ends)
    near, middle = (a / (1 + b * x**c) + d * x + e for x in (np.minimum(cosine, 1 - cosine), 0.5))
    return np.asarray(np.exp(np.where(cosine < 0.5, near, 2 * middle - near)))
