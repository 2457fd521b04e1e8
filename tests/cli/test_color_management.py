"""What an export holds, and is tagged as, once a finish manages colour."""

import numpy as np
import pytest

from frameloom.cli.main import main
from frameloom.graph.document.validate import find_warnings
from frameloom.media.cube import parse_cube
from support.clips import codes_in, flat, frames_of, write_clip
from support.color_management import FORWARD, SLOG3, WORKING, on_cpu
from support.graphs import chain, chain_text, encode

PLAIN = "Un-tone-mapped"


def exported(folder, nodes, *options):
    """The one frame that a finish makes of a flat clip of HLG's tags, which holds S-Log3."""
    tags = {"color_range": "pc", "colorspace": "bt709", "color_primaries": "bt2020", "color_trc": "arib-std-b67"}
    clip = write_clip(folder / "log.mkv", [flat("yuv444p10le", 500, 512, 512)], "ffv1", "yuv444p10le", options=tags)
    (folder / "p.toml").write_text(chain_text(*nodes))
    options = "--plate", str(clip), "--set", f"input.color_space={SLOG3}", "--codec", "ffv1", *options
    assert main(["render", str(folder / "p.toml"), *options, "-o", str(folder / "out.mkv")]) == 0
    return frames_of(folder / "out.mkv")[0]


@pytest.mark.parametrize(
    ("display", "tags"),
    [
        ("Rec.1886 Rec.709 - Display", (1, 1, 1)),
        ("Display P3 - Display", (12, 13, 1)),
        ("Rec.2100-PQ - Display", (9, 16, 9)),
    ],
)
def test_a_video_holds_a_displays_code_values_under_its_tags(tmp_path, capsys, display, tags):
    frame = exported(tmp_path, [{"type": "ocio", "display": display, "view": PLAIN}], "--rec709")
    assert (frame.color_primaries, frame.color_trc, frame.colorspace) == tags
    level = on_cpu([[500 / 1023] * 3], SLOG3, display, PLAIN, FORWARD)[0, 1]
    assert codes_in(frame) == pytest.approx([64 + 876 * level, 512, 512], abs=0.7)
    assert ("is not converted to Rec. 709" in capsys.readouterr().err) == (tags != (1, 1, 1))


def test_a_later_conversion_back_to_light_takes_the_displays_tags_off(tmp_path):
    there = {"type": "ocio", "display": "Rec.2100-PQ - Display", "view": PLAIN}
    frame = exported(tmp_path, [there, {**there, "id": "back", "inverse": True}])
    assert (frame.color_primaries, frame.color_trc, frame.colorspace) == (1, 1, 1)


def test_a_lut_of_a_log_finish_takes_the_cameras_code_values_and_holds_its_tone_mapping(tmp_path):
    (tmp_path / "p.toml").write_text(chain_text({"type": "tone", "hdr_only": True, "curve": "neutral"}))
    options = ["--set", f"input.color_space={SLOG3}", "--lut-size", "5", "-o", str(tmp_path / "look.cube")]
    assert main(["export", str(tmp_path / "p.toml"), *options]) == 0
    text = (tmp_path / "look.cube").read_text()
    assert f"Takes {SLOG3}, and gives" in text
    # Below its knee, Khronos PBR Neutral only subtracts 0.04.
    wanted = encode(on_cpu(np.full((1, 3), 0.5), SLOG3, WORKING)[0] - 0.04) / 255
    assert parse_cube(text, "look").lattice.values[2, 2, 2] == pytest.approx(wanted, abs=1e-3)


def test_tone_mapping_twice_is_warned_of_but_encoding_after_tone_mapping_is_not():
    assert [each.node for each in find_warnings(chain("tone", "ocio"))] == ["ocio"]
    assert [each.node for each in find_warnings(chain("ocio", "tone"))] == ["tone"]
    assert find_warnings(chain("tone", {"type": "ocio", "view": "Un-tone-mapped"})) == []
    assert find_warnings(chain({"type": "ocio", "inverse": True}, "tone")) == []
    for nodes in (["ocio", {"type": "tone", "hdr_only": True}], [{"type": "tone", "hdr_only": True}, "ocio"]):
        assert find_warnings(chain(*nodes, "sepia")) == []
