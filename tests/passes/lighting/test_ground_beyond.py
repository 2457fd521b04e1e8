"""The ground beyond the scene follows the sun's strength."""

import pytest

from frameloom.graph.formats import presets
from frameloom.passes.lighting.atmosphere import GROUND_ALBEDO
from support.graphs import changed, luminance, seen_from
from support.models import FACING_UP, LAMBERT, Model
from support.rooms import baked, traced

SIZE = 8, 8
FROM_BELOW, FROM_ABOVE, AT_THE_GROUND = (
    seen_from([0.1, y, 0], [0, to, 0], fov=4) for y, to in ((-2, 0), (2, 0), (-2, -4))
)


@pytest.fixture(scope="module")
def tile(tmp_path_factory):
    """A small white tile in the open air, whose top sees only the sky, and whose underside sees only the ground."""
    model = Model().square(LAMBERT | {"doubleSided": True}, rotation=FACING_UP, scale=[0.15] * 3)
    scene = presets.with_scene(presets.load("minimal"), model.write(tmp_path_factory.mktemp("tile") / "a.gltf"))
    return changed(scene, cascades__bypass=True, daylight__hour=12, daylight__sun=0, daylight__night=False)


def mean(picture):
    return picture.mean(axis=(0, 1))


def test_without_the_sun_the_sky_alone_lights_it_in_the_backdrop_the_ibl_and_the_trace(tile):
    expected = GROUND_ALBEDO * mean(luminance(changed(tile, **FROM_ABOVE), SIZE))
    sunlit = mean(luminance(changed(tile, **AT_THE_GROUND, daylight__sun=1), SIZE))
    backdrop = mean(luminance(changed(tile, **AT_THE_GROUND), SIZE))
    assert backdrop == pytest.approx(expected, rel=0.3)  # one direction stands for the sky, and the air adds a little
    assert (backdrop < 0.3 * sunlit).all()
    underside = mean(luminance(changed(tile, **FROM_BELOW), SIZE))
    assert (underside < 0.35 * sunlit).all()
    assert mean(traced(changed(tile, **FROM_BELOW), 8, SIZE)) == pytest.approx(underside, rel=0.15)


def test_a_bake_follows_it_as_the_open_sky_does(tile):
    document = baked(changed(tile, **FROM_BELOW), probes__spacing=2)
    for sun in 0, 1, 2:
        lit = changed(document, daylight__sun=sun)
        assert mean(luminance(lit, SIZE)) == pytest.approx(
            mean(luminance(changed(lit, probes__bake="none"), SIZE)), rel=0.1
        )
