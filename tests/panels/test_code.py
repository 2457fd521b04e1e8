"""The Code panel, driven by keys in the real window."""

from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from qtpy.QtCore import Qt
from qtpy.QtTest import QTest

from frameloom.graph.formats import presets
from frameloom.panels.code.highlighter import COLORS
from support.editor import CONTROL, LEFT, answering
from support.graphs import chain, chain_text, parse
from support.shaders import main_image, per_pixel

CODE = per_pixel("    return color;")
Key = Qt.Key


def open_code(open_editor, document, path=None, *, rendering=False):
    editor = open_editor(document, path, rendering=rendering, picture=(64, 36))
    editor.session.select(["shader"])
    QTest.mouseClick(editor.window.inspector.fields["code"].open_panel, LEFT)
    assert editor.window.code.editor.isVisible()
    assert editor.window.code.editor.hasFocus()
    return editor, editor.window.code


def type_after(panel, word, typed):
    box = panel.editor
    cursor = box.textCursor()
    cursor.setPosition(box.text.rindex(word) + len(word))
    box.setTextCursor(cursor)
    QTest.keyClicks(box, typed)


@pytest.fixture
def on_file(open_editor, tmp_path):
    (path := tmp_path / "a.wgsl").write_bytes(b"\xef\xbb\xbf" + CODE.replace("\n", "\r\n").encode())
    return *open_code(open_editor, parse(chain_text({"type": "shader", "path": "a.wgsl"}), tmp_path)), path


def test_find_goes_through_the_code_and_a_node_search_brings_the_graph_forward(open_editor):
    editor, panel = open_code(open_editor, chain({"type": "shader", "code": CODE}))
    QTest.keyClick(panel.editor, Key.Key_F, CONTROL)
    assert panel.search.hasFocus()
    places = []
    for _ in range(3):
        editor.fill(panel.search, "color")
        places.append(panel.editor.textCursor().selectionStart())
    assert places == [CODE.index("color"), CODE.rindex("color"), CODE.index("color")]
    QTest.keyClick(panel.search, Key.Key_Escape)
    assert panel.editor.hasFocus()
    editor.window.inspector.setFocus()
    editor.press(Key.Key_F, CONTROL)
    editor.choose("output")
    assert not editor.canvas.viewport().visibleRegion().isEmpty()


def test_faulty_declarations_are_marked_and_kept_until_they_are_mended(open_editor):
    editor = open_editor(chain("shader"), rendering=False)
    editor.session.select(["shader"])
    inspector = editor.window.inspector
    inspector.fields["parameters"].setFocus()
    QTest.keyClicks(inspector.fields["parameters"].editor, "gain = ")
    QTest.keyClick(inspector.fields["parameters"].editor, Key.Key_Return, CONTROL)
    assert "Not applied: Invalid value" in inspector.fields["parameters"].hint.text()
    editor.session.select(["output"])
    editor.session.select(["shader"])
    box = inspector.fields["parameters"].editor
    assert box.toPlainText() == "gain = "
    box.setFocus()
    QTest.keyClick(box, Key.Key_End)
    QTest.keyClicks(box, "2")
    QTest.keyClick(box, Key.Key_Return, CONTROL)
    assert editor.nodes["shader"].node.value_of("gain") == 2
    assert inspector.fields["parameters"].editor.hasFocus()


def test_the_status_bar_says_when_the_renderer_takes_long(editor, monkeypatch):
    monkeypatch.setattr(editor.preview, "pictures", [np.zeros((2, 2, 4), np.uint8)])
    link = SimpleNamespace(busy_seconds=4.5, idle=False, is_ready=False, receive=list, in_flight=())
    monkeypatch.setattr(editor.preview, "link", link)
    editor.qtbot.waitUntil(lambda: editor.window.waiting.text() == "Waiting for the renderer: 4 s")
    link.busy_seconds = 0.1
    editor.qtbot.waitUntil(lambda: editor.window.waiting.text() == "")
    monkeypatch.undo()


