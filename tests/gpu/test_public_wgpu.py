"""Without wgpu-py's private parts, Frameloom renders and times the same frames through the public API."""

import os
import pickle
import re
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
import wgpu

import frameloom
from frameloom.gpu import backend, clock, timestamps
from frameloom.gpu.clock import ClockSample, period_from
from frameloom.gpu.device import open_device
from frameloom.graph.nodes.ports import Socket
from support.graphs import chain, changed, frame
from support.textures import read, target_of, texture_of

SIZE = 32, 18
PHOTO = np.random.default_rng(1).integers(0, 256, (18, 32, 4), np.uint8)

# The implementation is chosen at import, so the public one runs in a process of its own. wgpu itself keeps working
# there, but its private modules cannot be imported, and Frameloom's code finds no private attribute on its objects.
WITHOUT_PRIVATE_PARTS = """
import pickle, runpy, sys
import wgpu
import wgpu.backends.wgpu_native as native

touched, calls = [], set()

def is_from_frameloom():
    return sys._getframe(2).f_globals["__name__"].startswith("frameloom")

def guarded(self, name):
    if is_from_frameloom():
        if name.startswith("_") and not name.startswith("__"):
            touched.append(name)
            raise AttributeError(name)
        calls.add(name)
    return object.__getattribute__(self, name)

def map_async(buffer, mode, *span, real=native.GPUBuffer.map_async):
    if is_from_frameloom() and mode != wgpu.MapMode.READ:
        touched.append(mode)
    return real(buffer, mode, *span)

for owner in (wgpu.GPUObjectBase, wgpu.GPUPromise, wgpu.GPUAdapter):
    owner.__getattribute__ = guarded
native.GPUBuffer.map_async = map_async
for name in ("_api", "_ffi", "extras"):
    sys.modules[f"{native.__name__}.{name}"] = None
for name in ("_api", "_ffi", "extras", "ffi", "lib"):
    delattr(native, name)

test_file, scene, result = sys.argv[1:]
tests = runpy.run_path(test_file)
outcome = tests["render_everything"](scene) | {"stalled": tests["submit_while_the_gpu_stalls"]()}
with open(result, "wb") as file:
    pickle.dump(outcome | {"touched": touched, "calls": calls, "summary": tests["backend"].SUMMARY}, file)
"""


def render_everything(scene):
    """Renders a finish, a scene and a product's textures with whichever implementation this process has."""
    document = frame(scene, visibility__rasteriser="hardware", cascades__size=256, upscale__scale=0.75)
    document = changed(document, culling__occlusion="on")  # its second raster pass keeps what the first drew
    document = document.without_wire(Socket("cascades", "culling"))  # unculled shadow maps use indexed draws
    document = changed(document.without_wire(Socket("lit", "occlusion")), ssr__bypass=True)  # only to compile less
    renderer = frameloom.Renderer(document, SIZE)
    for number in range(3):  # the later frames read TAA's history
        started = time.perf_counter()
        renderer.submit(number / 60)
        renderer.flush()
    wall_ms = 1000 * (time.perf_counter() - started)

    device = open_device().adapter.request_device_sync()  # a product's own, which cannot time its frames
    target = target_of(device, SIZE, "bgra8unorm-srgb")
    color = texture_of(device, np.float16(PHOTO / 255))
    frameloom.Renderer(chain("vignette"), device=device).submit(inputs={"color": color}, target=target.create_view())
    recorded, encoder = target_of(device, SIZE, "bgra8unorm-srgb"), device.create_command_encoder()
    with frameloom.Renderer(chain("vignette"), device=device) as recording:
        recording.submit(inputs={"color": color}, target=recorded, encoder=encoder)
        device.queue.submit([encoder.finish()])
        recording.read()  # which finds the frame's receipt
    assert np.array_equal(read(device, recorded), read(device, target))
    return {
        "finish": frameloom.render(chain("vignette"), plate=PHOTO),
        "scene": renderer.read(),
        "product": read(device, target),
        "timings": renderer.timings(),
        "wall_ms": wall_ms,
    }


def submit_while_the_gpu_stalls():
    """Submits frames while no promise of wgpu's resolves. Returns whether they waited, and the last one's timings."""
    device = open_device()
    renderer = frameloom.Renderer(chain("vignette"), device=device)
    inputs = {"color": texture_of(device, np.float16(PHOTO / 255))}
    renderer.submit(inputs=inputs)
    resumed, sync_wait = threading.Event(), wgpu.GPUPromise.sync_wait
    wgpu.GPUPromise.sync_wait = lambda promise: (resumed.wait(5) or resumed.set(), sync_wait(promise))[1]
    for _ in range(4):
        renderer.submit(inputs=inputs)
    waited = resumed.is_set()
    resumed.set()
    renderer.flush()
    return waited, renderer.timings()


