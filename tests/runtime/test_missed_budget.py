from dataclasses import replace

from frameloom.gpu.timings import PassTiming, Timings
from frameloom.graph.compiler.resolve import resolve
from frameloom.graph.nodes.settings import Settings
from frameloom.runtime.resolution import ResolutionController
from support.graphs import frame, plan_of


def steered(scene, budget, slowdown):
    """The last scale and the warnings, where the passes that shrink take 4 ms in all and the first cascade 3."""
    document, controller, scale = frame(scene, upscale__budget=budget), ResolutionController(), 1
    plan, nodes = plan_of(document), resolve(document, Settings(size=(64, 36))).nodes
    each = 4 / sum(step.scaled for step in plan.passes)
    for number in range(60):
        times = [each * scale**2 if step.scaled else 3 * (step.name == "cascades 1") for step in plan.passes]
        passes = (
            PassTiming(step.name, step.nodes, 0, ms * slowdown) for step, ms in zip(plan.passes, times, strict=True)
        )
        timings = replace(Timings(number, sum(times) * slowdown, 0, tuple(passes)), slowdown=slowdown)
        scale = controller.scale_for(nodes["upscale"], timings, number + 1, len(plan.passes))
    return scale, controller.warnings(plan, nodes)


def test_dynamic_resolution_names_what_it_cannot_shrink(small_scene):
    scale, (warning,) = steered(small_scene, 2.0, slowdown=1)
    assert scale == 0.5
    assert all(words in warning for words in ("takes 4.00 ms", "cascades 1 (3.00)", "No scale is low enough"))
    assert "Lower upscale.least" in steered(small_scene, 3.6, slowdown=1)[1][0]


def test_an_idle_gpu_does_not_lower_the_scale(small_scene):
    assert steered(small_scene, 7.5, slowdown=3) == (1, ())
