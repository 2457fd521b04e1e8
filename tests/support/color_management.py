"""OpenColorIO's own CPU results, to compare the GPU's with."""

from functools import cache

import numpy as np
import PyOpenColorIO

from frameloom.media.ocio import BUILT_IN_CONFIG

WORKING, SLOG3, LOGC = "lin_rec709", "S-Log3 S-Gamut3.Cine", "ARRI LogC3 (EI800)"
SRGB, ACES = "sRGB - Display", "ACES 2.0 - SDR 100 nits (Rec.709)"
FORWARD, INVERSE = PyOpenColorIO.TRANSFORM_DIR_FORWARD, PyOpenColorIO.TRANSFORM_DIR_INVERSE
CODES = np.stack(np.meshgrid(*3 * [np.linspace(0, 1, 9, dtype=np.float32)]), axis=-1).reshape(27, 27, 3)


@cache
def built_in():
    return PyOpenColorIO.Config.CreateFromFile(BUILT_IN_CONFIG)


def on_cpu(image, *transform, config=None):
    """`transform` is what `Config.getProcessor` takes."""
    result = np.array(image, np.float32, order="C")
    (config or built_in()).getProcessor(*transform).getDefaultCPUProcessor().applyRGB(result)
    return result


def assert_same_light(found, wanted, within=1e-3):
    """Compares each colour to within a share of its brightest channel."""
    scale = np.maximum(np.abs(wanted).max(axis=-1, keepdims=True), 0.01)
    assert (np.abs(found[..., :3] - wanted) / scale).max() < within
