"""The page of `frameloom export --web`, in Chromium, shows the pixels that Python draws.

The two sides share no compiler and no driver: Tint and SwiftShader draw one, and naga and lavapipe the other.
`pytest -s` prints each difference. docs/export.md explains the causes.
"""

from dataclasses import dataclass
from functools import cache

import pytest
from PIL import Image

import frameloom
from frameloom.cli.main import main
from frameloom.paths import shipped_finishes
from support.charts import chart
from support.graphs import difference
from support.page import opened_page

EXPORTED, LARGER, PORTRAIT = (112, 63), (208, 117), (90, 160)
# Taller than the 576 lines of video and than every `Rows` extent, so that no such texture has the picture's own size.
TALL = (24, 1100)
WITH_ROWS = "broadcast", "camcorder", "cel", "film", "kuwahara", "neon", "tilt_shift", "watercolor"
TIED = (40, 400)  # at this height the reach of the flow's Gaussian is a whole number of texels
TIME = 1.3
WINDOW = 120, 200  # in which the page draws its smallest sample


@dataclass(frozen=True)
class Allowance:
    """How far two pictures may differ. Errors are in steps of 1/255, in a pixel's worst channel."""

    share: float = 0  # of the pixels that differ by more than 1, in percent
    largest: int = 1
    mean: float = 0.02  # so that an error of 1 everywhere does not pass


# These interpolate an 8-bit tile of grain, or a table of filter taps, so more pixels round the other way.
ROUNDED = dict.fromkeys(("broadcast", "camcorder", "film", "vhs"), Allowance(mean=0.15))
# These choose a line, a band or a brush stroke by a threshold, which the last bit of a half float can tip.
STYLES = "cel", "comic", "kuwahara", "modern_comic", "neon", "pixel", "rubber_hose", "watercolor"
ALLOWED = ROUNDED | dict.fromkeys(STYLES, Allowance(share=0.05, largest=255))

ANIMATED = """
seed = 7

[nodes.input]
type = "input"

[nodes.exposure]
type = "exposure"
inputs = { color = "input.color" }
keyframes = { stops = [[0.9, -1, "smooth"], [1.2, 0.5, "hold"], [1.4, 0]] }

[nodes.look]
type = "group"
source = "worn.toml"
inputs = { color = "exposure.color" }
keyframes = { wear = [[1, 0], [1.5, 1]] }

[nodes.clock]
type = "text"
inputs = { color = "look.color" }
text = "{timecode}"
size = 130.0

[nodes.trail]
type = "shader"
inputs = { color = "clock.color" }
history = true
code = '''
fn shade(source: texture_2d<f32>, pixel: Pixel, params: Params) -> vec4f {
    let before = read_at(previous, pixel.uv - vec2f(0.02, 0.0));
    let kept = select(exp(-8.0 * seconds_since_previous()), 0.0, frames_since_cut() == 0u);
    return vec4f(mix(read_at(source, pixel.uv).rgb, before.rgb, kept), 1.0);
}'''

[nodes.output]
type = "output"
inputs = { color = "trail.color" }
"""
WORN = """
[controls.wear]
default = 0
drives = { "tape.strength" = [0, 1], "sepia.amount" = [0, 0.8] }

[nodes.input]
type = "input"

[nodes.tape]
type = "tape"
inputs = { color = "input.color" }

[nodes.sepia]
type = "sepia"
inputs = { color = "tape.color" }

[nodes.output]
type = "output"
inputs = { color = "sepia.color" }
"""
# Before the first key, across a hold and the turn of a second, one time twice, and then a step back, which is a cut.
TIMES = 0.85, 0.95, 1.05, 1.25, 1.25, 1.45, 1.1


@pytest.fixture(scope="module")
def plate_of(tmp_path_factory):
    """Gives the path of the test picture at a size."""
    folder = tmp_path_factory.mktemp("plates")

    @cache
    def saved(size):
        path = folder / "{}x{}.png".format(*size)
        Image.fromarray(chart(size)).save(path)
        return path

    return saved


def exported_page(preset, folder):
    """Exports a preset as an artist does, and returns the address of its page."""
    assert main(["export", str(preset), "-o", str(folder), "--web", "--size", "{}x{}".format(*EXPORTED)]) == 0
    return (folder / "index.html").as_uri()


def assert_alike(shown, expected, allowed, label):
    assert shown.shape == expected.shape
    errors = difference(shown, expected).max(axis=2)
    share, largest, mean = 100 * (errors > 1).mean(), errors.max(), errors.mean()
    print(report := f"\n{label}: {share:.3f}% over 1/255, at most {largest}, mean {mean:.4f}", end="")
    assert share <= allowed.share, report
    assert largest <= allowed.largest, report
    assert mean <= allowed.mean, report


@pytest.mark.parametrize("name", shipped_finishes())
def test_a_shipped_finish_shows_the_same_pixels_at_any_size(name, browser, plate_of, tmp_path):
    with opened_page(browser, exported_page(name, tmp_path), time=TIME, window=WINDOW) as page:
        for size in EXPORTED, LARGER, PORTRAIT, *[TALL] * (name in WITH_ROWS), *[TIED] * (name == "neon"):
            page.pick(plate_of(size))
            expected = frameloom.render(name, plate=plate_of(size), time=TIME)
            assert_alike(page.pixels(), expected, ALLOWED.get(name, Allowance()), f"{name} at {size}")


def test_keyframes_a_group_a_history_and_a_timecode_play_the_same_frames(browser, plate_of, tmp_path):
    (preset := tmp_path / "animated.toml").write_text(f"format = 1\n{ANIMATED}")
    (tmp_path / "worn.toml").write_text(f"format = 1\n{WORN}")
    with opened_page(browser, exported_page(preset, tmp_path / "web"), time=TIMES[0], window=WINDOW) as page:
        for size in EXPORTED, LARGER, PORTRAIT:
            page.seek(TIMES[0])
            page.pick(plate_of(size))
            with frameloom.Renderer(preset, plate=plate_of(size)) as renderer:
                for time in TIMES:
                    page.seek(time)
                    renderer.submit(time)
                    assert_alike(page.pixels(), renderer.read(), Allowance(), f"animated at {size}, {time} s")
