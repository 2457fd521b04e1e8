"""File names with a place for a frame's number, as in shot.####.png or shot.%04d.png."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

# A lone # or %d that runs on into a word or a number is text, as in "look #3", "C# notes" and "100%done".
_PLAIN_PLACE = re.compile(r"#{2,}|%0[1-9]d|(?:#|%d)(?![^\W_]| )")
_LONE_HASH = re.compile(r"#(?![0-9])")


@dataclass(frozen=True)
class Numbering:
    folder: Path
    before: str
    digits: int  # at the least
    after: str

    @staticmethod
    def of(path: Path, *, expected: bool = False) -> Numbering | None:
        """By the last place in the name. Where numbers are `expected`, a lone # before a word will do for one."""
        places = [*_PLAIN_PLACE.finditer(path.name)] or [*_LONE_HASH.finditer(path.name if expected else "")]
        if not places:
            return None
        place = places[-1]
        digits = len(place[0]) if place[0].startswith("#") else int(place[0][1:-1] or 1)
        return Numbering(path.parent, path.name[: place.start()], digits, path.name[place.end() :])

    def path_of(self, number: int) -> Path:
        return self.folder / f"{self.before}{number:0{self.digits}}{self.after}"

    def number_in(self, name: str) -> int | None:
        """The number of the frame that has this file name, if one does."""
        digits = name.removeprefix(self.before).removesuffix(self.after)
        is_number = digits.isascii() and digits.isdigit() and len(digits) <= 9
        return int(digits) if is_number and self.path_of(int(digits)).name == name else None
