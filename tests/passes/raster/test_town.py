import math

import numpy as np
import pytest

from frameloom.gpu.device import open_device
from frameloom.runtime.engine import Engine
from frameloom.runtime.queries import gpu_counters
from frameloom.scene.library import load_scene
from frameloom.scene.samples.town import build_town
from frameloom.scene.samples.town.blocks import Choice, hashed
from frameloom.scene.samples.town.meshes import WIRE_RADIUS, WIRE_SAG
from support.graphs import changed, draw, frame, names, plan_of, shared_engine

FRAMES = 59, 300, 500, 600, 700, 1059, 1400, 1800
PLANT = (0.30, 120), (0.52, 112), (0.76, 108), (0.82, 168), (0.89, 108), (0.95, 96)  # until, and triangles


def town(blocks=3, **settings):
    return frame("town", scene__blocks=blocks, scene__lamps=False, cascades__size=256, **settings)


def splitmix(state):
    state = (state + 0x9E3779B97F4A7C15) % 2**64
    state = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    state = (state ^ state >> 27) * 0x94D049BB133111EB % 2**64
    return state ^ state >> 31


def value(*parts):
    state = 0
    for part in parts:
        state = splitmix(state ^ part)
    return (state >> 11) / 2**53


def test_the_hash_is_splitmix64():
    assert splitmix(0) == 0xE220A8397B1DCDAF  # the generator's first output from a seed of 0
    assert hashed(3, 19, 4, [0, 77]).tolist() == [value(3, 19, 4, 0), value(3, 19, 4, 77)]


def block_contents(column, row):
    """How many instances there are with each count of triangles, one item at a time."""

    def below(choice, items, share):
        return sum(value(column, row, choice, item) < share for item in range(items))

    found = [(1, 12), (16, 120), (below(Choice.CAR, 24, 0.7), 164), (18 * below(Choice.BOLLARDS, 4, 0.3), 30)]
    found += [(below(Choice.BENCH, 4, 0.3), 48), (below(Choice.BIN, 4, 0.4), 36)]
    if below(Choice.PARK, 1, 0.12):
        return [*found, (1, 12), (25, 120), (4, 48)]
    storeys = sum(3 + int(4 * value(column, row, Choice.STOREYS, building)) for building in range(4))
    plant = np.diff([0, *(below(Choice.PLANT, 144, until) for until, _ in PLANT)])
    return [*found, (4 * (2 + 76 + 4) + 8 * storeys, 12), *zip(plant, (n for _, n in PLANT), strict=True)]


