import subprocess
import sys

import numpy as np
import PyOpenColorIO as ocio  # noqa: N813
import pytest

from frameloom.errors import FrameloomError
from frameloom.graph.document.validate import find_warnings
from frameloom.graph.nodes.ports import Socket
from frameloom.media.cdl import Correction, format_xml
from frameloom.media.color import linear_to_log, linear_to_srgb
from support.graphs import chain, plan_of, plate_feed, through

GRADE = {"slope": [1.25, 0.9, 0.7], "offset": [-0.08, 0.02, 0.1], "power": [0.8, 1.1, 1.6], "saturation": 1.4}
LEVELS = [-0.1, 0, 0.001, 0.01, 0.05, 0.18, 0.4, 0.7, 1, 1.5, 4, 12]
COLORS = np.float32(np.meshgrid(LEVELS, LEVELS, LEVELS)).reshape(3, 36, 48).transpose(1, 2, 0)
ENCODINGS = {"srgb": linear_to_srgb, "linear": np.copy, "log": linear_to_log}


@pytest.fixture
def reel(tmp_path):
    corrections = {"day": Correction(saturation=0), "night": Correction(**GRADE), "wild": Correction(saturation=500)}
    (tmp_path / "reel.ccc").write_text(format_xml(".ccc", corrections, dict.fromkeys(corrections, "")))
    return str(tmp_path / "reel.ccc")


@pytest.mark.parametrize("space", ENCODINGS)
@pytest.mark.parametrize(("style", "theirs"), [("clamp", ocio.CDL_ASC), ("no_clamp", ocio.CDL_NO_CLAMP)])
def test_it_matches_opencolorio(space, style, theirs):
    transform = ocio.CDLTransform(GRADE["slope"], GRADE["offset"], GRADE["power"], GRADE["saturation"])
    transform.setStyle(theirs)
    expected = np.ascontiguousarray(ENCODINGS[space](COLORS), np.float32)
    processor = ocio.Config.CreateRaw().getProcessor(transform)
    processor.getOptimizedCPUProcessor(ocio.OPTIMIZATION_NONE).applyRGB(expected)
    result = through("cdl", COLORS, {**GRADE, "space": space, "style": style})
    assert ENCODINGS[space](result) == pytest.approx(expected, rel=1e-4, abs=1e-4)


def test_a_files_correction_takes_the_place_of_the_sliders(reel):
    values = {"path": reel, "correction_id": "night", "saturation": 0.1}
    assert through("cdl", COLORS, values) == pytest.approx(through("cdl", COLORS, GRADE), rel=1e-4, abs=1e-5)
    assert "the sliders do nothing" in str(find_warnings(chain({"type": "cdl", **values}))[0])


def test_it_fuses_offers_the_ids_and_says_which_it_took(reel):
    plan = plan_of(chain("exposure", {"type": "cdl", "path": reel}, "bw"), feeds=plate_feed())
    assert [step.nodes for step in plan.passes] == [("exposure", "cdl", "bw", "output")]
    assert plan.hints.options[Socket("cdl", "correction_id")] == ("day", "night", "wild")
    assert "3 corrections and no id is chosen, so the first, 'day', is used" in plan.hints.warnings[0]
    assert "saturation 0" in plan.hints.reports["cdl"]


@pytest.mark.parametrize(
    ("name", "cause"), [("nigth", "Did you mean 'night'"), ("wild", "saturation: 500.0 is outside")]
)
def test_a_correction_that_cannot_be_used_is_refused(reel, name, cause):
    with pytest.raises(FrameloomError, match=cause):
        plan_of(chain({"type": "cdl", "path": reel, "correction_id": name}), feeds=plate_feed())


def test_reading_a_file_needs_no_opencolorio(reel):
    code = (
        "import sys, frameloom.passes.post.grade.cdl as cdl;"
        "print(cdl.Cdl(path=sys.argv[1]).correction().saturation, 'PyOpenColorIO' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, reel], text=True).split() == ["0.0", "False"]
