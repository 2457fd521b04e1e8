from __future__ import annotations

from collections.abc import Sequence

from ....sdk import Argument, Builder, DisplayNode


class MethodNode(DisplayNode):
    """The base of the node types that have a structural choice, `method`, between two ways to draw.

    The first is the default, and is built as any PixelNode is. The second has a WGSL function and module of its own,
    named as in `cel_flow`. It does not gather, since it reads only what `prepare_second` makes.
    """

    method: str

    def prepare_second(self, passes: Builder) -> Sequence[Argument]:
        """Adds the passes of the second method, and returns its function's further arguments."""
        raise NotImplementedError

    def build(self, passes: Builder) -> None:
        if self.method == self.params["method"].default:
            super().build(passes)
        else:
            shader, function = (f"{name}_{self.method}" for name in (self.shader_name(), self.type_name))
            passes.per_pixel(shader, self.color, self.result, self.prepare_second(passes), function=function)
