from __future__ import annotations

from ....sdk import DISPLAY_COLOR, SCENE_COLOR, Categories, Input, Maskable, Output, choice, param, switch


class Tone(
    Maskable,
    type="tone",
    category=Categories.GRADE,
    title="Tone Mapping",
    keywords=("tonemap", "aces", "agx", "filmic", "view transform", "hdr", "pbr neutral"),
):
    """Tone mapping: compresses the scene's high dynamic range (HDR) into the display's range.

    The curve is ACES, AgX or Khronos PBR Neutral.
    """

    color_only = True

    color = Input(SCENE_COLOR)
    result = Output(DISPLAY_COLOR, like=color, name="color")

    curve: str = choice(
        "aces",
        "agx",
        "neutral",
        labels=("ACES", "AgX", "Khronos PBR Neutral"),
        doc="The tone mapping curve. aces is contrasty and filmic, agx is softer and fades bright colours to white, "
        "and neutral (Khronos PBR Neutral) keeps base colours as they were authored.",
    )
    gain: float = param(
        1.0,
        range=(0, 64),
        slider=(0, 3),
        label="Input gain",
        doc="The factor by which light is scaled before the aces curve. The other curves ignore it.",
    )
    start: float = param(
        0.76,
        range=(0, 0.99),
        label="Shoulder start",
        doc="The level at which the neutral curve starts to compress highlights. The other curves ignore it.",
    )
    clamp: bool = switch(True, doc="Clamps the result to the range 0 to 1.")
    hdr_only: bool = switch(
        False,
        label="HDR input only",
        doc="Skips tone mapping for an 8 or 16-bit plate, which has been tone mapped already, and "
        "where an ocio view, a film stock or a camera's LUT does it instead.",
    )

    def inactive(self) -> dict[str, str]:
        unused = {} if self.curve == "aces" else {"gain": "Only the ACES curve uses it."}
        return unused if self.curve == "neutral" else unused | {"start": "Only the Khronos PBR Neutral curve uses it."}

    def needs_hdr_source(self) -> bool:
        return self.hdr_only
