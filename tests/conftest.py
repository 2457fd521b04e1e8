import os
import tempfile
from importlib.metadata import entry_points
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

from frameloom.paths import user_plugin_folder

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("XDG_RUNTIME_DIR", tempfile.gettempdir())

_CACHE = tempfile.TemporaryDirectory(prefix="frameloom-cache-")  # never the user's own bakes
os.environ["FRAMELOOM_CACHE"] = _CACHE.name

# Never the developer's own plug-ins, here or in any process that a test starts.
os.environ.pop("FRAMELOOM_PLUGINS", None)
os.environ["FRAMELOOM_SKIP_PLUGINS"] = os.pathsep.join(
    [str(user_plugin_folder()), *entry_points(group="frameloom.nodes").names]
)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def qapp_args():
    """Gives the offscreen platform a screen at each of several display scales."""
    screens = os.path.relpath(Path(__file__).parent / "support" / "screens.json")  # Qt would split a path at "C:"
    is_offscreen = os.environ["QT_QPA_PLATFORM"] == "offscreen"
    return ["pytest", *(["-platform", f"offscreen:configfile={screens}"] if is_offscreen else [])]


@pytest.fixture(scope="session", autouse=True)
def _one_rasteriser():
    """So that no result hangs on a measurement. tests/passes/raster uses both."""
    from frameloom.gpu.device import describe, open_device
    from frameloom.runtime.autotune import choice_file, compute_is_faster

    adapter = describe(open_device())
    name = f"{adapter.name}, {adapter.driver}"
    path = choice_file(name)
    path.parent.mkdir(exist_ok=True)
    path.write_text(os.environ.get("TEST_RASTERISER", "hardware"))
    compute_is_faster(name, None)  # so that it is known even in a test that has a cache of its own


@pytest.fixture(scope="session", autouse=True)
def _shared_caches():
    """So that each shader is compiled once and each built-in scene packed once, however many tests draw them."""
    from support.sharing import share_pipelines_and_scenes

    share_pipelines_and_scenes()


@pytest.fixture
def own_pipelines(monkeypatch):
    """For a test that watches shaders being compiled."""
    from frameloom.gpu import executor, pipelines

    monkeypatch.setattr(executor, "Pipelines", pipelines.Pipelines)


@pytest.fixture(scope="session")
def samples():
    """The public sample files, which live beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "samples"
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("../shared/samples is missing")
    return folder


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    """Headless Chromium, with WebGPU."""
    from support.browser import Browser, find_chromium

    if not (program := find_chromium()):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("neither Chromium nor Chrome is on PATH")
    browser = Browser(program, tmp_path_factory.mktemp("chromium"))
    yield browser
    browser.close()


@pytest.fixture
def test_nodes(monkeypatch):
    from frameloom.graph.nodes.node import NODE_TYPES
    from support.nodes import TEST_TYPES

    for name, node_type in TEST_TYPES.items():
        monkeypatch.setitem(NODE_TYPES, name, node_type)


@pytest.fixture
def plugins(tmp_path):
    """An empty folder that FRAMELOOM_PLUGINS lists. Whatever is loaded from it is unloaded afterwards."""
    from support.plugins import PluginFolder

    with pytest.MonkeyPatch.context() as patch:
        folder = PluginFolder(tmp_path / "my plug-ins", patch)
        yield folder
    folder.load()


@pytest.fixture(scope="session")
def small_scene(tmp_path_factory):
    """Quicker to draw than the room, and it casts a shadow."""
    from support.models import floor_and_roof

    return floor_and_roof(tmp_path_factory.mktemp("scene") / "roof.gltf")


@pytest.fixture
def photo():
    """Seeded noise, 64x36 and 8 bits."""
    return np.random.default_rng(1).integers(0, 256, (36, 64, 4), np.uint8)
