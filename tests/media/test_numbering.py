"""Finding the sequence that a file is a frame of."""

from pathlib import Path

import pytest

from frameloom.media.numbering import Numbering


@pytest.mark.parametrize(
    ("names", "pattern", "numbers"),
    [
        ("a.1000.exr a.0999.exr a.1001.exr a.1002.png b.1003.exr", "a.####.exr", [999, 1000, 1001]),
        ("f10.png f9.png f100.png", "f%01d.png", [9, 10, 100]),
        ("s_01_v2.png s_02_v2.png s_03_v2.png s_01_v1.png", "s_##_v2.png", [1, 2, 3]),
        ("a.01.png a.02.png a.001.png a.002.png a.003.png", "a.##.png", [1, 2]),
        ("take#01.png take#02.png", "take#%02d.png", [1, 2]),
        ("1.jp2 2.jp2 1.jp3", "%01d.jp2", [1, 2]),
    ],
)
def test_a_frame_leads_to_its_sequence(names, pattern, numbers):
    found = Numbering.around(Path(names.split()[0]), names.split())
    assert (found.pattern, found.numbers_in(names.split())) == (Path(pattern), numbers)


@pytest.mark.parametrize("names", ["a.png b.png", "a1.png a2.jpg", "20260101120000.png 20260101120001.png"])
def test_other_files_are_no_sequence(names):
    assert Numbering.around(Path(names.split()[0]), names.split()) is None
