from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ....media.alpha import Alpha
from ....scene.shot import Shot
from ....sdk import DEPTH, Argument, Builder, Categories, Input, PixelNode, param
from ..filters import Filters

_ROWS = 540
_BLUR_BEHIND_SUBJECT = 6  # in pixels, one radius of the subject beyond the focus


class DepthOfField(
    PixelNode,
    type="depth_of_field",
    category=Categories.LENS,
    keywords=("dof", "bokeh", "defocus", "lens blur", "focus", "zdefocus", "aperture"),
):
    """Depth of field: blurs what is nearer or further than the focus distance into round bokeh.

    If the source has no depth, the centre of the picture is in focus.
    """

    gathers = True

    depth = Input(DEPTH, optional=True)

    focus: float = param(
        2.0,
        range=(1e-6, 1e7),
        slider=(0.2, 10),
        unit="m",
        handle="focus",
        label="Focus distance",
        doc="The distance from the camera that is in focus.",
    )
    aperture: float = param(
        16.0,
        range=(0, 64),
        slider=(0, 40),
        unit="px",
        label="Max blur",
        doc="The blur radius (circle of confusion) at infinity, which is also the largest anywhere.",
    )

    @classmethod
    def setups(cls, shot: Shot) -> Mapping[str, Mapping[str, Any]]:
        # At a distance x behind the focus f, the blur is the aperture times x / (f + x).
        aperture = _BLUR_BEHIND_SUBJECT * (1 + shot.distance / shot.subject[1])
        focus = min(max(float(f"{shot.distance:.4g}"), 1e-6), 1e7)
        return {"Subject": {"focus": focus, "aperture": float(min(round(aperture), 40))}}

    def is_identity(self) -> bool:
        return self.aperture == 0

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        source, depth = passes.image(self.color), passes.optional_image(self.depth)
        arguments = depth or source, "true" if depth else "false"
        with_circle = f"vec4f(color.rgb, depth_of_field_coc(uv, u.params, depth, {arguments[1]}))"
        as_data = Filters(passes.with_alpha(Alpha.OPAQUE), self.shader_name())
        picture = circles = as_data.reduced("circles", source, _ROWS, with_circle, depth=arguments[0])
        if passes.alpha is not Alpha.OPAQUE:
            picture = Filters(passes, self.shader_name()).reduced("reduce", source, _ROWS)
        writes = {name: passes.texture(name, "rgba16float", circles.extent) for name in ("discs", "reaches")}
        reads = {"circles": circles, "picture": picture}
        passes.compute("post/lens/depth_of_field_discs", reads=[reads], writes=writes, label="discs")
        return [*writes.values(), *arguments]
