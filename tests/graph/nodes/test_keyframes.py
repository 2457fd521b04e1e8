import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import frameloom
from frameloom.cli.main import main
from frameloom.graph.formats import presets
from frameloom.graph.formats.saving import dumps, why_not_a_table
from frameloom.graph.nodes.keyframes import Key, Track
from support.graphs import chain, chain_text, changed, draw, encode, frame, parse, shared_engine

GREY = np.full((4, 4, 3), 0.1, np.float32)


def keyed(type_name, **keyframes):
    return {"type": type_name, "keyframes": keyframes}


@given(st.dictionaries(st.integers(-50, 50), st.floats(-9, 9), min_size=1, max_size=6), st.floats(-60, 60))
def test_linear_keys_are_numpys_interpolation(keys, time):
    times = sorted(keys)
    track = Track(tuple(Key(at, keys[at]) for at in times))
    assert track.value_at(time) == pytest.approx(np.interp(time, times, [keys[at] for at in times]), abs=1e-9)


def test_eases_colours_and_whole_numbers():
    document = chain(
        keyed("exposure", stops=[[2, 1, "Hold"], [0, 0, "smooth"], [3, 5]]),
        keyed("duotone", shadow=[[0, "#000000"], [1, [1, 0.5, 0]]]),
        keyed("posterize", levels=[[0, 2], [1, 9]]),
    )
    exposure, duotone, posterize = (document.nodes[name].node for name in ("exposure", "duotone", "posterize"))
    assert [exposure.at(time).stops for time in (0.5, 1, 2.9, 3)] == [0.15625, 0.5, 1, 5]
    assert duotone.at(0.5).shadow == (0.5, 0.25, 0)
    assert posterize.at(0.3).levels == 4


def test_the_api_and_render_follow_them(tmp_path):
    (tmp_path / "a.toml").write_text(chain_text(keyed("exposure", stops=[[0, 0], [1, 2]])))
    renderer = frameloom.Renderer(tmp_path / "a.toml", plate=GREY)
    for time in (0.5, 0, 7):
        renderer.submit(time)
        assert renderer.read()[0, 0, 0] == pytest.approx(encode(0.1 * 4 ** min(time, 1)), abs=1)
    renderer.set("exposure.stops", -1)
    renderer.submit(0.5)
    assert renderer.read()[0, 0, 0] == pytest.approx(encode(0.05), abs=1)

    Image.new("RGB", (4, 4), (89,) * 3).save(tmp_path / "grey.png")
    options = ["--plate", str(tmp_path / "grey.png"), "--frames", "0-2", "--fps", "2", "-o", str(tmp_path / "#.png")]
    assert main(["render", str(tmp_path / "a.toml"), *options]) == 0
    levels = [Image.open(tmp_path / f"{number}.png").getpixel((0, 0))[0] for number in range(3)]
    assert levels == pytest.approx(encode(np.array([0.1, 0.2, 0.4])), abs=1)


def test_a_tape_keyed_through_zero_is_exact_there_and_builds_nothing(photo):
    document, engine = chain(keyed("tape", strength=[[0, 0], [1, 1], [2, 0]])), shared_engine()
    assert np.array_equal(draw(document, photo), photo)
    programs = engine.executor.programs
    for time, is_plain in ((1, False), (2, True), (1.5, False)):
        engine.settle(time, 0)
        assert np.array_equal(engine.read(), photo) == is_plain
    assert engine.executor.programs is programs


def test_a_keyed_hour_gives_the_picture_of_that_hour_and_bypass_still_darkens(small_scene):
    moving = frame(small_scene).with_values("daylight", keyframes={"hour": [[0, 8], [2, 12]], "sun": [[0, 1]]})
    assert np.array_equal(draw(moving, time=1), draw(frame(small_scene, daylight__hour=10), time=1))
    assert draw(changed(moving, daylight__bypass=True), time=1)[..., :3].max() == 0


def test_a_key_that_leaves_a_bake_behind_makes_it_stale():
    document, engine = (
        frame(cascades__bypass=True).with_values("daylight", keyframes={"heading": [[0, 28], [1, 60]]}),
        shared_engine(),
    )
    engine.load(document, engine.settings(size=(16, 9)))
    for time, state in ((1, "stale"), (0, "current")):
        engine.draw(time, 0)
        assert state in engine.plan.hints.reports["probes"]


@pytest.mark.parametrize(
    ("keyframes", "cause"),
    [
        (3, "expected keys for each parameter"),
        ({"strenght": [[0, 1]]}, "strength"),
        ({"strength": []}, "expected keys"),
        ({"strength": [0, 1]}, "expected keys"),
        ({"strength": [[0, 7]]}, "outside the range"),
        ({"strength": [[float("nan"), 1]]}, "outside the range"),
        ({"strength": [[1, 0], [1.0, 1]]}, "two keys at 1 s"),
        ({"strength": [[0, 1, "smoth"]]}, "smooth"),
        ({"direction": [[0, "rewind"]]}, "only a number or a colour"),
    ],
)
def test_bad_keys_are_named_and_survive_a_save(keyframes, cause, tmp_path):
    text = chain_text({"type": "tape", "keyframes": keyframes})
    with pytest.raises(frameloom.PresetError, match=rf"nodes\.tape\.keyframes.*{cause}"):
        presets.checked(parse(text))
    assert dumps(parse(text), tmp_path) == text


def test_a_key_is_one_line_of_the_file_and_a_table_cannot_hold_it(tmp_path):
    document, track = parse(chain_text("tape")), Track().with_key(0, 0.0).with_key(1.5, 1.0, "hold")
    text = dumps(document.with_track("tape", "strength", track), tmp_path)
    assert set(text.splitlines()) - set(document.text.splitlines()) == {
        'keyframes = { strength = [[0, 0.0], [1.5, 1.0, "hold"]] }'
    }
    assert parse(text).nodes["tape"].node.keyframes == {"strength": track}
    table = parse("vignette = 0.4\n").with_track("vignette", "strength", track)
    assert "keyframes of vignette" in why_not_a_table(table, tmp_path)
