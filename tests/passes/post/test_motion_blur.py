"""Motion blur, on unlit rectangles whose exposure over the shutter has a closed form."""

from fractions import Fraction

import numpy as np
import pytest

import frameloom
from frameloom.runtime.temporal import AccumulationMode
from support.graphs import changed, draw, shared_engine
from support.models import Model, flat

SIZE = (64, 64)  # under `head_on(2)`, 16 pixels to a metre
RED, GREEN, BLUE = np.eye(3)
BACKDROP = BLUE, (-200, -200, 200, 200), (0, 0)
# Each is a colour; its left, top, right and bottom at 0.5 s, in pixels; and its pixels a second. The nearest is last.
BLOCK = RED, (20, 16, 44, 48), (960, 0)


def scene_of(folder, *rectangles):
    model = Model()
    for layer, (color, box, speed) in enumerate(rectangles):
        left, top, right, bottom = (np.array(box) - 32) / 16
        center, step = np.array([left + right, -top - bottom, layer / 4]) / 2, np.array([speed[0], -speed[1], 0]) / 32
        model.square(flat(color.tolist()), scale=[(right - left) / 2, (bottom - top) / 2, 1], translation=[*center])
        if any(speed):
            model.animate("translation", [0, 1], [center - step, center + step])
    if animations := model.json.get("animations"):
        channels = [{**each["channels"][0], "sampler": index} for index, each in enumerate(animations)]
        model.json["animations"] = [{"channels": channels, "samplers": [each["samplers"][0] for each in animations]}]
    return model.head_on(2).write(folder / "rectangles.gltf")


def with_blur(scene, **values):
    """The standard frame, which shows its base colours in place of lighting them."""
    preset = frameloom.load("standard").set("scene.source", scene).add("blur", "motion_blur", limit=540, **values)
    preset = preset.connect("motion.velocity", "blur.velocity").connect("visibility.depth", "blur.depth")
    preset = preset.connect("materials.albedo", "taa.color").disconnect("taa.reactive")
    preset = preset.connect("taa.color", "blur.color").connect("blur.color", "upscale.color")
    return preset.connect("input.color", "output.color")


def rendered(document, time=0.5, **choices):
    return draw(document, size=SIZE, time=time, linear=True, **choices)[..., :3]


def mean_of_subframes(seconds, *rectangles):
    y, x = np.mgrid[:64, :64] + 0.5
    total, count = np.zeros((64, 64, 3)), 256
    for time in seconds * ((np.arange(count) + 0.5) / count - 0.5):
        picture = np.zeros_like(total)
        for color, (left, top, right, bottom), speed in rectangles:
            across, down = x - speed[0] * time, y - speed[1] * time
            picture[(left < across) & (across < right) & (top < down) & (down < bottom)] = color
        total += picture
    return total / count


def streak_of(picture):
    """The length of the ramps at the red block's sides. Over a ramp from 0 to 1, c (1 - c) has a mean of 1/6."""
    covered = picture[24:40, :, 0].mean(axis=0) / picture[..., 0].max()
    return 6 * (covered * (1 - covered)).sum() / 2


def playing(document, times, mode=AccumulationMode.FLOW):
    engine = shared_engine()
    engine.load(document, engine.settings(size=SIZE, output_format="rgba32float"))
    for time in times:
        engine.draw(time, 0, mode=mode)
    return engine.read()[..., :3].astype(float)


@pytest.fixture(scope="module")
def sliding(tmp_path_factory):
    return with_blur(scene_of(tmp_path_factory.mktemp("sliding"), BACKDROP, BLOCK))


@pytest.fixture(scope="module")
def standing(tmp_path_factory):
    """A free camera, 5 m from a block that stands still, with the same 16 pixels to a metre."""
    scene = scene_of(tmp_path_factory.mktemp("standing"), BACKDROP, (*BLOCK[:2], (0, 0)))
    pose = {"camera__position": [0, 0, 5.125], "camera__target": [0, 0, -500]}
    return changed(with_blur(scene), camera__view="free", camera__fov=np.degrees(2 * np.arctan(0.4)).item(), **pose)


def dollying(document, *keys):
    """The camera goes through these x, at these times."""
    return document.animate("camera.position", [(time, [x, 0, 5.125], *ease) for time, x, *ease in keys])


@pytest.mark.parametrize(("fps", "shutter"), [(None, 180), (24, 180), (30, 90), (120, 720)])
def test_a_streak_is_the_speed_times_the_time_that_the_shutter_is_open(sliding, fps, shutter):
    picture = rendered(sliding.set("blur.shutter", shutter), fps=fps and Fraction(fps))
    assert streak_of(picture) == pytest.approx(960 * shutter / 360 / (fps or 60), abs=0.8)


