import numpy as np
import pytest
import tomlkit

import frameloom
from frameloom.paths import shipped_presets
from support.graphs import changed, difference, draw, frame, parse, played, seen_from
from support.models import Model, flat, surface

SIZE = (64, 36)


def unlit(scene, **settings):
    """The frame of a scene that shows no shadow, and so needs no large shadow maps."""
    return frame(scene, cascades__size=256, **settings)


def sliding_card(path, front=(1, 1, 1), back=None):
    """In an orthographic view it moves right by 1.5 pixels in each of 60 frames a second."""
    model = Model()
    noise = np.random.default_rng(0).integers(0, 256, (24, 24, 3))
    wall = (
        flat(back) if back else flat([1, 1, 1]) | {"pbrMetallicRoughness": {"baseColorTexture": model.texture(noise)}}
    )
    model.square(wall, scale=[2, 2, 2], translation=[0, 0, -1])
    model.square(flat(front), scale=[0.3] * 3).animate("translation", [0, 1], [[-1, 0, 0], [4, 0, 0]])
    return model.head_on().write(path)


def test_settled_it_is_nearer_sixteen_samples_a_pixel_than_one_sample_is():
    plain = frame(taa__bypass=True)
    fine = draw(plain, size=(384, 216), linear=True).reshape(54, 4, 96, 4, 4).mean(axis=(1, 3))
    with_taa, without = (np.abs(draw(each, size=(96, 54), linear=True) - fine).mean() for each in (frame(), plain))
    assert with_taa < 0.6 * without


@pytest.mark.parametrize("back", [None, (0.1, 0.1, 0.1)])
def test_a_moving_object_leaves_no_trail(tmp_path, back):
    cards = (
        sliding_card(tmp_path / f"{index}.gltf", front, back) for index, front in enumerate([(1, 0, 0), (0, 1, 1)])
    )
    red, cyan = (played([unlit(scene)] * 20, port="taa.color")[-1] for scene in cards)
    trailing_edge = int(32 + 18 * (-1.3 + 5 * 19 / 60))
    assert np.abs(red - cyan)[18, trailing_edge + 3, 0] > 0.95
    assert np.abs(red - cyan)[:, : trailing_edge - 1].max() < 2 / 255


def test_edges_stay_smooth_while_the_camera_moves(tmp_path):
    scene = Model().square(flat([0.2] * 3), rotation=[0, 0, 0.1, 0.995]).write(tmp_path / "a.gltf")
    path = [unlit(scene, **seen_from([0.01 * n, 0, 4], [0.01 * n, 0, 0]), daylight__bypass=True) for n in range(24)]
    fine = draw(path[-1], size=(256, 144), port="lit.color").reshape(36, 4, 64, 4, 4).mean(axis=(1, 3))
    moving, single = played(path, port="taa.color")[-1], draw(path[-1], port="lit.color")
    assert np.square(moving - fine).mean() < 0.5 * np.square(single - fine).mean()


def test_history_follows_the_exposure(tmp_path, small_scene):
    path = [frame(small_scene, **seen_from([0, 2, 5]), camera__ev100=15 + 0.25 * (n > 7)) for n in range(9)]
    *_, before, after = played(path, port="taa.color")
    assert after[..., :3].mean() == pytest.approx(before[..., :3].mean() * 2**-0.25, rel=0.005)


@pytest.mark.parametrize("bad", [np.nan, np.inf, 1e6])
@pytest.mark.parametrize("victim", ["ssr", "taa"])
def test_one_bad_frame_is_gone_two_frames_later(test_nodes, tmp_path, bad, victim):
    model = Model().floor(surface(metallic=1, roughness=0.3)).square(translation=[0, 1, 0])
    preset = tomlkit.parse(shipped_presets()["standard"].read_text())
    inputs = preset["nodes"][victim]["inputs"]
    preset["nodes"]["spoil"], inputs["color"] = {"type": "spoil", "inputs": {"color": inputs["color"]}}, "spoil.color"
    clean = changed(parse(tomlkit.dumps(preset)), scene__source=str(model.write(tmp_path / "a.gltf")))
    spoilt = changed(clean, spoil__bits=int(np.float32(bad).view(np.int32)))
    pictures = played([clean, clean, spoilt, clean, clean, clean], port="taa.color")
    assert np.isfinite(pictures[4:]).all()
    assert pictures[4][..., :3].max() < 2 * pictures[1][..., :3].max()


@pytest.mark.parametrize(
    "jump",
    [{"camera.position": [3, 4, -2]}, {"daylight.hour": 9}, {"daylight.sun": 0.2}, {"time": 0.4}, {"size": (48, 20)}],
)
def test_a_cut_a_jump_or_a_resize_leaves_nothing_of_the_frames_before(tmp_path, jump):
    document = frame(sliding_card(tmp_path / "a.gltf"), **seen_from([0, 2, 5]))
    running, fresh = (frameloom.Renderer(document, SIZE) for _ in range(2))
    for number in range(4):
        running.set("camera.position", [0.01 * number - 0.03, 2, 5])
        running.submit(number / 60)
    for renderer in (running, fresh):
        for name, value in jump.items():
            if name == "size":
                renderer.resize(value)
            elif name != "time":
                renderer.set(name, value)
        renderer.submit(jump.get("time", 4 / 60))
    assert np.array_equal(running.read(), fresh.read())


def test_a_pause_comes_to_rest_with_nothing_left_of_where_things_were(tmp_path):
    pictures = []
    for index, front in enumerate([(1, 0, 0), (0, 1, 1)]):
        renderer = frameloom.Renderer(unlit(sliding_card(tmp_path / f"{index}.gltf", front)), SIZE)
        for number in range(45):
            renderer.submit(min(number, 12) / 60)
        pictures.append(renderer.read())
        renderer.submit(12 / 60)
        assert np.array_equal(renderer.read(), pictures[-1])
    assert difference(*pictures)[:, 28:36].max() > 150
    assert difference(*pictures)[:, :25].max() <= 1
