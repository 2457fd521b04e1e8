"""A test picture that has a part for each way in which a filter can go wrong."""

import numpy as np
from PIL import Image, ImageDraw

_BARS = "#ffffff", "#bfbf00", "#00bfbf", "#808080", "#bf00bf", "#ff0000", "#0000bf", "#000000"


def chart(size):
    """Returns sRGB bytes: a stand-in for a photograph, above flat bars and a grey and a coloured gradient."""
    width, height = size
    pixels = _dead_leaves(size)
    across, eighth = np.linspace(0, 255, width)[:, None], height // 8
    bars = np.array([list(bytes.fromhex(bar[1:])) for bar in _BARS])
    pixels[-3 * eighth :] = bars[np.arange(width) * len(bars) // width]
    pixels[-eighth:] = across
    pixels[-(eighth // 2) :] = np.hstack([across, np.full_like(across, 110), 255 - across])
    return np.uint8(np.round(pixels.clip(0, 255)))


def _dead_leaves(size):
    """Overlapping discs of every scale, which have the edges of a photograph, with shading and a sensor's noise."""
    random, (width, height) = np.random.default_rng(1), (2 * side for side in size)
    image = Image.new("RGB", (width, height), "#506070")
    for radius in np.sort(0.03 * random.uniform(0.01, 1, 150) ** -0.5)[::-1] * np.sqrt(width * height):
        x, y = random.random(2) * (width, height)
        color = random.uniform(20, 235) + random.normal(0, 35, 3)
        fill = tuple(int(channel) for channel in color.clip(0, 255))
        ImageDraw.Draw(image).ellipse((x - radius, y - radius, x + radius, y + radius), fill)
    shading = Image.fromarray(np.float32(random.uniform(0.7, 1.15, (7, 7)))).resize(size, Image.Resampling.BICUBIC)
    return np.asarray(image.reduce(2)) * np.asarray(shading)[..., None] + random.normal(0, 2, (*size[::-1], 3))
