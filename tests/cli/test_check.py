import json
from pathlib import Path

import pytest

from frameloom.cli import flashes
from frameloom.gpu import timestamps
from support.graphs import chain_text
from support.plugins import pass_class


@pytest.fixture
def brief_flash_check(monkeypatch):
    """Cuts the hundreds of frames that `check` plays to count flashes, for a test that is about something else."""
    monkeypatch.setattr(flashes, "_SECONDS", 0.1)
    monkeypatch.setattr(flashes, "_AROUND_A_KEY", 0.05)


def test_a_recorded_look_holds_until_the_preset_drifts(run, brief_flash_check):
    Path("a.toml").write_text('style = "film"  # ours\n')
    assert run("check a.toml --plate photo.png --record")[0] == 0
    assert Path("a.toml").read_text() == 'style = "film"  # ours\n\n[look]\nimage = "a.look.png"\ntolerance = 0.75\n'
    assert run("check a.toml --plate photo.png")[0] == 0
    status, printed, _ = run("check a.toml --plate photo.png --set vignette.strength=0.6")
    assert (status, "drifted" in printed) == (1, True)
    Path("a.look.png").unlink()
    assert run("check a.toml --plate photo.png")[0] == 2


def test_a_change_in_one_corner_is_drift_though_the_average_hides_it(run, brief_flash_check):
    code = "fn shade(c: vec3f, p: Pixel, q: Params) -> vec3f { return c * (1.0 - q.a * f32(all(p.uv < vec2f(0.1)))); }"
    Path("a.toml").write_text(chain_text({"type": "shader", "code": code, "parameters": {"a": 0}}))
    run("check a.toml --plate photo.png --record")
    assert run("check a.toml --plate photo.png --set shader.a=0.5")[0] == 1


def test_a_strobe_is_warned_of(run):
    Path("a.toml").write_text("flicker = 0.8")
    status, _, errors = run("check a.toml --plate photo.png")
    assert (status, "flashes" in errors) == (0, True)
    assert "flashes" not in run("check a.toml --plate photo.png --set flicker.amount=0.02")[2]


def test_a_shader_that_does_not_compile_fails_the_check(run):
    Path("a.toml").write_text(
        chain_text({"type": "shader", "code": "fn shade(c: vec3f, p: Pixel, q: Params) -> vec3f {\nreturn d; }"})
    )
    status, _, errors = run("check a.toml --plate photo.png")
    assert (status, "line 2" in errors) == (2, True)


def keyed(type_name, **keyframes):
    Path("a.toml").write_text(chain_text({"type": type_name, "keyframes": keyframes}))


@pytest.mark.parametrize("start", [5, 3600])
def test_a_strobe_that_starts_late_is_warned_of_with_its_time(run, start):
    keyed("exposure", stops=[[start + step / 12, (2, -4)[step % 2], "hold"] for step in range(18)])
    status, _, errors = run("check a.toml --plate photo.png")
    assert (status, f"flashes 6 times a second, from {start}.1 s" in errors) == (0, True)


@pytest.mark.parametrize(
    "edited",
    [
        [[0, 0], [7, 0.1], [9, 0]],  # a lower peak
        [[0, 0, "hold"], [7, 2], [9, 0]],  # another ease, with every key as it was
    ],
)
def test_a_look_is_held_at_its_keys_and_between_them(run, edited, brief_flash_check):
    keyed("exposure", stops=[[0, 0], [7, 2], [9, 0]])
    assert run("check a.toml --plate photo.png --record")[0] == 0
    look = "[look]" + Path("a.toml").read_text().partition("[look]")[2]
    assert run("check a.toml --plate photo.png")[0] == 0
    keyed("exposure", stops=edited)
    Path("a.toml").write_text(Path("a.toml").read_text() + look)
    status, printed, _ = run("check a.toml --plate photo.png")
    assert (status, "drifted" in printed) == (1, True)


def test_a_look_that_follows_the_clock_is_held_at_later_times_too(run, brief_flash_check):
    code = "fn shade(c: vec3f, p: Pixel, q: Params) -> vec3f { return c * (1.0 - q.a * sin(0.5 * q.time)); }"
    Path("a.toml").write_text(chain_text({"type": "shader", "code": code, "parameters": {"a": 0.5}}))
    run("check a.toml --plate photo.png --record")
    assert run("check a.toml --plate photo.png --set shader.a=0")[0] == 1


