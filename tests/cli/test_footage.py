import sys
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from support.graphs import chain_text

COLORS = [(200, 30, 30), (30, 200, 30), (30, 30, 200), (128, 128, 128), (250, 250, 250), (5, 5, 5)]


@pytest.fixture
def shots(run):
    for number, color in enumerate(COLORS, 1001):
        Image.new("RGB", (32, 18), color).save(f"in.{number}.png")
    Path("none.toml").write_text(chain_text())


def colors_of(pattern):
    return [Image.open(path).getpixel((5, 5))[:3] for path in sorted(Path().glob(pattern))]


def test_frame_n_of_a_sequence_reads_file_n(run, shots):
    run("render none.toml --plate in.####.png -o out.####.png --frames 1002-1004 --fps 24")
    assert colors_of("out.*") == COLORS[1:4]
    run("render none.toml --plate in.####.png -o all.#.png")
    assert colors_of("all.*") == COLORS


def test_a_missing_frame_is_never_passed_over(run, shots):
    assert (
        "the plate has the frames 1001 to 1006"
        in run("render none.toml --plate in.####.png -o out.#.png --frames 0-3")[2]
    )
    Path("in.1003.png").unlink()
    status, _, errors = run("render none.toml --plate in.####.png -o out.mp4")
    assert (status, "in.1003.png" in errors) == (2, True)
    assert not list(Path().glob("out*")) + list(Path().glob(".frameloom*"))


def test_a_farm_gets_the_same_files_however_it_splits_the_frames(run, shots):
    Path("a.toml").write_text(
        chain_text("auto_exposure", "weave", "flicker", "tone", "dust", "scratches", "grain", "tape")
    )
    run("render a.toml --plate in.####.png -o whole.#.exr --seed 3")
    for frames in ("1005-1006", "1001", "1002-1004"):
        run(f"render a.toml --plate in.####.png -o split.#.exr --seed 3 --frames {frames}")
    whole, split = ([path.read_bytes() for path in sorted(Path().glob(f"{name}.*"))] for name in ("whole", "split"))
    assert whole == split
    assert len(set(whole)) == 6


@pytest.mark.parametrize("size", ["32x18", "33x19"])
def test_a_video_is_written_tagged_and_read_back_in_its_own_colours(run, shots, size):
    assert run(f"render none.toml --plate in.####.png -o clip.mp4 --fps 24 --size {size}")[0] == 0
    with av.open("clip.mp4") as container:
        stream = container.streams.video[0]
        assert (stream.frames, stream.average_rate, stream.codec_context.colorspace) == (6, 24, 1)
        luma = [int(frame.to_ndarray(format="yuv444p")[0, 5, 5]) for frame in container.decode(stream)]
    assert luma == pytest.approx(16 + 219 / 255 * np.array(COLORS) @ [0.2126, 0.7152, 0.0722], abs=2)
    run("render none.toml --plate clip.mp4 -o back.#.png --frames 4-5")
    run("render none.toml --plate clip.mp4 -o back.#.png --frames 0-3")
    assert np.abs(np.subtract(colors_of("back.*"), COLORS)).max() <= 4


def test_a_cut_off_video_is_a_clear_error(run, shots):
    run("render none.toml --plate in.####.png -o clip.mp4")
    Path("clip.mp4").write_bytes(Path("clip.mp4").read_bytes()[:600])
    status, _, errors = run("render none.toml --plate clip.mp4 -o a.png")
    assert (status, "cut off" in errors) == (2, True)


def test_a_sound_video_of_another_codec_or_container_is_unsupported(run, shots):
    run("render none.toml --plate in.####.png -o clip.mp4")
    Path("codec.mp4").write_bytes(Path("clip.mp4").read_bytes().replace(b"avc1", b"acme").replace(b"avcC", b"acmC"))
    with av.open("container.mp4", "w", format="yuv4mpegpipe") as container:
        stream = container.add_stream("wrapped_avframe", rate=25, width=16, height=16, pix_fmt="yuv420p")
        container.mux(stream.encode(av.VideoFrame(16, 16, "yuv420p")))
    for part in ("codec", "container"):
        status, _, errors = run(f"render none.toml --plate {part}.mp4 -o a.png")
        assert (status, f"{part} is unsupported" in errors, "cut off" in errors) == (2, True, False)


def test_without_av_the_error_says_what_to_install(run, shots, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    assert "frameloom[video]" in run("render none.toml --plate photo.png -o a.mp4 --frames 0-1")[2]


@pytest.mark.parametrize("name", ["look #3.png", "C# notes.png", "100%done.png"])
def test_a_hash_or_a_percent_sign_that_is_part_of_a_name_numbers_nothing(run, shots, name):
    assert run("render none.toml --plate in.####.png -o", name)[0] == 0
    assert [path.name for path in Path().glob(f"{name[0]}*")] == [name]


def test_such_a_name_can_still_have_a_place_for_numbers(run, shots):
    assert run("render none.toml --plate in.####.png --frames 1001-1002 -o", "look #3.png")[0] == 2
    run("render none.toml --plate in.####.png --frames 1001-1002 -o", "look.#### #3.png")
    assert sorted(path.name for path in Path().glob("look*")) == ["look.1001 #3.png", "look.1002 #3.png"]


def test_printf_names_number_frames_too(run, shots):
    assert run("render none.toml --plate in.%04d.png -o o.%05d.png")[0] == 0
    assert (colors_of("o.*"), Path("o.01001.png").exists()) == (COLORS, True)
    run("render none.toml --plate photo.png --time 2 --fps 24 -o still.%04d.png")
    assert [path.name for path in Path().glob("still*")] == ["still.0048.png"]
