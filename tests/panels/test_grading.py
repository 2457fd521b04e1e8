"""Grading a photograph with the mouse: eyedroppers, masks, curves, wheels and the viewport's handles."""

import numpy as np
import pytest
from PIL import Image
from qtpy.QtCore import QPoint, Qt
from qtpy.QtTest import QTest

from frameloom.editor.session import edits
from frameloom.graph.formats import presets
from frameloom.graph.nodes.keyframes import Track
from frameloom.panels.viewport.handles import point_of
from support.editor import LEFT, RIGHT, drag
from support.graphs import chain, smoothstep

# Four upright bands: red, brown, a grey under tungsten light, and sky blue.
BANDS = np.uint8([[200, 25, 30], [150, 95, 45], [170, 140, 105], [110, 160, 230]])


@pytest.fixture
def grading(open_editor, tmp_path):
    Image.fromarray(np.broadcast_to(BANDS.repeat(32, axis=0), (72, 128, 3)).copy()).save(tmp_path / "bands.png")

    def opened(*nodes):
        editor = open_editor(presets.with_plate(chain(*nodes), tmp_path / "bands.png"), picture=(384, 216))
        editor.session.select([[*editor.nodes][-2]])
        editor.settle()
        return editor

    return opened


def bands_of(editor, row=36):
    return editor.settle()[row, 16::32, :3].astype(int)


def click_band(editor, band):
    QTest.mouseClick(editor.picture, LEFT, pos=QPoint(48 + 96 * band, 100))
    editor.settle()


def choose(button, label):
    next(action for action in button.menu().actions() if action.text() == label).trigger()


def handle(editor, kind, index=0):
    shown = editor.picture.handles.shown(editor.picture.placing())
    return [point_of(grip, own) for _, gizmo, own in shown for grip in gizmo.grips if grip.kind == kind][
        index
    ].toPoint()


def test_one_click_neutralises_a_cast_whatever_the_node_is_set_to_and_a_colour_is_refused(grading):
    editor = grading({"type": "white_balance", "temperature": 9000})
    button = editor.window.inspector.buttons["Pick Grey"]
    QTest.mouseClick(button, LEFT)
    editor.press(Qt.Key.Key_Escape)
    assert not button.isChecked()
    QTest.mouseClick(button, LEFT)
    click_band(editor, 0)
    assert ("too colourful" in editor.window.statusBar().currentMessage(), editor.session.can_undo) == (True, False)
    QTest.mouseClick(button, LEFT)
    click_band(editor, 2)
    assert (np.ptp(bands_of(editor)[2]), button.isChecked()) == (0, False)
    editor.session.undo()
    assert not editor.session.can_undo


def test_only_the_reds_turn_orange_by_a_pick_and_a_drag_over_their_histogram(grading):
    editor = grading("hue_curves")
    curve = editor.window.inspector.fields["hue"]
    heights = [curve.plot.histogram[int(96 * curve.plot.shares_of(hue, 0)[0])] for hue in (358, 29, 215, 120, 300)]
    assert [height > 0.5 for height in heights] == [True, True, True, False, False]
    QTest.mouseClick(curve.pick, LEFT)
    click_band(editor, 0)
    point = curve.plot.handles()[curve.plot.selected].toPoint()
    drag(curve.plot, point, point - QPoint(0, round(curve.plot.area.height() * 32 / 360)))
    assert np.abs(bands_of(editor) - [[200, 113, 25], *BANDS[1:]]).max() <= 3


def test_a_qualifier_is_added_picked_and_seen_as_a_matte(grading):
    editor = grading({"type": "saturation", "amount": 0})
    choose(editor.window.inspector.masks.add, "HSL Qualifier")
    editor.settle()
    click_band(editor, 3)  # its eyedropper is ready
    assert (np.ptp(bands_of(editor), axis=1) == 0).tolist() == [False, False, False, True]
    QTest.mouseClick(editor.window.inspector.masks.matte, LEFT)
    assert bands_of(editor)[:, 0].tolist() == [0, 0, 0, 255]
    editor.window.inspector.masks.links.linkActivated.emit("0")
    editor.qtbot.wait(5)
    assert (editor.session.selection, bands_of(editor)[0].tolist()) == (("saturation",), BANDS[0].tolist())


