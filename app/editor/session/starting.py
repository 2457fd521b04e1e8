"""The documents that a new piece of work starts from."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ...graph.document.model import Document
from ...graph.formats.frames import STANDARD, STUDIO
from ...graph.formats.presets import open_preset, with_scene
from .appending import end_of_grade, with_node_before
from .session import kind_of_file
from .staging import with_plate

_RIPPLE = """\
// This runs for every pixel. Try changing a number.
// The inspector has the sliders, and Space plays.
// F1 > "Your own shader" lists what the code may use.
fn shade(
    source: texture_2d<f32>,
    pixel: Pixel,
    params: Params,
) -> vec4f {
    let turns = pixel.uv.y * params.waves;
    let wave = sin(6.283 * (turns + params.time));
    let shift = vec2f(0.02 * params.amount * wave, 0.0);
    return read_at(source, pixel.uv + shift);
}
"""
_RIPPLE_PARAMETERS = {
    "amount": {"default": 0.3, "min": 0, "max": 1, "doc": "How far each row is pushed sideways."},
    "waves": {"default": 6.0, "min": 1, "max": 40, "doc": "The number of waves from top to bottom."},
}


def on_file(path: Path) -> Document:
    """Returns a new document for a model, which is in the studio, or for an image or a clip, which is unchanged."""
    if kind_of_file(path) == "scene":
        return with_scene(open_preset(STUDIO), path)
    return with_plate(open_preset(STANDARD), path)


def on_the_town() -> Document:
    return replace(with_scene(open_preset(STANDARD), "town"), name="Town")


def with_a_shader(document: Document) -> tuple[Document, str]:
    """Adds a short shader for the user to change, at the end of the grade. Returns the document and the node's id."""
    node_id = document.free_id("ripple")
    document = with_node_before(document, node_id, "shader", end_of_grade(document, "shader"))
    return document.with_values(node_id, code=_RIPPLE, parameters=_RIPPLE_PARAMETERS), node_id
