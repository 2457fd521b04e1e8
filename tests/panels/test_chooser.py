"""The search for a node finds it by what people call it."""

from pathlib import Path

import pytest
from qtpy.QtCore import QPoint, Qt
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QWidget

from frameloom.editor.session.catalog import Catalog
from frameloom.graph.nodes.node import node_types
from frameloom.panels.canvas.catalogue import options_for_presets, options_for_types
from frameloom.panels.chooser import Chooser, Option, matches
from frameloom.paths import WHOLE_FRAMES, shipped_presets


def catalogue(*, has_plate=False):
    nodes = options_for_types(node_types(), print, print, has_plate=has_plate)
    return nodes + options_for_presets(Catalog(Path("nowhere")).listings([]), print)


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("vhs", "vhs"),
        ("glow", "bloom"),
        ("noise", "grain"),
        ("timecode", "text"),
        ("glitch", "tape"),
        ("fog", "haze"),
        ("hdri", "daylight"),
        ("Watermarks", "overlay"),
        ("color wheel", "wheels"),
        ("lift gamma", "lift_gamma_gain"),
        ("scratch", "scratches"),
        ("found footage", "camcorder"),
    ],
)
def test_what_was_meant_comes_first(query, name):
    assert matches(query, catalogue())[0].name == name


def test_every_type_is_found_first_by_its_name_and_by_its_title():
    options = catalogue()
    for kind in node_types():
        assert matches(kind.type_name, options)[0].name == kind.type_name
        assert matches(kind.type_title(), options)[0].label == kind.type_title()


def test_names_rank_above_synonyms_in_their_order_and_those_above_descriptions():
    best_first = [
        Option("Glow", print),
        Option("a", print, synonyms=("glow", "shine")),
        Option("b", print, synonyms=("shine", "glow")),
        Option("c", print, synonyms=("glow",), is_secondary=True),
        Option("Glowworm", print),
        Option("d", print, synonyms=("red glow",)),
        Option("e", print, synonyms=("glow",), is_unlikely=True),
        Option("f", print, about="It glows."),
        Option("g", print, keywords="glow"),
    ]
    assert matches("glow", [Option("h", print), *best_first[::-1]]) == best_first


def test_on_a_plate_the_scene_nodes_come_last():
    of_scene = {kind.type_name for kind in node_types() if kind.traits.needs_scene}
    assert {option.name for option in matches("", catalogue(has_plate=True))[-len(of_scene) :]} == of_scene
    assert matches("light", catalogue(has_plate=True))[0].name not in of_scene


def test_only_presets_that_can_be_groups_are_listed_and_a_broken_one_does_no_harm(tmp_path):
    (tmp_path / "mine.toml").write_text("= [")
    options = options_for_presets(Catalog(tmp_path).listings([]), print)
    assert {option.name for option in options} == {"mine", *shipped_presets()} - set(WHOLE_FRAMES)


def test_headings_show_until_something_is_typed_and_cannot_be_chosen(qtbot):
    chosen, parent = [], QWidget()
    qtbot.addWidget(parent)
    options = [Option(name, lambda name=name: chosen.append(name), heading=name[0]) for name in ("a1", "a2", "b1")]
    chooser = Chooser(parent, "Pick…", options, QPoint())
    assert [row.cells[0] for row in chooser.results.rows] == ["a", "a1", "a2", "b", "b1"]
    chooser.query.setText("1")
    assert [row.cells[0] for row in chooser.results.rows] == ["a1", "b1"]
    chooser.query.clear()
    heading = chooser.results.visualItemRect(chooser.results.items()[0]).center()
    QTest.mouseClick(chooser.results.viewport(), Qt.MouseButton.LeftButton, pos=heading)
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(chooser.query, key)
    qtbot.waitUntil(lambda: chosen == ["b1"])