def test_a_shown_matte_follows_a_new_or_renamed_mask_and_ends_with_it_and_a_blur_hides_no_link(grading):
    editor = grading("bw")
    inspector, session = editor.window.inspector, editor.session

    def viewed_after(change):
        change()
        editor.qtbot.wait(5)
        return str(editor.preview.showing.view.source)

    choose(inspector.masks.add, "HSL Qualifier")
    assert viewed_after(inspector.masks.matte.click) == "qualifier.mask"
    assert viewed_after(lambda: choose(inspector.masks.add, "Gradient")) == "shape_mask.mask"
    assert editor.settle()[36, 16, 0] == round(255 * smoothstep(43.7, 28.3, 36.5))  # not sRGB-encoded
    assert viewed_after(session.undo) == "None"
    session.select(["qualifier"])
    inspector.masks.matte.click()
    assert viewed_after(lambda: session.apply(edits.renamed(session.scope, "qualifier", "key")[0])) == "None"
    session.select(["key"])
    editor.add("blur")
    session.select(["bw"])
    assert (viewed_after(inspector.masks.matte.click), ">key<" in inspector.masks.links.text()) == ("blur.color", True)


def test_handles_and_eyedroppers_follow_a_later_transform(grading):
    editor = grading("white_balance", {"type": "transform", "flip_x": True, "scale": 0.5, "y": 0.25})
    editor.session.select(["white_balance"])
    QTest.mouseClick(editor.window.inspector.buttons["Pick Grey"], LEFT)
    QTest.mouseClick(editor.picture, LEFT, pos=QPoint(168, 54))
    assert np.ptp(editor.settle()[18, 56, :3]) == 0
    choose(editor.window.inspector.masks.add, "Ellipse")
    drag(editor.picture, handle(editor, "move"), QPoint(192 + 48, 54))
    mask = editor.nodes["shape_mask"].node
    assert (mask.x, mask.y) == pytest.approx((0.25, 0.5), abs=0.01)


def test_a_shape_is_drawn_by_one_drag_on_the_picture(grading):
    editor = grading("bw")
    choose(editor.window.inspector.masks.add, "Gradient")
    drag(editor.picture, QPoint(96, 162), QPoint(96 + 108, 162))
    mask = editor.nodes["shape_mask"].node
    assert (mask.x, mask.y, mask.rotation, mask.feather) == (0.25, 0.75, -90, 0.5)
    assert (np.ptp(bands_of(editor), axis=1) == 0).tolist() == [True, False, False, False]
    editor.session.undo()
    assert editor.nodes["shape_mask"].node.rotation == 0


def test_a_sky_is_darkened_through_a_dragged_gradient_from_either_node(grading):
    editor = grading({"type": "exposure", "stops": -16})
    choose(editor.window.inspector.masks.add, "Gradient")
    editor.session.select(["exposure"])
    editor.settle()
    line = QPoint(30, handle(editor, "move").y())
    drag(editor.picture, line, QPoint(30, 54))
    drag(editor.picture, handle(editor, "feather"), handle(editor, "feather") + QPoint(9, 11))
    mask = editor.nodes["shape_mask"].node
    assert (mask.x, mask.y, mask.feather) == pytest.approx((0.5, 0.25, 0.25), abs=0.005)
    assert (bands_of(editor, 16).max(), bands_of(editor, 38).tolist()) == (0, BANDS.tolist())

    before = editor.session.document
    drag(editor.picture, handle(editor, "angle"), QPoint(300, 54), release=False)
    assert editor.nodes["shape_mask"].node.rotation == pytest.approx(90, abs=1)
    QTest.keyClick(editor.picture, Qt.Key.Key_Escape)
    assert editor.session.document == before
    editor.window.viewport.handles.setChecked(False)
    drag(editor.picture, QPoint(192, 54), QPoint(192, 150))
    assert editor.session.document == before


