"""Match to Reference: the background job that finds a grade, and the edit that sets it as ordinary nodes."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

import numpy as np

from ...errors import FrameloomError
from ...gpu.device import Device
from ...graph.document.model import Document
from ...graph.faults import PresetError
from ...graph.nodes.ports import COLOR, Socket
from ...media.color import linear_to_srgb
from ...offline.match_fitting import fitted_grade
from ...offline.match_grade import NEUTRAL, Grade
from ...offline.match_samples import counted_pixels, paired, samples_of
from ...progress import as_one_step
from ...runtime.engine import DEFAULT_SIZE, Engine
from ...runtime.source import source_size
from ...scene.model import Floats
from .appending import end_of_grade, wired_output, with_node_before
from .edits import dissolved

_IDS = {"cdl": "match_cdl", "channel_mixer": "match_mixer", "curves": "match_curves"}  # by node type, in their order
_SIDE = 384  # pixels on the longer side of the pictures that are compared
_CLOSE = 0.5 / 255  # the mean error within which the nodes draw what the fit predicts
_MOST_CORRECTIONS = 3


@dataclass(frozen=True)
class Match:
    """The result of the job."""

    grade: Grade
    is_same_picture: bool  # the reference was another grade of the same picture, and was matched pixel by pixel


def find_match(document: Document, device: Device, reference: Document | Socket, is_strong: bool = False) -> Match:
    """Finds the grade that makes the document's output look like another's, or like one of its own ports."""
    engine = Engine(device, timed=False)
    with as_one_step("Drawing the reference", 0, 3):
        source, port = (document, reference) if isinstance(reference, Socket) else (reference, None)
        try:
            wanted = _drawn(engine, source, document.time, port)
        except PresetError as error:
            raise FrameloomError(f"the reference cannot be drawn: {error.faults[0].message}") from error
    with as_one_step("Drawing the picture", 1, 3):
        ungraded = _drawn(engine, with_match(document, Grade(NEUTRAL), bypassed=True), document.time)
    with as_one_step("Matching", 2, 3):
        samples = samples_of(ungraded, _clipped(wanted))
        return Match(_corrected(engine, document, ungraded, fitted_grade(samples, is_strong)), samples.are_paired)


def match_nodes(document: Document) -> dict[str, str]:
    """The ids of the nodes that an earlier match added, by node type."""
    return {
        type_name: node_id
        for type_name, stem in _IDS.items()
        for node_id, entry in reversed(list(document.nodes.items()))
        if entry.type.lower() == type_name and re.fullmatch(rf"{stem}(_\d+)?", node_id)
    }


def with_match(document: Document, grade: Grade, *, bypassed: bool = False) -> Document:
    """Gives an earlier match's nodes the grade's values. Any that is missing joins them, or ends the grade."""
    output, values = wired_output(document), grade.node_values()
    drawn = document.upstream([output])
    document = dissolved(document, [node_id for node_id in match_nodes(document).values() if node_id not in drawn])
    to_come = match_nodes(document)
    for type_name, stem in _IDS.items():
        if (node_id := to_come.pop(type_name, None)) is None:
            node_id = document.free_id(stem)
            document = with_node_before(
                document, node_id, type_name, next(iter(to_come.values()), end_of_grade(document, type_name))
            )
        entry = Document().with_node(node_id, type_name).with_values(node_id, **values[type_name]).nodes[node_id]
        document = document.with_entry(node_id, replace(entry, inputs=document.nodes[node_id].inputs, bypass=bypassed))
    return document


def _corrected(engine: Engine, document: Document, ungraded: Floats, grade: Grade) -> Grade:
    """Adjusts a grade until the output is what it gives as the last step, though the user has put nodes after it."""
    counted = counted_pixels(ungraded)
    colors = ungraded[counted][:, :3]
    goal = aim = grade(colors)
    best, least = grade, np.inf
    for tried in range(_MOST_CORRECTIONS + 1):
        errors = goal - _clipped(_drawn(engine, with_match(document, grade), document.time))[counted][:, :3]
        if (error := np.abs(errors).mean()) >= 0.95 * least:
            break
        best, least, aim = grade, error, aim + errors
        if error < _CLOSE or tried == _MOST_CORRECTIONS:
            break
        grade = fitted_grade(paired(colors, _clipped(aim)))
    return best


def _drawn(engine: Engine, document: Document, time: float, port: Socket | None = None) -> Floats:
    """Draws a document or one of its ports small, as sRGB-encoded RGBA that keeps values beyond 0 to 1."""
    width, height = source_size(document, engine.settings()) or DEFAULT_SIZE
    scale = min(_SIDE / max(width, height), 1)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    engine.load(document, engine.settings(size=size, port=port, output_format="rgba32float"))
    if not engine.result_kind().fits(COLOR):
        raise FrameloomError(f"{port} holds no colour to match.")
    engine.settle(time, document.seed)
    pixels = np.nan_to_num(engine.read().astype(float), posinf=0, neginf=0)
    return np.dstack([linear_to_srgb(pixels[..., :3]), pixels[..., 3]])


def _clipped(values: Floats) -> Floats:
    return np.clip(values, 0, 1)
