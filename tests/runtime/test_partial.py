"""Partial frames, each compared byte for byte with the same frame drawn whole."""

import numpy as np
import pytest

from frameloom.graph.formats import presets
from frameloom.graph.nodes.textures import plate_texture
from frameloom.media.plate import plate_from_array
from frameloom.passes.effects.bounds import screen_bounds
from frameloom.runtime.queries import camera_state
from support.graphs import chain, changed, frame, seen_from, shared_engine
from support.models import FACING_UP, Model
from support.volumes import spliced

SIZE = 160, 90  # ten workgroups by six, so that a rectangle can be less than the whole
WIDE = 480, 270
CLOCK = {"type": "text", "text": "{frame}", "size": 90, "x": 0.3, "y": 0.3}
EFFECTS = {
    "steam": {"center": [-0.9, 0.3, 0], "size": [0.3, 0.5, 0.3]},
    "motes": {"center": [0.9, 0.6, 0], "size": [0.2] * 3, "count": 300, "diameter": 0.1, "drift": 0.5},
    "petals": {"center": [0.6, -0.2, 0.8], "size": [0.15] * 3, "count": 20, "length": 0.12, "softness": 0},
    "label": {"center": [-0.2, 0.7, 0], "size": [0.4, 0.2, 0.01], "text": "{frame}", "mode": "glow", "turn": 20},
}


@pytest.fixture(scope="module")
def floor(tmp_path_factory):
    model = Model().square(rotation=FACING_UP, scale=[2, 2, 2], translation=[0, -0.4, 0])
    scene = model.write(tmp_path_factory.mktemp("scene") / "floor.gltf")
    return frame(scene, cascades__size=128, ssr__bypass=True, occlusion__bypass=True, **seen_from((0, 0.5, 3)))


def with_effects(document, *names):
    for name in reversed(names):
        document = spliced(document, name, "taa.color", **EFFECTS[name])
    return document


def noise(size=WIDE):
    pixels = np.random.default_rng(0).integers(0, 256, (size[1], size[0], 3), np.uint8)
    return {"color": plate_texture(plate_from_array(pixels), shared_engine().adapter.filters_float32)}


def shares_redrawn(steps, size, **choices):
    """Draws each (document, time) after the one before, checks it against a whole frame, and returns its share."""
    engine, shares = shared_engine(), []
    settings = engine.settings(size=size, **choices)
    engine.load(steps[0][0], settings, reread=True)
    engine.settle(steps[0][1], 0)
    pictures = [engine.read().copy()]
    for document, time in steps[1:]:
        engine.load(document, settings)
        engine.draw(time, 0)
        pictures.append(engine.read().copy())
        shares.append(engine.last_frame.loaded.partial.share)
    for (document, time), before, picture in zip(steps[1:], pictures, pictures[1:], strict=False):
        engine.load(document, engine.settings(size=size, **choices))
        plan = engine.plan
        engine.executor.pool.forget({plan.aliases[each.target] for each in plan.partial})
        engine.draw(time, 0)
        assert engine.last_frame.loaded.partial.share == 1
        assert (engine.read() == picture).all()
        assert (picture != before).any()
    return shares


def playing(document, times=(0, 0.1, 0.2, 0.3)):
    return [(document, time) for time in times]


@pytest.mark.parametrize("name", EFFECTS)
def test_an_effect_in_a_still_scene_redraws_only_its_own_rectangle(floor, name):
    assert max(shares_redrawn(playing(with_effects(floor, name)), SIZE)) < 0.3


@pytest.mark.parametrize("share_textures", [True, False])
def test_all_the_effects_at_once_run_none_of_the_scenes_passes(floor, share_textures):
    document, engine = with_effects(floor, *EFFECTS), shared_engine()
    assert max(shares_redrawn(playing(document), SIZE, share_textures=share_textures)) < 0.8
    ran = {step.nodes[0] for step in engine.draw_and_wait(0.4, 0, everything=False).passes}
    assert ran <= {*EFFECTS, "exposure"}


def test_partial_frames_keep_to_the_viewport_of_dynamic_resolution(floor):
    shares_redrawn(playing(changed(with_effects(floor, "steam", "motes"), upscale__scale=0.7)), SIZE)


