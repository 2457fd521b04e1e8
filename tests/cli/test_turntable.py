def test_render_writes_one_turn_unless_a_time_is_given(run, small_scene, tmp_path):
    options = f"--scene {small_scene.as_posix()} --size 64x36 --fps 8 --port visibility.depth"
    assert run(f"render minimal -o turn.##.png {options} --set camera.turntable=0.5")[0] == 0
    assert sorted(path.name for path in tmp_path.glob("turn.*")) == [f"turn.0{number}.png" for number in range(4)]
    assert run(f"render minimal -o still.##.png {options} --set camera.turntable=0.5 --time 0.25")[0] == 0
    assert [path.read_bytes() for path in tmp_path.glob("still.*")] == [(tmp_path / "turn.02.png").read_bytes()]
