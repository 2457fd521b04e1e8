from dataclasses import replace

import numpy as np
import pytest

from frameloom.editor.preview.timing_log import FRAMES_KEPT, NodeTime, TimingLog
from frameloom.gpu.timings import PassTiming, Timings
from frameloom.graph.document.model import Budget, Document
from frameloom.profiling.reports import Workload

PASSES = ("lit", ("lit",)), ("tone + output", ("tone", "output"))


def workload(size=(8, 8)):
    return Workload(size=size, passes=PASSES)


def timings(**ms):
    passes = [PassTiming(name, nodes, 0, ms[nodes[0]]) for name, nodes in PASSES if nodes[0] in ms]
    return Timings(0, 1 + sum(filter(None, ms.values())), 0.5, tuple(passes))


def test_a_cached_pass_counts_for_nothing_and_an_unmeasured_one_is_a_gap():
    log = TimingLog()
    for frame in (timings(lit=4, tone=1), timings(tone=1), timings(tone=1), timings(lit=None, tone=1)):
        log.add(workload(), frame)
    np.testing.assert_array_equal(log.heights(), [[4, 0, 0, np.nan], [1, 1, 1, 1], [1, 1, 1, np.nan]])
    assert log.by_node(log.by_pass(), Document()) == {
        "lit": NodeTime(4, False),
        "tone": NodeTime(1, True),
        "output": NodeTime(1, True),
    }
    assert log.totals()["outside any pass"]["p50"] == 1


def test_frames_at_another_resolution_are_left_out_of_the_table():
    log = TimingLog()
    for size, ms in (((2, 2), 1), ((2, 2), 1), ((8, 8), 16)):
        log.add(workload(size), timings(lit=ms))
    assert log.by_pass()["lit"]["p50"] == 16


def test_an_edit_replaces_the_times_of_the_passes_that_ran_since_and_budgets_flag_nodes():
    log = TimingLog()
    for _ in range(5):
        log.add(workload(), timings(lit=4, tone=1))
    log.note_edit()
    log.add(workload(), timings(tone=3))
    times = log.by_node(log.by_pass(), Document(budget=Budget(None, None, {"lit": 5, "tone": 2})))
    assert (times["lit"], times["tone"]) == (NodeTime(4, False, cached=True), NodeTime(3, True, over_budget=True))
    assert log.totals()["GPU frame"]["p50"] == 6


def test_a_pass_keeps_its_time_for_however_long_it_is_cached():
    log = TimingLog()
    log.add(workload(), timings(lit=4, tone=1))
    for _ in range(FRAMES_KEPT + 1):
        log.add(workload(), timings(tone=1))
    assert log.by_pass()["lit"]["p50"] == 4


def test_times_and_budgets_are_at_full_speed_with_the_measured_times_beside_them():
    log = TimingLog()
    log.add(workload(), replace(timings(lit=9, tone=2), slowdown=3))
    assert (log.by_pass()["lit"]["p50"], log.by_pass(measured=True)["lit"]["p50"], log.slowdown()) == (3, 9, 3)
    assert [times["p50"] for times in log.totals().values()] == pytest.approx([1 / 3, 4, 0.5])
    assert log.totals(measured=True)["GPU frame"]["p50"] == 12
    assert log.heights().sum() == pytest.approx(4)
    assert not log.by_node(log.by_pass(), Document(budget=Budget(None, None, {"lit": 5})))["lit"].over_budget
