"""What `render` puts in a video file, read back with av alone."""

import os
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from support.clips import NTSC, clicks_at, codes_in, flat, frames_of, heard_in, numbers_in, write_clip
from support.graphs import chain_text

CODECS = {
    "h264": ("a.mp4", "h264", "yuv420p"),
    "h265": ("a.mp4", "hevc", "yuv420p"),
    "prores": ("a.mov", "prores", "yuv422p10le"),
    "prores4444": ("a.mov", "prores", "yuv444p12le"),
    "vp9": ("a.webm", "vp9", "yuv420p"),
    "ffv1": ("a.mkv", "ffv1", "yuv444p"),
}


@pytest.fixture
def render(run):
    Path("none.toml").write_text(chain_text())
    return lambda line: run(f"render none.toml {line}")


@pytest.fixture(scope="module")
def phone(tmp_path_factory):
    """It clicks as frame 45 begins."""
    path, sound = tmp_path_factory.mktemp("clip") / "phone.mp4", clicks_at([45 / NTSC], 2.1)
    tags = {"colorspace": 1, "color_primaries": 1, "color_trc": 1, "metadata": {"timecode": "01:00:58;25"}}
    return write_clip(path, 60, rate=NTSC, sound=sound, **tags)


def tags_of(frame):
    return frame.colorspace, frame.color_range, frame.color_primaries, frame.color_trc


@pytest.mark.parametrize("codec", CODECS)
def test_a_trimmed_clip_has_its_frames_sound_tags_and_timecode(render, phone, codec):
    name, *expected = CODECS[codec]
    status, _, said = render(f"--plate {phone} -o {name} --codec {codec} --frames 41-50")
    assert (status, "warning" in said, numbers_in(name)) == (0, False, list(range(41, 51)))
    with av.open(name) as container:
        stream = container.streams.video[0]
        timecode = {key.lower(): value for key, value in stream.metadata.items()}["timecode"]
        assert [stream.codec_context.codec.canonical_name, stream.pix_fmt, timecode] == [*expected, "01:01:00;08"]
        assert stream.guessed_rate == NTSC
    assert tags_of(frames_of(name)[0]) == (1, 1, 1, 1)
    click, end = heard_in(name)
    assert click == pytest.approx(4 / NTSC, abs=1e-3 if name.endswith("webm") else 1e-4)  # Matroska counts milliseconds
    assert end == pytest.approx(10 / NTSC, abs=0.022 if codec in ("h264", "h265") else 1e-3)  # AAC fills its last block


def test_sound_stays_in_sync_with_a_picture_that_starts_late_and_at_another_rate(render):
    write_clip("a.mts", 20, stamps=[500 + 40 * n for n in range(20)], rate=25, sound=clicks_at([0.9], 1.5))
    assert heard_in("a.mts")[0] == pytest.approx(0.4, abs=1e-3)
    render("--plate a.mts -o a.mov --codec prores --fps 50 --frames 10-29")
    assert numbers_in("a.mov") == np.repeat(range(5, 15), 2).tolist()
    assert heard_in("a.mov") == pytest.approx((0.2, 0.4), abs=1e-4)


def test_what_is_dropped_is_said_unless_it_was_asked_for(render, phone):
    assert "the clip's sound or timecode" in render(f"--plate {phone} -o a.gif --frames 3-8")[2]
    assert numbers_in("a.gif") == list(range(3, 9))
    assert "the clip's sound or timecode" in render(f"--plate {phone} -o a.#.png --frames 0-1")[2]
    assert "warning" not in render(f"--plate {phone} -o a.mp4 --frames 0-1 --no-sound --fps 24000/1001")[2]
    with av.open("a.mp4") as container:
        assert (container.streams.audio, container.streams.video[0].average_rate) == ((), Fraction(24000, 1001))
    assert "transparency is lost" in render("--plate photo.png -o a.mp4 --frames 0")[2]


def test_an_animated_gif_is_a_clip_and_any_other_a_still(render, phone):
    render(f"--plate {phone} -o a.gif --frames 0-4 --fps 10")
    render("--plate a.gif -o a.mkv --codec ffv1")
    assert numbers_in("a.mkv") == [0, 3, 6, 9, 12]
    Image.new("P", (8, 8)).save("still.gif")
    assert "say which frames" in render("--plate still.gif -o a.mp4")[2]


