"""The input node's passes for a product's own textures: those that are not straight alpha, and its depth buffer."""

from __future__ import annotations

from ...graph.nodes.depth_buffer import PROJECTION, DepthBuffer
from ...graph.nodes.resources import External
from ...graph.nodes.symbols import Symbols
from ...media.alpha import Alpha
from ...sdk import Builder, Output, Texture


def straightened(passes: Builder, source: External, *, holds_codes: bool) -> Texture:
    """Declares the step that gives an opaque or a premultiplied texture straight alpha, and decodes any sRGB.

    If it `holds_codes` of another colour space, they are kept as they are, at full precision.
    """
    is_opaque = source.alpha is Alpha.OPAQUE
    passes = passes.with_alpha(Alpha.OPAQUE if is_opaque else Alpha.STRAIGHT)
    result = passes.texture("straight", "rgba32float" if holds_codes else "rgba16float", source.extent)
    switches = (str(switch).lower() for switch in (is_opaque, source.is_srgb and not holds_codes))
    passes.per_pixel("io/straighten", source, result, switches, gathers=True, function="straighten")
    return result


def unproject(passes: Builder, source: DepthBuffer, depth: Output, normal: Output | None) -> None:
    """Declares the passes that give linear `depth` and, if wanted, a `normal`. Each runs only if a node reads it."""
    passes = passes.with_alpha(Alpha.OPAQUE)
    reads: Symbols = {"source": source, "projection": PROJECTION}
    passes.compute("io/linear_depth", reads=[reads], writes=[depth], label="linear depth")
    if normal:
        passes.compute("io/depth_normals", reads=[reads], writes=[normal], label="normals")
