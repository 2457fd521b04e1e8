"""Closed rooms and plain surroundings, whose light has a closed form."""

import json

import numpy as np

from frameloom.gpu.device import open_device
from frameloom.media.writing import write_image
from frameloom.offline.baking import bake
from frameloom.offline.tracing import with_reference
from support.graphs import changed, draw
from support.models import SQUARE, surface

QUICK_BAKE = {"probes__samples": 1024, "probes__cube_size": 33, "probes__hours": "12", "probes__spacing": 1.0}
ROUGH_BAKE = QUICK_BAKE | {"probes__spacing": 2.0}  # for a test of what happens to a bake, rather than of its light
DARK = {"daylight__sun": 0, "daylight__sky": 0}


def matt(grey, glow=(0, 0, 0)):
    """Lambertian, and giving off `glow` in cd/m²."""
    strength = max(*glow, 1)
    return surface(
        (grey,) * 3,
        specular={"specularFactor": 0},
        emissiveFactor=[channel / strength for channel in glow],
        emissive_strength={"emissiveStrength": strength},
    )


def add_box(model, low, high, materials, inward=False):
    """One material, or one for each side: -X, +X, -Y, +Y, -Z, +Z."""
    middle, half = np.add(low, high) / 2, np.subtract(high, low) / 2
    for side, material in enumerate(materials if isinstance(materials, list) else [materials] * 6):
        sign = 1 if side % 2 else -1
        points = np.roll(SQUARE + np.array([0, 0, sign]), side // 2 + 1, axis=1) * half + middle
        corners = points[[0, 1, 2, 0, 2, 3]][:: sign * (-1 if inward else 1)]
        model.node(mesh=model.mesh(material, {"POSITION": model.accessor(np.float32(corners))}))
    return model


def surroundings(folder, pixels=None):
    """Settings for a photographed sky alone: by default an even one of 1,000 cd/m²."""
    pixels = np.ones((4, 8, 3)) if pixels is None else pixels
    write_image(folder / "sky.exr", np.float32(np.dstack([pixels, np.ones(pixels.shape[:2])])))
    return {
        "daylight__environment": str(folder / "sky.exr"),
        "daylight__environment_luminance": 1000,
        "daylight__sun": 0,
    }


def traced(document, samples, size=(16, 16), time=0.0, seed=0, **values):
    """In cd/m²."""
    document, node_id = with_reference(document, samples)
    return draw(document.with_values(node_id, **values), size=size, port=f"{node_id}.mean", time=time, seed=seed)[
        ..., :3
    ]


def baked(document, **settings):
    """Without its night layers, unless the settings ask for them."""
    document = changed(document, **(QUICK_BAKE | {"daylight__night": False} | settings))
    bake(document, open_device())
    return document


def errors_from_mitsuba(samples, picture):
    """The median and p90 over the Cornell room's cells, in every channel."""
    cells = np.array(json.loads((samples / "cornell/cells.json").read_text())["cells"])
    means = picture.reshape(10, len(picture) // 10, 16, -1, 3).mean(axis=(1, 3))
    return np.percentile(np.abs(means / cells - 1), [50, 90])
