from __future__ import annotations

from ....sdk import Categories, Maskable, param


class Black(
    Maskable,
    type="black",
    category=Categories.GRADE,
    title="Black Point",
    keywords=("levels", "black level", "crush blacks", "lift blacks", "pedestal", "fade"),
):
    """Sets the black point, and leaves white unchanged."""

    color_only = True

    level: float = param(
        0.01,
        range=(-1, 0.99),
        slider=(-0.05, 0.1),
        doc="The linear value that becomes black. A level below 0 lifts the blacks.",
    )

    def is_identity(self) -> bool:
        return self.level == 0
