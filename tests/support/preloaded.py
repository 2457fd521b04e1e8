"""Imported by the fork server, to do once what every process of the editor would repeat. It opens no device."""

import gc
import inspect
import re

from wgpu.backends.wgpu_native import _api

import frameloom.cli.main
import frameloom.editor.preview.background_job
import frameloom.editor.render_process.worker
import frameloom.gpu.executor  # noqa: F401
from frameloom.graph.nodes.textures import blue_noise
from frameloom.passes.lighting.atmosphere import TWILIGHT_OZONE, air_tables
from frameloom.passes.lighting.dfg_lut import dfg_lut
from support.lavapipe import compile_quickly

# cffi takes 25 ms to parse each C type at its first use. These are the callbacks that wgpu-py names.
for callback in set(re.findall(r'"(void\(WGPU.*\))"', inspect.getsource(_api))):
    _api.ffi._typeof(callback, consider_function_as_funcptr=True)
compile_quickly()
air_tables(TWILIGHT_OZONE)
dfg_lut()
blue_noise()
gc.freeze()
