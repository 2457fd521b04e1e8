from pathlib import Path

from support.graphs import chain_text


def test_a_recorded_look_holds_until_the_preset_drifts(run):
    Path("a.toml").write_text('style = "film"  # ours\n')
    assert run("check a.toml --plate photo.png --record")[0] == 0
    assert Path("a.toml").read_text() == 'style = "film"  # ours\n\n[look]\nimage = "a.look.png"\ntolerance = 0.75\n'
    assert run("check a.toml --plate photo.png")[0] == 0
    status, printed, _ = run("check a.toml --plate photo.png --set vignette.strength=0.6")
    assert (status, "drifted" in printed) == (1, True)
    Path("a.look.png").unlink()
    assert run("check a.toml --plate photo.png")[0] == 2


def test_a_change_in_one_corner_is_drift_though_the_average_hides_it(run):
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
