"""Descriptions of the textures, buffers, samplers and uniforms that a shader can bind. gpu/ makes the objects."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import count
from typing import Any, Literal, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from ...media import blocks
from ...media.alpha import Alpha
from ...wgsl.layout import Struct
from ...wgsl.storage import StorageStruct
from .frame import PerFrame
from .sizes import Extent, Fixed, Size

TEXEL_BYTES = {
    "depth32float": 4,
    "r32float": 4,
    "r32uint": 4,
    "rg16uint": 4,
    "rg32float": 8,
    "rg32uint": 8,
    "rgba8snorm": 4,
    "rgba8unorm": 4,
    "rgba16float": 8,
    "rgba16uint": 8,
    "rgba32float": 16,
    "rgba32uint": 16,
}

_serials = count(1)


def is_filterable(format: str, filters_float32: bool) -> bool:
    """Whether a sampler can filter this format, on an adapter with or without the float32-filterable feature."""
    return filters_float32 or not format.endswith("32float")


@dataclass(frozen=True)
class Written:
    """A resource that passes write. Each version has one writer, which is what lets the schedule skip passes."""

    name: str
    earlier: Self | None = field(default=None, kw_only=True, compare=False)  # the version that this one adds to

    @property
    def first(self) -> Self:
        """The first version, which owns the memory."""
        return self.earlier.first if self.earlier else self

    def next_version(self, name: str) -> Self:
        """Returns a version for a pass that adds to this one in place. Writing it overwrites this version."""
        return replace(self, name=name, earlier=self)


@dataclass(frozen=True)
class Buffer(Written):
    """A storage buffer that passes write."""

    size: int  # in bytes
    element: str = field(compare=False)  # the WGSL type of an element; readers find an atomic one as a plain number

    @property
    def bytes(self) -> int:
        return self.size


@dataclass(frozen=True)
class Texture(Written):
    """A texture that passes write. Nodes make one with `Builder.texture`."""

    format: str
    size: Size  # `extent` in texels, at the output size that the plan is compiled for
    layers: int | None = None  # a number makes it an array
    render_target: bool = False  # written by the hardware rasteriser, not by compute shaders
    mip_levels: int = 1
    samples: int = 1  # the MSAA sample count; WebGPU allows 4 on a render target
    level: int = 0  # the mip level that this version writes. Its readers see that level and the finer ones.
    rule: Extent | None = field(default=None, compare=False)  # the symbolic size; None is a fixed size
    blank: bool = field(default=False, compare=False)  # known to be black, so that a reader may leave it out
    # If above 0, dynamic resolution uses only the top left: the viewport's size over this number.
    viewport_divisor: int | Fraction = field(default=0, compare=False)
    # The smaller texture that this one only enlarges, for a reader that works at that size itself.
    enlarges: Texture | None = field(default=None, compare=False)
    fragments: Fragments | None = field(default=None, compare=False)  # the rest of its edge pixels, under MSAA
    is_history: bool = field(default=False, compare=False)
    alpha: Alpha = field(default=Alpha.OPAQUE, compare=False)

    def __hash__(self) -> int:
        return hash(self.name)  # quicker than hashing every field, and each frame looks up every texture

    @property
    def extent(self) -> Extent:
        """The symbolic size, for making another texture as large as this one."""
        return self.rule or Fixed(*self.size)

    @property
    def bytes(self) -> int:
        texels = sum(width * height for width, height in map(self.size_of_level, range(self.mip_levels)))
        return texels * (self.layers or 1) * self.samples * TEXEL_BYTES[self.format]

    def size_of_level(self, level: int) -> Size:
        return max(self.size[0] >> level, 1), max(self.size[1] >> level, 1)

    def next_level(self) -> Texture:
        """The version for a pass that writes the next coarser mip level, and may read this version to do so."""
        return replace(self.next_version(f"{self.first.name} mip {self.level + 1}"), level=self.level + 1)


@dataclass(frozen=True, eq=False)
class FragmentList:
    """Under MSAA, the parts of pixels that an image's texels leave out. See shaders/raster/fragments/layout.wgsl."""

    links: Texture  # where each pixel's extra fragments are in the list
    entries: Buffer  # each one's pixel, samples and depth
    extent: Fixed  # of a texture that has a value for each
    size: UniformBlock  # the picture's
    resolve: UniformBlock  # how colours are resolved


@dataclass(frozen=True, eq=False)
class Fragments:
    """What a multisampled image holds besides its own texels."""

    listed: FragmentList
    extra: Texture | None = None  # its values at the extra fragments; a depth's are in the list itself
    primary: Texture | None = None  # if its texels are resolved means: the values of the pixels' primary fragments


@dataclass(frozen=True)
class External:
    """A texture that the host application owns, and hands over with each frame."""

    name: str
    format: str
    size: Size
    hdr: bool = True  # False for a picture that has been tone mapped already
    is_srgb: bool = False  # a shader reads sRGB-encoded values from it
    alpha: Alpha = Alpha.STRAIGHT
    rule: Extent | None = field(default=None, kw_only=True)  # the symbolic size, if the host keeps to one

    @property
    def extent(self) -> Extent:
        return self.rule or Fixed(*self.size)


