"""`--scheduler`, on a Dask cluster on loopback."""

import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from distributed import LocalCluster
from PIL import Image

from frameloom import cluster as cluster_module
from frameloom.graph.formats import saving
from support.clips import frames_of, write_clip
from support.graphs import chain_text, frame
from support.models import Model
from support.rooms import ROUGH_BAKE, add_box, matt


def start_cluster(workers):
    """Its workers are threads, and so share the shaders that the tests have compiled."""
    on_loopback = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(n_workers=workers, threads_per_worker=1, processes=False, **on_loopback)


@pytest.fixture(scope="module")
def address():
    with start_cluster(2) as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def job(run):
    write_clip("clip.mp4", 20, options={"g": "7"}, sound=np.sin(np.arange(32_000) / 9))
    Path("a.toml").write_text(chain_text("grain", "tape"))
    return "render a.toml --plate clip.mp4 --seed 3"


def files(pattern):
    return [path.read_bytes() for path in sorted(Path().glob(pattern))]


def test_any_split_of_a_clip_gives_the_frames_of_one_run(run, job, address):
    run(f"{job} -o whole.##.png")
    for frames in ("13-19", "0", "8-12", "1-7"):
        run(f"{job} -o split.##.png --frames {frames}")
    assert run(f"{job} -o spread.##.png --scheduler {address}")[0] == 0
    assert files("whole.*") == files("split.*") == files("spread.*")
    assert len(set(files("whole.*"))) == 20
    run(f"{job} -o here.mp4 --frames 3-18")
    run(f"{job} -o there.mp4 --frames 3-18 --scheduler {address}")
    assert (files("there.mp4"), len(frames_of("there.mp4"))) == (files("here.mp4"), 16)
    assert not list(Path().glob(".frameloom*"))


def test_a_workers_refusal_and_an_absent_scheduler_are_clear_errors(run, job, address, monkeypatch):
    for number in (1, 2, 4):
        Image.new("RGB", (64, 32)).save(f"in.{number}.png")
    status, _, said = run(f"render a.toml --plate in.#.png -o out.mp4 --scheduler {address}")
    assert (status, "on a worker" in said, "in.3.png" in said) == (2, True, True)
    assert not [*Path().glob("out*"), *Path().glob(".frameloom*")]
    with start_cluster(0) as ended:
        former = ended.scheduler_address
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.1)
    for absent in (former, "", "pigeon://loft"):
        assert "no Dask scheduler answers" in run(f"{job} -o out.mp4 --scheduler", absent)[2]
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "frameloom[cluster]" in run(f"{job} -o out.mp4 --scheduler {address}")[2]


def test_the_part_of_a_lost_worker_is_done_again(run, job):
    """The first worker is a process, which is ended in the middle of a part. Only then does a second one join."""
    run(f"{job} -o whole.##.png")
    Path("stall.py").write_text(
        "import time, pathlib\nfrom frameloom.export import farm\n"
        "farm.worker_engine = lambda _: (pathlib.Path('began').touch(), time.sleep(600))"
    )
    with start_cluster(0) as cluster:
        flags = "--no-nanny --no-dashboard --host 127.0.0.1 --nthreads 1 --preload stall.py".split()
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address, *flags]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as doomed:

            def replace_it():
                while not Path("began").exists() and doomed.poll() is None:
                    time.sleep(0.02)
                doomed.kill()
                cluster.scale(1)

            threading.Thread(target=replace_it, daemon=True).start()
            try:
                status, _, said = run(f"{job} -o spread.##.png --scheduler {cluster.scheduler_address}")
            finally:
                doomed.kill()
    assert (status, Path("began").exists(), "waits for one" in said) == (0, True, True)
    assert files("spread.*") == files("whole.*")


def test_a_trace_and_a_bake_are_those_of_one_machine(run, address):
    room = add_box(Model(), (-1, 0, -1), (1, 2, 4), matt(0.5, (100,) * 3), inward=True).write(
        Path("room.gltf").absolute()
    )
    saving.save(frame(room, camera__view="free", camera__ev100=8, **ROUGH_BAKE), Path("room.toml").absolute())
    for name, more in (("here", ""), ("there", f"--scheduler {address}")):
        for line in (f"trace room.toml --size 16x12 --spp 2 -o {name}.{kind}" for kind in ("exr", "png")):
            assert run(f"{line} {more}")[0] == 0
        assert run(f"bake room.toml -o {name} {more}")[0] == 0
    assert files("here.*") == files("there.*")
    here, there = (np.load(f"{name}/light.npz") for name in ("here", "there"))
    assert all(np.array_equal(here[name], there[name]) for name in here)
    assert np.ptp(Image.open("here.png").convert("L")) > 0
