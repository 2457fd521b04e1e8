"""Reads and writes ASC CDL colour corrections: the XML of .cc, .ccc and .cdl files, and the comments of an EDL."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.parsers.expat import ErrorString

from ..errors import FileError, suggest
from .timecode import Clock

CDL_SUFFIXES = (".cc", ".ccc", ".cdl", ".edl")

Triple = tuple[float, float, float]

_MAX_BYTES = 50_000_000
_NAMESPACE = "urn:ASC:CDL:v1.01"  # version 1.2 of the specification keeps this schema
_SOP = ("slope", "offset", "power")
_CONTAINERS = ("colorcorrection", "sopnode", "satnode", "asc_sop", "asc_sat")
_EVENT = re.compile(r"(\d+)\s+\S+.*\d\d[:;.]\d\d[:;.]\d\d[:;.,]\d\d")
_CLIP_NAME = re.compile(r"\*\s*(?:FROM|TO)\s+CLIP(?:\s+NAME)?\s*:(.*)", re.IGNORECASE)
_ASC_COMMENT = re.compile(r"\*?\s*ASC[_ ](SOP|SAT)\b\s*:?(.*)", re.IGNORECASE)


class Correction(NamedTuple):
    """The ten numbers of an ASC CDL. The defaults change nothing."""

    slope: Triple = (1.0, 1.0, 1.0)
    offset: Triple = (0.0, 0.0, 0.0)
    power: Triple = (1.0, 1.0, 1.0)
    saturation: float = 1.0


@dataclass(frozen=True)
class CdlFile:
    """The corrections in a file."""

    corrections: Mapping[str, Correction]  # by id, in the file's order
    aliases: Mapping[str, Sequence[str]]  # the ids that an EDL's event number or clip name stands for
    warnings: tuple[str, ...]  # sentences on what was ignored

    def find(self, name: str) -> str:
        """Returns the id that `name` means, or the first for an empty name. Raises ValueError if there is none."""
        name = _one_line(name) or next(iter(self.corrections))
        found = [name] if name in self.corrections else self.aliases.get(name.lstrip("0"), ())
        if len(found) > 1:
            raise ValueError(f"'{name}' stands for several corrections. Choose from: {', '.join(found[:12])}.")
        if not found:
            raise ValueError(f"it has no correction '{name[:80]}'. {suggest(name, self.corrections)}")
        return found[0]


@dataclass
class _Found:
    """A correction as it is being read."""

    names: list[str]  # its id is these joined, and any one of them finds it too
    values: dict[str, Any] = field(default_factory=dict)


def read_cdl(path: Path) -> CdlFile:
    """Reads a file in any of the formats, whatever its suffix. Raises FileError if it holds no valid correction."""
    try:
        if not path.is_file():
            raise FileError(f"{path}: there is no such file.")
        if path.stat().st_size > _MAX_BYTES:
            raise FileError(f"{path}: the file is over the limit of {_MAX_BYTES // 10**6} MB for a CDL.")
        data = path.read_bytes()
    except OSError as error:
        raise FileError(f"{path}: cannot read: {error.strerror}.") from error
    text = data.decode(json.detect_encoding(data), errors="replace")  # a description may be in any encoding
    text = re.sub("[\0\x1a]", "", text)  # padding, and the mark with which old edit controllers end a file
    warnings: list[str] = []
    try:
        found = list(_in_xml(text, warnings) if text.lstrip().startswith("<") else _in_edl(text))
    except ValueError as error:
        raise FileError(f"{path}: {error}") from error
    if not found:
        cause = "it has neither a ColorCorrection element nor an EDL's ASC_SOP or ASC_SAT comments."
        raise FileError(f"{path}: {warnings[0] if warnings else cause}")
    return _indexed(found, warnings)


def format_xml(suffix: str, corrections: Mapping[str, Correction], descriptions: Mapping[str, str]) -> str:
    """Returns the text of a .ccc or a .cdl file, or of a .cc file if there is one correction. Both go by id."""
    add = ElementTree.SubElement
    root = ElementTree.Element("ColorDecisionList" if suffix == ".cdl" else "ColorCorrectionCollection")
    for name, correction in corrections.items():
        element = add(add(root, "ColorDecision") if suffix == ".cdl" else root, "ColorCorrection", id=name)
        add(element, "InputDescription").text = descriptions[name]
        sop = add(element, "SOPNode")
        for part, numbers in zip(_SOP, correction[:3], strict=True):
            add(sop, part.capitalize()).text = _spelled(*numbers)
        add(add(element, "SatNode"), "Saturation").text = _spelled(correction.saturation)
    if suffix == ".cc":
        (root,) = root
    root.set("xmlns", _NAMESPACE)
    ElementTree.indent(root, "    ")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def format_edl(correction: Correction, title: str, clip_name: str, clock: Clock, frames: range) -> str:
    """Returns a CMX 3600 EDL of one event, which shows these frames of a clip with the correction."""
    span = f"{clock.timecode(frames.start)} {clock.timecode(frames.stop)}"
    lines = [
        f"TITLE: {_one_line(title)[:70]}",
        f"FCM: {'DROP' if clock.drop_frame else 'NON-DROP'} FRAME",
        "",
        f"001  AX       V     C        {span} {span}",
        f"* FROM CLIP NAME: {_one_line(clip_name)}",
        f"*ASC_SOP {''.join(f'({_spelled(*numbers)})' for numbers in correction[:3])}",
        f"*ASC_SAT {_spelled(correction.saturation)}",
    ]
    return "\r\n".join([*lines, ""])


def _in_xml(text: str, warnings: list[str]) -> Iterator[_Found]:
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        line = error.position[0] + text[: text.index("<")].count("\n")
        raise ValueError(f"line {line}: the XML is damaged or cut off ({ErrorString(error.code)}).") from error
    parents = {child: parent for parent in root.iter() for child in parent}
    elements = _named(root, "colorcorrection")
    ids = {element.get("id") for element in elements}
    if absent := [ref for each in _named(root, "colorcorrectionref") if (ref := each.get("ref", "")) not in ids]:
        warnings.append(f"it refers to the correction '{absent[0][:80]}' of another file. Choose that file to use it.")
    for number, element in enumerate(elements, 1):
        decision = parents.get(element, element)
        media = _named(decision, "mediaref") if _tag(decision) == "colordecision" else []
        names = [element.get("id", ""), element.get("name", ""), *(_file_name(each.get("ref", "")) for each in media)]
        found = _Found([next(filter(None, map(_one_line, names)), str(number))])
        where = f"correction '{found.names[0][:80]}'"
        for part in element.iter():
            if (tag := _tag(part)) in Correction._fields:
                _read_part(found, tag, "".join(part.itertext()), where)
            elif tag not in _CONTAINERS and _holds_numbers(part):
                warnings.append(f"{where}: <{tag[:40]}> is not part of an ASC CDL, and is ignored.")
        yield found


def _tag(element: ElementTree.Element) -> str:
    """An element's name in lower case and without its namespace, as tools differ in both."""
    return element.tag.rpartition("}")[2].lower()


