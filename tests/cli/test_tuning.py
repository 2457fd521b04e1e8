"""`diff` and `fit`. The pictures are real, and the GPU's times are made up, so that no test hangs on the machine."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import frameloom
from frameloom import errors
from frameloom.cli import flashes
from frameloom.profiling import difference
from frameloom.runtime.engine import Engine
from support.graphs import chain_text
from support.plugins import HEADER, compute_shader

flip_evaluator = pytest.importorskip("flip_evaluator")

pytestmark = pytest.mark.usefixtures("made_up_times")

ROUGH = f'''{HEADER}
class Rough(Node, type="rough", is_optional=True):
    """Darkens the picture, by less the more samples it takes."""

    color = Input(COLOR)
    result = Output(COLOR, like=color, name="color")
    samples: int = param(8, range=(1, 16), quality=(16, 8, 4, 2), doc="How many.")
    harm: float = param(0.1, range=(0, 1), doc="How much.")

    def build(self, passes):
        passes.compute("main", reads=[self.color], writes=[self.result])
'''


@pytest.fixture
def made_up_times(monkeypatch):
    """A pass takes 1 ms, or as many as its node has samples, within 1%. The GPU's speed changes every few frames."""
    draw, random, drawn = Engine.draw_and_wait, np.random.default_rng(0), []

    machine = {"noise": 0.01}

    def noise():
        return machine["noise"] * random.uniform(-1, 1)

    def draw_and_wait(engine, *args, **options):
        timings, nodes = draw(engine, *args, **options), engine.last_frame.graph.nodes
        slowdown = 1 + len(drawn) // 100 % 3
        drawn.append(timings)
        passes = tuple(
            replace(step, ms=getattr(nodes[step.nodes[0]], "samples", 1) * slowdown * (1 + noise()))
            for step in timings.passes
        )
        return replace(timings, passes=passes, gpu_ms=sum(step.ms for step in passes), slowdown=slowdown)

    monkeypatch.setattr(Engine, "draw_and_wait", draw_and_wait)
    monkeypatch.setattr(flashes, "_SECONDS", 0.1)
    return machine


@pytest.fixture
def preset(run, plugins):
    """a.toml takes 18 ms. Fewer samples save as much in `faint` as in `plain`, where they show more."""
    plugins.write("rough.py", ROUGH)
    plugins.write("main.wgsl", compute_shader("value * (0.5 - u.params.harm / f32(u.params.samples))"))
    assert plugins.load() == []
    nodes = ({"id": name, "type": "rough", "harm": harm} for name, harm in (("plain", 0.6), ("faint", 0.05)))
    Path("a.toml").write_text("# Ours\n" + chain_text(*nodes))
    return frameloom.load("a.toml")


def flip_between(first, second):
    colors = (np.ascontiguousarray(each[..., :3] / 255, np.float32) for each in (first, second))
    return flip_evaluator.evaluate(*colors, "LDR")[1]


@pytest.fixture
def plate(run, photo):
    Image.fromarray(photo[..., :3]).save("photo.png")
    return "photo.png"


def test_diff_reports_time_and_error_and_fails_over_a_limit(run, preset, plate):
    line = "diff a.toml a.toml --plate photo.png --frames 12"
    status, printed, _ = run(f"{line} --set-b plain.samples=10 --json d.json -o d.png --fail-over 5")
    found, sheet = json.loads(Path("d.json").read_text()), np.asarray(Image.open("d.png"))
    a, b = (frameloom.render(each, plate=plate) for each in (preset, preset.set("plain.samples", 10)))
    assert (status, found["verdict"], "plain.samples: 8 → 10" in printed) == (1, "slower", True)
    assert found["b_ms"] - found["a_ms"] == pytest.approx(2, rel=0.1)
    assert found["flip"] == pytest.approx(flip_between(a, b), rel=1e-3)
    assert [step["name"] for step in found["passes"] if step["verdict"] != "same"] == ["plain"]
    assert np.array_equal(sheet[:36, :128], np.hstack([a, b]))
    assert run(f"{line} --set-b plain.samples=10 --fail-over 15")[0] == 0
    assert run(f"{line} --set-b plain.samples=4 --fail-over 0")[0] == 0