def test_a_node_whose_time_cannot_be_measured_fails_its_budget(run, monkeypatch):
    real = timestamps.timings_from_ticks

    def without_the_second_pass(frame, cpu_ms, labels, ticks, *more):
        return real(frame, cpu_ms, labels, [*ticks[:2], 0, 0, *ticks[4:]], *more)

    monkeypatch.setattr(timestamps, "timings_from_ticks", without_the_second_pass)
    Path("a.toml").write_text(chain_text("vignette", "distortion", "curvature") + "[budget.nodes]\ndistortion = 1e5\n")
    status, printed, _ = run("check a.toml --plate photo.png")
    assert (status, "distortion is not measured, as the driver" in printed) == (1, True)


def test_a_node_that_its_keys_turn_on_later_is_measured_then(run, brief_flash_check):
    keyed("tape", strength=[[1, 0], [2, 1]])
    Path("a.toml").write_text(Path("a.toml").read_text() + "[budget.nodes]\ntape = 1e-5\n")
    assert run("check a.toml --plate photo.png")[0] == 1
    status, _, errors = run("check a.toml --plate photo.png --set tape.strength=0")
    assert (status, "tape runs no pass" in errors) == (0, True)


def strict(text):
    return json.loads(text, parse_constant=lambda word: pytest.fail(f"JSON has no {word}"))


def only_report(run, line):
    status, printed, _ = run(f"check {line} --json")
    (report,) = strict(printed)["presets"]
    assert report["status"] == status
    return report


def place_of(entry):
    return Path(entry["file"]).name, entry["node"], entry["key"], entry["line"]


def test_the_json_has_the_figures_and_the_verdicts_that_the_text_has(run):
    Path("a.toml").write_text(chain_text("vignette") + "[budget]\nframe_ms = 1000\nnodes = { vignette = 0.001 }\n")
    recorded = only_report(run, "a.toml --plate photo.png --record")["look"]
    assert (recorded["verdict"], Path(recorded["image"]).name) == ("recorded", "a.look.png")
    assert only_report(run, "a.toml --plate photo.png")["look"]["verdict"] == "holds"

    status, printed, _ = run("check a.toml --plate photo.png --set vignette.strength=1 --json report.json")
    summary = strict(Path("report.json").read_text())
    (report,) = summary["presets"]
    look, budget = report["look"], report["budget"]
    assert (status, summary["status"], report["verdict"], look["verdict"]) == (1, 1, "failed", "drifted")
    assert f"{look['mean']:.2f} steps of {look['tolerance']:g} on average, {look['worst_patch']:.2f} of 4.5" in printed
    frame, node = budget["limits"]
    assert [(each["node"], each["verdict"]) for each in (frame, node)] == [(None, "within"), ("vignette", "over")]
    assert (
        f"over budget: {node['ms']:.2f} ms of {node['budget_ms']:g} at p95, at 64x36 on {budget['adapter']}" in printed
    )
    assert budget["size"] == [64, 36]


def test_the_json_reports_on_every_preset_however_it_fails(run):
    Path("syntax.toml").write_text("format = 1\n[nodes\n")
    Path("latin.toml").write_bytes(b"format = 1\n\n# caf\xe9\n")
    Path("values.toml").write_text(chain_text(*({"type": "exposure", "id": f"e{n}", "stops": "x"} for n in range(25))))
    status, printed, errors = run("check syntax.toml latin.toml values.toml absent.toml sepia --json --plate photo.png")
    syntax, latin, values, absent, sepia = strict(printed)["presets"]
    assert (status, strict(printed)["status"], syntax["verdict"], sepia["verdict"]) == (2, 2, "error", "ok")
    assert [place_of(report["faults"][0]) for report in (syntax, latin, values, absent)] == [
        ("syntax.toml", None, None, 2),
        ("latin.toml", None, None, 3),
        ("values.toml", "e0", "stops", None),
        ("absent.toml", None, None, None),
    ]
    assert len(values["faults"]) == 25  # of which the text lists 20
    assert all(report["faults"][0]["message"] in errors for report in (syntax, latin, values, absent))


