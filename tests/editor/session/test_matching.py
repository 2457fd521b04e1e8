import numpy as np
import pytest
from PIL import Image

from frameloom.editor.session import edits
from frameloom.editor.session.appending import with_node_before
from frameloom.editor.session.matching import find_match, match_nodes, with_match
from frameloom.errors import FrameloomError
from frameloom.gpu.device import open_device
from frameloom.graph.document.grouping import grouped
from frameloom.graph.formats import presets
from frameloom.graph.nodes.ports import Socket
from frameloom.offline.match_grade import NEUTRAL, Grade
from support.graphs import chain, difference, draw

IDS = ["match_cdl", "match_mixer", "match_curves"]
SOME = Grade(NEUTRAL + np.random.default_rng(2).uniform(-0.12, 0.12, len(NEUTRAL))).within_limits()


def chain_of(document):
    """The ids of the nodes between the input and the output, in order."""
    names = ["output"]
    while names[0] != "input":
        names.insert(0, document.nodes[names[0]].inputs["color"].node)
    return names[1:-1]


def test_the_nodes_draw_what_the_fit_computes(photo):
    drawn = draw(with_match(chain(), SOME), photo[..., :3])[..., :3]
    assert difference(drawn, photo[..., :3]).mean() > 10
    assert difference(drawn, 255 * SOME(photo[..., :3] / 255)).max() < 1


def test_the_nodes_go_before_bars_and_captions():
    assert chain_of(with_match(chain("grain", "letterbox", "text"), SOME)) == ["grain", *IDS, "letterbox", "text"]


def test_matching_again_reuses_the_nodes_and_mends_what_was_done_to_them():
    matched = with_match(chain("vignette"), SOME)
    assert chain_of(matched) == ["vignette", *IDS]
    assert with_match(matched, SOME) == matched
    edited = edits.dissolved(with_node_before(matched, "grain", "grain", "output"), ["match_mixer"])
    edited = grouped(edited.with_bypass("match_curves", True), ["match_cdl", "match_curves"], "look")
    again = with_match(edited.with_values("match_cdl", space="log", path="/a.cc"), SOME)
    assert chain_of(again) == ["vignette", *IDS, "grain"]
    assert [again.nodes[name] for name in IDS] == [matched.nodes[name] for name in IDS]
    assert set(again.groups["look"].members) == set(IDS)
    unwired = matched.with_wire(Socket("vignette", "color"), Socket("output", "color"))
    assert chain_of(with_match(unwired, SOME)) == ["vignette", *IDS]


def test_another_node_of_the_same_name_is_left_alone():
    matched = with_match(with_match(chain({"type": "bw", "id": "match_cdl"}), SOME), SOME)
    assert (chain_of(matched)[:2], match_nodes(matched)["cdl"]) == (["match_cdl", "match_cdl_2"], "match_cdl_2")
    with pytest.raises(FrameloomError, match="no picture is wired"):
        with_match(matched.without_wire(Socket("output", "color")), SOME)


def test_the_output_matches_though_another_node_follows_the_match(samples, tmp_path):
    Image.open(samples / "plates" / "coffee.png").resize((36, 24)).save(tmp_path / "plate.png")
    look = chain({"type": "white_balance", "temperature": 4800}, {"type": "saturation", "amount": 0.7})
    followed = with_node_before(with_match(chain(), SOME), "exposure", "exposure", "output")
    look, followed = (presets.with_plate(each, tmp_path / "plate.png") for each in (look, followed))
    followed = followed.with_values("exposure", stops=0.5)
    match = find_match(followed, open_device(), look)
    wanted, before, after = (draw(each, size=(36, 24)) for each in (look, followed, with_match(followed, match.grade)))
    assert match.is_same_picture
    assert difference(before, wanted)[..., :3].mean() > 10
    assert difference(after, wanted)[..., :3].mean() < 1