def test_a_frame_in_which_the_camera_or_the_finish_also_changes_is_whole(floor):
    document = with_effects(floor, "steam")
    assert shares_redrawn([(document, 0), (changed(document, vignette__strength=0.9), 0.1)], SIZE) == [1]
    engine = shared_engine()
    engine.load(changed(document, **seen_from((0.01, 0.5, 3))), engine.settings(size=SIZE))
    engine.draw(0.2, 0)
    assert engine.last_frame.loaded.partial.share == 1


def test_an_effect_that_is_out_of_sight_leaves_the_picture_alone(floor):
    document, engine = changed(with_effects(floor, "steam"), steam__center=[0, 0, 9]), shared_engine()
    engine.load(document, engine.settings(size=SIZE))
    engine.settle(0, 0)
    assert engine.draw(0.1, 0) == 0


def test_bounds_hold_every_visible_point_of_a_box_that_reaches_behind_the_camera(floor):
    engine = shared_engine()
    engine.load(floor, engine.settings(size=SIZE))
    engine.draw(0, 0)
    camera, low, high = camera_state(engine), np.array([0.2, 0.1, 1.0]), np.array([0.5, 0.3, 5.0])
    left, top, right, bottom = screen_bounds(low + (high - low) * np.indices((2, 2, 2)).reshape(3, -1).T, camera)
    inside = np.random.default_rng(0).uniform(low, high, (5000, 3)) - camera.viewpoint.position
    clip = np.c_[inside, np.ones(len(inside))] @ camera.view_projection().T
    x, y = (0.5 + (0.5, -0.5) * clip[:, :2] / clip[:, 3:])[clip[:, 3] > 0].T
    assert left <= x.min() < left + 0.02
    assert top <= y.min() < top + 0.02
    assert (right, bottom) >= (x.max(), y.max())


def test_text_that_moves_or_fades_is_wiped_from_where_it_was():
    document = chain(CLOCK)
    edits = [{}, {"text__x": 0.7}, {"text__y": 0.98, "text__x": -0.01}, {"text__opacity": 0}, {"text__y": 0.6}]
    steps = [(changed(document, **edit), 0.1 * number) for number, edit in enumerate(edits)]
    assert max(shares_redrawn(steps, WIDE, feeds=noise())) < 0.15


def test_more_texts_than_a_dispatch_has_rectangles_are_all_redrawn():
    texts = [CLOCK | {"id": f"text_{n}", "x": 0.02 + 0.4 * (n % 3), "y": 0.05 + 0.7 * (n // 3)} for n in range(6)]
    assert max(shares_redrawn(playing(chain(*texts)), WIDE, feeds=noise())) < 0.6


@pytest.mark.parametrize(
    "nodes",
    [
        [{"type": "aberration", "amount": -64}],
        [{"type": "halftone", "dot": 128}],
        [{"type": "outline", "thickness": 32}, {"type": "one_bit", "size": 32}],
        [{"type": "rim", "width": 64}],
        [{"type": "cavity", "distance": 64}, {"type": "sharpen", "amount": 1}],
        [{"type": "blur", "radius": 0}],
    ],
    ids=lambda nodes: nodes[0]["type"],
)
def test_a_finish_that_gathers_from_nearby_grows_the_rectangle(nodes):
    # Noise is redrawn the same, so only text that moves by single pixels finds the rectangle's edge.
    document = chain(CLOCK | {"text": "█", "size": 200, "shadow": 0}, *nodes)
    steps = [(changed(document, text__x=0.05 + step / 160, text__y=0.1 + step / 90), 0) for step in range(7)]
    assert max(shares_redrawn(steps, WIDE, feeds=noise())) < 0.4


@pytest.mark.parametrize("node", ["bloom", "distortion", "grain"])
def test_any_other_finish_that_gathers_or_changes_redraws_the_whole_picture(node):
    assert shares_redrawn(playing(chain(CLOCK, node), (0, 0.1, 0.2)), WIDE, feeds=noise()) == [1, 1]


def test_an_export_has_no_partial_passes():
    engine = shared_engine()
    engine.load(presets.checked(chain(CLOCK)), engine.settings(size=WIDE, feeds=noise(), is_edited=False))
    assert not engine.plan.partial
    assert not any("u.redrawn" in step.shader.source.text for step in engine.plan.passes)