@pytest.mark.parametrize("in_file", [False, True])
@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("return colour;", "faults"),
        ("@ return color;", "faults"),
        ("return color * f32(params.seed >> 1u & 1u);", "warnings"),
    ],
)
def test_the_json_places_what_is_wrong_with_a_shader(run, brief_flash_check, body, kind, in_file):
    code = f"fn shade(color: vec3f, pixel: Pixel, params: Params) -> vec3f {{\n{body}\n}}"
    Path("my shader.wgsl").write_text(code)
    source = {"path": "my shader.wgsl"} if in_file else {"code": code}
    Path("a.toml").write_text(chain_text({"type": "shader", "id": "mine: first", **source}))
    (entry,) = only_report(run, "a.toml --plate photo.png")[kind]
    assert place_of(entry) == ("my shader.wgsl" if in_file else "a.toml", "mine: first", "code", 2)


def test_the_json_names_the_linked_file_that_holds_a_broken_shader(run):
    Path("inner.toml").write_text(chain_text({"type": "shader", "code": "fn shade("}))
    Path("outer.toml").write_text(chain_text({"type": "group", "source": "inner.toml"}))
    (fault,) = json.loads(run("check outer.toml --json")[1])["presets"][0]["faults"]
    assert (Path(fault["file"]).name, fault["node"], fault["line"]) == ("inner.toml", "group/shader", 1)


def test_each_preset_has_its_own_warnings_in_the_json_though_the_text_says_each_once(run, brief_flash_check):
    code = "fn shade(source: texture_2d<f32>, p: Pixel, q: Params) -> vec4f { return read_at(far, p.uv); }"
    Path("a.toml").write_text(chain_text({"type": "shader", "code": code, "ports": {"far": "depth"}}))
    Path("b.toml").write_text(chain_text("tone", "bloom", {"type": "tone", "id": "again"}))
    _, printed, errors = run("check a.toml a.toml b.toml --plate photo.png --json")
    first, second, third = (report["warnings"] for report in strict(printed)["presets"])
    assert (first, [each["node"] for each in first], errors.count("no depth arrives")) == (second, ["shader"], 1)
    assert third
    assert all(f"b.toml: nodes.{each['node']}: {each['message']}" in errors for each in third)


def test_the_json_has_the_flashes_and_nothing_that_json_cannot_hold(run, monkeypatch):
    Path("a.toml").write_text("flicker = 0.8")
    monkeypatch.setattr(flashes, "worst_flashing", lambda *_: (6, 0.25))
    report = only_report(run, "a.toml --plate photo.png")
    assert (report["flashes"], report["verdict"]) == ({"per_second": 6, "onset": 0.25}, "ok")
    monkeypatch.setattr(flashes, "worst_flashing", lambda *_: (float("inf"), float("nan")))
    assert only_report(run, "a.toml --plate photo.png")["flashes"] == {"per_second": None, "onset": None}


def test_the_json_has_a_plug_ins_faults_and_none_of_what_it_prints(run, plugins):
    plugins.write("broken.py", "import absent_module\n")
    plugins.write("loud.py", pass_class("loud", "print('building')\nraise ValueError('no')"))
    Path("a.toml").write_text(chain_text("loud"))
    summary = strict(run("check a.toml --plate photo.png --json")[1])
    assert ["absent_module" in warning for warning in summary["warnings"]] == [True]
    assert place_of(summary["presets"][0]["faults"][0]) == ("loud.py", "loud", None, 8)


@pytest.mark.parametrize("line", ["--json a.toml sepia", "a.toml --json sepia", "a.toml sepia --json -"])
def test_a_preset_after_the_json_option_is_checked_and_not_written_to(run, line):
    Path("a.toml").write_text(text := chain_text("vignette"))
    status, printed, _ = run(f"check {line} --plate photo.png")
    assert (status, [report["preset"] for report in strict(printed)["presets"]]) == (0, ["a.toml", "sepia"])
    assert (Path("a.toml").read_text(), sorted(path.name for path in Path().iterdir())) == (
        text,
        ["a.toml", "photo.png"],
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a.json --json a.json", "is an input"),
        ("sepia --json link.json", "is an input"),
        ("sepia --json photo.png", "must end in .json"),
        ("sepia --json absent/report.json", "does not exist"),
        ("--json a.json", "give a PRESET"),
    ],
)
def test_the_json_never_replaces_an_input(run, line, cause):
    Path("a.json").write_text(chain_text("vignette"))
    Path("link.json").hardlink_to("photo.png")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, _, errors = run(f"check {line} --plate photo.png")
    assert (status, cause in errors) == (2, True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
