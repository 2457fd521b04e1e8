import pytest

from frameloom.editor.render_process import warming
from frameloom.editor.render_process.likely_edits import is_safe_to_try
from frameloom.editor.render_process.warming import Warmer
from frameloom.gpu import pipelines
from frameloom.gpu.device import open_device
from frameloom.graph.document.model import Document
from frameloom.graph.formats import presets
from frameloom.graph.nodes.ports import Socket
from frameloom.runtime.engine import Engine
from support.graphs import chain, changed, plate_feed

FINISH = "exposure", "sepia", {"type": "mix", "inputs": {"other": "input.color"}}


class Bench:
    """An engine with a warmer, which records the passes whose shaders are compiled."""

    def __init__(self, monkeypatch):
        self.engine, self.compiled = Engine(open_device()), []
        self.warmer, self._settings = Warmer(self.engine), self.engine.settings(size=(64, 36), feeds=plate_feed())
        cache = self.engine.executor.pipelines
        compile_shader = cache._compile
        monkeypatch.setattr(
            cache, "_compile", lambda step, *more: self.compiled.append(step.name) or compile_shader(step, *more)
        )

    def draw(self, document):
        """Returns the passes that had to be compiled."""
        self.compiled.clear()
        self.engine.load(document, self._settings)
        self.engine.draw(0, 0)
        self.warmer.follow(document)
        return list(self.compiled)

    def warm(self, most=10**6):
        """Lets the warmer work until a message arrives, after `most` shaders. Returns its waits for a message."""
        self.compiled.clear()
        waits = []
        self.warmer.work(lambda seconds: waits.append(seconds) or len(self.compiled) >= most)
        return waits


@pytest.fixture
def bench(monkeypatch, own_pipelines):
    monkeypatch.setattr(warming, "warming_helps", lambda _: True)
    return Bench(monkeypatch)


def test_a_bypass_or_a_cut_compiles_nothing_once_warm_and_warming_submits_nothing(bench):
    document = chain(*FINISH)
    assert bench.draw(document)
    submits, memory = bench.engine.executor.submits, bench.engine.executor.pool.bytes
    bench.warm()
    assert (bench.engine.executor.submits, bench.engine.executor.pool.bytes) == (submits, memory)
    for node_id in ("exposure", "sepia", "mix"):
        assert bench.draw(document.with_bypass(node_id, True)) == []
    assert bench.draw(document.without_wire(Socket("mix", "other"))) == []
    assert bench.draw(chain("sepia", "vignette"))


def test_warming_waits_for_silence_and_ends_until_the_structure_changes(bench):
    document = chain("exposure", "sepia")
    bench.draw(document)
    assert bench.warm(most=0) == [warming._REST_SECONDS]
    assert bench.compiled == []
    assert bench.warm()
    bench.draw(changed(document, exposure__stops=1))
    assert bench.warm() == []
    bench.draw(document.with_bypass("sepia", True))
    assert bench.warm()


def test_what_the_user_points_at_comes_first(bench):
    document, expected = chain(*FINISH), chain("vignette", *FINISH)
    bench.draw(document)
    bench.warmer.prefer(["exposure"])
    bench.warm(most=1)
    assert bench.compiled == ["sepia + mix + output"]
    bench.warmer.expect(expected)
    bench.warm(most=1)
    assert bench.compiled == ["vignette + exposure + sepia + mix + output"]


def test_a_guess_that_cannot_be_compiled_does_not_stop_the_rest(bench):
    document = chain("exposure", "sepia")
    bench.draw(document)
    bench.warmer.expect(document.without_wire(Socket("sepia", "color")))
    bench.warm()
    assert bench.draw(document.with_bypass("sepia", True)) == []


def test_guesses_evict_no_shader_that_was_drawn(bench, monkeypatch):
    monkeypatch.setattr(pipelines, "_SHADERS_CACHED", 2)
    monkeypatch.setattr(pipelines, "_SHADERS_WARMED", 1)
    bench.draw(chain("vignette"))
    bench.draw(chain("exposure", "sepia"))
    bench.warm()
    assert len(bench.compiled) > 2
    assert bench.draw(chain("vignette")) == []


def test_a_bypassed_shader_of_the_user_s_is_never_compiled(bench):
    bench.draw(chain({"type": "shader", "bypass": True}, "sepia"))
    bench.warm()
    assert bench.compiled
    assert not any("shader" in name for name in bench.compiled)


def test_nodes_that_work_on_a_scene_are_not_tried():
    types = "bloom", "scene", "wind", "reference"
    assert [name for name in types if is_safe_to_try(Document().with_node(name, name).nodes[name])] == ["bloom"]


def test_a_cpu_adapter_s_cores_are_left_to_its_frames(monkeypatch, own_pipelines):
    bench = Bench(monkeypatch)
    if not bench.engine.adapter.is_cpu:
        pytest.skip("the adapter is a GPU")
    bench.draw(chain("exposure", "sepia"))
    assert bench.warm() == []


def test_the_shaders_of_the_night_are_built_by_day(bench, small_scene):
    document = changed(presets.with_scene(presets.load("minimal"), small_scene), cascades__bypass=True)
    bench._settings = bench.engine.settings(size=(32, 32))
    bench.draw(document)
    bench.warm(most=1)
    assert bench.compiled == ["lit"]
    assert bench.draw(changed(document, daylight__hour=23)) == []
