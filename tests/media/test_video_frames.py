"""Which picture a clip's frame n is. No GPU is needed."""

import threading
from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frameloom.media.planes import planes_of_srgb
from frameloom.media.read_ahead import ReadAhead
from frameloom.media.video.cadence import cadence_of
from frameloom.media.video.decoder import shown_packets
from frameloom.media.video.frames import arrays_of, coding_of
from frameloom.media.video.index import MISSING
from frameloom.media.video.reader import VideoReader
from support.clips import NTSC, frames_of, numbered, write_clip

COUNT = 40
X264 = {"x264-params": "keyint=9:min-keyint=9:scenecut=0:bframes=3:b-adapt=0:open-gop=1"}
X265 = {"x265-params": "keyint=9:log-level=none", "preset": "ultrafast"}
MPEG = {"g": "9", "bf": "2", "sc_threshold": "1000000000"}
CLIPS = {
    **{f"h264.{suffix}": {"options": X264} for suffix in ("mp4", "mov", "mkv", "avi", "mts", "m2ts")},
    "h264.mxf": {"options": {"g": "9", "bf": "3"}, "rate": 25},
    "fragmented.mp4": {"options": X264, "muxer": {"movflags": "frag_keyframe+empty_moov"}},
    "intra_refresh.avi": {"options": {"x264-params": "keyint=9:intra-refresh=1"}},
    **{f"h265.{suffix}": {"codec": "libx265", "options": X265} for suffix in ("mp4", "mkv", "ts")},
    **{f"mpeg2.{suffix}": {"codec": "mpeg2video", "options": MPEG, "rate": 25} for suffix in ("mpg", "mxf", "ts")},
    "mpeg4.avi": {"codec": "mpeg4", "options": MPEG},
    "vp9.webm": {"codec": "libvpx-vp9", "options": {"g": "9", "deadline": "realtime"}},
    "prores.mov": {"codec": "prores", "pixels": "yuv422p10le"},
    "ffv1.mkv": {"codec": "ffv1", "options": {"g": "9"}},
    "animated.gif": {"codec": "gif", "pixels": "rgb8", "rate": 25},
}


def as_bytes(arrays):
    return b"".join(array.tobytes() for array in arrays)


def plainly_decoded(path):
    return [as_bytes(arrays_of(frame, coding_of(frame))[0]) for frame in frames_of(path)]


def check_any_order(path, expected):
    reader = VideoReader(path)
    assert len(reader.numbers) == len(expected)

    @settings(max_examples=3)
    @given(st.randoms(use_true_random=True))
    def check(random):
        for number in random.sample(reader.numbers, 8):
            assert as_bytes(reader.read(number, 64).arrays) == expected[number], number

    check()
    assert [as_bytes(reader.read(number, 64).arrays) for number in reader.numbers] == expected
    reader.close()
    return reader


@pytest.mark.parametrize("name", CLIPS)
def test_frames_in_any_order_are_those_of_a_plain_decode(tmp_path, name):
    path = write_clip(tmp_path / name, COUNT, **CLIPS[name])
    expected = plainly_decoded(path)
    assert len(set(expected)) == COUNT
    reader = check_any_order(path, expected)
    assert (reader.clip.clock.rate, reader.still(64).size) == (CLIPS[name].get("rate", 30), (64, 32))


def test_so_are_those_of_a_transport_stream_that_starts_mid_gop_or_is_spliced(tmp_path):
    data = write_clip(tmp_path / "a.ts", COUNT, options=X264).read_bytes()
    (tmp_path / "late.ts").write_bytes(data[188 * 12 :])
    (tmp_path / "twice.ts").write_bytes(data + write_clip(tmp_path / "b.ts", 12).read_bytes())
    counts = [
        len(check_any_order(path, plainly_decoded(path)).numbers)
        for path in (tmp_path / "late.ts", tmp_path / "twice.ts")
    ]
    assert 0 < counts[0] < COUNT == counts[1] - 12


def test_fields_are_deinterlaced_to_the_same_frame_however_it_is_reached(tmp_path):
    def woven(number):  # a bar that moves between the fields
        pixels = np.zeros((32, 64, 3), np.uint8)
        for field in (0, 1):
            pixels[field::2, (8 * number + 4 * field) % 56 :][:, :4] = 255
        return pixels

    options = {"x264-params": "keyint=9:tff=1", "crf": "10"}
    path = write_clip(tmp_path / "a.mts", [woven(number) for number in range(24)], options=options)
    reader = VideoReader(path)
    in_order = [reader.read(number, 64) for number in reader.numbers]
    check_any_order(path, [as_bytes(planes.arrays) for planes in in_order])
    combs = [np.abs(np.diff(planes.arrays[0][4:-4].astype(int), axis=0)).mean() for planes in in_order]
    assert max(combs) < 0.2 * np.abs(np.diff(woven(1).astype(int), axis=0)).mean()
    assert "interlaced" in in_order[0].layout.warnings[0]


