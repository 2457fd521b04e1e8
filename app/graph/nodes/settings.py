"""The settings of a compile: what is wanted of the picture, and what the adapter can do."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from ...media.coding import Coding
from .ports import Socket
from .resources import Image
from .sizes import Size


@dataclass(frozen=True)
class Settings:
    """Everything that a compile depends on besides the document and the files that it names."""

    size: Size = (1920, 1080)  # of the output; nodes give symbolic sizes instead of reading this
    output_format: str = "rgba8unorm"  # sRGB-encoded; a float format holds linear values
    output_coding: Coding | None = None  # if set, the output holds this video signal's code values instead
    port: Socket | None = None  # an output port to show in place of the output node
    also: tuple[Socket, ...] = ()  # ports to draw even if the result does not need them, so that they can be inspected
    fuse: bool = True  # whether runs of per-pixel nodes become one pass
    share_textures: bool = True  # whether textures whose lifetimes do not overlap are aliased
    is_edited: bool = True  # whether values may change; if not, a CPU adapter gets switches compiled in
    is_exported: bool = False  # whether another engine will run the plan, at any size
    feeds: Mapping[str, Image] = field(default_factory=dict)  # what the input node gives, in place of its wires
    given: Mapping[Socket, Image] = field(default_factory=dict)  # images drawn elsewhere, to replace these outputs
    rows: range | None = None  # if set, only these rows of the picture are wanted, so a costly pass may skip the rest
    stream_time: float | None = None  # the time whose size and format streamed textures get; None is their start
    fps: Fraction | None = None  # a frame rate in place of the input node's
    time: float = 0  # the time that `Builder.time` gives; the engine sets it
    max_texture_side: int = 8192  # WebGPU's default limit
    max_buffer_bytes: int = 2**27  # WebGPU's default limit
    max_storage_textures: int = 4  # that one shader may write; WebGPU's default limit
    filters_float32: bool = False
    samples_blocks: bool = False  # whether BC textures stay compressed; if not, they are decoded as they upload
    is_cpu: bool = False
    is_vulkan: bool = False
    rasterises_in_compute: bool = False  # whether the adapter has the atomics that the compute rasteriser needs
    compute_refusal: str = ""  # what the driver said, if it then failed to build the compute rasteriser
    compute_is_faster: bool | None = None  # what autotuning found for the two rasterisers; None until it has run
