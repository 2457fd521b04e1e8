"""Code for shader nodes, and a reference for their filtering."""

from pathlib import Path

import numpy as np

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def per_pixel(body):
    return f"fn shade(color: vec3f, pixel: Pixel, params: Params) -> vec3f {{\n{body}\n}}\n"


def gather(body):
    return f"fn shade(source: texture_2d<f32>, pixel: Pixel, params: Params) -> vec4f {{\n{body}\n}}\n"


def main_image(body):
    return f"void mainImage(out vec4 c, in vec2 p) {{\n{body}\n}}\n"


def bilinear(image, size):
    """Resamples an image at the pixel centres of another size, clamped at the edges."""
    for axis, count in ((1, size[0]), (0, size[1])):
        have = image.shape[axis]
        places = (np.arange(count) + 0.5) * have / count - 0.5
        image = np.apply_along_axis(lambda row, at=places: np.interp(at, np.arange(len(row)), row), axis, image)
    return image
