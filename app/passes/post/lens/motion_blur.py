from __future__ import annotations

from ....graph.nodes.frame import FRAMES_PER_SECOND
from ....graph.nodes.symbols import Symbols
from ....graph.nodes.velocity import MOTION_SPAN
from ....sdk import (
    DEPTH,
    LUMINANCE,
    VELOCITY,
    Builder,
    Categories,
    Input,
    Output,
    PixelNode,
    SceneNode,
    Screen,
    Struct,
    Texture,
    constants,
    param,
)

_TILE = 32  # the side of a tile, in pixels, which is one workgroup's share in the passes that prepare
_RATE = Struct("MotionBlurRate", fps="f32")


class MotionBlur(
    SceneNode,
    PixelNode,
    type="motion_blur",
    category=Categories.LENS,
    keywords=("shutter", "vector blur", "velocity blur", "smear"),
):
    """Motion blur: smears the picture along its motion vectors, over the time that the shutter is open.

    It is a depth-aware reconstruction filter (McGuire et al. 2012), so a moving object blurs past its silhouette and a
    still one in front stays sharp. It belongs between the taa and upscale nodes.
    """

    color = Input(LUMINANCE)
    velocity = Input(VELOCITY, "The motion vectors, from a motion node.")
    depth = Input(DEPTH, "The depth, which decides what blurs over what.")
    result = Output(LUMINANCE, like=color, name="color")

    shutter: float = param(
        180.0,
        range=(0, 1440),
        slider=(0, 360),
        unit="°",
        label="Shutter angle",
        doc="The shutter angle. At 360 the shutter is open for a whole frame, at the rate that the clip is rendered "
        "at, and 180 is usual in cinema.",
    )
    limit: float = param(
        160.0,
        range=(1, 540),
        unit="px",
        label="Max length",
        doc="The longest streak. Anything faster is blurred only this far.",
    )
    samples: int = param(
        12,
        range=(4, 64),
        slider=(4, 32),
        quality=(32, 16, 12, 8, 6),
        doc="The most samples along a streak. More give less noise where an object blurs over its background.",
    )

    def is_identity(self) -> bool:
        return self.shutter == 0

    def build(self, passes: Builder) -> None:
        color = passes.image(self.color)
        velocity, depth = passes.optional_image(self.velocity), passes.optional_image(self.depth)
        if velocity is None or depth is None:  # the motion node is bypassed, or the picture is a plate
            passes.warn(f"{passes.node_id}: nothing is blurred, as that needs a scene's motion vectors and depth.")
            passes.provide(self.result, color)
            return
        fps = float(passes.settings.fps or FRAMES_PER_SECOND)
        rate = passes.uniform(_RATE, lambda *_: {"fps": fps}, steady=True)
        tile = constants(MOTION_BLUR_TILE=_TILE)
        shared: Symbols = {"span": MOTION_SPAN, "rate": rate, "color": color, "velocity": velocity, **tile}
        tiles, nearby = (passes.texture(name, "rgba32uint", Screen(_TILE)) for name in ("tiles", "neighbours"))
        smoothed = passes.texture("prefiltered", "rgba16float")

        def by_tile(label: str, threads_a_side: int, writes: dict[str, Texture], **images: Texture) -> None:
            shader, threads = f"{self.shader_name()}_{label}", Screen(_TILE // threads_a_side)
            passes.compute(shader, reads=[shared, images], writes=writes, label=label, threads=threads, on_screen=True)

        by_tile("tiles", 8, {"result": tiles})
        by_tile("prefilter", 16, {"result": smoothed, "neighbours": nearby}, tiles=tiles)
        arguments = MOTION_SPAN, rate, velocity, depth, nearby, smoothed
        passes.per_pixel(self.shader_name(), color, self.result, arguments, gathers=True, symbols=tile)
