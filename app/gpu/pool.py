"""Owns the GPU's textures, buffers and samplers, and hands them out by their descriptions."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np
import wgpu
from numpy.typing import NDArray

from ..graph.compiler.aliasing import Place
from ..graph.nodes.resources import Buffer, Sampler, StaticBuffer, StaticTexture, Stored, Texture, is_array
from ..media import blocks
from ..progress import counted
from . import large_buffers
from .device import BLOCK_COMPRESSION, explaining, max_buffer_bytes
from .readback import ROW_ALIGNMENT

Owned = Stored | StaticTexture | StaticBuffer
Contents = dict[Place, int]  # for each layer of each allocation, the schedule's stamp of what it holds
_USAGE = wgpu.TextureUsage


class Pool:
    """A cache of GPU resources, each made when its description is first asked for and shared by all loaded plans."""

    def __init__(self, device: wgpu.GPUDevice) -> None:
        self.contents: Contents = {}
        self.partners: Mapping[Stored, Stored] = {}  # pairs each swapped texture with its history, both ways
        self._device = device
        self._samples_blocks = BLOCK_COMPRESSION in device.features
        self._objects: dict[Owned, Any] = {}
        self._views: dict[tuple[wgpu.GPUTexture, object], wgpu.GPUTextureView] = {}  # by texture, and part of it
        self._samplers: dict[Sampler, wgpu.GPUSampler] = {}
        self._streamed: dict[StaticTexture, object] = {}  # identifies the texels that each streamed texture holds

    @property
    def bytes(self) -> int:
        """The memory that the pool's textures and buffers take."""
        return sum(_bytes_of(item, self._samples_blocks) for item in self._objects)

    def __len__(self) -> int:
        return len(self._objects)

    def retain(self, wanted: Collection[Owned]) -> None:
        """Releases every texture and buffer that is not `wanted`.

        It only drops references, which is safe while the GPU still uses a resource; `destroy()` is not.
        """
        self._objects = {item: made for item, made in self._objects.items() if item in wanted}
        held = set(self._objects.values())
        self._views = {key: view for key, view in self._views.items() if key[0] in held}
        self.contents = {place: stamp for place, stamp in self.contents.items() if place.owner in wanted}
        self._streamed = {image: name for image, name in self._streamed.items() if image in wanted}

    def forget(self, textures: Collection[Stored]) -> None:
        """Marks the contents of these resources as out of date, so that the passes that write them run again."""
        self.contents = {place: stamp for place, stamp in self.contents.items() if place.owner not in textures}

    def swap(self, first: Stored, second: Stored) -> None:
        """Exchanges the memory of two resources, such as a texture and its history."""
        self._objects[first], self._objects[second] = self._objects[second], self._objects[first]

    def copy(self, encoder: wgpu.GPUCommandEncoder, source: Texture, target: Texture) -> None:
        """Encodes a copy of a texture to another of the same size and format."""
        first, second = self.texture(source), self.texture(target)
        for level in range(source.mip_levels):
            size = *source.size_of_level(level), source.layers or 1
            encoder.copy_texture_to_texture(
                {"texture": first, "mip_level": level}, {"texture": second, "mip_level": level}, size
            )

    def texture(self, image: Texture | StaticTexture) -> wgpu.GPUTexture:
        """Returns the GPU texture for a description. All versions of a texture have the same one."""
        image = image.first if isinstance(image, Texture) else image
        if image not in self._objects:
            with explaining(f"make the {image.size[0]}x{image.size[1]} texture {image.name}"):
                self._objects[image] = (
                    self._upload(image) if isinstance(image, StaticTexture) else self._allocate(image)
                )
        texture: wgpu.GPUTexture = self._objects[image]
        return texture

    def update(self, image: StaticTexture, name: object, texels: Callable[[], NDArray[Any]]) -> None:
        """Uploads `texels()` to a streamed texture, unless it already holds the texels that `name` identifies."""
        if self._streamed.get(image) != name:
            self._streamed.pop(image, None)
            self._write(self.texture(image), texels())
            self._streamed[image] = name

    def update_through(self, encoder: wgpu.GPUCommandEncoder, image: StaticTexture, texels: NDArray[Any]) -> None:
        """Encodes an upload to a streamed texture. What that holds is then unknown, as the encoder may be dropped."""
        self._streamed.pop(image, None)
        rows = np.ascontiguousarray(texels).view(np.uint8).reshape(len(texels), -1)
        rows = np.pad(rows, ((0, 0), (0, -rows.shape[1] % ROW_ALIGNMENT)))
        staging = self._device.create_buffer_with_data(data=rows, usage=wgpu.BufferUsage.COPY_SRC)
        source: Any = {"buffer": staging, "bytes_per_row": rows.shape[1]}
        encoder.copy_buffer_to_texture(source, {"texture": self.texture(image)}, (texels.shape[1], len(texels), 1))

    def view(self, image: Texture | StaticTexture, levels: range | None = None) -> wgpu.GPUTextureView:
        """Returns a view of all the image's layers, at these mip levels or by default at every level."""
        mips = {"base_mip_level": levels.start, "mip_level_count": len(levels)} if levels else {}
        return self._view_of(image, dimension="2d-array" if is_array(image) else "2d", **mips)

    def layer(self, texture: Texture, index: int) -> wgpu.GPUTextureView:
        """Returns a view of one layer of a texture, for use as a render attachment."""
        return self._view_of(texture, dimension="2d", mip_level_count=1, base_array_layer=index, array_layer_count=1)

    def binding(self, static: StaticBuffer) -> Any:
        """Returns what a bind group takes for a static buffer: the buffer or, if it is too large, a texture's view."""
        if static.rows.nbytes <= max_buffer_bytes(self._device):
            return {"buffer": self.buffer(static)}
        if static not in self._objects:
            with explaining(f"hold the scene's {static.name}, which take {static.rows.nbytes / 1e6:,.0f} MB"):
                self._objects[static] = self._upload_large(static)
        return self._objects[static].create_view(dimension="2d-array")

    def buffer(self, static: StaticBuffer) -> wgpu.GPUBuffer:
        """Returns the GPU buffer with the contents of a static buffer that is small enough to bind."""
        if static not in self._objects:
            with explaining(f"hold the scene's {static.name}"):
                self._objects[static] = self._device.create_buffer_with_data(
                    label=static.name,
                    data=static.rows.reshape(-1).view(np.uint8),
                    usage=wgpu.BufferUsage.STORAGE | wgpu.BufferUsage.INDEX,
                )
        buffer: wgpu.GPUBuffer = self._objects[static]
        return buffer

    def scratch(self, buffer: Buffer) -> wgpu.GPUBuffer:
        """Returns the GPU buffer for a buffer that passes write. All versions of a buffer have the same one."""
        if buffer.first not in self._objects:
            usage = wgpu.BufferUsage
            with explaining(f"make the {buffer.size / 1e6:,.0f} MB buffer {buffer.name}"):
                self._objects[buffer.first] = self._device.create_buffer(
                    label=buffer.name,
                    size=buffer.size,
                    usage=usage.STORAGE | usage.INDIRECT | usage.COPY_SRC | usage.COPY_DST,
                )
        made: wgpu.GPUBuffer = self._objects[buffer.first]
        return made

    def sampler(self, sampler: Sampler) -> wgpu.GPUSampler:
        if sampler not in self._samplers:
            self._samplers[sampler] = self._device.create_sampler(
                address_mode_u=sampler.wrap[0],
                address_mode_v=sampler.wrap[1],
                mag_filter=sampler.magnify,
                min_filter=sampler.minify,
                mipmap_filter=sampler.mip_filter or "nearest",
                # Vulkan would take a clamp of 0 to mean that the texture is always magnified.
                lod_max_clamp=32 if sampler.mip_filter else 0.25,
                max_anisotropy=sampler.anisotropy,
                compare=sampler.compare,
            )
        return self._samplers[sampler]

    def _view_of(self, image: Texture | StaticTexture, **part: Any) -> wgpu.GPUTextureView:
        key = self.texture(image), tuple(part.items())
        if key not in self._views:
            self._views[key] = key[0].create_view(**part)
        return self._views[key]

    def _allocate(self, texture: Texture) -> wgpu.GPUTexture:
        usage = _USAGE.TEXTURE_BINDING | _USAGE.COPY_SRC
        storage = _USAGE.STORAGE_BINDING | _USAGE.COPY_DST
        return self._device.create_texture(
            label=texture.name,
            size=(*texture.size, texture.layers or 1),
            format=texture.format,
            mip_level_count=texture.mip_levels,
            sample_count=texture.samples,
            usage=usage | (_USAGE.RENDER_ATTACHMENT if texture.render_target else storage),
        )

    def _upload(self, image: StaticTexture) -> wgpu.GPUTexture:
        image = image if self._samples_blocks else image.decoded()
        texture = self._device.create_texture(
            label=image.name,
            size=(*image.size, len(image.levels[0])),
            format=image.format,
            mip_level_count=len(image.levels),
            usage=_USAGE.TEXTURE_BINDING | _USAGE.COPY_DST,
        )
        for mip, level in enumerate(() if image.stream else image.levels):
            for layer, pixels in enumerate(level):  # one at a time, so that staging memory stays small
                self._write(texture, pixels, mip, layer)
        return texture

    def _upload_large(self, static: StaticBuffer) -> wgpu.GPUTexture:
        count, layers = large_buffers.layers_of(static.rows.reshape(-1).view(np.uint8))
        texture = self._device.create_texture(
            label=static.name,
            size=(large_buffers.SIDE, large_buffers.SIDE, max(count, 2)),  # OpenGL takes one layer for no array
            format=large_buffers.FORMAT,
            usage=_USAGE.TEXTURE_BINDING | _USAGE.COPY_DST,
        )
        for layer, texels in enumerate(counted(f"Uploading {static.name}", layers, count)):
            self._write(texture, texels, layer=layer)
            self._device.queue.submit([])  # which lets the driver free the layer's staging memory
        return texture

    def _write(self, texture: wgpu.GPUTexture, pixels: NDArray[Any], mip: int = 0, layer: int = 0) -> None:
        side = blocks.SIDE if texture.format in blocks.BLOCK_FORMATS else 1  # an element of `pixels` may be a block
        self._device.queue.write_texture(
            {"texture": texture, "mip_level": mip, "origin": (0, 0, layer)},
            np.ascontiguousarray(pixels).view(np.uint8),
            {"bytes_per_row": pixels[0].nbytes},
            (side * pixels.shape[1], side * pixels.shape[0], 1),
        )


def _bytes_of(item: Owned, samples_blocks: bool) -> int:
    if isinstance(item, Stored):
        return item.bytes
    return item.rows.nbytes if isinstance(item, StaticBuffer) else item.bytes_on(samples_blocks)
