"""Colour management by OpenColorIO: the config in use, its names, and its transforms as processors.

The library is imported at the first call of `current_config`, so a preset that names no colour space never loads it.
"""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from ..errors import FileError, require, suggest
from ..paths import version_of

# Named by its version, so that a preset keeps its picture when the library gains a newer one.
BUILT_IN_CONFIG = "ocio://studio-config-v5.0.0_aces-v2.1_ocio-v2.6"
WORKING_SPACE = ""  # stands for linear Rec. 709, whatever a config calls that

# The Color Interop Forum's name for linear Rec. 709, and then those in the ACES configs and in Blender's.
_WORKING_NAMES = "lin_rec709_scene", "lin_rec709", "lin_srgb", "Utility - Linear - sRGB", "Linear Rec.709"
_HDR_ENCODINGS = "scene-linear", "log", "hdr-video", "edr-video"


@dataclass(frozen=True)
class Listed:
    """One name in a config, as a list shows it."""

    name: str
    family: str = ""
    description: str = ""
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Transform:
    """A transform from the colour space `source`, through any `looks`, to another space or to a view of a display.

    An empty space is the working space, and an empty display or view is the config's default.
    """

    source: str = WORKING_SPACE
    destination: str | None = WORKING_SPACE  # None goes to the display
    display: str = ""
    view: str = ""
    looks: str = ""  # separated by commas; one with a minus sign before it is inverted
    inverse: bool = False


def current_config() -> Config:
    """Returns the config that $OCIO names, or else the built-in one. Raises FileError if it cannot be read."""
    location = os.environ.get("OCIO") or BUILT_IN_CONFIG
    return _config_at(location, version_of(location))


@lru_cache(maxsize=2)
def _config_at(location: str, version: object) -> Config:
    """Reads a config. `version` is only a cache key."""
    require("PyOpenColorIO", "colour management", "opencolorio")
    if not location.startswith("ocio://") and not Path(location).is_file():
        raise FileError(f"$OCIO names {location}, which is not a file. Unset it to use the built-in config.")
    return Config(location)