def test_a_polygons_corners_are_dragged_added_and_removed(grading):
    editor = grading("bw")
    choose(editor.window.inspector.masks.add, "Polygon")
    editor.settle()
    first, *others = editor.nodes["shape_mask"].node.points
    drag(editor.picture, handle(editor, "edge"), handle(editor, "edge") + QPoint(54, 0))
    assert np.allclose(editor.nodes["shape_mask"].node.points, [first, (0.4, -0.15), *others])
    QTest.mouseClick(editor.picture, RIGHT, pos=handle(editor, "vertices", 1))
    assert editor.nodes["shape_mask"].node.points == (first, *others)


def test_text_is_dragged_by_its_letters_and_scaled_by_its_corner_and_a_keyed_position_gets_a_key(grading):
    editor = grading({"type": "text", "text": "Title", "size": 200, "x": 0.25, "y": 0.25})
    editor.session.apply(editor.session.document.with_track("text", "x", Track().with_key(1, 0.25)))
    drag(editor.picture, QPoint(125, 78), QPoint(125 + 96, 78))
    text = editor.nodes["text"].node
    assert (len(text.keyframes["x"].keys), text.at(0).x, text.y) == (2, 0.5, 0.25)
    editor.settle()
    corner, anchor = handle(editor, "scale"), handle(editor, "move")
    drag(editor.picture, corner, (corner + anchor) / 2)
    assert editor.nodes["text"].node.size == pytest.approx(100, abs=3)


def test_a_wheel_follows_the_pointer_and_resets_and_a_curve_is_edited_by_keys(open_editor):
    editor = open_editor(chain("wheels", "curves"), rendering=False)
    editor.session.select(["wheels"])
    editor.qtbot.wait(10)
    disc = editor.window.inspector.fields["gain"].disc
    drag(disc, QPoint(20, 60), QPoint(20 + 300, 60 - 400))
    assert editor.nodes["wheels"].node.gain == pytest.approx((0.6, 0.8))
    assert (disc.mark() - disc.rect().toRectF().center()).y() < 0
    QTest.mouseDClick(disc, LEFT)
    assert editor.nodes["wheels"].node.is_identity()

    editor.session.select(["curves"])
    editor.qtbot.wait(10)
    inspector = editor.window.inspector
    QTest.mouseClick(inspector.curves.tabs, LEFT, pos=inspector.curves.tabs.tabRect(3).center())
    assert [name for name, field in inspector.fields.items() if field.isVisible()] == ["blue"]
    plot = inspector.fields["blue"].plot
    plot.setFocus()
    for key in (Qt.Key.Key_Insert, Qt.Key.Key_Up, Qt.Key.Key_Up):
        editor.press(key)
    assert editor.nodes["curves"].node.blue[1] == pytest.approx((0.5, 0.51), abs=0.002)
    editor.press(Qt.Key.Key_Delete)
    assert editor.nodes["curves"].node.is_identity()


def test_masks_and_grades_that_are_added_on_the_canvas_are_wired_to_each_other(open_editor):
    editor = open_editor(chain("bw"), rendering=False)
    editor.session.select(["input"])
    for query in ("qualifier", "wheels", "depth_mask"):
        editor.add(query)
    finish = {
        name: each for name, each in editor.nodes.items() if name not in ("input", *editor.session.document.borrowed)
    }
    wires = {f"{name}.{port}": str(source) for name, each in finish.items() for port, source in each.inputs.items()}
    assert wires == {
        "qualifier.color": "input.color",
        "depth_mask.depth": "input.depth",
        "depth_mask.mask": "qualifier.mask",
        "wheels.color": "input.color",
        "wheels.mask": "depth_mask.mask",
        "bw.color": "wheels.color",
        "output.color": "bw.color",
    }
