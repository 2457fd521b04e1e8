"""Listing presets, finding them, and the order in which their thumbnails are rendered."""

from pathlib import Path

import pytest

from frameloom.editor.session import catalog
from frameloom.editor.session.catalog import Catalog
from frameloom.editor.session.library import Backlog
from frameloom.editor.session.preset_search import search
from frameloom.graph.formats import presets
from frameloom.paths import shipped_presets
from support.graphs import chain_text


def found(query):
    return [listing.path.stem for listing in search(query, Catalog(Path("absent")).listings([]))]


def own(folder, *others):
    return {each.path.stem: each for each in Catalog(folder).listings(others) if not each.is_shipped}


@pytest.mark.parametrize(
    ("query", "first", "others"),
    [
        ("vhs", "vhs", {"camcorder", "tape_rewind"}),
        ("glow", "neon", {"crt", "film"}),
        ("noise", "film", {"vhs", "paper_grain"}),
        ("glitches", "tape_forward", {"tape_rewind", "vhs"}),
        ("timecode", "camcorder", set()),
        ("time code", "camcorder", set()),
        ("Cartoons", "cel", {"comic", "rubber_hose"}),
        ("black & white", "bw", {"noir", "one_bit"}),
        ("B&W", "bw", {"noir"}),
        ("grayscale", "bw", set()),
        ("watercolou", "watercolor", set()),
        ("color ramps", "gradient_map", set()),
        ("posterise", "posterize", set()),
        ("movies", "film", {"camcorder"}),
        ("a 1980's look", "vhs", {"crt"}),
        ("tiltshift", "tilt_shift", set()),
        ("tape_rewind", "tape_rewind", set()),
        ("aerial", "broadcast", set()),
    ],
)
def test_a_search_gives_what_was_meant(query, first, others):
    assert found(query)[0] == first
    assert others <= set(found(query))


@pytest.mark.parametrize("query", ["zebra", "vhs watercolor", "(*"])
def test_every_word_has_to_match(query):
    assert found(query) == []


def test_a_shipped_presets_head_says_what_the_whole_file_does(tmp_path):
    listings = {listing.path.stem: listing for listing in Catalog(tmp_path).listings([])}
    for name in ("vhs", "studio"):
        assert (listings[name].name, listings[name].about) == (presets.load(name).name, presets.load(name).about)
    assert (listings["vhs"].kind, listings["studio"].kind) == ("look", "frame")


def test_a_recent_job_is_not_listed(tmp_path):
    standard = shipped_presets()["standard"].read_text("utf-8")
    texts = {
        "look": chain_text("sepia"),
        "table": "sepia = 0.5\n",
        "frame": standard,
        "group": '[ports]\noutputs = { color = "bw.color" }\n[nodes.bw]\ntype = "bw"\n',
        "on_a_model": chain_text() + '[frame.scene]\nsource = "a.glb"\n',
        "on_a_plate": '[nodes.input]\ntype = "input"\nplate = "a.png"\n',
        "table_on_a_plate": 'sepia = 0.5\n[frameloom]\nplate = "a.png"\n',
        "staged": '[nodes.scene]\ntype = "scene"\nsource = "a.glb"\n',
    }
    for name, text in texts.items():
        (tmp_path / f"{name}.toml").write_text(text, "utf-8")
    listed = own(tmp_path / "mine", *tmp_path.iterdir(), tmp_path / "gone.toml")
    kinds = {each.name: each.kind for each in listed.values()}
    assert kinds == {"look": "look", "table": "look", "frame": "frame", "group": "group"}
    assert own(tmp_path).keys() == texts.keys()  # whatever the user put among their presets is meant as one


def test_a_file_is_read_once_for_each_version(tmp_path, monkeypatch):
    path, files, reads = tmp_path / "a.toml", Catalog(tmp_path), []
    files.listings([])
    monkeypatch.setattr(catalog, "read_text", lambda path: reads.append(path) or path.read_text("utf-8"))
    path.write_text(f'\ufeff# Warm.\nname = "Dusk"\n{chain_text()}[about]\nkeywords = "sunset"\n', "utf-8")
    first = files.listings([])[0]
    assert (first.name, first.summary, first.about.keywords) == ("Dusk", "Warm.", ("sunset",))
    assert (files.listings([])[0], reads) == (first, [path])
    path.write_text("[[")
    assert files.listings([])[0].name == "a"


def test_thumbnails_can_be_reordered_while_they_are_rendered():
    a, b, c, d = map(Path, "abcd")
    backlog = Backlog([a, b, c, d])
    rendered = iter(backlog)
    assert next(rendered) == backlog.current == a
    backlog.put_first([d, a, c])
    assert list(rendered) == [d, c, b]
