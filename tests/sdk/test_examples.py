"""The plug-ins in examples/, and those in the manual."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from frameloom.graph.formats import presets
from frameloom.graph.nodes.node import PLUGINS
from frameloom.passes.lighting.sun import sun_direction
from frameloom.sdk.testing import apply_node, check_node
from support.graphs import changed, seen_from, shadow_share
from support.rays import floor_points

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = ROOT / "examples" / "variance_shadows"
SIZE = 64, 36


def test_the_manuals_plugins_and_their_test_work_as_they_are_printed(plugins):
    page = (ROOT / "docs" / "plugins.md").read_text("utf-8")
    files = dict(re.findall(r"`(\w+\.(?:py|wgsl))`:\n\n```\w+\n(.*?)```", page, re.DOTALL))
    for name, text in files.items():
        plugins.write(name, text)
    for name in ("invert.py", "invert.wgsl"):
        assert files[name] == (ROOT / "examples" / "plugins" / name).read_text("utf-8")
    assert plugins.load() == []
    runpy.run_path(str(plugins.path / "test_invert.py"))["test_invert"]()
    check_node("streak")
    streaked = apply_node("streak", np.eye(8)[:1, :, None].repeat(3, axis=2)[:, ::-1], length=3)
    np.testing.assert_allclose(streaked[0, :, 0], [0, 0, 0, 0, 0.25, 0.5, 0.75, 1], atol=1e-3)


class TestVarianceShadows:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def _installed(cls, tmp_path_factory):
        """Installs the package into a temporary folder, where only its entry point leads to it."""
        folder = tmp_path_factory.mktemp("plugin")
        source = shutil.copytree(PACKAGE, folder / "source", ignore=shutil.ignore_patterns("build", "*.egg-info"))
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation", "--no-index"]
        subprocess.run([*pip, "--target", folder / "site", source], check=True)
        shutil.rmtree(source)
        skipped = set(os.environ["FRAMELOOM_SKIP_PLUGINS"].split(os.pathsep)) - {"variance_shadows"}
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("FRAMELOOM_SKIP_PLUGINS", os.pathsep.join(skipped))
            patch.syspath_prepend(folder / "site")
            PLUGINS.refresh()
            yield
        PLUGINS.refresh()

    @pytest.fixture
    def roof(self, small_scene):
        document = presets.with_scene(presets.load(PACKAGE / "room.toml"), small_scene)
        return changed(document, daylight__sky=0, probes__bypass=True, shadows__size=512)

    def test_the_penumbra_under_a_high_sun_is_the_share_of_the_filter_that_the_roof_leaves_open(self, roof):
        """Chebyshev's bound is exact for one plane in front of another, if both face the light."""
        zenith = {"daylight__hour": 12, "daylight__latitude": 23.45, "daylight__heading": 0}
        exact = {"shadows__radius": 16, "shadows__cutoff": 0, "shadows__bias": 0}
        lit = shadow_share(changed(roof, **seen_from([0, 0.9, 1.2], fov=50), **zenith, **exact), SIZE)
        texel = 2 * 1.02 * np.linalg.norm([4, 0.5, 4]) / 512
        width, places = 33 * texel, floor_points(SIZE)[..., [0, 2]]
        covered = (np.clip(places + width / 2, -0.5, 0.5) - np.clip(places - width / 2, -0.5, 0.5)) / width
        expected = 1 - covered.prod(axis=2)
        assert (expected.min(), expected.max()) == pytest.approx((0, 1), abs=1e-6)
        assert np.abs(lit - expected).max() < 1 / 33  # half a texel of the filter's 33, on each of two axes

    def test_a_low_suns_shadow_falls_where_rays_say_and_nowhere_else(self, roof):
        sun = sun_direction(16, 172, 45, 28)
        lit = shadow_share(changed(roof, **seen_from([0, 6, 0]), daylight__hour=16, shadows__radius=1), SIZE)
        points = floor_points(SIZE)
        outside_roof = np.abs((points + sun / sun[1])[..., [0, 2]]).max(axis=2) - 0.5
        sees_floor = np.abs(points[..., [0, 2]]).max(axis=2) > 0.62
        assert (sees_floor & (outside_roof < -0.12)).sum() > 20
        assert lit[sees_floor & (outside_roof < -0.12)].max() == 0
        assert lit[sees_floor & (outside_roof > 0.12)].min() > 0.999

    def test_its_own_test_passes(self):
        assert PLUGINS.plugin_of("variance_shadows").provider == "frameloom-variance-shadows 1.0"
        tests = runpy.run_path(str(PACKAGE / "tests" / "test_variance_shadows.py"))
        tests["test_every_parameter_does_something_and_is_finite"]()
