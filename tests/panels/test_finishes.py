import numpy as np
from PIL import Image
from qtpy.QtCore import QPoint, Qt
from qtpy.QtTest import QTest

from frameloom.graph.formats import presets
from frameloom.graph.nodes.ports import Socket
from frameloom.panels import theme
from support.editor import CONTROL, drag
from support.graphs import chain, chain_text, parse

CODE = "fn shade(color: vec3f, pixel: Pixel, params: Params) -> vec3f {\n    return color * params.gain;\n}\n"


def test_a_shader_file_is_watched_and_its_error_keeps_the_picture(open_editor, tmp_path):
    Image.new("RGB", (8, 8), (100, 100, 100)).save(tmp_path / "a.png")
    (tmp_path / "a.wgsl").write_text(CODE)
    text = chain_text({"type": "shader", "path": "a.wgsl", "parameters": {"gain": {"default": 1, "max": 4}}})
    editor = open_editor(presets.with_plate(parse(text, tmp_path), tmp_path / "a.png"))
    assert editor.settle()[0, 0, 0] == 100
    editor.click_node("shader")
    drag(editor.number("gain"), QPoint(5, 5), QPoint(45, 5))
    brighter = editor.settle()
    assert brighter[0, 0, 0] > 110

    (tmp_path / "a.wgsl").write_text(CODE.replace("color *", "colour *"))
    editor.qtbot.waitUntil(lambda: bool(editor.preview.faults), timeout=30_000)
    assert editor.preview.faults[0].message.startswith("line 2:")
    assert editor.canvas.diagram.nodes["shader"].look.mark == theme.FAULT
    assert np.array_equal(editor.preview.pixels, brighter)
    (tmp_path / "a.wgsl").write_text(CODE.replace("color *", "0.0 * color *"))
    editor.qtbot.waitUntil(lambda: editor.preview.pixels[0, 0, 0] == 0, timeout=30_000)


def test_a_declaration_typed_in_the_inspector_becomes_a_slider(open_editor):
    editor = open_editor(chain("shader"), rendering=False)
    editor.click_node("shader")
    box = editor.window.inspector.fields["parameters"].editor
    QTest.keyClicks(box, "gain = { default = 2, max = 4 }")
    QTest.keyClick(box, Qt.Key.Key_Return, CONTROL)
    assert editor.number("gain").value == 2


def test_points_are_added_dragged_and_removed(open_editor):
    editor = open_editor(chain("curves"), rendering=False)
    editor.click_node("curves")
    field = editor.window.inspector.fields["master"]
    QTest.keyClick(field.plot, Qt.Key.Key_Insert)
    assert editor.nodes["curves"].node.master == ((0, 0), (0.5, 0.5), (1, 1))
    editor.qtbot.wait(10)
    drag(field.point.numbers[1], QPoint(5, 5), QPoint(35, 5))
    QTest.mouseClick(field.plot, Qt.MouseButton.RightButton, pos=field.plot.handles()[0].toPoint())
    (x, y), end = editor.nodes["curves"].node.master
    assert (x, y > 0.6, end) == (0.5, True, (1, 1))


def test_an_outline_dropped_into_the_finish_gets_depth_and_normals(editor):
    wire = (editor.at_port("vignette.color", False) + editor.at_port("output.color", True)) / 2
    editor.canvas.commands.add_node("outline", editor.canvas.mapToScene(wire))
    assert editor.nodes["outline"].inputs["normal"] == Socket("input", "normal")


def test_saving_a_table_as_a_graph_says_why(open_editor, tmp_path):
    editor = open_editor(parse('style = "bw"\n'), tmp_path / "a.toml", rendering=False)
    editor.click_node("bw")
    editor.press(Qt.Key.Key_M)
    editor.press(Qt.Key.Key_S, CONTROL)
    assert "as a graph, since a table cannot bypass bw" in editor.window.statusBar().currentMessage()
    assert presets.load(tmp_path / "a.toml").nodes["bw"].bypass
