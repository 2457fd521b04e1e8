"""Oklab in numpy, from the matrices of Ottosson 2020."""

import numpy as np

_CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
)
_AXES = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
)


def oklab(linear):
    return np.cbrt(linear @ _CONES.T) @ _AXES.T


def from_oklab(lab):
    return (lab @ np.linalg.inv(_AXES).T) ** 3 @ np.linalg.inv(_CONES).T


def chroma_of(lab):
    return np.hypot(lab[..., 1], lab[..., 2])


def hue_between(first, second):
    """In degrees, from 0 to 180."""
    first, second = (lab[..., 1] + 1j * lab[..., 2] for lab in (first, second))
    return np.abs(np.angle(first * second.conj(), deg=True))
