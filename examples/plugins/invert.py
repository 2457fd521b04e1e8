from frameloom.sdk import PixelNode, param


class Invert(PixelNode, type="invert", keywords=("negative", "reverse")):
    """Turns the picture toward its negative."""

    amount: float = param(1.0, range=(0, 1), doc="1 is the full negative.")