@dataclass(frozen=True, eq=False)
class StaticTexture:
    """A texture whose texels come from the CPU. They are uploaded once, unless a stream replaces them.

    In a block-compressed format, `levels` holds the blocks of `media.blocks`. A device that cannot sample those gets
    the texels decoded, and shaders read the same either way.
    """

    name: str
    format: str
    levels: tuple[NDArray[Any], ...]  # each mip level, as layers x height x width x channels
    is_array: bool = False
    hdr: bool = True  # False for a plate that has been tone mapped already
    alpha: Alpha = Alpha.OPAQUE
    serial: int = field(default_factory=_serials.__next__)  # stands for the texels in the schedule's hashes
    stream: Stream | None = None  # if set, `levels` gives only the shape
    plane: int = 0  # which of that stream's planes it holds

    @staticmethod
    def streamed(name: str, format: str, size: Size, stream: Stream, plane: int, **more: Any) -> StaticTexture:
        """A texture that holds one plane of a stream, such as a video's luma."""
        channels, bits = re.findall(r"[rgba]+|\d+", format)[:2]
        shape = np.broadcast_to(np.zeros(1, f"u{int(bits) // 8}"), (1, size[1], size[0], len(channels)))
        return StaticTexture(name, format, (shape,), stream=stream, plane=plane, **more)

    @property
    def is_compressed(self) -> bool:
        return self.format in blocks.BLOCK_FORMATS

    @property
    def size(self) -> Size:
        first = self.levels[0]
        return blocks.size_of(first) if self.is_compressed else (first.shape[2], first.shape[1])

    def decoded(self) -> StaticTexture:
        """The same texels in an uncompressed format. Each call decodes them again."""
        if not self.is_compressed:
            return self
        format = blocks.BLOCK_FORMATS[self.format].decoded
        return replace(self, format=format, levels=blocks.decode_levels(self.format, self.levels))

    def bytes_on(self, samples_blocks: bool) -> int:
        """The memory that it takes on a device that can, or cannot, sample compressed blocks."""
        if samples_blocks or not self.is_compressed:
            return sum(level.nbytes for level in self.levels)
        sizes = (blocks.level_size(self.size, level) for level in range(len(self.levels)))
        texels = len(self.levels[0]) * sum(width * height for width, height in sizes)
        return texels * blocks.BLOCK_FORMATS[self.format].texel_bytes

    @property
    def extent(self) -> Extent:
        return Fixed(*self.size)


@dataclass(frozen=True, eq=False)
class StaticBuffer:
    """A storage buffer whose contents come from the CPU and are uploaded once.

    It may be larger than the adapter can bind, as long as shaders only index it, and take no pointer into it.
    """

    name: str
    element: str | StorageStruct  # the type of an element; a struct is declared in every shader that uses it
    rows: NDArray[Any]
    serial: int = field(default_factory=_serials.__next__)  # stands for the contents in the schedule's hashes


@dataclass(frozen=True)
class Sampler:
    """A sampler, which by default filters linearly. With `compare` it is a comparison sampler, for shadows."""

    wrap: tuple[str, str] = ("clamp-to-edge", "clamp-to-edge")
    magnify: Literal["linear", "nearest"] = "linear"
    anisotropy: int = 1
    compare: str | None = None
    minify: Literal["linear", "nearest"] = "linear"  # the filter within a mip level
    mip_filter: Literal["linear", "nearest"] | None = "linear"  # the filter between mip levels; None reads only level 0


@dataclass(frozen=True, eq=False)
class FrameData:
    """Data that the CPU computes for each frame, by calling `fill` with the node that owns it."""

    name: str
    node: str
    fill: PerFrame[Any]
    earlier: Self | None = field(default=None, kw_only=True)  # if set, this holds what `earlier` held a frame ago
    steady: bool = field(default=False, kw_only=True)  # `fill` gives the same for as long as the node is the same

    def lagged(self) -> Self:
        """The same data as it was in the previous frame, as motion vectors need."""
        return replace(self, earlier=self)


@dataclass(frozen=True, eq=False)
class UniformBlock(FrameData):
    """A struct of uniforms, which `fill` gives as a mapping. A shader finds it as a member of `u`."""

    struct: Struct
    is_fallback: bool = field(default=False, kw_only=True)  # any other offer under its name replaces it


@dataclass(frozen=True, eq=False)
class DynamicBuffer(FrameData):
    """An array in a storage buffer, for per-frame data that is too long to be a uniform."""

    count: int  # its size, in units of a vec4f
    element: str | StorageStruct = "vec4f"  # for a struct, `fill` gives an array of its dtype


class StreamSource(Protocol):
    """Gives streamed textures their texels, as a video decoder does."""

    def fits(self, time: float) -> bool:
        """Whether the texels at this time suit the textures. If not, the graph is compiled again for that time."""

    def texels_at(self, time: float) -> Sequence[NDArray[Any]]:
        """The texels of each plane at this time, as height x width x channels."""

    def close(self) -> None:
        """Lets go of any open file, until texels are next asked for."""


@dataclass(frozen=True, eq=False)
class Stream(FrameData):
    """Replaces the texels of static textures as time passes. `fill` gives bytes that differ whenever the texels do."""

    source: StreamSource


Image = Texture | External | StaticTexture
Stored = Texture | Buffer
Resource = Image | Buffer | StaticBuffer | Sampler | UniformBlock | DynamicBuffer


def is_array(image: Image) -> bool:
    """Whether a shader binds the image as a 2D array."""
    return (
        image.layers is not None if isinstance(image, Texture) else isinstance(image, StaticTexture) and image.is_array
    )
