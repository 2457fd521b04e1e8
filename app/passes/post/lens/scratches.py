from __future__ import annotations

from ....sdk import Categories, DisplayNode, param


class Scratches(
    DisplayNode,
    type="scratches",
    category=Categories.LENS,
    title="Film Scratches",
    keywords=("film damage", "old film", "tramlines", "lines"),
):
    """Film scratches: fine vertical lines that drift, break up, and come and go."""

    animated = True

    strength: float = param(0.4, range=(0, 1), doc="The opacity of the scratches.")
    count: int = param(3, range=(0, 64), slider=(0, 16), doc="The number of scratches at any one time.")

    def is_identity(self) -> bool:
        return self.strength == 0 or self.count == 0
