"""The `vhs` node, measured from outside as a recorder would be: on sweeps, bars, edges and flat fields.

Sizes follow the picture's height, so a narrow strip shows all that a whole picture would.
"""

import numpy as np
import pytest

from frameloom.export.pictures import node_with_feedback
from frameloom.graph.nodes.textures import plate_texture
from frameloom.media.plate import plate_from_array
from support.graphs import chain, decode, draw, encode, shared_engine

LINES = {"ntsc": 480, "pal": 576}
# The µs that it takes to scan as far as the picture is high: three quarters of a 4:3 line of 52.15 or 52.07 µs.
HEIGHT_TIME = {"ntsc": 39.11, "pal": 39.05}
SUBCARRIER = {"ntsc": 3.579545, "pal": 4.433619}
YUV = np.array([[0.299, 0.587, 0.114], [-0.147, -0.289, 0.436], [0.615, -0.515, -0.100]])
QUIET = dict.fromkeys(("luma_noise", "chroma_noise", "chroma_delay", "jitter", "head_switching", "dropouts"), 0)
BROADCAST = {"speed": "none", "ringing": 0}
WIDTH = 96


def light_of(yuv):
    return np.float32(decode(255 * yuv @ np.linalg.inv(YUV).T))


def played(yuv, time=0.0, seed=0, **values):
    """Y'UV after the node, whose faults are off but for those that are given."""
    document = chain({"type": "vhs", **QUIET, **values})
    return encode(draw(document, light_of(yuv), time=time, seed=seed, linear=True)[..., :3]) / 255 @ YUV.T


def field(*yuv, rows=480, width=WIDTH):
    return np.tile(np.array([*yuv, 0, 0][:3], float), (rows, width, 1))