def test_a_pause_recompiles_and_a_fault_marks_its_line_and_keeps_the_picture(open_editor, tmp_path):
    Image.new("RGB", (8, 8), (255, 255, 255)).save(tmp_path / "a.png")
    document = presets.with_plate(chain({"type": "shader", "code": CODE}), tmp_path / "a.png")
    editor, panel = open_code(open_editor, document, rendering=True)
    editor.settle()
    type_after(panel, "return color", " * 0.2159")
    editor.qtbot.waitUntil(lambda: int(editor.preview.pixels[0, 0, 0]) == 128, timeout=30_000)
    good = editor.settle()

    type_after(panel, "0.2159", " * colour")
    editor.qtbot.waitUntil(lambda: panel.editor.faulty_line == 2, timeout=30_000)
    assert panel.message.text() == "Line 2: unknown name `colour`. Did you mean `color`?"
    assert np.array_equal(editor.preview.pixels, good)

    type_after(panel, "{", " let colour = 0.0;")
    editor.qtbot.waitUntil(lambda: int(editor.preview.pixels[0, 0, 0]) == 0, timeout=30_000)
    assert (panel.editor.faulty_line, panel.message.text()) == (None, "")
    editor.session.undo()  # all three edits were one burst
    assert (panel.editor.text, editor.session.can_undo) == (CODE, False)


def test_code_that_a_browser_would_refuse_is_drawn_and_its_line_is_marked_until_it_is_mended(open_editor, tmp_path):
    Image.new("RGB", (8, 8), (255, 255, 255)).save(tmp_path / "a.png")
    code = per_pixel("    return color * f32(5u >> 1u & 1u);")
    document = presets.with_plate(chain({"type": "shader", "code": code}), tmp_path / "a.png")
    editor, panel = open_code(open_editor, document, rendering=True)
    assert editor.settle()[0, 0, 0] == 0
    editor.qtbot.waitUntil(lambda: panel.editor.faulty_line == 2, timeout=30_000)
    assert panel.message.text().startswith("Line 2: browsers refuse `5u >> 1u & 1u`")
    assert "shader: line 2: browsers refuse" in editor.window.remarks.text()
    type_after(panel, "f32(", "(")
    type_after(panel, ">> 1u", ")")
    editor.qtbot.waitUntil(lambda: not editor.window.remarks.text(), timeout=30_000)
    assert (panel.editor.faulty_line, panel.message.text()) == (None, "")


def test_a_burst_of_typing_ends_at_another_edit_which_it_never_undoes(open_editor):
    editor, panel = open_code(open_editor, chain({"type": "shader", "code": CODE}, "vignette"))
    session = editor.session
    for typed in (" * 2.0", " * 3.0"):
        type_after(panel, "return color", typed)
        panel.apply()
        session.apply(session.document.with_bypass("vignette", not session.document.nodes["vignette"].bypass))
    states = []
    while session.can_undo:
        session.undo()
        states.append((panel.editor.text.count("*"), editor.nodes["vignette"].bypass))
    assert states == [(2, True), (1, True), (1, False), (0, False)]


def test_typing_that_has_not_paused_survives_a_save_and_another_selection(open_editor, tmp_path):
    (path := tmp_path / "a.toml").write_text(chain_text({"type": "shader", "code": CODE}))
    editor, panel = open_code(open_editor, presets.load(path), path)
    type_after(panel, "return color", ".bgr")
    editor.press(Key.Key_S, CONTROL)
    assert "color.bgr;" in path.read_text()
    type_after(panel, ".bgr", " * 2.0")
    editor.session.select(["output"])
    assert "color.bgr * 2.0;" in editor.nodes["shader"].node.code
    assert (panel.editor.text, panel.editor.isReadOnly()) == ("", True)


def test_a_file_is_edited_in_place_with_its_own_line_endings_and_follows_other_programs(on_file):
    editor, panel, path = on_file
    type_after(panel, "return color", ".bgr")
    panel.apply()
    assert path.read_bytes() == b"\xef\xbb\xbf" + CODE.replace("color;", "color.bgr;").replace("\n", "\r\n").encode()
    assert not editor.session.modified
    path.write_text(main_image(""))
    editor.qtbot.waitUntil(lambda: panel.editor.text == main_image(""))
    assert panel.language.text() == "GLSL"


