import struct

import numpy as np
import wgpu

from frameloom.gpu.device import open_device
from frameloom.wgsl.layout import Struct
from frameloom.wgsl.source import link


def test_the_gpu_reads_each_member_where_it_was_packed():
    layout = Struct("S", a="f32", b="vec3f", c="u32", d="vec2f", e="i32", m="mat4x4f", rows="array<vec4f, 2>", z="f32")
    matrix = np.arange(16.0).reshape(4, 4)
    values = {"a": 1, "b": (2, 3, 4), "c": 5, "d": (6, 7), "e": -8, "m": matrix, "rows": np.arange(8.0), "z": 9}
    code = f"""{layout.wgsl()}
        @group(0) @binding(0) var<uniform> s: S;
        @group(0) @binding(1) var<storage, read_write> seen: array<f32, 8>;
        @compute @workgroup_size(1) fn main() {{
            seen = array(s.a, s.b.z, f32(s.c), s.d.y, f32(s.e), (s.m * vec4f(0, 0, 0, 1)).y, s.rows[1].z, s.z);
        }}"""
    device = open_device()
    uniform = device.create_buffer_with_data(data=layout.pack(values), usage=wgpu.BufferUsage.UNIFORM)
    seen = device.create_buffer(size=32, usage=wgpu.BufferUsage.STORAGE | wgpu.BufferUsage.COPY_SRC)
    pipeline = device.create_compute_pipeline(layout="auto", compute={"module": device.create_shader_module(code=code)})
    entries = [{"binding": slot, "resource": {"buffer": buffer}} for slot, buffer in enumerate((uniform, seen))]
    encoder = device.create_command_encoder()
    compute = encoder.begin_compute_pass()
    compute.set_pipeline(pipeline)
    compute.set_bind_group(0, device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries))
    compute.dispatch_workgroups(1)
    compute.end()
    device.queue.submit([encoder.finish()])
    assert struct.unpack("8f", device.queue.read_buffer(seen)) == (1, 4, 5, 7, -8, matrix[1, 3], 6, 9)


def test_each_module_is_joined_once_and_its_lines_can_be_found():
    source = link("a", {"a": "#import b\n#import c\nfirst", "b": "#import c\n#import a\nsecond", "c": "third"})
    lines = source.text.splitlines()
    assert [line for line in lines if line] == ["first", "second", "third"]
    assert source.locate(lines.index("second") + 1) == ("b", 3)
