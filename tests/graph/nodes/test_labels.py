"""The words and the sections that node types give the editor."""

import json

import pytest

from frameloom.cli.main import main
from frameloom.graph.nodes.labels import label_of, title_of
from frameloom.graph.nodes.mistakes import mistakes_in
from frameloom.graph.nodes.node import NODE_TYPES
from support.plugins import HEADER

LONGEST = 20  # characters that fit in a node's title bar, or beside a field
NUMBER = "a = param(1.0, range=(0, 1), doc='A.')"


def test_a_key_is_written_as_words():
    assert [label_of(key) for key in ("hdr_only", "edge_color", "flip_x")] == ["HDR only", "Edge colour", "Flip X"]
    assert [title_of(key) for key in ("depth_of_field", "to_srgb")] == ["Depth of Field", "To sRGB"]


def test_every_built_in_type_is_free_of_mistakes_and_has_keywords():
    for name, each in NODE_TYPES.items():
        keywords = each.traits.keywords
        assert list(mistakes_in(each, name, each.params)) == [], name
        assert keywords, name
        assert keywords == tuple(dict.fromkeys(map(str.lower, keywords))), name


def test_titles_and_labels_are_short_and_tell_things_apart():
    groups = [[each.type_title() for each in NODE_TYPES.values()]]
    for each in NODE_TYPES.values():
        groups.append([spec.labelled(name) for name, spec in each.params.items()])
        groups += [list(map(spec.choice_label, spec.choices)) for spec in each.params.values() if spec.kind == "choice"]
    for words in groups:
        assert [word for word in words if len(word) > LONGEST or words.count(word) > 1] == []


def test_a_0_that_means_no_limit_is_not_the_smallest_quality():
    rows = NODE_TYPES["probes"].params["lookup_rows"]
    assert (rows.cheaper_than(700), rows.cheaper_than(0)) == ((540, 270), (1080, 540, 270))


def test_the_command_gives_titles_keywords_and_labels(capsys):
    main(["nodes", "tone", "--json"])
    tone = json.loads(capsys.readouterr().out)
    assert (tone["title"], tone["keywords"][0], tone["params"][1]["label"]) == ("Tone Mapping", "tonemap", "Input gain")
    for form in ([], ["--markdown"]):
        main(["nodes", "tone", *form])
        printed = capsys.readouterr().out
        assert all(words in printed for words in ("Tone Mapping", "Keywords: tonemap, aces", "Input gain"))


@pytest.mark.parametrize(
    ("declaration", "cause"),
    [
        ("class B(PixelNode, keywords=('glow')): pass", 'write ("glow",).'),
        ("class B(PixelNode): a = choice('x', 'y', labels=('X',), doc='A.')", "one for each of its 2 choices"),
        ("class B(PixelNode): a = choice('x', 'y', labels='XY', doc='A.')", "one for each of its 2 choices"),
        (f"class B(PixelNode): {NUMBER}; sections = (section('S', 'b'),)", "'S' lists `b`, which is not a parameter"),
        (f"class B(PixelNode): {NUMBER}; sections = (section('S', 'a'), section('T', 'a'))", "in a section already"),
        (f"class B(PixelNode): {NUMBER}; sections = (section('S', 'a'))", "must be a tuple of sections"),
    ],
)
def test_a_plugin_is_told_of_a_mistake(plugins, declaration, cause):
    plugins.write("bad.py", HEADER + declaration)
    (failure,) = plugins.load()
    assert cause in failure
