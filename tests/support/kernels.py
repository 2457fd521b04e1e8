"""Runs one expression of the shader library on the GPU, for each of many rows of arguments."""

from functools import cache

import numpy as np

from frameloom.gpu.device import open_device
from frameloom.passes.lighting.dfg_lut import dfg_lut
from frameloom.scene.lights import LAMP
from frameloom.wgsl.source import link, read_module

_EXTENSIONS = {
    name: read_module(name).replace("= false", "= true") for name in ("interfaces/layers", "interfaces/extra_layers")
}
_KERNEL = """
#import {module}
#import lighting/material
#import lighting/punctual
{lamp}
@group(0) @binding(0) var<storage, read_write> rows: array<array<vec4f, {width}>>;
@group(0) @binding(1) var dfg_lut: texture_2d<f32>;
@group(0) @binding(2) var linear_clamp: sampler;
const Z = vec3f(0.0, 0.0, 1.0);

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {{
    if id.x >= arrayLength(&rows) {{ return; }}
    {arguments}
    rows[id.x][0] = vec4f(vec3f({expression}), textureSampleLevel(dfg_lut, linear_clamp, vec2f(), 0.0).a);
}}
"""


@cache
def _pipeline(kernel):
    device, code = open_device(), link("kernel", {"kernel": kernel, **_EXTENSIONS}).text
    return device.create_compute_pipeline(layout="auto", compute={"module": device.create_shader_module(code=code)})


def on_gpu(expression, module="lib/packing", /, **arguments):
    """Arguments broadcast over all but their last axis, which holds 1 to 4 components. Each result has 3."""
    device, arrays = open_device(), [np.atleast_1d(value) for value in arguments.values()]
    shape = np.broadcast_shapes(*(array.shape[:-1] for array in arrays))
    rows, named = np.zeros((*shape, len(arrays), 4), np.float32), ""
    for index, (name, array) in enumerate(zip(arguments, arrays, strict=True)):
        rows[..., index, : array.shape[-1]] = array
        named += f"let {name} = rows[id.x][{index}].{'xyzw'[: array.shape[-1]]};"
    kernel = _KERNEL.format(module=module, lamp=LAMP.wgsl(), width=len(arrays), arguments=named, expression=expression)
    pipeline = _pipeline(kernel)

    table = dfg_lut()
    size = (*table.size, 1)
    texture = device.create_texture(size=size, format=table.format, usage="TEXTURE_BINDING|COPY_DST")
    device.queue.write_texture({"texture": texture}, table.levels[0].tobytes(), {"bytes_per_row": 8 * size[0]}, size)
    buffer = device.create_buffer_with_data(data=rows, usage="STORAGE|COPY_SRC")
    bound = {"buffer": buffer}, texture.create_view(), device.create_sampler(mag_filter="linear", min_filter="linear")
    entries = [{"binding": slot, "resource": resource} for slot, resource in enumerate(bound)]
    encoder = device.create_command_encoder()
    compute = encoder.begin_compute_pass()
    compute.set_pipeline(pipeline)
    compute.set_bind_group(0, device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries))
    compute.dispatch_workgroups(-(-int(np.prod(shape)) // 64))
    compute.end()
    device.queue.submit([encoder.finish()])
    return np.frombuffer(device.queue.read_buffer(buffer), np.float32).reshape(rows.shape)[..., 0, :3].astype(float)
