"""The [about] table: a preset's category and keywords."""

import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

import frameloom
from frameloom.editor.session.library import as_look, tried_on
from frameloom.editor.session.session import Session
from frameloom.editor.session.staging import in_frame_named
from frameloom.export.preset import export_preset
from frameloom.graph.document.changes import only_values_differ
from frameloom.graph.document.model import About
from frameloom.graph.formats import presets
from frameloom.graph.formats.saving import dumps
from frameloom.paths import WHOLE_FRAMES, shipped_presets
from support.graphs import chain, chain_text, changed, parse

TABLE = '\n[about]  # for the browser\ncategory = "Ours"\nkeywords = [\'vhs\', "home movie"]\n'
OURS = About("Ours", ("vhs", "home movie"))
TEXTS = {"graph": chain_text("sepia"), "table": "sepia = 0.5\n", "product": "[post]\nsepia = 0.5\n[window]\nwide = 1\n"}


@pytest.mark.parametrize("name", shipped_presets())
def test_a_shipped_preset_has_a_category_and_keywords(name):
    about = tomllib.loads(shipped_presets()[name].read_text("utf-8"))["about"]
    assert (about["category"] == "3D Rendering") == (name in WHOLE_FRAMES)
    assert len(set(about["keywords"])) == len(about["keywords"]) >= 4


@pytest.mark.parametrize("written", ['"vhs, home movie"', '" vhs;home  movie, "', '["vhs, home movie", "", "vhs"]'])
def test_keywords_may_be_typed_as_one_text(written):
    text = f"{chain_text()}[about]\nkeywords = {written}\n"
    preset = frameloom.loads(text)
    assert preset.about == About("", OURS.keywords)
    assert preset.dumps() == text


@pytest.mark.parametrize(
    ("head", "message"),
    [
        ('about = "A look"', "about: expected a table with category and keywords"),
        ("about.keywords = [1980]", "about.keywords: expected words in quotes.*found 1980"),
        ('about.category = ["Film", "Lens"]', "about.category: expected one name in quotes"),
        ('about.keyword = "vhs"', "about.keyword: unknown key.*keywords"),
        ("about.seed = 3", r"about.seed: unknown key. Move it above the \[about\] line"),
        ('keywords = "vhs"', r"keywords: unknown key. It belongs in an \[about\] table"),
    ],
)
def test_a_mistake_is_named_and_survives_saving(head, message):
    text = f"{head}\n{chain_text('sepia')}"
    with pytest.raises(frameloom.PresetError, match=message):
        frameloom.loads(text)
    assert dumps(changed(parse(text), sepia__amount=0.25), Path()).startswith(head)


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_it_is_kept_added_and_removed_by_saving(text):
    document = presets.checked(parse(text + TABLE))
    assert document.about == OURS
    assert TABLE in dumps(changed(document, sepia__amount=0.25), Path())
    assert parse(dumps(document.with_bypass("sepia", True), Path())).about == OURS  # a table becomes a graph
    assert tomllib.loads(dumps(replace(document, about=About()), Path())) == tomllib.loads(text)
    assert parse(dumps(replace(parse(text), about=OURS), Path())).about == OURS


def test_a_products_own_about_table_is_left_alone():
    theirs = '[about]\nversion = 2\ncategory = "Games"\n'
    document = presets.checked(parse(TEXTS["product"] + theirs))
    assert document.about == About()
    assert dumps(changed(document, sepia__amount=0.25), Path()).endswith(theirs)


def test_it_changes_no_graph_and_no_export():
    plain, described = parse(TEXTS["graph"]), parse(TEXTS["graph"] + TABLE)
    assert plain == described
    assert only_values_differ(plain, described)
    assert export_preset(plain) == export_preset(described)


def test_it_stays_with_its_own_file():
    mine = replace(presets.load("standard"), about=OURS)
    assert tried_on(mine, presets.load("vhs")).about == OURS
    assert tried_on(mine, presets.load("fast")).about == OURS
    assert in_frame_named(mine, "studio").about == OURS
    assert chain({"type": "group", "source": "vhs"}).about == About()
    assert as_look(presets.load("vhs"), "Mine").about == About()


def test_work_that_began_as_a_shipped_preset_does_not_claim_its_keywords(tmp_path):
    session, path = Session(), tmp_path / "job.toml"
    session.open(shipped_presets()["sepia"])
    for _ in range(2):
        session.save(path)
        assert "about" not in tomllib.loads(path.read_text())

    path.write_text(path.read_text() + TABLE)
    session.reload(session.changed_on_disk())
    session.apply(changed(session.document, sepia__amount=0.25))
    session.save(path)
    assert TABLE in path.read_text()
