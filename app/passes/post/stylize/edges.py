from __future__ import annotations

from collections.abc import Sequence

from ....sdk import DEPTH, NORMAL, Argument, Builder, DisplayNode, Input


class EdgeNode(DisplayNode):
    """The base of the node types that detect edges, from depth and normals if they are wired and else from luma.

    The node's WGSL function takes `depth`, `normal` and an `EdgeInputs` that says which of the two are real. See
    shaders/post/stylize/edges.wgsl.
    """

    gathers = True

    depth = Input(DEPTH, optional=True)
    normal = Input(NORMAL, optional=True)

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        images = [passes.optional_image(port) or passes.image(self.color) for port in (self.depth, self.normal)]
        return [*images, self.wired(passes)]

    def wired(self, passes: Builder) -> str:
        """The `EdgeInputs` of the node, as a WGSL expression."""
        flags = ("true" if passes.optional_image(port) else "false" for port in (self.depth, self.normal))
        return f"EdgeInputs({', '.join(flags)})"
