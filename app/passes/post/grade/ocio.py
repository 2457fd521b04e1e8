from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from ....graph.nodes.names import listed_name
from ....media.coding import Coding
from ....media.ocio import Transform, current_config
from ....sdk import Builder, Categories, FileError, Input, Maskable, choice, section, switch
from ...io.color_transform import add_step, color_function


class Ocio(
    Maskable,
    type="ocio",
    category=Categories.GRADE,
    title="OpenColorIO",
    keywords=(
        "colour management",
        "color management",
        "colour space transform",
        "cst",
        "aces",
        "view transform",
        "display transform",
        "log",
    ),
):
    """Colour management by OpenColorIO: a view for a display, such as the ACES output transform, or a conversion.

    By default it shows scene light on an sRGB display through ACES 2.0. To take log footage, such as S-Log3, LogC or
    V-Log, to Rec. 709, first choose the input node's color_space.
    """

    color_only = True

    mode: str = choice(
        "view",
        "convert",
        structural=True,
        labels=("Display view", "Convert"),
        doc="view renders the picture for `display` through `view`, and convert takes it to the space `destination`.",
    )
    display: str = listed_name(
        lambda _: current_config().displays(),
        if_empty="The config's default",
        doc="The display that the view mode renders for. If empty, it is the config's default, which is sRGB in the "
        "built-in one.",
    )
    view: str = listed_name(
        lambda node: current_config().views(node.display),
        if_empty="The display's default",
        doc="The view transform that the view mode uses. If empty, it is the display's default, which is ACES 2.0 in "
        "the built-in config.",
    )
    looks: str = listed_name(
        lambda _: current_config().looks(),
        if_empty="None",
        doc="The config's looks to apply on the way, separated by commas. A minus sign before one inverts it.",
    )
    source: str = listed_name(
        lambda _: current_config().color_spaces(),
        if_empty="Linear Rec. 709",
        label="Source space",
        doc="The colour space of the picture that arrives. If empty, it is linear Rec. 709, as the input node gives.",
    )
    destination: str = listed_name(
        lambda _: current_config().color_spaces(),
        if_empty="Linear Rec. 709",
        label="Target space",
        doc="The colour space that the convert mode converts to. If empty, it is linear Rec. 709.",
    )
    inverse: bool = switch(
        False,
        structural=True,
        label="Invert",
        doc="Runs the transform backwards, from the display or `destination` to `source`.",
    )
    raw: bool = switch(
        False,
        structural=True,
        label="Raw values",
        doc="Takes and gives code values as plain numbers, for an EXR or a float texture. Otherwise they are held so "
        "that the output node's sRGB encoding writes them unchanged to any other file.",
    )

    sections = (
        section("Conversion", "source", "destination", "looks"),
        section("Advanced", "inverse", "raw", folded=True),
    )

    def replaces_tone_mapping(self) -> bool:
        with suppress(FileError):  # compiling reports it
            return self.mode == "view" and not self.inverse and current_config().tone_maps(self._transform())
        return False

    def stage_of(self, port: Input) -> str | None:
        return "scene" if port is self.color and self.replaces_tone_mapping() else None

    def inactive(self) -> Mapping[str, str]:
        if self.mode == "view":
            return {"destination": "Only the Convert mode uses it."}
        return dict.fromkeys(("display", "view"), "Only the Display view mode uses it.")

    def warnings(self) -> list[str]:
        return [f"the {self.mode} mode ignores `{name}`." for name in self.inactive() if self.value_of(name)]

    def is_identity(self) -> bool:
        return self.mode == "convert" and not (self.source or self.destination or self.looks)

    def coding_after(self, arriving: Coding | None) -> Coding | None:
        if self.is_identity():
            return arriving
        if not self._code_ends()[1]:
            return None
        last = Transform(destination=self.source) if self.inverse else self._transform()
        return Coding.of_display(current_config().interop_id(last))

    def build(self, passes: Builder) -> None:
        config, transform = current_config(), self._transform()
        function = color_function(transform)
        takes_codes, gives_codes = self._code_ends()
        value = f"{function.name}({'srgb_from_linear(color)' if takes_codes else 'color'})"
        # The limit keeps the decoded value within a half float.
        value = f"linear_from_srgb(min({value}, vec3f(100.0)))" if gives_codes else value
        add_step(passes, self.color, self.result, f"return {value};", [function])
        if self.mode == "view":
            display, view = config.display_and_view(transform)
            replaces = " It takes the place of any tone node that is hdr_only." if self.replaces_tone_mapping() else ""
            passes.report(f"{view}, on {display}.{replaces}")
        if self.replaces_tone_mapping():
            passes.take_over_tone_mapping()

    def _transform(self) -> Transform:
        if self.mode == "view":
            return Transform(self.source, None, self.display, self.view, self.looks, self.inverse)
        return Transform(self.source, self.destination, looks=self.looks, inverse=self.inverse)

    def _code_ends(self) -> tuple[bool, bool]:
        """Returns whether the node takes, and whether it gives, code values that are held as if they were sRGB's."""
        if self.raw:
            return False, False
        is_linear = current_config().is_linear
        ends = not is_linear(self.source), self.mode == "view" or not is_linear(self.destination)
        return (ends[1], ends[0]) if self.inverse else ends
