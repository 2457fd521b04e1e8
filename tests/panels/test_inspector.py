import pytest
from qtpy.QtCore import QLocale, QPoint, Qt
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication

from frameloom.graph.formats.saving import dumps
from frameloom.graph.nodes.node import NODE_TYPES
from frameloom.panels.number_field import NumberField
from support.editor import CONTROL, LEFT, RIGHT, SHIFT, drag
from support.graphs import chain


@pytest.fixture
def adding(test_nodes, editor):
    """With a node that has a colour selected, and nothing to undo."""
    editor.session.adopt(editor.session.document.with_node("add", "add"), None)
    editor.session.select(["add"])
    return editor


def test_a_drag_of_100_events_on_a_slider_is_one_step(editor):
    editor.click_node("vignette")
    field = editor.number("strength")
    drag(field, QPoint(5, 5), QPoint(5 + field.width() // 2, 5), steps=100)
    assert editor.nodes["vignette"].node.strength == pytest.approx(0.8, abs=0.01)
    editor.press(Qt.Key.Key_Z, CONTROL)
    assert (field.value, editor.session.can_undo) == (0.3, False)


def test_escape_during_a_drag_is_no_step(editor):
    editor.click_node("vignette")
    field = editor.number("strength")
    drag(field, QPoint(5, 5), QPoint(70, 5), release=False)
    assert field.value > 0.4
    QTest.keyClick(field, Qt.Key.Key_Escape)
    QTest.mouseMove(field, QPoint(90, 5))
    QTest.mouseRelease(field, LEFT)
    assert (field.value, editor.session.can_undo, editor.session.modified) == (0.3, False, False)


def colour_picker(editor):
    field = editor.window.inspector.fields["tint"]
    QTest.mouseClick(field.swatch, LEFT)
    editor.qtbot.wait(10)
    return field.picker


def test_the_colour_picker_keeps_a_hue_that_is_chosen_for_white_and_takes_typed_codes(adding):
    picker = colour_picker(adding)
    assert picker.window() is adding.window
    QTest.mouseClick(picker.strip, LEFT, pos=QPoint(round(picker.strip.width() / 3), 5))
    drag(picker.square, QPoint(5, 5), QPoint(900, -50))
    assert adding.nodes["add"].node.tint == pytest.approx((0, 1, 0), abs=0.01)
    for typed in ("#FF8000", " ff8000", "lots"):
        adding.fill(picker.code, typed)
        assert adding.nodes["add"].node.tint == pytest.approx((1, 0.2159, 0), abs=1e-4)
    assert ("not a colour" in adding.window.statusBar().currentMessage(), picker.code.text()) == (True, "#ff8000")


@pytest.mark.parametrize("steps", [1, 0])
def test_100_changes_in_the_colour_picker_are_one_step_or_none(adding, steps):
    square = colour_picker(adding).square
    drag(square, QPoint(5, 5), QPoint(square.width(), square.height() // 2), steps=100, release=bool(steps))
    assert adding.nodes["add"].node.tint == pytest.approx((0.214, 0, 0), abs=0.004)
    QTest.keyClick(square, Qt.Key.Key_Escape)
    assert adding.session.modified == adding.session.can_undo == bool(steps)
    adding.session.undo()
    assert (adding.nodes["add"].node.tint, adding.session.can_undo) == ((1, 1, 1), False)


@pytest.mark.parametrize("typed", ["0,5", "0.5", " ,5 "])
def test_under_a_german_locale_either_decimal_mark_gives_a_half(editor, tmp_path, request, typed):
    request.addfinalizer(lambda: QLocale.setDefault(QLocale.system()))
    QLocale.setDefault(QLocale("de_DE"))
    editor.click_node("vignette")
    editor.type_into("strength", typed)
    assert "strength = 0.5\n" in dumps(editor.session.as_saved(), tmp_path)


@pytest.mark.parametrize(
    ("typed", "cause"), [("7", "outside the range 0 to 1"), ("lots", "not a number"), ("nan", "outside")]
)
def test_a_bad_number_is_refused_with_its_cause(editor, typed, cause):
    editor.click_node("vignette")
    editor.type_into("strength", typed)
    assert cause in editor.window.statusBar().currentMessage()
    assert not editor.session.modified


def test_choices_and_switches(editor):
    editor.click_node("tone")
    fields = editor.window.inspector.fields
    QTest.keyClick(fields["curve"].box, Qt.Key.Key_Down)
    for box in (fields["hdr_only"].box, editor.window.inspector.bypass):
        QTest.keyClick(box, Qt.Key.Key_Select)
    assert (editor.nodes["tone"].values, editor.nodes["tone"].bypass) == ({"curve": "agx", "hdr_only": False}, True)


def test_a_changed_value_is_marked_and_reset_and_shift_drags_finely(editor):
    editor.click_node("exposure")
    field, caption = editor.number("stops"), editor.window.inspector.captions["stops"]
    assert not caption.reset.isVisible()
    drag(field, QPoint(5, 5), QPoint(55, 5))
    coarse = field.value
    QTest.mouseClick(caption.reset, LEFT)
    assert (editor.nodes["exposure"].node.stops, caption.changed) == (0, False)
    drag(field, QPoint(5, 5), QPoint(55, 5), modifiers=SHIFT)
    assert (field.value, caption.changed) == (pytest.approx(coarse / 10, rel=0.02), True)
    QTest.keyClick(field, Qt.Key.Key_Backspace)
    assert field.value == 0


def test_keys_are_set_followed_moved_eased_and_removed(editor):
    editor.click_node("vignette")
    field, caption, timeline = (
        editor.number("strength"),
        editor.window.inspector.captions["strength"],
        editor.window.viewport.transport.timeline,
    )

    def keys():
        return editor.nodes["vignette"].values.get("keyframes", {}).get("strength")

    def at(time):
        return QPoint(round(timeline.x_of(time)), 22)

    QTest.mouseClick(caption.key, LEFT)
    editor.scrub_to(2)
    editor.type_into("strength", "0.9")
    editor.scrub_to(1)
    assert (field.value, caption.key.keyed, caption.key.on_key) == (pytest.approx(0.6), True, False)
    drag(timeline, at(2), at(4))
    assert keys() == [[0, 0.3], [4, 0.9]]
    QTest.mouseClick(timeline, RIGHT, pos=at(0))
    QApplication.activePopupWidget().actions()[2].trigger()
    QApplication.activePopupWidget().close()
    assert keys() == [[0, 0.3, "hold"], [4, 0.9]]
    editor.activate()
    editor.press(Qt.Key.Key_J)
    QTest.mouseClick(caption.key, LEFT)
    editor.press(Qt.Key.Key_K)
    QTest.mouseClick(caption.key, LEFT)
    assert (keys(), editor.nodes["vignette"].node.strength) == (None, 0.9)


def test_a_curve_and_a_gradient_are_edited_by_hand(open_editor):
    editor = open_editor(chain("curves", "gradient_map"), rendering=False)
    editor.session.select(["curves"])
    editor.qtbot.wait(10)
    plot = editor.window.inspector.fields["master"].plot
    drag(plot, plot.rect().center(), plot.rect().center() - QPoint(0, 30))
    assert editor.nodes["curves"].node.master[1] == pytest.approx((0.5, 0.5 + 30 / plot.area.height()), abs=0.01)
    QTest.mouseClick(plot, RIGHT, pos=plot.handles()[1].toPoint())
    editor.session.undo()
    editor.session.undo()
    assert not editor.session.can_undo

    editor.session.select(["gradient_map"])
    editor.qtbot.wait(10)
    plot, stops = editor.window.inspector.fields["stops"].plot, editor.nodes["gradient_map"].node.stops
    first, second = (handle.toPoint() for handle in plot.handles()[:2])
    drag(plot, first, second)
    assert editor.nodes["gradient_map"].node.stops == (stops[1], stops[0], *stops[2:])
    QTest.mouseClick(plot, LEFT, pos=(first + second) / 2)
    assert stops[0][0] < editor.nodes["gradient_map"].node.stops[1][0] < stops[1][0]


@pytest.mark.parametrize("start", [0.002, 5000])
def test_a_drag_multiplies_a_lights_intensity_by_the_same_factor_at_any_strength(qtbot, start):
    field, values = NumberField(NODE_TYPES["light"].params["intensity"]), []
    qtbot.addWidget(field)
    field.show_value(start)
    field.dragged.connect(values.append)
    drag(field, QPoint(10, 5), QPoint(58, 5))
    drag(field, QPoint(58, 5), QPoint(10, 5))
    assert [values[5], values[-1]] == pytest.approx([2 * start, start / 2], rel=0.05)