@pytest.fixture(scope="module")
def outcomes(small_scene, tmp_path_factory):
    """The results of `render_everything` in this process, and in one without the private parts."""
    result = tmp_path_factory.mktemp("public") / "outcome.pickle"
    paths = os.pathsep.join(filter(None, [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH")]))
    command = [sys.executable, "-c", WITHOUT_PRIVATE_PARTS, __file__, str(small_scene), str(result)]
    subprocess.run(command, env={**os.environ, "PYTHONPATH": paths}, check=True, timeout=300)
    return render_everything(small_scene), pickle.loads(result.read_bytes())


def test_the_pinned_wgpu_is_called_directly():
    assert backend.why_not_native() == ""
    assert backend.replay_joined.__module__ == "frameloom.gpu.native_api"


def test_no_private_part_is_touched_when_they_are_absent(outcomes):
    _, public = outcomes
    assert "public API, as a private part is missing" in public["summary"]
    assert public["touched"] == []
    assert public["calls"] >= {"dispatch_workgroups", "draw", "draw_indexed", "draw_indirect", "set_viewport"}


@pytest.mark.parametrize("picture", ["finish", "scene", "product"])
def test_the_public_api_gives_the_same_bytes(outcomes, picture):
    native, public = outcomes
    assert len(np.unique(native[picture])) > 10
    assert np.array_equal(public[picture], native[picture])


def test_the_public_api_times_every_pass(outcomes):
    native, public = outcomes
    timings = public["timings"]
    assert (timings.frame, timings.why_missing) == (2, "")
    assert [step.name for step in timings.passes] == [step.name for step in native["timings"].passes]
    assert 0 < sum(step.ms for step in timings.passes) <= timings.gpu_ms <= public["wall_ms"]


def test_a_frame_does_not_wait_for_the_gpu_through_the_public_api(outcomes):
    waited, timings = outcomes[1]["stalled"]
    assert not waited
    assert (timings.frame, timings.why_missing) == (4, "")


@pytest.mark.parametrize("version", ["0.32.0", "0.34.0", "0.330.0", "1.33.0", "0.33.0.post4+g1a2b3c4"])
def test_the_private_parts_of_an_unchecked_release_are_not_trusted(monkeypatch, version):
    monkeypatch.setattr(wgpu, "__version__", version)
    assert f"wgpu {version} have not been checked" in backend.why_not_native()


@pytest.mark.parametrize("part", ["wgpuQueueWriteBuffer", "_internal", "get_token", "_poller"])
def test_one_missing_part_is_enough_to_fall_back(monkeypatch, part):
    from frameloom.gpu import native_api

    if part == "_poller":
        monkeypatch.setattr(native_api.GPUDevice, "__init__", lambda device: None)
    elif not part.startswith("wgpu"):
        monkeypatch.setattr(native_api, "GPUShaderModule" if part == "_internal" else "PollThread", lambda *_: object())
    else:
        monkeypatch.setattr(native_api, "lib", type("lib", (), dict.fromkeys(set(native_api.C_NAMES) - {part})))
    assert part in backend.why_not_native()


def test_private_parts_stay_in_one_module_that_checks_for_each():
    from frameloom.gpu import native_api

    source = Path(native_api.__file__)
    assert set(re.findall(r"\blibf?\.(\w+)", source.read_text("utf-8"))) == set(native_api.C_NAMES)
    private = re.compile(r"wgpu\.backends|wgpu\._[a-z]|\._internal\b|\._thread_event|\._poller\.get_token|READ_NOSYNC")
    users = {path for path in source.parents[1].rglob("*.py") if private.search(path.read_text("utf-8"))}
    assert users == {source, source.with_name("header_cache.py")}  # which only imports the backend


def clock_samples(period_ns, latency_ns=400_000, reset_at=None):
    """Two seconds of samples from a GPU whose timestamps fall anywhere within each round trip."""
    random = np.random.default_rng(0)
    for number, before in enumerate(range(10**9, 3 * 10**9, 2 * latency_ns)):
        origin = 10**9 if reset_at is not None and number >= reset_at else 0
        tick = (before - origin + random.uniform(0, latency_ns)) / period_ns
        yield ClockSample(before, int(tick), before + latency_ns)


@pytest.mark.parametrize("reset_at", [None, 20])
@pytest.mark.parametrize("period_ns", [1, 10, 52.083, 83.333])
def test_the_timestamp_period_is_measured_within_one_per_cent(period_ns, reset_at):
    assert period_from(clock_samples(period_ns, reset_at=reset_at)) == pytest.approx(period_ns, rel=0.01)


def test_no_period_is_guessed_from_a_slow_or_stopped_clock():
    assert period_from(clock_samples(10, latency_ns=50_000_000)) is None
    assert period_from(sample._replace(tick=0) for sample in clock_samples(10)) is None


def test_times_are_scaled_by_the_measured_period_or_reported_missing(monkeypatch):
    def last_timings(period_ns):
        monkeypatch.setattr(timestamps, "measured_period", lambda _: period_ns)
        renderer = frameloom.Renderer(chain("vignette"), plate=PHOTO)
        renderer.submit()
        renderer.flush()
        return renderer.timings()

    assert clock.measured_period(open_device()) == pytest.approx(backend.timestamp_period(open_device()), rel=0.01)
    monkeypatch.setattr(backend, "timestamp_period", lambda _: None)
    assert last_timings(1e-9).gpu_ms < 1e-5
    with pytest.warns(UserWarning, match="timestamp period"):
        timings = last_timings(None)
    assert (timings.gpu_ms, [step.ms for step in timings.passes]) == (None, [None] * len(timings.passes))


def test_the_c_types_that_are_parsed_together_are_those_that_cffi_parses_singly():
    from frameloom.gpu import native_api  # here, as a process without the private parts imports this module

    ffi = native_api.ffi
    for name in (*native_api._OTHER_TYPES, "WGPUBufferDescriptor *"):
        assert name in ffi._parsed_types
        assert ffi.typeof(name) is ffi.typeof(f" {name}"), name  # another spelling, which is in no cache