@pytest.mark.parametrize("transfer", [16, 18])
def test_hdr_goes_through_with_its_code_values_and_its_tags(render, transfer):
    codes, tags = [641, 437, 603], {"colorspace": 9, "color_primaries": 9, "color_trc": transfer}
    write_clip("hdr.mkv", [flat("yuv420p10le", *codes)], "ffv1", "yuv420p10le", **tags)
    render("--plate hdr.mkv -o a.mkv --codec ffv1")
    (frame,) = frames_of("a.mkv")
    assert (codes_in(frame), tags_of(frame)) == (codes, (9, 1, 9, transfer))


def test_ten_bits_are_kept_where_they_can_be_and_rec_709_can_be_asked_for(render):
    white, tags = flat("yuv420p10le", 721, 512, 512), {"colorspace": 9, "color_primaries": 9, "color_trc": 18}
    write_clip("hlg.mkv", [white], "ffv1", "yuv420p10le", **tags)
    assert "has 10 bits, and is written in 8" in render("--plate hlg.mkv -o a.mp4")[2]
    for choice in ("--depth 10", "--codec h265"):
        assert "warning" not in render(f"--plate hlg.mkv -o a.mp4 {choice}")[2]
        assert codes_in(frames_of("a.mp4")[0]) == pytest.approx([721, 512, 512], abs=1)
    render("--plate hlg.mkv -o a.mov --codec prores --rec709")
    (frame,) = frames_of("a.mov")
    assert (codes_in(frame), tags_of(frame)) == ([940, 512, 512], (1, 1, 1, 1))


def test_alpha_is_kept_at_an_odd_size_and_ffv1_is_lossless(render, photo):
    Image.fromarray(photo[:19, :33]).save("odd.png")
    Image.new("RGBA", (33, 19), (200, 60, 30, 128)).save("half.png")
    render("--plate odd.png -o a.mkv --codec ffv1 --frames 0")
    assert np.array_equal(frames_of("a.mkv")[0].to_ndarray(format="rgba"), photo[:19, :33])
    for name, codec in (("a.mov", "prores4444"), ("a.webm", "vp9")):
        assert "warning" not in render(f"--plate half.png -o {name} --codec {codec} --frames 0")[2]
        render(f"--plate {name} -o back.png")
        assert np.abs(np.subtract(Image.open("back.png"), Image.open("half.png"), dtype=int)).max() <= 2


def test_an_odd_size_gives_the_h264_that_every_player_opens(render):
    Image.new("RGB", (33, 19), "white").save("odd.png")
    assert "extended to 34x20" in render("--plate odd.png -o a.mp4 --frames 0")[2]
    (frame,) = frames_of("a.mp4")
    assert (frame.format.name, frame.width, frame.height, codes_in(frame, 33, 19)) == (
        "yuv420p",
        34,
        20,
        [235, 128, 128],
    )


def test_an_anamorphic_clip_keeps_its_pixels_and_its_aspect(render):
    write_clip("wide.mp4", 3, sample_aspect_ratio=Fraction(4, 3))
    render("--plate wide.mp4 -o a.mp4")
    with av.open("a.mp4") as container:
        assert (container.streams.video[0].width, container.streams.video[0].sample_aspect_ratio) == (
            64,
            Fraction(4, 3),
        )
    assert numbers_in("a.mp4") == [0, 1, 2]
    assert ("square pixels" in render("--plate wide.mp4 -o a.webm")[2], frames_of("a.webm")[0].width) == (True, 85)


@pytest.mark.parametrize("output", ["a.mp4", "a.mp4 --codec h265", "a.mov --codec prores", "a.webm", "a.gif"])
def test_a_higher_quality_is_nearer_the_picture(render, photo, output):
    Image.fromarray(photo[..., 0]).save("grey.png")
    errors = []
    for quality in (10, 90):
        render(f"--plate grey.png --frames 0 --quality {quality} -o {output}")
        errors.append(
            np.abs(frames_of(output.split()[0])[0].to_ndarray(format="rgb24")[..., 1] - 1.0 * photo[..., 0]).mean()
        )
    assert errors[1] < 0.6 * errors[0]


