import csv
import json

import pytest
from PIL import Image

from frameloom.cli.main import main
from frameloom.gpu.speed import Speed
from frameloom.gpu.timings import PassTiming, Timings
from frameloom.profiling.reports import Workload, read_run, summarize, write_csv, write_json
from frameloom.profiling.trace import write_trace

WORKLOAD = Workload("A GPU", (8, 8), (("lit", ("lit",)), ("tone", ("tone",))))


def timings(slowdown, started=0.0):
    """A frame of 3 ms at full speed: 2 in `lit`, and then 1 in `tone`."""
    passes = PassTiming("lit", ("lit",), 0, 2 * slowdown), PassTiming("tone", ("tone",), 2 * slowdown, slowdown)
    return Timings(0, 3 * slowdown, 0.5, passes, slowdown=slowdown, started=started)


def test_reports_hold_both_times_and_an_earlier_run_is_read_at_full_speed(tmp_path):
    summary = summarize(WORKLOAD, [timings(1), timings(2), timings(4)])
    assert (summary["gpu_ms"]["p50"], summary["slowdown"]["p50"]) == (6, 2)
    assert summary["at_full_speed"]["gpu_ms"] == {"p50": 3, "p95": 3, "p99": 3}
    write_csv(tmp_path / "a.csv", summary)
    row = next(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert (row["name"], float(row["p50"]), float(row["p95_at_full_speed"])) == ("lit", 4, 2)
    write_json(tmp_path / "a.json", summary)
    assert read_run(tmp_path / "a.json").medians["lit"] == 2
    del summary["at_full_speed"]
    write_json(tmp_path / "a.json", summary)
    assert read_run(tmp_path / "a.json").medians["lit"] == 4


def test_a_trace_has_named_tracks_frames_and_counters_on_one_timeline(tmp_path):
    frames = [timings(1, 50), timings(2, 50.001), timings(1, 50.016), timings(1, 5000)]
    write_trace(tmp_path / "a.json", frames, [{"triangles_drawn": 7}, None, {"triangles_drawn": 9}], "A GPU")
    events = json.loads((tmp_path / "a.json").read_text())["traceEvents"]
    tracks = {event["args"]["name"]: event["tid"] for event in events if event["name"] == "thread_name"}

    def starts_ms(track):
        return [event["ts"] / 1000 for event in events if event["ph"] == "X" and event["tid"] == tracks[track]]

    def values(counter):
        return [event["args"]["value"] for event in events if event["ph"] == "C" and event["name"] == counter]

    assert starts_ms("CPU") == pytest.approx([0, 1, 16, 119.5])  # the long rest is cut short
    assert starts_ms("GPU frames") == pytest.approx([0.5, 3.5, 16.5, 120], abs=0.01)  # the second waits for the first
    assert starts_ms("GPU passes")[:4] == pytest.approx([0.5, 2.5, 3.5, 7.5], abs=0.01)
    assert (values("gpu_ms"), values("full_speed_ms"), values("triangles_drawn")) == ([3, 6, 3, 3], [3] * 4, [7, 9])


def test_bench_says_when_the_gpu_ran_slow_and_prints_both_times(monkeypatch, capsys, photo, tmp_path):
    Image.fromarray(photo).save(tmp_path / "a.png")
    arguments = ["bench", "bw", "--plate", str(tmp_path / "a.png"), "--frames", "2"]
    monkeypatch.setattr(Speed, "slowdown", 1)
    main(arguments)
    assert "full speed" not in capsys.readouterr().out
    monkeypatch.setattr("frameloom.gpu.timestamps._changes_speed", lambda _: True)
    monkeypatch.setattr("frameloom.gpu.timestamps._CALIBRATION_SECONDS", 0)
    monkeypatch.setattr(Speed, "slowdown", 2.5)
    main(arguments)
    printed = capsys.readouterr().out
    row = next(line.split()[2:] for line in printed.splitlines() if line.startswith("GPU frame"))
    assert float(row[3]) == pytest.approx(float(row[0]) / 2.5, abs=0.001)
    assert "2.5 times as long as at full speed" in printed
