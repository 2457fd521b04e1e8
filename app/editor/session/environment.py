"""Chooses and turns the environment that lights a scene."""

from __future__ import annotations

from pathlib import Path

from ...graph.document.model import Document
from ...graph.nodes.traits import Role

SOFTBOXES, PHYSICAL_SKY = "studio", ""  # the values of `environment` that are no file


def environment_of(document: Document, node_id: str) -> str:
    """What a node with the sun's role lights the scene with, in words: a panorama's file name or a built-in one."""
    node = document.nodes[node_id].node
    value = node.value_of("environment") if node else PHYSICAL_SKY
    return {SOFTBOXES: "studio softboxes", PHYSICAL_SKY: "physical sky"}.get(value.lower(), Path(value).name)


def with_built_in(document: Document, name: str) -> Document:
    """Returns the document lit by the softboxes, at a level that suits its exposure, or by the physical sky."""
    metered = {"sun_from": "environment", "metered": True} if name == SOFTBOXES else {}
    for node_id in document.ids_of(Role.SUN):
        document = document.with_values(node_id, environment=name, **metered)
    return document


def switched_on(document: Document) -> Document:
    """Returns the document with its environment no longer bypassed."""
    for node_id in document.ids_of(Role.SUN):
        document = document.with_bypass(node_id, False)
    return document


def turned(document: Document, degrees: float, time: float) -> Document:
    """Turns the environment map, or else the sun's path, anticlockwise as seen from above."""
    for node_id in document.ids_of(Role.SUN):
        if node := document.nodes[node_id].node:
            name = "rotation" if node.value_of("environment") else "heading"
            angle, (low, high) = node.at(time).value_of(name) + degrees, node.params[name].range or (0, 360)
            angle = angle if low <= angle <= high else (angle - low) % 360 + low
            document = document.with_values_at(node_id, time, **{name: round(angle, 1)})
    return document