class Config:
    """An OpenColorIO config. Its methods raise FileError for an unknown name, or a transform that cannot be made."""

    def __init__(self, location: str) -> None:
        import PyOpenColorIO

        self._ocio = PyOpenColorIO
        self.title = "the built-in OpenColorIO config" if location == BUILT_IN_CONFIG else f"$OCIO ({location})"
        with self._explaining("cannot be read"):
            PyOpenColorIO.ClearAllCaches()  # of the LUT files that an earlier version of the config named
            self._config = PyOpenColorIO.Config.CreateFromFile(location)

    def color_spaces(self) -> list[Listed]:
        """Lists the colour spaces that the config offers for menus."""
        return [
            Listed(each.getName(), each.getFamily(), each.getDescription(), tuple(each.getAliases()))
            for each in self._config.getColorSpaces()
        ]

    def displays(self) -> list[Listed]:
        """Lists the displays, with the default first."""
        spaces = {name: self._config.getColorSpace(name) for name in self._config.getDisplays()}
        return [Listed(name, description=space.getDescription() if space else "") for name, space in spaces.items()]

    def views(self, display: str) -> list[Listed]:
        """Lists a display's views, with the default first."""
        config, display = self._config, self._display(display)
        return [Listed(name, "", config.getDisplayViewDescription(display, name)) for name in config.getViews(display)]

    def looks(self) -> list[Listed]:
        return [Listed(each.getName(), description=each.getDescription()) for each in self._config.getLooks()]

    def display_and_view(self, transform: Transform) -> tuple[str, str]:
        """Returns the config's own names for a transform's display and view."""
        display = self._display(transform.display)
        if not transform.view:
            return display, self._config.getDefaultView(display)
        views = (self._config.getViews(kind, display) for kind in self._ocio.ViewType.__members__.values())
        return display, self._named(transform.view, f"view of '{display}'", {n: n for each in views for n in each})

    def is_linear(self, space: str) -> bool:
        """Whether a colour space's values are proportional to light."""
        if space == WORKING_SPACE:
            return True
        found = self._space(space)
        with self._explaining(f"cannot convert '{found.getName()}'"):
            return bool(self._config.isColorSpaceLinear(found.getName(), found.getReferenceSpaceType()))

    def is_hdr(self, space: str) -> bool:
        """Whether a colour space holds light above white, so that a picture in it has yet to be tone mapped."""
        found = self._space(space)
        if found.getEncoding() or found.isData():
            return found.getEncoding() in _HDR_ENCODINGS
        # An older config does not say, so see what becomes of the largest code value.
        return self.is_linear(space) or min(self._white_after(Transform(space))) > 1.1

    def tone_maps(self, transform: Transform) -> bool:
        """Whether a transform to a display compresses highlights, rather than only encoding light."""
        name = self._config.getDisplayViewTransformName(*self.display_and_view(transform))
        if (found := self._config.getViewTransform(name)) and (
            name == self._config.getDefaultViewTransformName()
            or found.getReferenceSpaceType() == self._ocio.REFERENCE_SPACE_DISPLAY
        ):
            return False
        return max(self._white_after(Transform(WORKING_SPACE, None, transform.display, transform.view))) < 0.98

    def interop_id(self, transform: Transform) -> str:
        """Returns the Color Interop Forum's name for the space that a transform gives, or "" if the config has none."""
        if transform.destination is None:
            display, view = self.display_and_view(transform)
            name = self._config.getDisplayViewColorSpaceName(display, view).replace("<USE_DISPLAY_NAME>", display)
            found = self._config.getColorSpace(name)
        else:
            found = self._space(transform.destination)
        return str(found.getInteropID()) if found else ""

    def processor(self, transform: Transform) -> Any:
        """Returns the library's processor for a transform."""
        ocio, looks = self._ocio, self._looks(transform.looks)
        source, steps = self._end(transform.source, ocio.TRANSFORM_DIR_FORWARD)
        if transform.destination is None:
            display, destination = self.display_and_view(transform)
            steps += [ocio.LookTransform(source, source, looks)] if looks else []
            steps.append(ocio.DisplayViewTransform(source, display, destination))
        else:
            destination, last = self._end(transform.destination, ocio.TRANSFORM_DIR_INVERSE)
            ends = source, destination
            steps += [ocio.LookTransform(*ends, looks) if looks else ocio.ColorSpaceTransform(*ends), *last]
        direction = ocio.TRANSFORM_DIR_INVERSE if transform.inverse else ocio.TRANSFORM_DIR_FORWARD
        with self._explaining(f"cannot convert between '{source}' and '{destination}'"):
            return self._config.getProcessor(ocio.GroupTransform(steps), direction)

    def _end(self, space: str, direction: Any) -> tuple[str, list[Any]]:
        """Returns the config's name for one end of a transform, and any step between that and the working space."""
        if space != WORKING_SPACE:
            return self._space(space).getName(), []
        name, bridge = self._working_space
        return name, [self._ocio.GroupTransform([bridge.createGroupTransform()], direction)] if bridge else []

    @cached_property
    def _working_space(self) -> tuple[str, Any]:
        """The config's name for linear Rec. 709 or, if it has none, another space and a processor into that one."""
        for space in filter(None, map(self._config.getColorSpace, _WORKING_NAMES)):
            return space.getName(), None
        for space in filter(None, map(self._config.getColorSpace, ("aces_interchange", "scene_linear"))):
            with suppress(self._ocio.Exception):
                find = self._ocio.Config.GetProcessorFromBuiltinColorSpace
                return space.getName(), find("lin_rec709", self._config, space.getName())
        raise FileError(
            f"{self.title} has no linear Rec. 709, which Frameloom works in, and no known space to reach it from. "
            f"Give that space the alias {_WORKING_NAMES[0]}, or give ACES2065-1 the role aces_interchange."
        )

    def _white_after(self, transform: Transform) -> list[float]:
        return list(self.processor(transform).getDefaultCPUProcessor().applyRGB([1.0, 1.0, 1.0]))

    def _space(self, name: str) -> Any:
        if found := self._config.getColorSpace(name):  # which also knows roles, and spaces that menus leave out
            return found
        known = {alias: each.name for each in self.color_spaces() for alias in (*each.aliases, each.name)}
        return self._config.getColorSpace(self._named(name, "colour space", known))

    def _display(self, name: str) -> str:
        known = {each: each for each in self._config.getDisplaysAll()}
        if not known:
            raise FileError(f"{self.title} has no displays.")
        return self._named(name, "display", known) if name else str(self._config.getDefaultDisplay())

    def _looks(self, looks: str) -> str:
        known = {each: each for each in self._config.getLookNames()}
        names = filter(None, map(str.strip, looks.split(",")))
        return ", ".join("-" * name.startswith("-") + self._named(name.lstrip("+-"), "look", known) for name in names)

    def _named(self, name: str, kind: str, known: Mapping[str, str]) -> str:
        """Returns the config's own spelling of a name, whatever its case and punctuation. `known` maps aliases too."""
        plain = {letters_of(alias): own for alias, own in known.items()}
        alike = {own for alias, own in known.items() if letters_of(alias) == letters_of(name)}
        if name in known or len(alike) == 1:
            return known.get(name) or alike.pop()
        # A part of a name, such as slog3, is a likelier mistake than a slip of the finger.
        wanted = letters_of(name[:100])
        near = [each for each in plain if wanted and wanted in each] or difflib.get_close_matches(wanted, plain, n=1)
        nearest = [*dict.fromkeys(f"'{plain[each]}'" for each in near)][:3]
        advice = f"Did you mean {' or '.join(nearest)}?" if nearest else suggest(name, set(known.values()))
        raise FileError(f"{self.title} has no {kind} named '{name[:80]}'. {advice}")

    @contextmanager
    def _explaining(self, failure: str) -> Iterator[None]:
        try:
            yield
        except (self._ocio.Exception, self._ocio.ExceptionMissingFile, UnicodeError) as error:
            raise FileError(f"{self.title} {failure}: {' '.join(str(error).split())[:500]}") from error


def letters_of(name: str) -> str:
    """Returns a name's letters and digits in lower case, so that S-Log3 and slog3 are alike."""
    return re.sub(r"[\W_]", "", name.casefold())