@pytest.mark.parametrize(
    "rectangles",
    [
        pytest.param([(RED, (20, 18, 44, 46), (800, 500))], id="past its silhouette"),
        pytest.param([BLOCK, (GREEN, (38, 0, 50, 64), (0, 0))], id="behind a post"),
        pytest.param([(GREEN, (46, 0, 52, 64), (0, 0)), BLOCK], id="over a post"),
        pytest.param([(GREEN, (-200, 0, 200, 30), (1400, 0)), (RED, (20, 22, 44, 42), (0, 600))], id="across another"),
    ],
)
def test_it_matches_the_mean_of_subframes(tmp_path, rectangles):
    document = with_blur(scene_of(tmp_path, BACKDROP, *rectangles), shutter=360)
    sharp = rendered(document.set("blur.shutter", 0))
    expected = sharp.max() * mean_of_subframes(1 / 60, BACKDROP, *rectangles)
    error, unblurred = (np.abs(each - expected).mean() for each in (rendered(document), sharp))
    assert error < unblurred / 3  # the worst is over the post, where what the block hides has to be guessed


def test_a_still_object_in_front_stays_sharp(tmp_path):
    document = with_blur(scene_of(tmp_path, BACKDROP, BLOCK, (GREEN, (38, 0, 50, 64), (0, 0))), shutter=360)
    blurred, sharp = rendered(document), rendered(document.set("blur.shutter", 0))
    assert np.array_equal(blurred[:, 38:50], sharp[:, 38:50])
    assert blurred[:, :37, 1].max() < 0.01 * sharp.max()


def test_the_frame_rate_is_otherwise_the_input_nodes(sliding):
    assert streak_of(rendered(sliding.set("input.fps", 30))) == pytest.approx(16, abs=0.8)


def test_the_limit_shortens_a_streak(sliding):
    picture = rendered(changed(sliding, blur__shutter=360, blur__limit=8 * 1080 / 64))
    assert streak_of(picture) == pytest.approx(8, abs=0.8)


def test_a_still_scene_is_left_exactly_as_it_is(standing):
    assert np.array_equal(rendered(standing), rendered(standing.set("blur.shutter", 0)))


def test_a_rendered_frame_depends_on_no_earlier_one(sliding):
    first = rendered(sliding)
    playing(sliding, [0.2, 0.3, 0.4])
    assert np.array_equal(rendered(sliding), first)


@pytest.mark.parametrize("step", [1 / 240, 1 / 60, 1 / 40])
def test_live_playback_has_the_same_streak_however_fast_it_draws(sliding, step):
    assert streak_of(playing(sliding, [0.5 - 2 * step, 0.5 - step, 0.5])) == pytest.approx(8, abs=1)


def test_a_moment_that_is_drawn_again_keeps_its_blur(sliding):
    once = playing(sliding, [0.47, 0.48, 0.5])
    assert np.array_equal(playing(sliding, [0.5, 0.5]), once)
    assert shared_engine().settled


def test_a_keyed_camera_is_blurred_from_its_first_frame_until_it_stops(standing):
    starting, stopping = dollying(standing, (0, 0), (0.1, 6)), dollying(standing, (0.4, -6), (0.5, 0))
    assert [streak_of(rendered(starting, 0)), streak_of(rendered(stopping))] == pytest.approx([8, 8], abs=0.8)
    assert streak_of(rendered(stopping, 0.6)) < 0.1  # the same pose as the frame before
    assert streak_of(playing(stopping, [0.5], AccumulationMode.HOLD)) > 7  # as when the editor seeks back


@pytest.mark.parametrize("smooths", [True, False])
def test_the_blur_ends_when_live_motion_does(standing, smooths):
    document = changed(dollying(standing, (0.4, -6), (0.5, 0)), taa__bypass=not smooths)
    assert streak_of(playing(document, [0.48, 0.5])) > 7
    assert streak_of(playing(document, [0.52])) < 1.5


def test_a_short_jump_between_held_keys_is_not_blurred(standing):
    assert streak_of(rendered(dollying(standing, (0, 1, "hold"), (0.5, 0)))) < 0.1


def test_the_first_frame_after_a_camera_cut_has_the_new_shots_motion(standing):
    document = dollying(standing, (0, 300, "hold"), (0.5, 0), (0.6, 6))
    assert streak_of(rendered(document)) == pytest.approx(8, abs=0.8)
    assert streak_of(playing(document, [0.49, 0.5])) == pytest.approx(8, abs=0.8)
    assert draw(document, size=SIZE, time=0.5, port="motion.velocity")[32, 32, 0] == pytest.approx(-16, rel=0.02)


def test_dynamic_resolution_keeps_the_streak(sliding):
    picture = rendered(changed(sliding, upscale__scale=0.5, blur__shutter=360))
    assert shared_engine().last_frame.frame.viewport == (32, 32)
    assert streak_of(picture) == pytest.approx(16, abs=1.5)


def test_a_change_of_render_scale_between_two_frames_is_not_motion(sliding):
    playing(changed(sliding, upscale__scale=0.75, blur__shutter=360), [0.47, 0.48])
    picture = playing(changed(sliding, upscale__scale=0.5, blur__shutter=360), [0.5])
    assert shared_engine().last_frame.frame.elapsed == pytest.approx(0.02)
    assert streak_of(picture) == pytest.approx(16, abs=1.5)


def test_without_motion_vectors_it_says_so(sliding):
    with pytest.warns(frameloom.FrameloomWarning, match="blur: nothing is blurred"):
        assert streak_of(rendered(sliding.set("motion.bypass", True))) < 0.1