def _named(root: ElementTree.Element, tag: str) -> list[ElementTree.Element]:
    return [element for element in root.iter() if _tag(element) == tag]


def _holds_numbers(element: ElementTree.Element) -> bool:
    """Whether an unknown element looks like a misspelt value, rather than one of the notes that tools add."""
    return "description" not in _tag(element) and bool(re.fullmatch(r"[-+\d\s.]*\d\.\d[-+\d\s.]*", element.text or ""))


def _in_edl(text: str) -> Iterator[_Found]:
    events: list[tuple[str, list[str], list[_Found]]] = [("", [], [])]  # each one's number, clips and corrections
    for line_number, line in enumerate(map(str.strip, text.splitlines()), 1):
        number, clips, found = events[-1]
        if (event := _EVENT.match(line)) and event[1] != number:  # a dissolve has two lines of one number
            events.append((event[1], [], []))
        elif clip := _CLIP_NAME.match(line):
            clips.append(_one_line(clip[1]))
        elif comment := _ASC_COMMENT.match(line):
            is_sop, where = comment[1].upper() == "SOP", f"line {line_number}"
            parts = (
                dict(zip(_SOP, _bracketed(comment[2], where), strict=True)) if is_sop else {"saturation": comment[2]}
            )
            if not found or parts.keys() & found[-1].values.keys():
                found.append(_Found([]))
            for part, written in parts.items():
                _read_part(found[-1], part, written, where)
    for number, clips, found in events:
        # A dissolve names two clips. If it has one correction, that belongs to the incoming clip.
        for each, clip_name in zip(found, [*clips[-len(found) :], *[""] * len(found)], strict=False):
            yield _Found([name for name in (number, clip_name) if name] or ["1"], each.values)


def _bracketed(written: str, where: str) -> Sequence[str]:
    groups = re.fullmatch(3 * r"\s*\(([^()]*)\)", written)
    if groups is None:
        raise ValueError(f"{where}: expected ASC_SOP (1 1 1)(0 0 0)(1 1 1), found '{_one_line(written)[:80]}'.")
    return groups.groups()


def _read_part(found: _Found, part: str, written: str, where: str) -> None:
    """Parses the numbers of a slope, an offset, a power or a saturation into a correction."""
    if part in found.values:
        raise ValueError(f"{where}: the {part} is given twice.")
    count, shown = 3 if part in _SOP else 1, _one_line(written)[:60]
    try:
        numbers = tuple(map(float, written.replace(",", " ").split()))
    except ValueError:
        numbers = ()
    if len(numbers) != count or not sum(map(abs, numbers)) < 1e30:
        advice = " Decimals take a point." if re.search(r"\d,\d", written) else ""
        wanted = "three numbers" if count == 3 else "one number"
        raise ValueError(f"{where}: expected {wanted} for the {part}, found '{shown}'.{advice}")
    if (part != "offset" and min(numbers) < 0) or (part == "power" and min(numbers) == 0):
        raise ValueError(f"{where}: the {part} must be {'above 0' if part == 'power' else '0 or more'}, not {shown}.")
    found.values[part] = numbers if count == 3 else numbers[0]


def _indexed(found: Sequence[_Found], warnings: Sequence[str]) -> CdlFile:
    """Gives each correction an id of its own, by numbering any that is repeated."""
    corrections: dict[str, Correction] = {}
    aliases: dict[str, list[str]] = {}
    repeats = Counter[str]()
    for each in found:
        stem = name = " ".join(each.names)
        while name in corrections:
            repeats[stem] += 1
            name = f"{stem} ({repeats[stem] + 1})"
        corrections[name] = Correction(**each.values)
        for alias in each.names:
            aliases.setdefault(alias.lstrip("0"), []).append(name)
    repeated = [f"several corrections have the id '{stem}', so the second is '{stem} (2)'." for stem in repeats]
    return CdlFile(corrections, aliases, tuple(dict.fromkeys([*warnings, *repeated]))[:3])


def _file_name(reference: str) -> str:
    return PureWindowsPath(reference).name  # which splits at either kind of slash


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _spelled(*numbers: float) -> str:
    return " ".join(f"{number:.6f}" for number in numbers)
