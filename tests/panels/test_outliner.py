"""Choosing objects in the picture and in the outliner, editing their materials and hiding them."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from qtpy.QtCore import QPoint, Qt
from qtpy.QtTest import QTest

from frameloom.editor.session.selected_object import Chosen
from frameloom.editor.session.splicing import with_scene_edit
from frameloom.graph.formats import presets
from frameloom.media.writing import write_image
from frameloom.panels import theme
from frameloom.panels.exporting import proposed_stem
from frameloom.panels.outliner.tree import Place
from frameloom.scene.model import SceneObject
from frameloom.scene.outline import Outline
from support.editor import CONTROL, LEFT, NONE, SHIFT, SMALL, answering, drag
from support.graphs import frame
from support.models import Model, surface

LACQUER = "<b>Lacquer, red"


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    """A lid in the middle, and a knob of the same material in its group. It has a camera and a variant."""
    model = Model()
    mesh = model.mesh(surface([1, 0, 0], roughness=0.25, name=LACQUER))
    mapping = {"material": model.add("materials", surface(name="Chalk")), "variants": [0]}
    model.json["meshes"][0]["primitives"][0]["extensions"] = {"KHR_materials_variants": {"mappings": [mapping]}}
    model.json["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "White"}]}}
    parts = (("Lid", 0), ("Knob", 1))
    children = [
        model.add("nodes", {"mesh": mesh, "name": n, "translation": [x, 0, 0], "scale": [0.3] * 3}) for n, x in parts
    ]
    model.node(name="Box", children=children).head_on().json["nodes"][-1]["name"] = "Front"
    return model.write(tmp_path_factory.mktemp("box") / "box.gltf")


@pytest.fixture
def opened(open_editor, box):
    editor = open_editor(presets.with_scene(presets.load("minimal"), box), picture=SMALL)
    editor.settle()
    return editor


def click(editor, section, name, *, eye=False):
    tree = editor.window.outliner.tree
    index = tree.index_of(Place(section, name))
    QTest.mouseClick(tree.viewport(), LEFT, NONE, (tree.eye_of if eye else tree.visualRect)(index).center())
    editor.settle()


def test_a_click_shows_the_material_and_only_an_edit_makes_its_node(opened):
    editor, session, inspector = opened, opened.session, opened.window.inspector
    before, middle = session.document, editor.picture.rect().center()
    QTest.mouseClick(editor.picture, LEFT, pos=middle)
    editor.settle()
    assert session.selected_object.chosen == Chosen("Lid", LACQUER)
    assert (editor.number("roughness").value, inspector.captions["roughness"].changed) == (0.25, False)
    assert session.document is before
    assert not session.can_undo

    field = editor.number("roughness")
    drag(field, QPoint(10, 5), QPoint(40, 5))
    (node_id,) = session.selection
    assert editor.nodes[node_id].values == {"name": f'"{LACQUER}"', "roughness": field.value}
    assert field is editor.number("roughness")
    assert field.value > 0.25
    editor.type_into("metallic", "0.0")
    assert inspector.captions["metallic"].changed
    assert editor.window.outliner.looks_of(Place("Materials", LACQUER)).is_marked

    editor.settle()
    QTest.mouseClick(inspector.captions["roughness"].reset, LEFT)
    assert "roughness" not in editor.nodes[node_id].values
    assert editor.number("roughness").value == 0.25
    session.select(["tone"])
    assert (session.selected_object.chosen, editor.picture.mark) == (None, None)
    assert not editor.window.outliner.tree.selectedIndexes()
    click(editor, "Objects", "Knob")
    assert session.selection == (node_id,)
    editor.window.objects.edit_alone.trigger()
    editor.settle()
    QTest.mouseClick(inspector.captions["roughness"].key, LEFT)
    alone = editor.nodes[session.selection[0]].values
    assert (alone["objects"], alone["keyframes"]) == ("Knob", {"roughness": [[0, 0.25]]})
    for _ in range(4):
        editor.press(Qt.Key.Key_Z, CONTROL)
    assert session.document is before


def test_the_outliner_is_in_view_and_marks_hides_and_switches(opened):
    editor, session, outliner = opened, opened.session, opened.window.outliner
    assert not outliner.visibleRegion().isEmpty()
    assert outliner.looks_of(Place("Materials", LACQUER)).swatch.name() == "#ff0000"

    def marked_columns():
        is_line = (editor.on_screen() == np.frombuffer(bytes.fromhex(theme.ACCENT[1:]), np.uint8)).all(axis=2)
        return np.flatnonzero(is_line.any(axis=0))[[0, -1]].tolist() if is_line.any() else []

    click(editor, "Objects", "Lid")
    assert marked_columns() == pytest.approx([64 - 12, 64 + 11], abs=1)  # 0.3 of the 36 pixels to a metre
    click(editor, "Objects", "Box")
    assert marked_columns() == pytest.approx([64 - 12, 100 + 11], abs=1)
    QTest.keyClick(editor.picture, Qt.Key.Key_Escape)
    assert (marked_columns(), session.modified) == ([], False)

    lid = editor.preview.pixels[36, 64].copy()
    click(editor, "Objects", "Box", eye=True)
    assert editor.nodes["hide"].values == {"objects": "Box"}
    assert (editor.preview.pixels[36, 64] != lid).any()
    click(editor, "Objects", "Lid", eye=True)
    assert editor.nodes["hide"].values == {"objects": "Knob"}
    assert (editor.preview.pixels[36, 64] == lid).all()

    click(editor, "Cameras", "Front")
    click(editor, "Variants", "White")
    assert (editor.nodes["camera"].node.name, editor.nodes["scene"].node.variant) == ("Front", "White")
    assert list(outliner.outline.materials) == ["Chalk"]

    camera, heading = editor.nodes["camera"], editor.nodes["daylight"].node.heading
    drag(editor.picture, QPoint(10, 30), QPoint(42, 30), modifiers=CONTROL | SHIFT)
    assert editor.nodes["daylight"].node.heading == pytest.approx(heading + 90, abs=0.5)
    assert editor.nodes["camera"] == camera


def test_the_filter_finds_one_of_ten_thousand_objects_however_deep(editor):
    outliner, tree = editor.window.outliner, editor.window.outliner.tree
    editor.window.show_panel("Outliner")
    objects = (SceneObject(f"Bolt {row}", row - 1 if 0 < row < 5000 else None, "mesh") for row in range(10_000))
    outliner.show_outline(Outline(tuple(objects), version=1))
    QTest.keyClicks(outliner.filter, "T 4999")
    assert not tree.visualRect(tree.index_of(Place("Objects", "Bolt 4999"))).isEmpty()
    assert not tree.index_of(Place("Objects", "Bolt 9999")).isValid()


def test_a_layout_from_release_0_1_gains_the_outliner_behind_its_own_front_tab(open_editor, tmp_path, box):
    (tmp_path / "home").mkdir()
    shutil.copy(Path(__file__).parents[1] / "released/0.1/settings/window.ini", tmp_path / "home")
    editor = open_editor(frame(), rendering=False)
    window = editor.window
    assert window.docks["Outliner"] in window.tabifiedDockWidgets(window.docks["Presets"])
    assert (window.browser.visibleRegion().isEmpty(), window.outliner.visibleRegion().isEmpty()) == (False, True)
    editor.drop(box)
    assert not window.outliner.visibleRegion().isEmpty()


def test_another_frame_keeps_the_scenes_edits(editor):
    edited, node_id = with_scene_edit(editor.session.document, "material", name="oak", roughness=0.5)
    editor.session.apply(edited.with_bypass(node_id, True))
    editor.command("Stage Studio")
    editor.command("Transparent Backdrop")
    assert editor.nodes["backdrop"].node.transparent
    assert (editor.nodes[node_id].values, editor.nodes[node_id].bypass) == (edited.nodes[node_id].values, True)
    assert editor.nodes["visibility"].inputs["scene"].node == node_id


def test_a_draft_goes_with_its_scene(editor, box):
    session, window = editor.session, editor.window
    for leave in (
        lambda: session.adopt(frame(), None),
        lambda: editor.drop(box),
        lambda: session.select(["tone"]),
        lambda: session.apply(session.document.without_nodes(["scene"])),
    ):
        window.objects.choose(Chosen("Lid", "oak"))
        assert "roughness" in window.inspector.fields
        leave()
        assert "roughness" not in window.inspector.fields
    window.objects.choose(Chosen("Lid", "oak"))
    assert "draws no scene" in window.statusBar().currentMessage()


def test_a_material_shows_no_value_until_the_renderer_has_reported_it(editor):
    editor.window.objects.choose(Chosen("Lid", "oak"))
    inspector, number = editor.window.inspector, editor.number("roughness")
    field = inspector.fields["roughness"]
    assert field.childAt(number.geometry().center()).text() == "…"
    assert (number.isEnabled(), inspector.captions["roughness"].key.isEnabled()) == (False, False)
    assert inspector.fields["name"].isEnabled()


def test_a_skeleton_comes_last_folded_and_without_eyes(editor):
    outliner, tree = editor.window.outliner, editor.window.outliner.tree
    editor.window.show_panel("Outliner")
    rows = ("hip", None, "group"), ("tail", 0, "group"), ("hand", None, "group"), ("sword", 2, "mesh")
    outliner.show_outline(Outline(tuple(SceneObject(*row) for row in rows), version=1))
    hip, tail, hand, sword = (Place("Objects", row[0]) for row in rows)
    assert [outliner.looks_of(each).is_visible for each in (hip, tail, hand, sword)] == [None, None, True, True]
    assert [tree.index_of(each).row() for each in (hand, hip)] == [0, 1]
    assert [tree.isExpanded(tree.index_of(each)) for each in (hand, hip)] == [True, False]
    assert [tree.index_of(each).parent().data() for each in (tail, sword)] == ["hip", "hand"]


def test_the_stage_is_listed_and_the_scene_menu_changes_its_environment(open_editor, tmp_path):
    editor = open_editor(presets.load("studio"), rendering=False)
    session, outliner, tree = editor.session, editor.window.outliner, editor.window.outliner.tree
    editor.window.show_panel("Outliner")
    click(editor, "Stage", "Ground", eye=True)
    click(editor, "Stage", "Environment: studio softboxes", eye=True)
    click(editor, "Stage", "Camera")
    assert (editor.nodes["ground"].bypass, editor.nodes["daylight"].bypass) == (True, True)
    assert (session.selection, outliner.looks_of(Place("Stage", "Camera")).is_visible) == (("camera",), None)

    panorama = tmp_path / "a long walk on the beach at noon, by the old pier.exr"
    write_image(panorama, np.ones((2, 4, 4), np.float32))
    with answering(panorama):
        editor.command("Choose a Panorama")
    assert (session.selection, editor.nodes["daylight"].bypass) == (("daylight",), False)
    assert tree.currentIndex().data() == f"Environment: {panorama.name}"
    button = editor.window.inspector.fields["environment"].button
    button.resize(120, 20)
    start, _, end = button.shown_text().partition("…")
    assert (start[:2], end[-4:]) == ("a ", ".exr")
    for entry, value in (("Physical Sky", ""), ("Studio Softboxes", "studio")):
        editor.command(entry)
        assert editor.nodes["daylight"].node.environment == value


def test_another_model_replaces_work_on_one_only_when_asked_to(open_editor, box, tmp_path):
    editor = open_editor(presets.load("studio"), rendering=False)
    session, files, fox = editor.session, editor.window.files, Path(shutil.copy(box, tmp_path / "Fox.gltf"))
    files.open(fox)
    files.open(box)  # nothing is lost yet, so nothing is asked
    assert proposed_stem(session) == Path("box")
    session.apply(with_scene_edit(session.document, "light", "rim")[0])
    work = session.document
    for answers in (["Cancel"], ["Return", "Cancel"]):
        with answering(*answers):
            files.open(fox)
        assert session.document is work

    with answering("No"):
        files.open(fox)
    assert (editor.nodes["scene"].files, "rim" in editor.nodes) == ((str(fox),), True)
    with answering("Return", "Save", tmp_path / "fox.toml"):
        files.open(box)
    assert (editor.nodes["scene"].files, "rim" in editor.nodes, session.path) == ((str(box),), False, None)
    assert "rim" in presets.load(tmp_path / "fox.toml").nodes
