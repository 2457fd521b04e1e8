import numpy as np
import pytest
from PIL import Image

from frameloom.cli.flashes import is_animated, worst_flashing
from frameloom.graph.formats import presets
from frameloom.paths import shipped_finishes
from support.graphs import chain, changed, decode, difference, draw, encode, feed, shared_engine
from support.oklab import chroma_of, hue_between, oklab

FINISHES = list(shipped_finishes())
# A rounding in the last bit can tip a pixel over one of their steps.
HARD_THRESHOLDS = {"cel", "comic", "modern_comic", "rubber_hose", "neon", "one_bit", "pixel", "posterize", "halftone"}
STEPS = dict.fromkeys(HARD_THRESHOLDS, 0.01) | {"watercolor": 0.0001}  # its layers of wash are steep, but not hard
# The styles that are not meant to recolour, each with the settings that take its lines away.
WITHOUT_INK = {
    "cel": {"outline__alpha": 0},
    "comic": {"comic__ink": 0},
    "modern_comic": {"modern_comic__line_weight": 0},
    **{name: {} for name in ("kuwahara", "watercolor", "paper_grain", "pixel", "posterize")},
}


@pytest.fixture(scope="module")
def room():
    """Its colour, depth and normals, drawn once."""
    ports = {name: draw(chain(), size=(320, 180), port=f"input.{name}") for name in ("color", "depth", "normal")}
    return np.float32(ports["color"]), feed("depth", ports["depth"]) | feed("normal", ports["normal"])


def test_the_styles_and_the_other_documented_finishes_are_shipped():
    assert set(FINISHES) >= set(
        "film crt noir neon cel comic modern_comic rubber_hose watercolor kuwahara paper_grain halftone one_bit pixel "
        "posterize bw sepia duotone gradient_map vignette tilt_shift tape_forward tape_rewind desk".split()
    )


@pytest.mark.parametrize("name", FINISHES)
def test_fused_and_unfused_agree_within_one_step(room, name):
    fused, apart = (draw(presets.load(name), room[0], feeds=room[1], time=1, fuse=fuse) for fuse in (True, False))
    assert (difference(fused, apart) > 1).mean() <= STEPS.get(name, 0)
    assert difference(fused, draw(chain("tone"), room[0])).mean() > 0.5


def still_life():
    """Shaded spheres of wood, red, skin, leaf, orange and violet under a blue sky, with noise."""
    y, x = np.indices((180, 320))
    picture = decode([90, 140, 210]) + (1 - y[..., None] / 180) * decode([110, 110, 90])
    colors = [130, 80, 40], [200, 25, 30], [225, 160, 120], [80, 140, 40], [240, 130, 20], [110, 60, 170]
    for index, color in enumerate(colors):
        height = 1 - ((x - 55 - 105 * (index % 3)) ** 2 + (y - 48 - 88 * (index // 3)) ** 2) / 42**2
        picture = np.where(height[..., None] > 0, decode(color) * (0.2 + 0.8 * height[..., None]), picture)
    return np.uint8(np.clip(encode(picture) + np.random.default_rng(0).normal(0, 2, picture.shape), 0, 255))


@pytest.mark.parametrize("name", WITHOUT_INK)
def test_nine_in_ten_saturated_pixels_keep_their_colour(name):
    plate = still_life()
    source = oklab(decode(plate))
    result = oklab(decode(draw(changed(presets.load(name), **WITHOUT_INK[name]), plate)[..., :3]))
    is_kept = (hue_between(source, result) <= 10) & (np.linalg.norm(source - result, axis=2) <= 0.13)
    assert is_kept[chroma_of(source) > 0.08].mean() >= 0.9


@pytest.mark.parametrize("name", FINISHES)
def test_a_finish_carries_alpha_and_works_at_one_pixel(name):
    plate = np.full((8, 4, 4), 120, np.uint8)  # powers of two, like 1x1, so that lavapipe compiles once for both
    assert (draw(presets.load(name), plate)[..., 3] == 120).all()
    assert draw(presets.load(name), plate[:1, :1]).shape == (1, 1, 4)


@pytest.mark.parametrize("name", [name for name in FINISHES if is_animated(presets.load(name))])
def test_no_shipped_finish_flashes(name):
    assert worst_flashing(presets.load(name), shared_engine())[0] <= 3


@pytest.mark.parametrize(("period", "rate"), [(12, 5), (30, 2)])
def test_a_planted_strobe_is_counted(period, rate):
    code = (
        f"fn shade(c: vec3f, p: Pixel, q: Params) -> vec3f {{ return c * f32(q.frame % {period}u < {period // 2}u); }}"
    )
    assert worst_flashing(chain({"type": "shader", "code": code}), shared_engine())[0] == rate


def test_the_gallery_shows_every_finish(request):
    docs = request.config.rootpath / "docs"
    for name in (*FINISHES, *(f"{name}.plate" for name in ("cel", "comic", "modern_comic", "neon", "rubber_hose"))):
        assert f"images/gallery/{name}.jpg" in (docs / "gallery.md").read_text("utf-8")
        assert Image.open(docs / "images" / "gallery" / f"{name}.jpg").size == (960, 540)
