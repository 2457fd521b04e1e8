"""Runs an exported folder as another engine would, from docs/export.md alone. It imports nothing of Frameloom's."""

import json
import struct

import numpy as np
import wgpu

TEXEL_BYTES = {"rgba8unorm": 4, "r32float": 4, "rgba16float": 8, "rgba32float": 16}


def replay(folder, inputs, frame=None, seed=None, frames=1):
    manifest = json.loads((folder / "manifest.json").read_text())
    device = wgpu.gpu.request_adapter_sync().request_device_sync()
    usage = wgpu.TextureUsage
    everything = usage.TEXTURE_BINDING | usage.STORAGE_BINDING | usage.COPY_SRC | usage.COPY_DST
    textures = {}
    for entry in manifest["textures"]:
        texture = textures[entry["name"]] = device.create_texture(
            size=(*entry["size"], 1), format=entry["format"], usage=everything
        )
        if entry["role"] in ("input", "constant"):
            data = (
                inputs[entry["name"]].tobytes() if entry["role"] == "input" else (folder / entry["file"]).read_bytes()
            )
            layout = {"bytes_per_row": entry["size"][0] * TEXEL_BYTES[entry["format"]]}
            device.queue.write_texture({"texture": texture}, data, layout, texture.size)

    encoder = device.create_command_encoder()
    for step in manifest["passes"] * frames:
        bound = [
            bind(device, folder, textures, binding, {"frame": frame, "seed": seed}) for binding in step["bindings"]
        ]
        slots = [binding["binding"] for binding in step["bindings"]]
        kinds = [
            {"binding": slot, "visibility": wgpu.ShaderStage.COMPUTE, **kind}
            for slot, (kind, _) in zip(slots, bound, strict=True)
        ]
        layout = device.create_bind_group_layout(entries=kinds)
        entries = [{"binding": slot, "resource": resource} for slot, (_, resource) in zip(slots, bound, strict=True)]
        module = device.create_shader_module(code=(folder / step["shader"]).read_text("utf-8"))
        stage = {"module": module, "entry_point": step["entry_point"]}
        compute = encoder.begin_compute_pass()
        compute.set_pipeline(
            device.create_compute_pipeline(
                layout=device.create_pipeline_layout(bind_group_layouts=[layout]), compute=stage
            )
        )
        compute.set_bind_group(0, device.create_bind_group(layout=layout, entries=entries))
        compute.dispatch_workgroups(*step["workgroups"])
        compute.end()
    device.queue.submit([encoder.finish()])
    width, height = manifest["size"]
    data = device.queue.read_texture({"texture": textures["output"]}, {"bytes_per_row": 4 * width}, (width, height, 1))
    return np.frombuffer(data, np.uint8).reshape(height, width, 4)


def bind(device, folder, textures, binding, clock):
    """The binding's layout, and its resource."""
    if binding["type"] == "uniform":
        data = bytearray((folder / binding["file"]).read_bytes())
        for field in binding["fields"]:
            if clock.get(field["name"]) is not None:
                struct.pack_into("<I", data, field["offset"], clock[field["name"]])
        return {"buffer": {"type": "uniform"}}, {
            "buffer": device.create_buffer_with_data(data=data, usage=wgpu.BufferUsage.UNIFORM)
        }
    if binding["type"] == "sampler":
        modes = dict.fromkeys(("address_mode_u", "address_mode_v"), binding["address_mode"])
        return {"sampler": {"type": "filtering"}}, device.create_sampler(
            mag_filter=binding["filter"], min_filter=binding["filter"], **modes
        )
    texture = textures[binding["texture"]]
    if binding["type"] == "texture":
        return {"texture": {"sample_type": binding["sample_type"]}}, texture.create_view()
    return {"storage_texture": {"access": "write-only", "format": texture.format}}, texture.create_view()
