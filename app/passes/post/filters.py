"""Generic image passes from which post-processing nodes are built: downsampling, Gaussian blur and per-pixel maps."""

from __future__ import annotations

from collections.abc import Mapping

from ...graph.nodes.resources import UniformBlock
from ...graph.nodes.sizes import Extent
from ...sdk import Builder, Image, Module, Rows, Texture


class Filters:
    """Declares filter passes for a node, each customised by a WGSL expression.

    An expression can call the functions of the module `shader`, and read the node's parameters as `u.params`. It can
    name the input image as `source`, and any image or uniform block that is passed by keyword.
    """

    def __init__(self, passes: Builder, shader: str) -> None:
        self._passes = passes
        self._shader = shader

    def reduced(self, label: str, source: Image, rows: int, extracted: str = "color", **images: Image) -> Texture:
        """Downsamples `source` to a height of `rows` with a box filter.

        `extracted` is a vec4f expression, including alpha, that is applied to each sample: the `color` read at `uv`.
        """
        hook = f"fn extracted(color: vec4f, uv: vec2f) -> vec4f {{ return {extracted}; }}"
        return self._run(label, "post/filters/reduce", hook, {"source": source, **images}, Rows(rows))

    def reduced_color(self, label: str, source: Image, rows: int, extracted: str) -> Texture:
        """Downsamples a vec3f expression of each sample's `color` and `uv`, for a node that leaves alpha unchanged.

        The result's alpha is only a filter weight.
        """
        return self.reduced(label, source, rows, f"vec4f({extracted}, alpha_weight(color.a))")

    def blurred_along(self, axis: str, source: Image, sigma: str) -> Texture:
        """Applies a Gaussian blur along the axis "x" or "y".

        `sigma` is an expression for the standard deviation at `uv`, in pixels at 1080p.
        """
        direction = "1, 0" if axis == "x" else "0, 1"
        hooks = f"const AXIS = vec2f({direction});\nfn sigma_at(uv: vec2f) -> f32 {{ return {sigma}; }}"
        return self._run(f"blur {axis}", "post/filters/gaussian", hooks, {"source": source}, source.extent)

    def blurred(self, source: Image, sigma: str) -> Texture:
        """Applies a separable Gaussian blur, in two passes. `sigma` is an expression of `uv`, in pixels at 1080p."""
        return self.blurred_along("y", self.blurred_along("x", source, sigma), sigma)

    def computed(self, label: str, extent: Extent, value: str, **images: Image | UniformBlock) -> Texture:
        """Fills a new texture with `value`, a vec4f expression that is evaluated for each `pixel`."""
        return self._run(
            label,
            "post/filters/each_pixel",
            f"fn value_at(pixel: Pixel) -> vec4f {{ return {value}; }}",
            images,
            extent,
        )

    def _run(
        self, label: str, shader: str, hooks: str, images: Mapping[str, Image | UniformBlock], extent: Extent
    ) -> Texture:
        result = self._passes.texture(label or "mask", "rgba16float", extent)
        joined = Module(f"#import {shader}\n#import {self._shader}\n{hooks}")
        self._passes.compute("filter", reads=[images, {"filter": joined}], writes={"result": result}, label=label)
        return result
