"""Validates the input textures and render targets passed in by a product, a program that embeds Frameloom."""

from __future__ import annotations

import wgpu

from ..errors import FrameloomError
from ..graph.nodes.depth_buffer import DepthBuffer
from ..graph.nodes.resources import External
from ..media.alpha import Alpha

# For each format of render target: the format of the graph's output, and the fragment entry point that presents it.
TARGETS = {
    "rgba8unorm": ("rgba8unorm", "as_stored"),
    "bgra8unorm": ("rgba8unorm", "as_stored"),
    "rgba8unorm-srgb": ("rgba8unorm", "decoded"),
    "bgra8unorm-srgb": ("rgba8unorm", "decoded"),
    "rgb10a2unorm": ("rgba16float", "encoded"),
    "rgba16float": ("rgba16float", "as_stored"),
    "rgba32float": ("rgba32float", "as_stored"),
}


def view_of_target(target: object) -> wgpu.GPUTextureView:
    """Returns a view of a render target that was given as a texture or a view, and refuses anything else."""
    view = target.create_view() if isinstance(target, wgpu.GPUTexture) else target
    if not isinstance(view, wgpu.GPUTextureView):
        raise FrameloomError(f"the target should be a wgpu texture view, not {type(target).__name__}.")
    return view


def output_format_for(target: wgpu.GPUTextureView) -> str:
    """Returns the format that the graph must output for a render target, and refuses a target that is unusable."""
    texture = target.texture
    _check_target_format(texture.format)
    if not texture.usage & wgpu.TextureUsage.RENDER_ATTACHMENT:
        raise FrameloomError("the target's texture needs the usage RENDER_ATTACHMENT.")
    return TARGETS[texture.format][0]


def stand_in_target(device: wgpu.GPUDevice, format: str, size: tuple[int, int]) -> wgpu.GPUTextureView:
    """Makes a render target to draw into in place of a product's, and refuses a format that is unusable."""
    _check_target_format(format)
    usage = wgpu.TextureUsage.RENDER_ATTACHMENT
    return device.create_texture(label="stand-in target", size=(*size, 1), format=format, usage=usage).create_view()


def _check_target_format(format: str) -> None:
    if format not in TARGETS:
        raise FrameloomError(f"cannot draw to a {format} target. Choose from: {', '.join(TARGETS)}.")


def describe_input(name: str, given: object, is_linear: bool = False, alpha: Alpha = Alpha.STRAIGHT) -> External:
    """Returns the compiler's description of an input texture or view, and refuses one that a shader cannot sample.

    `is_linear` says that a `color` input in a normalized format holds linear light rather than an sRGB picture, and
    `alpha` what its alpha means.
    """
    texture = given.texture if isinstance(given, wgpu.GPUTextureView) else given
    if not isinstance(texture, wgpu.GPUTexture) or not isinstance(given, wgpu.GPUTexture | wgpu.GPUTextureView):
        raise FrameloomError(f"the input '{name}' should be a wgpu texture or view, not {type(given).__name__}.")
    if not texture.usage & wgpu.TextureUsage.TEXTURE_BINDING:
        raise FrameloomError(f"the input '{name}' needs the usage TEXTURE_BINDING.")
    size = given.size[0], given.size[1]
    if name == "depth" and texture.format.startswith("depth"):
        return DepthBuffer(name, "r32float", size, alpha=Alpha.OPAQUE, samples=texture.sample_count)
    if texture.format.endswith("int") or texture.format.startswith(("depth", "stencil")) or texture.sample_count > 1:
        raise FrameloomError(f"the input '{name}' should be a float or normalized colour format, not multisampled.")
    if name != "color":
        return External(name, texture.format, size, alpha=Alpha.OPAQUE)
    # A normalized format cannot hold HDR light, so it is taken to be display-referred.
    # The GPU decodes an -srgb format as it samples, and a shader must decode the others.
    is_display_referred = "unorm" in texture.format and not is_linear
    needs_decoding = is_display_referred and not texture.format.endswith("-srgb")
    return External(name, texture.format, size, not is_display_referred, needs_decoding, alpha)


def readable_view(given: wgpu.GPUTexture | wgpu.GPUTextureView) -> wgpu.GPUTextureView:
    """Returns the view by which a shader reads a texture or a view, which must leave out any stencil."""
    texture = given.texture if isinstance(given, wgpu.GPUTextureView) else given
    is_whole = given is texture or (texture.size[2], texture.mip_level_count) == (1, 1)
    if is_whole and texture.format.endswith("stencil8"):
        return texture.create_view(aspect="depth-only", format=texture.format.partition("-")[0])
    return given if isinstance(given, wgpu.GPUTextureView) else given.create_view()


def check_encoder(encoder: object) -> None:
    """Refuses anything but a command encoder."""
    if not isinstance(encoder, wgpu.GPUCommandEncoder):
        raise FrameloomError(f"the encoder should be a wgpu command encoder, not {type(encoder).__name__}.")
