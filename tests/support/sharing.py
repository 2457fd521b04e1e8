"""Widens Frameloom's caches to a whole test process, so that what many tests use is made once."""

from functools import cache, lru_cache

from frameloom.gpu import executor, pipelines
from frameloom.passes.scene import scene
from frameloom.passes.scene.assets import load_assets
from frameloom.scene.library import BUILT_IN

_SHADERS_KEPT = 2048


def share_pipelines_and_scenes():
    """Makes all the renderers on a device share their pipelines, and keeps each built-in scene once it is packed."""
    executor.Pipelines = lru_cache(3)(executor.Pipelines)
    pipelines._SHADERS_CACHED = _SHADERS_KEPT
    kept = cache(load_assets.__wrapped__)
    scene.load_assets = lambda source, *options: (kept if source in BUILT_IN else load_assets)(source, *options)
