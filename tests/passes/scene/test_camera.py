import math

import numpy as np
import pytest

from frameloom.editor.session.splicing import with_scene_edit
from frameloom.graph.document.cameras import turn_seconds
from frameloom.graph.nodes.keyframes import Key, Track
from frameloom.graph.nodes.node import NODE_TYPES
from frameloom.runtime.queries import camera_state
from frameloom.runtime.shots import extent_named, shot_of
from frameloom.scene.model import Viewpoint
from support.graphs import changed, draw, frame, seen_from, shared_engine
from support.models import LAMBERT, Model
from support.projection import on_screen

SIZE = 64, 36


@pytest.fixture(scope="module")
def card(tmp_path_factory):
    """A white square of side 2, with a camera of its own."""
    return Model().square(LAMBERT, name="Card").head_on(5).write(tmp_path_factory.mktemp("scene") / "card.gltf")


def covered(document, time=0):
    return draw(document, size=SIZE, port="visibility.depth", time=time, linear=True)[..., 0] < 1e6


def keyed(document, **tracks):
    for name, values in tracks.items():
        document = document.with_track("camera", name, Track(tuple(Key(*key) for key in enumerate(values))))
    return document.nodes["camera"].node


def test_the_subject_view_ignores_the_files_camera_unless_it_is_named(card):
    document = frame(card, camera__view="subject")
    rows = covered(document).any(axis=1)
    assert 30 <= rows.sum() <= 33
    assert not rows[[0, -1]].any()
    (name,) = shared_engine().plan.hints.options["camera", "name"]
    assert covered(changed(document, camera__name=name)).any(axis=1).sum() == 8  # a fifth of the picture


@pytest.mark.parametrize("view", ["scene", "free", "subject"])
def test_a_turntable_goes_once_around_the_target(card, view):
    document, views = frame(card, camera__view=view, camera__turntable=6), []
    for time in (0, 1.5, 6, 600):
        covered(document, time)
        views.append(camera_state(shared_engine()).viewpoint)
    x, y, z = np.subtract(views[0].position, views[0].target)
    assert np.subtract(views[1].position, views[0].target) == pytest.approx((-z, y, x))
    assert views[0] == views[2] == views[3]
    assert document.is_animated()
    assert turn_seconds(document) == 6


def test_a_fast_turntable_has_motion_vectors_and_makes_no_cut(card):
    """It turns by 30° a frame, which from keys would be a cut."""
    document, engine = frame(card, **seen_from((0, 0, 4)), camera__turntable=0.2), shared_engine()
    draw(document, size=SIZE, port="motion.velocity", linear=True)
    for number in range(2):
        engine.draw(number / 60, 0)
    before, now = (Viewpoint(at, (0, 0, 0)) for at in ((0, 0, 4), (-2, 0, math.sqrt(12))))
    start, end = (on_screen(view, 64 / 36, (0.8, 0, 0))[0, 0] / 2 + 0.5 for view in (before, now))
    assert abs(engine.read()[18, int(64 * end), 0]) == pytest.approx(64 * abs(end - start), rel=0.1)


def test_orbit_keys_go_around_the_target_by_the_shorter_way():
    document = frame(**seen_from((0, 0, 1), target=(1, 0, 0)))
    ends = (1 + math.sin(3), 0, math.cos(3)), (1 + 4 * math.sin(-3), 0, 4 * math.cos(-3))
    assert keyed(document, position=ends).at(0.5).position == pytest.approx(np.mean(ends, axis=0))
    camera = keyed(changed(document, camera__interpolation="orbit"), position=ends)
    assert camera.at(0.5).position == pytest.approx((1, 0, -2))
    assert [camera.at(time).position for time in (-1, 0, 1, 2)] == [ends[0], *ends, ends[1]]


def test_orbit_keys_follow_a_keyed_target():
    document = changed(frame(**seen_from((0, 0, 1))), camera__interpolation="orbit")
    camera = keyed(document, position=[(0, 0, 2), (12, 0, 0)], target=[(0, 0, 0), (10, 0, 0)])
    assert camera.at(0.5).position == pytest.approx((5 + math.sqrt(2), 0, math.sqrt(2)))
    assert keyed(document, position=[(0, 0, 0), (0, 0, 2)]).at(0.5).position == pytest.approx((0, 0, 1))


def test_an_objects_extent_is_that_of_its_own_instance(tmp_path):
    model = Model()
    mesh = model.mesh(LAMBERT)
    model.node(mesh=mesh, name="Left").node(mesh=mesh, name="Right", translation=[5, 0, 0])
    covered(frame(model.write(tmp_path / "two.gltf")))
    assert extent_named(shared_engine(), "Right", "").center.tolist() == [5, 0, 0]
    assert extent_named(shared_engine(), "", "").center.tolist() == [2.5, 0, 0]
    assert extent_named(shared_engine(), "Neither", "") is None


@pytest.mark.parametrize(("scale", "ev100"), [(1e-3, 11), (1e3, 16)])
def test_a_new_light_suits_the_models_size_and_the_exposure(tmp_path, scale, ev100):
    path = Model().square(LAMBERT, scale=[scale] * 3).write(tmp_path / "card.gltf")
    document = frame(path, camera__view="subject", camera__ev100=ev100, cascades__size=256)
    covered(document)
    values = NODE_TYPES["light"].setups(shot_of(shared_engine()))["Point"]
    lit, _ = with_scene_edit(document, "light", **(values | {"shadows": False}))
    on, off = (
        draw(each, size=SIZE, port="lit.color", linear=True)[18, 32, 1]
        for each in (lit, changed(lit, light__intensity=0))
    )
    assert on - off == pytest.approx(0.8 * values["position"][2] / math.hypot(*values["position"]), rel=0.1)
