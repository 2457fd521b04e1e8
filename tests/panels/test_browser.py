"""The Presets panel on its own, without a render process."""

import pytest
from qtpy.QtCore import QPoint, QSettings, Qt
from qtpy.QtGui import QContextMenuEvent
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication, QMenu, QToolButton

from frameloom.editor.preview.preview import Preview
from frameloom.editor.session.session import Session
from frameloom.panels import style
from frameloom.panels.browser import Browser
from frameloom.panels.browser.tiles import Heading, star_in
from frameloom.paths import shipped_presets
from support.graphs import chain, chain_text, changed

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton


@pytest.fixture
def session():
    session = Session()
    session.adopt(chain(), None)
    return session


@pytest.fixture
def preview(session, monkeypatch):
    monkeypatch.setattr("frameloom.editor.preview.preview.Link", lambda adapter: None)
    return Preview(session)


@pytest.fixture
def open_browser(qtbot, qapp, session, preview, tmp_path):
    def open_browser(*recent):
        settings = QSettings(str(tmp_path / "window.ini"), QSettings.Format.IniFormat)
        panel = Browser(session, preview, tmp_path / "mine", lambda: list(recent), settings)
        qtbot.addWidget(panel, before_close_func=lambda panel: panel.set_active(False))
        panel.resize(260, 600)
        panel.set_active(True)
        panel.show()
        panel.activateWindow()
        qtbot.waitUntil(panel.isActiveWindow)
        return panel

    style.apply(qapp)
    return open_browser


def shown(panel):
    return [tile.listing.name for tile in panel.grid.shown]


def headings(panel):
    items = map(panel.grid.item, range(panel.grid.count()))
    return [item.text() for item in items if isinstance(item, Heading) and not item.isHidden()]


def tile_of(panel, stem):
    return panel.items[shipped_presets()[stem]]


def press(*keys):
    for key in keys:
        QTest.keyClick(QApplication.focusWidget(), key)


def test_a_narrow_panel_shows_two_columns_under_headings(open_browser):
    panel = open_browser()
    cells = [panel.grid.visualItemRect(tile) for tile in panel.grid.shown]
    whole = [cell for cell in cells if panel.grid.viewport().rect().contains(cell)]
    assert len({cell.left() for cell in whole}) == 2
    assert len({cell.top() for cell in whole}) >= 3
    assert (headings(panel)[0], headings(panel)[-1]) == ("Video and TV", "3D Rendering")
    QTest.mouseClick(panel.grid.viewport(), LEFT, pos=panel.grid.visualItemRect(panel.grid.item(0)).center())
    assert not any(tile.is_applied for tile in panel.items.values())

    panel.grid.scrollToBottom()
    assert panel.grid.visualItemRect(panel.grid.nearest_first()[0]).bottom() >= 0
    assert panel.grid.nearest_first()[-1].listing.about.category == "Video and TV"


def test_categories_and_a_search_say_when_they_find_nothing(open_browser, session, tmp_path):
    panel = open_browser()
    panel.category.setCurrentText("Paint")
    assert shown(panel) == ["Kuwahara", "Watercolor"]
    panel.query.setText("softbox")
    assert panel.grid.message.startswith("Nothing in Paint matches “softbox”.")
    panel.category.setCurrentText("All")
    assert (shown(panel), panel.grid.message) == (["Studio"], "")
    session.apply(changed(session.document, input__plate=tmp_path / "a.png"))
    assert "a photograph or a clip is open" in panel.grid.message
    assert panel.category.findText("3D Rendering") == -1
    panel.query.setText("zebra")
    assert (shown(panel), panel.grid.message) == ([], "No preset matches “zebra”.")


def test_a_favourite_comes_first_and_is_remembered(open_browser, session, tmp_path):
    (path := tmp_path / "dusk.toml").write_text(chain_text("sepia"))
    panel = open_browser(path)
    for tile in (panel.items[path], tile_of(panel, "crt")):
        QTest.mouseClick(panel.grid.viewport(), LEFT, pos=star_in(panel.grid.visualItemRect(tile)).center())
    assert not session.modified

    again = open_browser()  # on which the file is no longer a recent one
    assert (headings(again)[0], shown(again)[:2]) == ("Favourites", ["CRT", "dusk"])
    path.unlink()
    again.set_active(True)
    again.category.setCurrentText("Favourites")
    assert shown(again) == ["CRT"]
    again.grid.enter()
    press(Key.Key_F)
    assert again.grid.message.startswith("No favourites yet.")


def test_the_keyboard_finds_previews_and_applies(open_browser, session, preview, qtbot):
    panel, notices = open_browser(), []
    preview.on_notice = notices.append
    panel.query.setFocus()
    for widget in (panel.category, panel.grid, panel.findChildren(QToolButton)[-1], panel.query):
        press(Key.Key_Tab)
        assert widget.hasFocus()
        assert widget.accessibleName()

    press(Key.Key_Down, Key.Key_Right, *[Key.Key_Down] * 4)  # over a heading, and into a row of one
    assert panel.grid.currentItem() is tile_of(panel, "rubber_hose")
    qtbot.waitUntil(lambda: preview.showing.override is not None)
    assert "scratches" in preview.showing.override.nodes
    assert not session.modified
    press(Key.Key_Return)
    assert ("scratches" in session.document.nodes, preview.showing.override) == (True, None)
    assert notices[0].startswith("Applied “Rubber hose”.")
    assert tile_of(panel, "rubber_hose").data(Qt.ItemDataRole.AccessibleTextRole) == "Rubber hose, applied"
    session.undo()
    assert not tile_of(panel, "rubber_hose").is_applied

    press(Key.Key_Home, Key.Key_Up)
    assert panel.query.hasFocus()
    QTest.keyClicks(panel.query, "timecode")
    press(Key.Key_Down)
    QApplication.sendEvent(panel.grid, QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint()))
    menu = panel.findChild(QMenu)
    menu.actions()[-1].trigger()
    menu.close()
    assert tile_of(panel, "camcorder").is_favourite


def test_a_users_preset_brings_its_category_and_its_text_stays_text(open_browser, tmp_path):
    (tmp_path / "mine").mkdir()
    for stem, category in (("a", "<b>Ours"), ("b", "film")):
        text = f'name = "<i>{stem}"\nabout = {{ category = "{category}", keywords = ["<hr>"] }}\n{chain_text()}'
        (tmp_path / "mine" / f"{stem}.toml").write_text(text)
    panel = open_browser()
    assert (headings(panel)[0], shown(panel)[:2]) == ("My Presets", ["<i>a", "<i>b"])
    assert "Keywords: &lt;hr&gt;" in panel.grid.shown[0].toolTip()
    panel.category.setCurrentText("Film")
    assert shown(panel) == ["<i>b", "Film", "Noir", "Rubber hose"]
    panel.category.setCurrentText("<b>Ours")
    assert shown(panel) == ["<i>a"]


def test_a_click_adds_a_saved_group_rather_than_replace_the_graph(open_browser, session, tmp_path):
    (path := tmp_path / "grey.toml").write_text('[ports]\noutputs = { color = "bw.color" }\n[nodes.bw]\ntype = "bw"\n')
    panel, wanted = open_browser(path), []
    panel.group_wanted.connect(wanted.append)
    QTest.mouseClick(panel.grid.viewport(), LEFT, pos=panel.grid.visualItemRect(panel.items[path]).center())
    assert (wanted, session.modified) == ([path], False)