@pytest.mark.parametrize("keeps_mine", [True, False])
def test_an_outside_change_is_never_overwritten_and_the_typed_text_is_never_lost(on_file, keeps_mine):
    editor, panel, path = on_file
    type_after(panel, "return color", ".bgr")
    path.write_text("// theirs")
    mine = panel.editor.text
    editor.session.select([])
    with answering("Cancel") as said:
        editor.window.close()
    assert "a.wgsl is not saved" in said[0]
    assert editor.window.isVisible()
    editor.session.select(["shader"])
    panel.apply()
    assert (panel.editor.text, path.read_text()) == (mine, "// theirs")
    assert "changed by another program" in panel.message.text()

    QTest.mouseClick(panel.keep_mine if keeps_mine else panel.load_theirs, LEFT)
    assert panel.editor.text == path.read_text("utf-8-sig") == (mine if keeps_mine else "// theirs")
    assert panel.message.text() == ""
    if not keeps_mine:
        panel.editor.undo()
        assert panel.editor.text == mine


def test_a_file_that_is_not_text_is_left_alone(on_file):
    editor, panel, path = on_file
    path.write_bytes(b"\xff\xfe")
    editor.qtbot.waitUntil(panel.editor.isReadOnly)
    assert "not UTF-8" in panel.message.text()


def test_keys_indent_and_comment_as_in_a_code_editor(open_editor):
    editor, panel = open_code(open_editor, chain({"type": "shader", "code": ""}))
    box = panel.editor
    for line in ("if a {", "b;", "}"):
        QTest.keyClicks(box, line)
        editor.press(Key.Key_Return)
    QTest.keyClicks(box, "c")
    editor.press(Key.Key_Tab)
    assert (box.text, box.hasFocus()) == ("if a {\n    b;\n}\nc   ", True)
    box.selectAll()
    editor.press(Key.Key_Tab)
    editor.press(Key.Key_Slash, CONTROL)
    assert box.text == "    // if a {\n    //     b;\n    // }\n    // c   "
    editor.press(Key.Key_Slash, CONTROL)
    editor.press(Key.Key_Backtab)
    editor.press(Key.Key_Backtab)
    assert box.text == "if a {\nb;\n}\nc   "


@pytest.mark.parametrize(
    ("code", "kinds"),
    [
        (
            "/* a /* b\n*/ c */ let x = f(1e-3); // shade\nfn shade",
            {"c": "comment", "let": "keyword", "1e-3": "number"},
        ),
        ("/* a /* b\n*/ void mainImage(out vec4 x)", {"void": "type", "mainImage": "function", "out": "keyword"}),
    ],
    ids=["WGSL", "GLSL"],
)
def test_each_language_is_highlighted_by_its_own_rules(open_editor, code, kinds):
    _, panel = open_code(open_editor, chain({"type": "shader", "code": code}))
    block = panel.editor.document().findBlockByNumber(1)
    colors = {
        place: each.format.foreground().color().name()
        for each in block.layout().formats()
        for place in range(each.start, each.start + each.length)
    }
    assert {word: colors.get(block.text().index(word)) for word in kinds} == {w: COLORS[k] for w, k in kinds.items()}


def test_each_new_kind_of_parameter_has_its_widget(open_editor):
    declared = {"at": [0.25, 0.5], "count": {"type": "int", "default": 3}, "mode": {"choices": ["add", "screen"]}}
    editor, _ = open_code(open_editor, chain({"type": "shader", "parameters": declared}))
    fields = editor.window.inspector.fields
    editor.type_into("at", "0.75")
    editor.type_into("count", "5")
    QTest.keyClick(fields["mode"].box, Key.Key_Down)
    assert [editor.nodes["shader"].node.value_of(name) for name in declared] == [(0.75, 0.5), 5, "screen"]
    QTest.keyClicks(fields["ports"].editor, 'far = "depth"')
    QTest.keyClick(fields["ports"].editor, Key.Key_Return, CONTROL)
    editor.wire("input.depth", "shader.far")
    assert str(editor.nodes["shader"].inputs["far"]) == "input.depth"


def test_a_node_inside_a_group_is_edited_under_its_whole_id(open_editor, tmp_path):
    (tmp_path / "look.toml").write_text(chain_text({"type": "shader", "code": CODE}))
    text = chain_text("shader", {"type": "group", "id": "look", "source": "look.toml"})
    editor, panel = open_code(open_editor, parse(text, tmp_path))
    editor.session.select(["look/shader"])
    type_after(panel, "return color", ".bgr")
    panel.apply()
    assert "color.bgr" in editor.nodes["look/shader"].node.code
    assert (panel.title.text(), panel.message.text()) == ("look/shader: code", "")
