from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar

from ....media.cdl import CDL_SUFFIXES, CdlFile, Correction, read_cdl
from ....paths import version_of
from ....scene.model import Vec3
from ....sdk import (
    Argument,
    Builder,
    Categories,
    FileError,
    Input,
    Maskable,
    choice,
    file,
    line,
    param,
    section,
    vector,
)


class Cdl(
    Maskable,
    type="cdl",
    category=Categories.GRADE,
    title="ASC CDL",
    keywords=("slope offset power", "sop", "colour decision list", "grade", "edl", "ccc"),
):
    """An ASC CDL (colour decision list, version 1.2): slope, offset and power, and then saturation.

    The values are the sliders', or those of a .cc, .ccc, .cdl or .edl file.
    """

    color_only = True
    actions: ClassVar = {"copy to sliders": "Puts the file's values in the sliders, and lets go of the file."}

    slope: Vec3 = vector(
        (1.0, 1.0, 1.0),
        range=(0, 100),
        slider=(0.5, 1.5),
        doc="The factor by which each channel is multiplied first. It moves the highlights most.",
    )
    offset: Vec3 = vector(
        (0.0, 0.0, 0.0),
        range=(-10, 10),
        slider=(-0.2, 0.2),
        doc="The value that is added to each channel after the slope. It shows most in the shadows.",
    )
    power: Vec3 = vector(
        (1.0, 1.0, 1.0),
        range=(0.01, 100),
        slider=(0.5, 2),
        doc="The exponent of each channel, after the offset. Values above 1 darken the midtones.",
    )
    saturation: float = param(
        1.0, range=(0, 100), slider=(0, 2), doc="The saturation factor, applied last. 0 gives the Rec. 709 luma."
    )
    space: str = choice(
        "srgb",
        "linear",
        "log",
        label="Encoding",
        labels=("sRGB", "Linear", "Log (ACEScct)"),
        doc="The encoding that the correction works in. log is the ACEScct curve.",
    )
    style: str = choice(
        "no_clamp",
        "clamp",
        label="Clamping",
        labels=("None", "Clamp (ASC)"),
        doc="clamp limits encoded values to 0 to 1, as the ASC specifies. no_clamp keeps highlights above 1, and "
        "passes negative values through the power unchanged.",
    )
    path: str = file(
        suffixes=CDL_SUFFIXES, label="CDL file", doc="A .cc, .ccc, .cdl or .edl file to use in place of the sliders."
    )
    correction_id: str = line(
        label="Correction ID",
        doc="The id of the file's correction to use; in an EDL, an event's number or clip name. If empty, the first.",
    )

    sections = (
        section("From a file", "path", "correction_id", folded=True),
        section("Advanced", "space", "style", folded=True),
    )

    def correction(self) -> Correction:
        """Returns the values in use: the file's, or else the sliders'. Raises FileError for a bad file or id."""
        if not self.path:
            return self._sliders()
        contents = self._contents()
        try:
            found = contents.corrections[contents.find(self.correction_id)]
        except ValueError as error:
            raise FileError(f"{self.path}: {error}") from error
        for name, value in found._asdict().items():
            try:
                self.params[name].parse(value)
            except ValueError as error:
                raise FileError(f"{self.path}: {name}: {error}") from error
        return found

    def embedded_values(self) -> dict[str, Any]:
        if not self.path:
            return {}
        values = {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in self.correction()._asdict().items()
        }
        return {**values, "path": "", "correction_id": ""}

    def is_identity(self) -> bool:
        return not self.path and self.style == "no_clamp" and self._sliders() == Correction()

    def stage_of(self, port: Input) -> str | None:
        return "display" if self.style == "clamp" and self.space != "log" else None

    def inactive(self) -> Mapping[str, str]:
        if not self.path:
            return dict.fromkeys(("correction_id", *self.actions), "It needs a CDL file.")
        return dict.fromkeys(Correction._fields, "The file's value is used. Copy it to the sliders to edit it.")

    def warnings(self) -> list[str]:
        is_overruled = self.path and (self._sliders() != Correction() or self.keyframes)
        return (
            ["the sliders do nothing while a file is chosen, as its values take their place."] if is_overruled else []
        )

    def build(self, passes: Builder) -> None:
        in_srgb = passes.specialise_on(lambda node, _: node.space == "srgb")
        passes.per_pixel(self.shader_name(), self.color, self.result, self.prepare(passes), srgb=in_srgb)

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        if not self.path:
            return "false", "CdlCorrection()"
        slope, offset, power, saturation = correction = self.correction()
        self._describe(passes, correction)
        return "true", f"CdlCorrection(vec3f{slope}, vec3f{offset}, vec3f{power}, {saturation})"

    def _sliders(self) -> Correction:
        return Correction(self.slope, self.offset, self.power, self.saturation)

    def _contents(self) -> CdlFile:
        return _read(self.path, version_of(self.path))

    def _describe(self, passes: Builder, correction: Correction) -> None:
        """Offers the file's ids, reports the values in use, and passes on the file's warnings."""
        contents = self._contents()
        name, count = contents.find(self.correction_id), len(contents.corrections)
        passes.offer("correction_id", contents.corrections)
        rows = [
            f"{part} {' '.join(f'{number:g}' for number in (value if isinstance(value, tuple) else [value]))}"
            for part, value in correction._asdict().items()
        ]
        passes.report("\n".join([f"In place of the sliders, '{name[:80]}' gives:", *rows]))
        unchosen = [f"it has {count} corrections and no id is chosen, so the first, '{name[:80]}', is used."]
        for warning in (*contents.warnings, *(unchosen if count > 1 and not self.correction_id else ())):
            passes.warn(f"{passes.node_id}: {Path(self.path).name}: {warning}")


@lru_cache(maxsize=16)
def _read(path: str, version: object) -> CdlFile:
    """Reads a file once for each `version` of it."""
    return read_cdl(Path(path))
