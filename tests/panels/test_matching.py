"""Reference pictures, the scopes of both sides, Match to Reference, and grades' files, in the real window."""

import numpy as np
import pytest
from PIL import Image
from qtpy.QtCore import Qt
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication, QToolButton

from frameloom.graph.formats import presets
from frameloom.media.cdl import Correction, read_cdl
from frameloom.media.cube import parse_cube
from support.editor import CONTROL, LEFT, SHIFT, answering
from support.graphs import chain, difference, encode

Key = Qt.Key
PIXELS = np.random.default_rng(4).integers(0, 256, (18, 32, 3), np.uint8)


def histogram_of(pixels):
    return np.column_stack([np.bincount(pixels[..., channel].ravel(), minlength=256) for channel in range(3)])


def test_a_match_is_one_undo_step_and_the_scopes_show_each_kind_of_side_a(open_editor, tmp_path):
    graded = np.uint8(np.round(20 + PIXELS * [0.9, 0.8, 0.6]))
    for name, pixels in {"plate": PIXELS, "look": graded, "tall": PIXELS[:, :9] // 2}.items():
        Image.fromarray(pixels).save(tmp_path / f"{name}.png")
    editor = open_editor(presets.with_plate(chain(), tmp_path / "plate.png"))
    window, before = editor.window, editor.session.document
    editor.command("show scopes")
    with answering(tmp_path / "look.png"):
        editor.press(Key.Key_R, CONTROL)
    assert editor.session.document is before  # the window goes on while the job runs
    editor.wait_for_job()
    assert "Matched to look.png pixel by pixel" in window.statusBar().currentMessage()
    editor.settle()
    b, a = (picture[..., :3] for picture in editor.preview.pictures)
    assert (np.array_equal(a, graded), difference(b, graded).max()) == (True, 1)
    assert np.array_equal(window.scopes.scopes.histogram[:, :3], histogram_of(b))
    assert np.array_equal(window.scopes.other.histogram[:, :3], histogram_of(graded))

    editor.activate()
    editor.press(Key.Key_O, CONTROL | SHIFT)
    editor.settle()
    assert np.array_equal(window.scopes.other.histogram[:, :3], histogram_of(PIXELS))
    with answering(tmp_path / "tall.png"):
        window.compare.picture.trigger()
    editor.settle()
    assert np.array_equal(editor.preview.pictures[1][..., :3], PIXELS[:, :9] // 2)
    editor.activate()
    editor.press(Key.Key_P, CONTROL)
    editor.press(Key.Key_Z, CONTROL)
    editor.settle()
    assert (editor.session.document, editor.session.can_undo) == (before, False)
    assert np.array_equal(window.scopes.other.histogram[:, :3], histogram_of(b))

    # The parade's red third has side A on its left, and A's levels start at 20 and end at 250.
    for name in ("histogram", "vectorscope"):
        window.scopes.toggles[name].setChecked(False)
    ((name, area),) = window.scopes.areas().items()
    image, plot = window.scopes.grab().toImage(), area.adjusted(24, 14, -2, -6)

    def is_lit(sixth, level):
        y = round(plot.bottom() - plot.height() * level / 256)
        columns = range(
            round(plot.left() + plot.width() * (sixth + 0.2) / 6), round(plot.left() + plot.width() * (sixth + 0.8) / 6)
        )
        return any(image.pixelColor(x, y + dy).value() > 70 for x in columns for dy in (-1, 0, 1))

    assert name == "parade"
    assert [is_lit(sixth, 215) for sixth in range(6)] == [True, True, True, True, False, True]
    assert [is_lit(sixth, 10) for sixth in range(6)] == [False, True] * 3
    window.scopes.both_sides.setChecked(False)
    assert window.scopes.other is None
    assert window.settings.value("scopes") == "parade"
    assert all(
        button.toolTip() for panel in (window.scopes, window.compare) for button in panel.findChildren(QToolButton)
    )


def test_a_dropped_cdl_is_applied_copied_to_the_sliders_and_exported(open_editor, tmp_path):
    (tmp_path / "cut.edl").write_text("*ASC_SOP (1.2 1 0.8)(0 0.05 0)(1 1 1.1)\n*ASC_SAT 0.5\n")
    editor, wanted = (
        open_editor(chain("vignette"), rendering=False),
        Correction((1.2, 1, 0.8), (0, 0.05, 0), (1, 1, 1.1), 0.5),
    )
    editor.drop(tmp_path / "cut.edl")
    assert (editor.nodes["output"].inputs["color"].node, editor.nodes["cdl"].node.slope) == ("cdl", (1, 1, 1))
    QTest.mouseClick(editor.window.inspector.buttons["copy to sliders"], LEFT)
    assert (editor.nodes["cdl"].node.path, editor.nodes["cdl"].node.correction()) == ("", wanted)
    editor.command("export a cdl")
    dialog = QApplication.activeModalWidget()
    assert "leaves out vignette" in dialog.losses.text()
    with answering(tmp_path / "out"):
        dialog.accept()
    assert read_cdl(tmp_path / "out.cdl").corrections == {"cdl": wanted}


def test_a_lut_is_exported_as_a_job_after_the_dialog_names_what_it_lacks(open_editor, tmp_path):
    editor = open_editor(chain({"type": "exposure", "stops": -1}, "vignette"), rendering=False)
    editor.command("export a lut")
    dialog = QApplication.activeModalWidget()
    assert dialog.losses.text() == "Leaves out vignette: it depends on more than a pixel's colour."
    dialog.points.setCurrentText("1")
    assert "outside the range 2 to 129" in dialog.refusal.text()
    dialog.points.setCurrentText("5")
    with answering(tmp_path / "look"):
        dialog.accept()
    editor.wait_for_job()
    assert "It leaves out vignette" in editor.window.statusBar().currentMessage()
    lattice = parse_cube((tmp_path / "look.cube").read_text(), "").lattice.values
    assert (len(lattice), lattice[4, 0, 4].tolist()) == (
        5,
        pytest.approx(encode(np.array([0.5, 0, 0.5])) / 255, abs=1e-3),
    )
