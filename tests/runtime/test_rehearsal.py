import numpy as np
import pytest

import frameloom
from frameloom.gpu.device import open_device
from frameloom.gpu.executor import Executor
from support.graphs import chain
from support.textures import read, target_of, texture_of

TRAIL = """fn shade(source: texture_2d<f32>, pixel: Pixel, params: Params) -> vec4f {
    return 0.5 * (read_at(source, pixel.uv) + read_at(previous, pixel.uv));
}"""


@pytest.fixture
def built(monkeypatch, own_pipelines):
    """Every pipeline that the device has been asked for."""
    device, made = open_device(), []
    for name in ("create_compute_pipeline", "create_render_pipeline"):
        create = getattr(device, name)
        monkeypatch.setattr(device, name, lambda create=create, **about: made.append(about) or create(**about))
    return made


@pytest.fixture
def ran(monkeypatch):
    """The text of every shader that has been submitted."""
    texts, run = set(), Executor.run

    def watched(executor, program, running, *arguments, **more):
        texts.update(program.plan.passes[index].shader.source.text for index in running)
        run(executor, program, running, *arguments, **more)

    monkeypatch.setattr(Executor, "run", watched)
    return texts


def test_after_warming_no_frame_builds_a_pipeline_or_is_the_first_to_run_one(built, ran, photo):
    device, document = open_device(), chain({"type": "tape", "strength": 0}, "sepia")
    inputs = {"color": texture_of(device, (photo / 255).astype(np.float16))}
    renderer = frameloom.Renderer(document)
    renderer.warm(inputs, "bgra8unorm-srgb", later=[{"sepia.bypass": True}])
    count, shaders = len(built), set(ran)
    assert count > 2

    pictures = []
    for name, value in (("tape.strength", 0), ("tape.strength", 1), ("sepia.bypass", True), ("tape.strength", 0)):
        renderer.set(name, value)
        for size in ((32, 18), (64, 36)):
            target = target_of(device, size, "bgra8unorm-srgb")
            renderer.submit(1, inputs, target)
        pictures.append(read(device, target).tobytes())
    assert len(set(pictures)) == 4
    assert (len(built), ran) == (count, shaders)


def test_warming_covers_the_plans_that_keyframes_switch_to(built, photo):
    document = chain({"type": "upscale", "keyframes": {"scale": [[0, 1], [1, 0.5], [2, 1]]}})
    renderer = frameloom.Renderer(document, plate=photo)
    renderer.warm()
    count, passes = len(built), []
    for time in (0, 1):
        renderer.submit(time)
        passes.append(renderer.counters()["passes"])
    assert passes[0] < passes[1]
    assert len(built) == count


def test_warming_changes_neither_settings_nor_history(photo):
    document = chain({"type": "shader", "history": True, "code": TRAIL})
    plain, warmed = (frameloom.Renderer(document, plate=photo) for _ in range(2))
    for number in range(2):
        warmed.warm(later=[{"shader.bypass": True}])
        assert not number or np.array_equal(warmed.read(), plain.read())
        for renderer in (plain, warmed):
            renderer.submit(number / 60)
        assert np.array_equal(warmed.read(), plain.read())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target": "r8unorm"}, "cannot draw to a r8unorm target"),
        ({"later": {"sepia.bypass": True}}, "a list of dictionaries"),
        ({"later": None}, "a list of dictionaries"),
        ({"later": [{"sepa.bypass": True}]}, "sepia"),
    ],
)
def test_warming_refuses_bad_arguments(photo, arguments, message):
    with pytest.raises(frameloom.FrameloomError, match=message):
        frameloom.Renderer(chain("sepia"), plate=photo).warm(**arguments)
