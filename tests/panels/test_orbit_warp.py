"""Orbiting on a slow adapter, where the window warps the last picture until the next is drawn."""

import numpy as np
import pytest
from qtpy.QtCore import QPoint
from qtpy.QtTest import QTest

import frameloom
from frameloom.editor.preview.moving_resolution import MovingResolution
from frameloom.inspection.view import View
from support.editor import LEFT, drag
from support.graphs import changed, difference


def with_divisor(editor, divisor, monkeypatch):
    """Settles as on an adapter that needs this divisor to keep up."""
    monkeypatch.setattr(MovingResolution, "record", lambda *_: None)
    editor.preview._resolution.divisor, editor.preview._warp.resolution.divisor = divisor, 1
    editor.preview.on_work()
    return editor.settle()


def orbit_without_replies(editor, monkeypatch):
    """Drags, and returns the picture that is then shown, before any frame of the drag has arrived."""
    with monkeypatch.context() as stalled:
        stalled.setattr(editor.preview.link, "receive", lambda: None)
        drag(editor.picture, QPoint(20, 20), QPoint(24, 21), steps=1, release=False)
        editor.preview.tick()
        return editor.preview.pixels


def test_the_picture_follows_the_pointer_before_a_frame_does_and_ends_as_a_render(live, monkeypatch):
    live.session.apply(changed(live.session.document, vignette__strength=0))  # it would be warped with the rest
    before = with_divisor(live, 4, monkeypatch)
    warped = orbit_without_replies(live, monkeypatch)
    assert [request.divisor for request in live.preview.link.in_flight] == [1]
    QTest.mouseRelease(live.picture, LEFT, pos=QPoint(24, 21))
    after = live.settle()
    assert np.array_equal(after, frameloom.render(live.session.document, size=after.shape[1::-1]))
    assert difference(warped, after).mean() < 0.5 * difference(before, after).mean()

    live.session.preview(changed(live.session.document, daylight__hour=9))
    live.preview.tick()
    assert live.preview.link.in_flight[-1].divisor == 4  # no warp can bridge that


@pytest.mark.parametrize(("divisor", "view"), [(1, View()), (4, View(channel="red"))], ids=["fast", "inspected"])
def test_a_fast_adapter_and_an_inspected_picture_are_never_warped(live, monkeypatch, divisor, view):
    live.preview.show(view=view)
    before = with_divisor(live, divisor, monkeypatch)
    assert live.preview.last_frame.depth is None
    assert orbit_without_replies(live, monkeypatch) is before
