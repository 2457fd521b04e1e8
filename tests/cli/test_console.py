"""The progress that the commands show on a terminal."""

import io
import sys

import pytest

from frameloom.cli.console import say, saying_progress
from frameloom.progress import begin, counted


def rows_of(text):
    """What a terminal is left showing, where a carriage return goes back to the start of the row."""
    rows = []
    for line in text.split("\n"):
        row = ""
        for piece in line.split("\r"):
            row = piece + row[len(piece) :]
        rows.append(row.rstrip())
    return rows


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_is_one_line_on_a_terminal_and_leaves_no_trace(monkeypatch, is_terminal):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", stream)
    with saying_progress():
        list(counted("Reading meshes and images", "abc", 3))
        assert rows_of(stream.getvalue()) == ["reading meshes and images: 1 of 3" * is_terminal]
        say("hm.")
        begin("Drawing")
        assert rows_of(stream.getvalue()) == ["frameloom: hm.", "drawing..." * is_terminal]
    assert rows_of(stream.getvalue()) == ["frameloom: hm.", ""]