def totals(side):
    found = [item for column in range(side) for row in range(side) for item in block_contents(column, row)]
    poles = 2 * (side + 1) * 2 * side
    found += [(1, 2), (poles, 42), (2 * (poles - 2 * (side + 1)), 90), (round(0.64 * 4 * side**2), 54)]
    found += [(100 * max(side // 2, 1) ** 2, 24)]
    return sum(count for count, _ in found), sum(count * triangles for count, triangles in found)


def test_the_whole_town_is_as_large_as_it_should_be():
    scene = build_town()
    instances, triangles = totals(20)
    assert sum(len(part.transforms) for part in scene.parts) == instances == 258_435
    assert sum(len(part.transforms) * len(part.mesh.triangles) for part in scene.parts) == triangles
    animated = sum(len(part.transforms) for part in scene.parts if part.transform_index is not None)
    assert (len(scene.lights), animated) == (
        1024,
        10_000,
    )


def test_the_camera_never_jumps():
    camera = load_scene("town", blocks=3).camera
    path = np.array([[*view.position, *view.target] for view in map(camera, np.arange(2048) / 60)])
    assert np.abs(np.diff(path[:, :3], 2, axis=0)).max() < 0.01
    assert np.abs(np.diff(path[:, 3:], axis=0)).max() < 0.5


@pytest.mark.parametrize("rasteriser", ["hardware", "compute"])
def test_with_culling_off_the_gpu_counts_the_whole_town(rasteriser):
    document = town(culling__frustum=False, culling__occlusion="off", visibility__rasteriser=rasteriser)
    draw(document, port="lit.sunlit")
    counters, (instances, triangles) = gpu_counters(shared_engine()), totals(3)
    assert (counters["instances_drawn"], counters["triangles_drawn"]) == (instances, triangles)
    assert counters["shadow_triangles_drawn"] == 3 * triangles


def along_the_path(document, frames):
    """Each of the frames, after one before it whose visibility it starts from; and the triangles drawn."""
    engine, pictures, drawn = shared_engine(), [], []
    engine.load(document, engine.settings(size=(128, 72)))
    for number in frames:
        engine.draw((number - 6) / 60, 0)  # a cut, as the frames are seconds apart
        engine.draw(number / 60, 0)
        pictures.append(engine.read().astype(int))
        drawn.append(gpu_counters(engine))
    return np.array(pictures), drawn


@pytest.mark.parametrize(("rasteriser", "frames"), [("hardware", FRAMES[::2]), ("compute", FRAMES[:1] + FRAMES[1::2])])
def test_culling_and_froxels_change_nothing_along_the_path(rasteriser, frames):
    document = town(visibility__rasteriser=rasteriser, cascades__rasteriser=rasteriser, culling__occlusion="on")
    culled, counters = along_the_path(document, frames)
    whole, all_lights = along_the_path(changed(document, culling__bypass=True, lights__culling=False), frames)
    assert ((np.abs(culled - whole) > 1).any(axis=3).sum(axis=(1, 2)) <= 3).all()
    assert counters[0]["triangles_drawn"] < 0.2 * totals(3)[1]
    assert counters[0]["shadow_triangles_drawn"] < 3 * totals(3)[1]
    for few, every in zip(counters, all_lights, strict=True):
        assert few["lights_reaching"] == pytest.approx(every["lights_reaching"], abs=1e-3)
        assert 0 < few["lights_reaching"] <= few["lights_listed"] < every["lights_listed"] == 23


def test_occlusion_leaves_out_more_than_the_frustum_alone():
    on, off = (along_the_path(town(culling__occlusion=choice), FRAMES[:1])[1][0] for choice in ("on", "off"))
    assert on["triangles_drawn"] < 0.4 * off["triangles_drawn"]


def test_the_passes_do_not_grow_with_the_town():
    small, large = (plan_of(town(blocks, culling__occlusion="on")) for blocks in (2, 6))
    assert names(small) == names(large)
    assert len({sum(len(getattr(step.work, "draws", ())) for step in plan.passes) for plan in (small, large)}) == 1


@pytest.mark.parametrize("rasteriser", ["hardware", "compute"])
def test_a_wire_a_fifth_of_a_pixel_thick_is_unbroken_once_settled(rasteriser):
    """Seen from below against the sky, mid-span."""
    middle, away, height = np.array([22.5, 7.6 - WIRE_SAG, -5.9]), 6.0, 64
    fov = math.degrees(2 * math.atan(height / 2 * (1.5 * WIRE_RADIUS / 0.2) / away))
    position = middle + away * np.array([0, -0.6, 0.8])
    document = town(1, camera__view="free", camera__position=position.tolist(), camera__target=middle.tolist())
    document = changed(document, camera__fov=fov, visibility__rasteriser=rasteriser, daylight__hour=12)
    engine = Engine(open_device(), beside=shared_engine())
    smooth, aliased = (
        draw(each, size=(96, height), port=port, engine=engine)[20:44, :, 2]
        for each, port in ((document, "taa.color"), (document, "lit.color"))
    )

    def dips(picture):
        return (1 - 2 * picture[2:-2] / (picture[:-4] + picture[4:])).max(axis=0)

    assert (dips(aliased) < 0.03).mean() > 0.3
    assert dips(smooth).min() > 0.03
