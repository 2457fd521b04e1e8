"""Presents a rendered image on a product's render target."""

from __future__ import annotations

import wgpu

from ..graph.nodes.symbols import Constant
from ..graph.nodes.work import Draw
from ..media.alpha import Alpha
from ..wgsl.source import link
from .backend import RasterRecording, Step
from .products import TARGETS

_COVER = Draw(range(3), range(1), "none", "cover", None)  # one full-screen triangle


class Presenter:
    """Draws the final image over a whole render target, in a render pass, since compute cannot write to a swapchain."""

    def __init__(self, device: wgpu.GPUDevice, beside: Presenter | None = None) -> None:
        """Makes a presenter on a device. It shares the pipelines of the presenter `beside`, if one is given."""
        self._device = device
        entry = {
            "binding": 0,
            "visibility": wgpu.ShaderStage.FRAGMENT,
            "texture": {"sample_type": "unfilterable-float"},
        }
        self._group_layout: wgpu.GPUBindGroupLayout = (
            beside._group_layout if beside else device.create_bind_group_layout(entries=[entry])
        )
        self._module = device.create_shader_module(
            code=Constant(Alpha.STRAIGHT.value).wgsl("ALPHA") + link("io/present").text
        )
        self._pipelines: dict[str, dict[bool, wgpu.GPURenderPipeline]] = beside._pipelines if beside else {}
        self._groups: dict[wgpu.GPUTextureView, wgpu.GPUBindGroup] = {}

    def set_sources(self, sources: list[wgpu.GPUTextureView]) -> None:
        """Prepares a bind group for each view that may be presented, and drops those of earlier views."""
        self._groups = {
            view: self._device.create_bind_group(layout=self._group_layout, entries=[{"binding": 0, "resource": view}])
            for view in sources
            if not view.texture.format.endswith("uint")  # triangle ids are only ever read back
        }

    def step(self, source: wgpu.GPUTextureView, target: wgpu.GPUTextureView) -> Step:
        """Returns the pass that draws `source` onto `target`, stretched if their sizes differ."""
        format = target.texture.format
        if format not in self._pipelines:  # both at once, as a window that is resized may outrun the picture
            self._pipelines[format] = {stretched: self._pipeline(format, stretched) for stretched in (False, True)}
        pipeline = self._pipelines[format][source.size[:2] != target.size[:2]]
        return RasterRecording(target, None, [(_COVER, pipeline, None)]), self._groups[source]

    def _pipeline(self, format: str, stretched: bool) -> wgpu.GPURenderPipeline:
        return self._device.create_render_pipeline(
            layout=self._device.create_pipeline_layout(bind_group_layouts=[self._group_layout]),
            vertex={"module": self._module, "entry_point": _COVER.vertex},
            fragment={
                "module": self._module,
                "entry_point": TARGETS[format][1],
                "targets": [{"format": format}],
                "constants": {"STRETCHED": stretched},
            },
        )