def test_a_preset_is_the_same_as_itself(run, plate):
    found = frameloom.diff("film", "film", plate=plate, frames=10)
    assert (found["verdict"], found["flip"], found["changes"], found["size"]) == ("same", 0, [], [64, 36])
    with pytest.warns(frameloom.FrameloomWarning, match="too few"):
        frameloom.diff("film", "film", plate=plate, frames=2)


def test_noisy_times_are_measured_for_longer(run, plate, made_up_times, monkeypatch):
    monkeypatch.setattr(difference, "_PAIRS_ON_CPU", 10)
    monkeypatch.setattr(difference, "PAIRS", replace(difference.PAIRS, default=10))
    assert frameloom.diff("bw", "bw", plate=plate)["frames"] == 10
    made_up_times["noise"] = 0.5
    assert frameloom.diff("bw", "bw", plate=plate)["frames"] == 40


def test_without_flip_diff_still_times_and_fit_says_what_to_install(run, monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda module: None if module == "flip_evaluator" else module)
    status, _, said = run("diff film film --plate photo.png --frames 8 --json d.json")
    assert (status, json.loads(Path("d.json").read_text())["flip"]) == (0, None)
    assert "pip install flip-evaluator" in said
    status, _, said = run("fit film --plate photo.png --budget 1 -o b.toml")
    assert (status, "pip install flip-evaluator" in said, Path("b.toml").exists()) == (2, True, False)


def test_fit_takes_the_change_that_shows_least_and_check_agrees(run, preset, plate):
    before = frameloom.measure(preset, plate=plate, frames=1)
    budget = len(before["passes"]) + 14 - 3.5
    status, printed, _ = run(f"fit a.toml --plate photo.png --budget {budget} -o b.toml --json f.json")
    found, fitted = json.loads(Path("f.json").read_text()), frameloom.load("b.toml")
    assert (status, found["changes"]) == (0, [{"name": "faint.samples", "from": 8, "to": 2}])
    assert "faint.samples 8 → 2" in printed
    assert found["flip"] == pytest.approx(
        flip_between(frameloom.render(preset, plate=plate), frameloom.render(fitted)), rel=1e-3
    )
    assert Path("b.toml").read_text().startswith("# Ours\n")
    assert run("check b.toml")[0] == 0
    assert run("check b.toml --set faint.samples=8")[0] == 1


def test_a_budget_that_cannot_be_met_still_gives_the_fastest_and_names_the_rest(run, preset):
    status, printed, _ = run("fit a.toml --plate photo.png --budget 0.5 -o b.toml")
    fitted = frameloom.load("b.toml")
    assert (status, fitted.get("plain.bypass"), fitted.get("faint.bypass")) == (1, True, True)
    assert "cannot be met" in printed
    assert "output (1.0" in printed


def test_keyframed_and_driven_values_are_left_alone(run, preset, plate):
    text = chain_text(
        {"id": "keyed", "type": "rough", "keyframes": {"samples": [[0, 8], [1, 9]]}}, {"id": "driven", "type": "rough"}
    )
    held = frameloom.loads(text + '[controls.detail]\ndefault = 1\ndrives = { "driven.samples" = [2, 8] }\n')
    _, report = frameloom.fit(held, 5, plate=plate)
    assert (report["met"], report["changes"]) == (False, [])
    assert "keyed.samples is left alone, as it has keyframes." in report["notes"]
    assert any(note.startswith("driven.samples is left alone, as it is driven by") for note in report["notes"])


def test_a_preset_within_its_budget_gains_only_the_budget(run, plate):
    fitted, report = frameloom.fit("film", 100, plate=plate)
    fitted.save("b.toml")
    assert (report["met"], report["changes"], report["flip"]) == (True, [], 0)
    assert "within budget" in run("check b.toml")[1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit film --budget 0 -o b.toml", "--budget"),
        ("fit film --budget nan -o b.toml", "--budget"),
        ("fit film --budget 1 -o b.png", ".toml"),
        ("fit film --budget 1 -o b.toml --json b.toml", "same file"),
        ("diff film missing.toml", "missing.toml"),
        ("diff film film --fail-over -1", "--fail-over"),
        ("diff film film -o d.txt", "d.txt"),
        ("diff film film -o d.png --json d.png", "same file"),
    ],
)
def test_bad_input_is_refused_before_any_work(run, line, cause):
    status, _, said = run(line)
    assert (status, cause in said) == (2, True)