@pytest.mark.parametrize("stamps", [[0, MISSING, 2, MISSING, 4, MISSING], [0, 1, 2, 3, 4, 5]])
def test_a_frame_whose_fields_are_two_packets_is_counted_once(stamps):
    packets = np.array([(stamp, 1) for stamp in stamps], [("pts", "i8"), ("is_shown", "i8")])
    assert shown_packets(packets, [0, 2]).tolist() == [0, 2, 4]


@given(
    st.sampled_from([Fraction(24), Fraction(25), NTSC, Fraction(30), 2 * NTSC]), st.integers(30, 2000), st.booleans()
)
@settings(max_examples=20)
def test_timestamps_that_jitter_give_each_frame_once(rate, count, is_declared):
    times = np.arange(count) / float(rate) + np.random.default_rng(count).uniform(-0.003, 0.003, count)
    cadence = cadence_of(times - times[0], rate if is_declared else Fraction(1000), 1 / 90_000)
    assert cadence.starts.tolist() == list(range(count))
    assert cadence.rate == (rate if is_declared else pytest.approx(float(rate), rel=0.011))


def test_a_rate_that_varies_shows_every_frame_at_its_own_time(tmp_path):
    stamps = [round(1000 * number / 30) for number in (*range(10), *range(10, 40, 3))]
    path = write_clip(tmp_path / "a.mkv", 20, stamps=stamps)
    reader, stored = VideoReader(path), plainly_decoded(path)
    frames = [reader.read(number, 64) for number in reader.numbers]
    assert [stored.index(as_bytes(frame.arrays)) for frame in frames] == [*range(10), *np.repeat(range(10, 20), 3)]
    assert (reader.clip.clock.rate, "rate varies" in frames[0].layout.warnings[0]) == (30, True)


@pytest.mark.parametrize("name", ["a.mkv", "a.mp4", "a.avi", "a.mts"])
def test_a_clip_that_is_cut_off_says_so_and_its_frames_are_right(tmp_path, name):
    noisy = [numbered(n) ^ np.random.default_rng(n).integers(0, 16, (32, 64, 3), np.uint8) for n in range(COUNT)]
    muxer = {"movflags": "faststart"} if name == "a.mp4" else None
    path = write_clip(tmp_path / name, noisy, options={"crf": "5", "bf": "0"}, muxer=muxer)
    whole, data = plainly_decoded(path), path.read_bytes()
    assert VideoReader(path).read(0, 64).layout.warnings == ()
    path.write_bytes(data[: len(data) * 2 // 3 | 1])
    reader = VideoReader(path)
    frames = [reader.read(number, 64) for number in reader.numbers]
    assert [as_bytes(frame.arrays) for frame in frames] == whole[: len(frames)]
    assert 15 < len(frames) < 30
    assert frames[-1].layout.warnings == (f"it is cut off, so only its first {len(frames)} frames are there.",)


def test_a_damaged_frame_is_stood_in_for_with_a_warning(tmp_path):
    path = write_clip(tmp_path / "a.mov", 5, "prores", "yuv422p10le")
    whole, data = plainly_decoded(path), bytearray(path.read_bytes())
    with av.open(str(path)) as container:
        start = container.streams.video[0].index_entries[2].pos
    data[start : start + 64] = bytes(64)
    path.write_bytes(data)
    frames = [VideoReader(path).read(number, 64) for number in range(5)]
    assert [whole.index(as_bytes(frame.arrays)) for frame in frames] == [0, 1, 1, 3, 4]
    assert ["damaged" in "".join(frame.layout.warnings) for frame in frames] == [False, False, True, False, False]


def test_frames_are_read_ahead_once_each_and_only_so_many_are_kept():
    read, got_ahead = [], threading.Event()

    def decode(number):
        read.append(number)
        if number == 9:
            got_ahead.set()
        return planes_of_srgb(np.full((1, 1, 4), number, np.uint8), False, ())

    cache = ReadAhead(decode, lambda _: None, range(200), 1, lambda: None)
    cache.get(0)
    assert read == [0]
    cache.get(1)
    assert got_ahead.wait(30)
    assert [cache.get(number).arrays[0][0, 0, 0] for number in (*range(2, 200), 190, 3)] == [*range(2, 200), 190, 3]
    assert read == [*range(200), 3]