def test_a_port_can_be_written_as_a_video(render):
    Image.new("RGB", (16, 16), (200, 30, 30)).save("red.png")
    render("--plate red.png -o a.mov --codec prores --frames 0 --port input.color")
    luma = 64 + 876 / 255 * np.dot([200, 30, 30], [0.2126, 0.7152, 0.0722])
    assert codes_in(frames_of("a.mov")[0])[0] == pytest.approx(luma, abs=1)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("-o a.mp4 --codec prores", "ProRes 422 is written as .mov or .mkv"),
        ("-o a.#.png --codec h264", "H.264 is written as"),
        ("-o a.mp4 --depth 16", "cannot have 16 bits"),
        ("-o a.#.png --depth 10", "8 or 16 bits"),
        ("-o a.mp4 --codec h265 --size 48x32", "64x16 or larger"),
        ("-o a.mp4 --quality 101", "100"),
        ("-o a.mp4 --resume", "only a sequence"),
    ],
)
def test_choices_that_do_not_go_together_are_refused(render, line, cause):
    status, _, said = render(f"--plate photo.png --frames 0 {line}")
    assert (status, cause in said, list(Path().glob("a.*"))) == (2, True, [])


def test_a_sequence_is_resumed_but_never_over_its_own_input(render, phone):
    render(f"--plate {phone} -o a.##.png --frames 0-5")
    whole = Path("a.03.png").read_bytes()
    Path("a.03.png").unlink()
    Path("a.04.png").write_bytes(b"")
    Path("a.01.png").write_bytes(b"left as it is")
    assert "4 of the 6 frames are already there" in render(f"--plate {phone} -o a.##.png --frames 0-5 --resume")[2]
    assert (Path("a.03.png").read_bytes(), Path("a.01.png").read_bytes()) == (whole, b"left as it is")
    assert "wrote" not in render(f"--plate {phone} -o a.##.png --frames 0-5 --resume")[2]
    assert "finished twice" in render("--plate a.##.png -o a.##.png --resume")[2]


def test_a_rate_that_drops_frames_or_strands_keys_is_warned_of(run, render, phone):
    assert "leaves out frames" in render(f"--plate {phone} -o a.####.png --frames 30-32 --set input.fps=24")[2]
    assert "warning" not in render(f"--plate {phone} -o b.png --set input.fps=29.97")[2]
    Path("keyed.toml").write_text(chain_text("exposure") + "[nodes.exposure.keyframes]\nstops = [[0.5, 1]]\n")
    said = [run(f"render keyed.toml --plate a.####.png -o b.####.png --fps {rate}")[2] for rate in (60, 24)]
    assert ["fall outside the sequence" in each for each in said] == [False, True]


def test_a_clip_is_closed_before_it_is_replaced(render, phone, monkeypatch):
    Path("own.mp4").write_bytes(phone.read_bytes())
    opened, move = [], Path.replace
    monkeypatch.setattr(av, "open", lambda *a, real=av.open, **k: opened.append(real(*a, **k)) or opened[-1])

    def as_on_windows(source, destination):
        if any(len(container.streams) for container in opened):
            raise PermissionError(13, "in use")
        return move(source, destination)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    assert render("--plate own.mp4 -o own.mp4 --frames 2-4")[0] == 0
    assert (numbers_in("own.mp4"), Path("own.original.mp4").read_bytes()) == ([2, 3, 4], phone.read_bytes())


@pytest.mark.skipif(os.name != "posix", reason="it limits the size of files")
@pytest.mark.parametrize("output", ["a.mp4", "a.mov --codec prores", "a.mkv --codec ffv1", "a.gif"])
def test_a_full_disk_leaves_the_earlier_file_whole(render, phone, output):
    import resource

    line, path = f"--plate {phone} --frames 0-9 -o {output}", Path(output.split()[0])
    render(line)
    before, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    for room in (len(before) // 2, len(before) - 1):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            status, _, said = render(line)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert (status, "cannot write" in said, path.read_bytes()) == (2, True, before)
    assert not list(Path().glob(".frameloom*"))
