"""Several frames in flight between the editor and a real render process, without a window."""

import errno
import os
import sys
import time

import numpy as np
import pytest
from PIL import Image

import frameloom
from frameloom.editor.preview.link import Drawn, Link, Timed
from frameloom.editor.preview.picture_ring import PictureRing
from frameloom.editor.preview.preview import Preview
from frameloom.editor.render_process.frame_in_flight import open_slot
from frameloom.editor.render_process.messages import RenderFailure, Request, Skipped
from frameloom.editor.session import edits
from frameloom.editor.session.session import Session
from frameloom.graph.formats import presets
from frameloom.graph.nodes.ports import Socket
from support.graphs import chain, changed, frame

SIZE = 64, 36
QUICK_WITHOUT = ["taa", "ssr", "cascades"]


@pytest.fixture(autouse=True)
def _shared_render_process(monkeypatch):
    if sys.platform == "linux":
        from support import render_hosts

        monkeypatch.setattr("frameloom.editor.preview.link.multiprocessing", render_hosts)


@pytest.fixture
def link():
    link = Link(None)
    replies_of(link)
    yield link
    link.close()


@pytest.fixture
def graded(photo, tmp_path):
    Image.fromarray(photo).save(tmp_path / "a.png")
    return presets.with_plate(chain("exposure"), tmp_path / "a.png")


def until(done, step):
    deadline = time.monotonic() + 120
    while not done():
        assert time.monotonic() < deadline
        step()
        time.sleep(0.001)


def replies_of(link):
    replies = []
    until(lambda: link.idle, lambda: replies.extend(iter(link.receive, None)))
    return replies


def test_each_frame_in_flight_gets_its_own_picture_and_times(link, graded):
    link.send(Request(graded, 0, SIZE))
    replies_of(link)
    documents = [changed(graded, exposure__stops=-stops) for stops in (1, 2, 3)]
    for document in documents:
        link.send(Request(document, 0, SIZE, reread=True))  # so that none is skipped, however busy the machine is
    replies = replies_of(link)
    drawn = [reply for reply in replies if isinstance(reply, Drawn)]
    assert [each.request.document for each in drawn] == documents
    for each in drawn:
        assert np.array_equal(each.pictures[0], frameloom.render(each.request.document))
    timed = [reply for reply in replies if isinstance(reply, Timed)]
    assert [each.request.document for each in timed] == documents
    assert len({each.times.timings.frame for each in timed}) == 3


def test_requests_that_waited_give_way_to_the_newest_which_keeps_their_edits(link, graded, small_scene):
    for _ in range(4):  # compiles, for which the others have to wait
        link.send(Request(edits.dissolved(frame(small_scene), QUICK_WITHOUT), 0, SIZE, reread=True))
    dark = changed(graded, exposure__stops=-2)
    for moment in range(3):
        link.send(Request(dark, moment, SIZE))
    replies = replies_of(link)
    assert any(isinstance(reply, Skipped) for reply in replies)
    last = [reply for reply in replies if isinstance(reply, Drawn)][-1]
    assert last.request.time == 2
    assert np.array_equal(last.pictures[0], frameloom.render(dark))


def test_a_fault_is_not_hidden_by_an_earlier_picture(link, graded):
    link.send(Request(graded, 0, SIZE, reread=True))
    link.send(Request(graded.without_wire(Socket("exposure", "color")), 0, SIZE))
    kinds = [type(reply) for reply in replies_of(link) if isinstance(reply, Drawn | RenderFailure)]
    assert kinds == [Drawn, RenderFailure]


def test_playback_keeps_frames_in_flight_and_comes_to_rest_on_the_exact_picture(graded):
    session, in_flight = Session(), set()
    session.adopt(presets.with_plate(chain("tape"), graded.nodes["input"].node.plate), None)
    preview = Preview(session, size=SIZE)
    until(lambda: not preview.busy, preview.tick)
    held, first = preview.pixels, preview.pixels.copy()
    preview.pacer.frame_seconds, preview.pacer.refresh_rate = 0.001, 1e6  # as on a fast GPU and display
    preview.play(True)
    deadline = time.monotonic() + 120
    while (3 not in in_flight or session.time < 0.2) and time.monotonic() < deadline:
        preview.tick()
        in_flight.add(len(preview.link.in_flight))
    preview.play(False)
    until(lambda: not preview.busy, preview.tick)
    preview.close()
    assert max(in_flight) == 3
    assert np.array_equal(preview.pixels, frameloom.render(session.document, time=session.time))
    assert np.array_equal(held, first)


def test_a_viewed_ports_new_passes_are_timed(small_scene):
    session = Session()
    document = edits.dissolved(frame(small_scene), QUICK_WITHOUT)
    session.adopt(document.without_wire(Socket("lit", "occlusion")), None)
    preview = Preview(session, size=SIZE)
    until(lambda: not preview.busy, preview.tick)
    before = preview.stopwatch.log.by_pass().keys()
    preview.view(source=Socket("occlusion", "occlusion"))
    until(lambda: not preview.busy, preview.tick)
    preview.close()
    times = preview.stopwatch.log.by_pass()
    assert "occlusion horizons" in times.keys() - before
    assert [name for name in times if times[name]["p50"] is None] == []


def test_memory_is_lent_again_only_once_no_picture_uses_it():
    ring = PictureRing()
    first, data = ring.lend(100)
    picture = data[:16].reshape(2, 2, 4)
    del data
    assert ring.lend(100)[0] != first
    writer = open_slot(first)
    writer.buf[0] = 7
    writer.close()
    assert picture[0, 0, 0] == 7  # it is the shared memory itself, and no copy
    del picture
    name, kept = ring.lend(100)
    assert name == first
    ring.close()
    assert kept[0] == 7


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps shared memory in a file system")
def test_a_lack_of_shared_memory_is_explained(monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    ring = PictureRing()
    monkeypatch.setattr(os, "posix_fallocate", refuse)
    with pytest.raises(frameloom.FrameloomError, match="/dev/shm has no room"):
        open_slot(ring.lend(100)[0])
    ring.close()