def edge(left=(0.25, 0, 0), right=(0.7, 0, 0), rows=480, width=WIDTH):
    return np.hstack([field(*side, rows=rows, width=width // 2) for side in (left, right)])


def times_of(picture, standard="ntsc"):
    """The time of each column, in µs."""
    return (np.arange(picture.shape[1]) + 0.5) * HEIGHT_TIME[standard] / len(picture)


def edge_times(picture, channel=0):
    """When each row steps from its left level to its right, in µs after the middle. Ringing and noise cancel out."""
    margin = picture.shape[1] // 4
    rows = picture[:, margin:-margin, channel]
    left, right = np.median(rows[:, :3]), np.median(rows[:, -3:])
    return (0.5 - (rows - left).mean(axis=1) / (right - left)) * rows.shape[1] * HEIGHT_TIME["ntsc"] / len(picture)


def bandwidths(luma, chroma, standard="ntsc", rows=None, **values):
    """Measures where Y' and V are 3 dB down, in MHz, on a sweep in 16 steps down the picture, around these figures."""
    rows = rows or LINES[standard]
    sweep = field(0.5, rows=rows, width=rows // 5)
    frequencies = np.outer([luma, chroma], np.linspace(0.4, 1.3, 16))
    waves = np.exp(2j * np.pi * frequencies[..., None] * times_of(sweep, standard))
    sweep[..., ::2] += 0.1 * np.moveaxis(waves.real[:, np.arange(rows) * 16 // rows], 0, -1)
    steps = np.array_split(played(sweep, standard=standard, **values)[..., ::2], 16)
    lines = np.moveaxis([step[-rows // 40 : -rows // 120].mean(axis=0) for step in steps], -1, 0)
    inner = slice(rows // 24, -rows // 40)

    def gain(wave, line):
        basis = np.column_stack([wave.real, wave.imag, np.ones(len(wave))])
        return np.hypot(*np.linalg.lstsq(basis[inner], line[inner])[0][:2]) / 0.1

    gains = np.minimum.accumulate(np.vectorize(gain, signature="(n),(n)->()")(waves, lines), axis=1)
    return [np.interp(-(0.5**0.5), -each, swept) for each, swept in zip(gains, frequencies, strict=True)]


@pytest.mark.parametrize("standard", LINES)
@pytest.mark.parametrize(("speed", "luma", "chroma"), [("sp", 2.4, 0.32), ("lp", 1.9, 0.30), ("ep", 1.4, 0.28)])
def test_each_tape_speed_has_the_bandwidths_that_the_manual_cites(standard, speed, luma, chroma):
    assert bandwidths(luma, chroma, standard, speed=speed) == pytest.approx([luma, chroma], rel=0.1)


@pytest.mark.parametrize(
    ("standard", "connection", "luma", "chroma"),
    [
        ("ntsc", "s_video", 4.2, 1.3),
        ("ntsc", "comb", 4.2, 1.3),
        ("ntsc", "notch", 3, 0.8),
        ("pal", "comb", 5, 1.3),
        ("pal", "notch", 4, 0.8),
    ],
)
def test_a_broadcast_has_the_bandwidths_that_the_manual_cites(standard, connection, luma, chroma):
    measured = bandwidths(luma, chroma, standard, speed="none", connection=connection)
    assert measured == pytest.approx([luma, chroma], rel=0.1)


@pytest.mark.parametrize("standard", LINES)
def test_colour_bars_keep_their_levels_and_their_edges_rise_as_the_bandwidths_say(standard):
    colors = np.array([[1, 1, 1], [1, 1, 0], [0, 1, 1], [0, 1, 0], [1, 0, 1], [1, 0, 0], [0, 0, 1]])
    bars = (0.15 + 0.6 * colors) @ YUV.T  # raised from black, so that no overshoot is clipped
    picture = np.hstack([field(*bar, rows=LINES[standard], width=56) for bar in bars])
    line = played(picture, standard=standard, ringing=0)[100:108].mean(axis=0)
    np.testing.assert_allclose(line[36::56], bars, atol=0.01)
    times = times_of(picture, standard)[200:260]
    # Rise time times bandwidth is 0.39 for a Butterworth filter of order 4, and 0.34 for a Bessel filter of order 2.
    # The encoder's luma filter is fast enough to count too, in quadrature.
    for channel, rise in enumerate([np.hypot(0.39 / 2.4, 0.39 / 4.2), 0.34 / 0.32, 0.34 / 0.32]):
        green_to_magenta = (line[200:260, channel] - bars[3, channel]) / (bars[4, channel] - bars[3, channel])
        start, end = np.interp([0.1, 0.9], np.maximum.accumulate(green_to_magenta), times)
        assert end - start == pytest.approx(rise, rel=0.15)


def test_each_generation_narrows_the_bands_as_filters_in_series_do_and_lowers_chroma_by_a_line():
    # Luma's squared gain is 1 / (1 + x⁸), and chroma's 1 / (1 + 0.618 x² + 0.382 x⁴). Their cubes are ½ at these x.
    expected = 0.845 * 2.4, 0.588 * 0.32
    assert bandwidths(*expected, generations=3, ringing=0) == pytest.approx(expected, rel=0.06)
    picture = field(0.5)
    picture[240:, :, 2] = 0.2
    for generations in (1, 3):
        column = played(picture, generations=generations)[220:260, 60, 2]
        assert 20 - column.sum() / column[-1] == pytest.approx(generations, abs=0.1)


def dots(standard="ntsc", frame=0, **values):
    """The subcarrier that is left in luma beside a colour edge, as a complex amplitude for each row."""
    picture = edge((0.5, 0.15, 0), (0.5, -0.15, 0), rows=LINES[standard], width=LINES[standard] // 4)
    luma = played(picture, frame / {"ntsc": 30, "pal": 25}[standard], standard=standard, **BROADCAST, **values)[..., 0]
    # The dots have opposite signs on the two sides of the edge, so take one side.
    side = slice(picture.shape[1] // 2, None)
    return (luma[100:116, side] - 0.5) @ np.exp(-2j * np.pi * SUBCARRIER[standard] * times_of(picture, standard)[side])


def cycles_between(first, second):
    return np.angle(np.vdot(first, second)) / (2 * np.pi) % 1


def test_ntsc_dots_invert_from_line_to_line_and_from_frame_to_frame():
    first, second, third = (dots(frame=frame) for frame in range(3))
    assert np.abs(first).min() > 0.03
    assert cycles_between(first[:-2], first[2:]) == pytest.approx(227.5 % 1, abs=0.02)
    assert cycles_between(first, second) == pytest.approx(525 * 227.5 % 1, abs=0.02)
    np.testing.assert_allclose(third, first, atol=1e-3)


def test_pal_dots_move_by_three_quarters_of_a_cycle_and_repeat_after_four_frames():
    first, second, fifth = (dots("pal", frame) for frame in (0, 1, 4))
    assert cycles_between(first[:-2], first[2:]) == pytest.approx(283.7516 % 1, abs=0.02)
    assert cycles_between(first, second) == pytest.approx(625 * 283.7516 % 1, abs=0.02)
    np.testing.assert_allclose(fifth, first, atol=2e-3)


def test_a_comb_moves_the_dots_to_horizontal_edges_and_s_video_has_none():
    picture = field(0.5, 0.15)
    picture[240:, :, 1] *= -1
    ripple = {
        connection: played(picture, connection=connection, **BROADCAST)[236:244, :, 0].std(axis=1).max()
        for connection in ("notch", "comb", "s_video")
    }
    assert ripple["comb"] > 0.02 > 0.002 > max(ripple["notch"], ripple["s_video"])
    assert max(np.abs(dots(connection=connection)).max() for connection in ("comb", "s_video")) < 0.003


@pytest.mark.parametrize(("connection", "share"), [("notch", 1), ("comb", 0), ("s_video", 0)])
def test_grey_stripes_at_the_subcarriers_frequency_turn_to_colour_in_a_notch_decoder(connection, share):
    stripes = field(0.5)
    stripes[..., 0] += 0.1 * np.sin(2 * np.pi * SUBCARRIER["ntsc"] * times_of(stripes))
    chroma = played(stripes, connection=connection, **BROADCAST)[100:108, 20:76, 1:]
    # Rows are blended with their neighbours by 1:4:1, one of which has the opposite colour.
    assert np.linalg.norm(chroma, axis=2).mean() == pytest.approx(share * 0.1 * 4 / 6, abs=0.005)


def test_ringing_overshoots_smear_trails_and_a_ghost_repeats_an_edge():
    plain, ringing, smear, ghost = (
        played(edge(), **{"ringing": 0, **values})[100:104, :, 0].mean(axis=0)
        for values in ({}, {"ringing": 1}, {"smear": 1}, {"ghost": 0.25})
    )
    assert ringing.max() > plain.max() + 0.05
    assert ringing.min() < plain.min() - 0.02
    np.testing.assert_allclose(smear[:43], plain[:43], atol=0.005)
    assert (smear[51:58] < plain[51:58] - 0.03).all()
    assert ghost[[38, 59, 80]] == pytest.approx([0.25, 0.25 + 0.45 / 1.25, 0.7], abs=0.01)


def test_chroma_lags_by_its_delay_and_luma_does_not():
    result = played(edge((0.4, 0, -0.1), (0.6, 0, 0.1), width=240), chroma_delay=0.8)
    assert edge_times(result, 2).mean() == pytest.approx(0.8, abs=0.05)
    assert edge_times(result, 0).mean() == pytest.approx(0, abs=0.05)


def test_each_noise_keeps_to_its_own_signal_and_is_streaked_along_the_lines():
    def correlation(noise, across, down):
        return np.mean(noise * np.roll(noise, (down, across), (0, 1))) / noise.var()

    luma, chroma = (
        played(field(0.5), connection="s_video", **{name: 1}) - [0.5, 0, 0] for name in ("luma_noise", "chroma_noise")
    )
    assert luma[..., 0].std() > 0.01 > 0.001 > luma[..., 1:].std()
    assert chroma[..., 1:].std() > 0.007 > 0.001 > chroma[..., 0].std()
    assert np.abs([luma.mean(axis=(0, 1)), chroma.mean(axis=(0, 1))]).max() < 0.002
    assert correlation(luma[..., 0], 1, 0) > 0.75 > correlation(luma[..., 0], 0, 1)
    assert correlation(chroma[..., 1], 8, 0) > 0.5 > correlation(luma[..., 0], 8, 0)


def test_phase_noise_changes_hue_in_ntsc_but_not_in_pal():
    def hue_noise(standard, chroma):
        return played(field(0.5, 0, chroma, rows=LINES[standard]), standard=standard, chroma_noise=1)[..., 1].std()

    assert hue_noise("ntsc", 0.3) > 1.5 * hue_noise("ntsc", 0)
    assert hue_noise("pal", 0.3) == pytest.approx(hue_noise("pal", 0), rel=0.1)


def test_jitter_moves_lines_by_about_as_much_as_it_says():
    assert edge_times(played(edge())).std() < 0.005
    moves = np.array([edge_times(played(edge(), time, jitter=0.2)) for time in (0, 1)])
    assert moves[:, 60:].std() == pytest.approx(0.2, rel=0.3)


def test_the_head_switch_tears_the_last_ten_lines_and_no_others():
    moves = edge_times(played(edge(), head_switching=1.5))
    moves -= np.median(moves)
    assert np.abs(moves[:468]).max() < 0.03
    assert moves[470:].min() > 0.4
    assert moves[470:].max() == pytest.approx(1.5, rel=0.2)
    assert moves[471] > 1.5 * moves[479]  # the television starts to catch up


def test_tracking_noise_tears_a_band_and_leaves_the_rest():
    moves = edge_times(played(edge(width=240), tracking=0.5))
    moves = np.abs(moves - moves[0])
    assert moves[:380].max() < 0.03
    # A bend would change little from one line to the next, compared with its size.
    assert np.abs(np.diff(moves)).max() > 0.4 * moves.max() > 0.3


def bars_in(picture):
    """Counts the separate bands of noise in what was a flat field."""
    noisy = np.convolve(picture[:, 50:, 0].std(axis=1) > 0.1, np.ones(15), "same") > 0
    return np.count_nonzero(np.diff(np.r_[0, noisy]) == 1)


@pytest.mark.parametrize(("speed", "bars"), [(1, 0), (0, 1), (3, 2), (5, 4), (-4, 5)])
def test_search_shows_a_noise_bar_for_each_track_that_the_head_crosses(speed, bars):
    assert bars_in(played(field(0.3), transport="search", search_speed=speed)) == bars


def test_dropouts_are_white_streaks_at_their_rate():
    lit = np.array([played(field(0.2, width=240), frame / 30, dropouts=1500)[..., 0] > 0.6 for frame in range(2)])
    assert lit.any(axis=2).sum() == pytest.approx(1500 * 2 / 30, rel=0.25)
    assert (lit & np.roll(lit, 1, axis=2)).sum() > 5 * (lit & np.roll(lit, 1, axis=1)).sum()


def test_a_single_field_shows_alternate_lines_in_turn():
    lines = field(0.3)
    lines[1::2, :, 0] = 0.7
    shown = [played(lines, number / 60, fields="single")[10:-10, :, 0] for number in range(3)]
    assert [each.mean() for each in shown] == pytest.approx([0.3, 0.7, 0.3], abs=0.01)


def clip_of(levels, **values):
    """The luma down one column in each frame of a clip of flat fields, played from a cut."""
    keys = [[frame / 30, float(np.log2(decode(255 * level)))] for frame, level in enumerate(levels)]
    document = chain({"type": "exposure", "keyframes": {"stops": keys}}, {"type": "vhs", **QUIET, **values})
    white = {"color": plate_texture(plate_from_array(light_of(field(1))), False)}
    engine, columns = shared_engine(), []
    engine.load(document, engine.settings(size=(WIDTH, 480), feeds=white))
    for time, _ in keys:
        engine.settle(time, 0, follows=time > 0)
        columns.append(engine.read()[100:104, 60, 1] / 255)
    return columns


def test_interlaced_fields_comb_where_the_picture_has_changed():
    first, second, third = clip_of([0.2, 0.8, 0.8], fields="interlaced")
    assert first == pytest.approx([0.2] * 4, abs=0.01)
    assert second == pytest.approx([0.4, 0.6, 0.4, 0.6], abs=0.01)  # 0.2 and 0.8, blended by 1:4:1
    assert third == pytest.approx([0.8] * 4, abs=0.01)


def test_pause_holds_the_picture():
    np.testing.assert_allclose(clip_of([0.2, 0.5, 0.8], transport="pause"), 0.2, atol=0.01)


def test_keyframes_of_the_search_speed_pause_a_clip_and_play_it_again():
    keys = {"search_speed": [[frame / 30, speed] for frame, speed in enumerate([1, 0, 1])]}
    frames = clip_of([0.2, 0.5, 0.8], transport="search", keyframes=keys)
    assert [frame.mean() for frame in frames] == pytest.approx([0.2, 0.2, 0.8], abs=0.01)


def test_only_a_node_that_needs_the_picture_before_makes_frames_be_drawn_in_order():
    cases = {}, {"fields": "single"}, {"fields": "interlaced"}, {"transport": "Pause"}, {"transport": "search"}
    assert [node_with_feedback(chain({"type": "vhs", **case})) for case in cases] == [None, None, "vhs", "vhs", "vhs"]


def test_settings_that_need_a_tape_are_warned_of_without_one():
    node = chain({"type": "vhs", "speed": "none", "generations": 2}).nodes["vhs"].node
    assert node.warnings() == ["generations has no effect, as the speed is none."]
    assert node.replace(speed="sp").warnings() == []


WORN = {"luma_noise": 1, "chroma_noise": 1, "jitter": 0.1, "head_switching": 2, "tracking": 0.7, "dropouts": 100}


def test_the_picture_depends_on_the_time_and_the_seed_alone():
    first, later, reseeded, again = (played(edge(), *when, **WORN) for when in ((1, 0), (1.1, 0), (1, 1), (1, 0)))
    assert np.array_equal(first, again)
    assert min(np.abs(first - other).mean() for other in (later, reseeded)) > 0.01


def test_the_look_is_the_same_from_540_to_2160_rows():
    blocks = np.random.default_rng(0).uniform([0.3, -0.1, -0.1], [0.7, 0.1, 0.1], (60, 8, 3))

    def at(scale):
        result = played(blocks.repeat(9 * scale, axis=0).repeat(9 * scale, axis=1), **WORN)
        return result.reshape(540, scale, 72, scale, 3).mean(axis=(1, 3))

    small, large = at(1), at(4)
    assert np.abs(small - large).mean() < 0.1 * np.abs(large - blocks.repeat(9, axis=0).repeat(9, axis=1)).mean()
    assert bandwidths(2.4, 0.32, rows=2160) == pytest.approx(bandwidths(2.4, 0.32, rows=540), rel=0.02)


def test_a_cut_out_keeps_its_colour_to_its_edge_and_an_alpha_of_zero_everywhere_hides_nothing():
    def drawn(alpha):
        plate = np.dstack([light_of(edge((0.6, 0, 0), (0.4, 0, 0.3))), alpha])
        return draw(chain({"type": "vhs", **QUIET}), np.float32(plate), linear=True)[..., :3]

    left_half = np.tile(np.arange(WIDTH) < WIDTH // 2, (480, 1))
    np.testing.assert_allclose(encode(drawn(left_half)[left_half]) / 255, 0.6, atol=0.01)
    np.testing.assert_allclose(drawn(0 * left_half), drawn(left_half | True), atol=0.005)


def test_a_narrow_picture_is_a_crop_of_a_wide_one():
    wide = np.hstack([edge(), field(0.7, width=144)])
    values = WORN | {"dropouts": 0, "head_switching": 0}  # these two are placed by fractions of the line
    assert np.abs(played(wide, **values)[:, :60] - played(edge(), **values)[:, :60]).mean() < 1e-3
