"""Chooses among what a scene offers by name: its cameras, its animations and its variants."""

from __future__ import annotations

from typing import NamedTuple

from ...graph.document.model import Document
from ...graph.formats.presets import with_scene_camera
from ...graph.nodes.traits import Role


class SceneChoice(NamedTuple):
    """A text parameter of the node that has a role. Empty text chooses what `unnamed` describes."""

    role: Role
    param: str
    unnamed: str

    def node_in(self, document: Document) -> str | None:
        return next(iter(document.ids_of(self.role)), None)

    def current(self, document: Document) -> object:
        """The name that is chosen, or None if there is no such node, or if the camera has been moved away."""
        node_id = self.node_in(document)
        is_moved = self.role is Role.CAMERA and with_scene_camera(document) is not document
        return None if node_id is None or is_moved else document.nodes[node_id].values.get(self.param, "")

    def chosen(self, document: Document, name: str) -> Document:
        if (node_id := self.node_in(document)) is None:
            return document
        document = with_scene_camera(document) if self.role is Role.CAMERA else document
        return document.with_values(node_id, **{self.param: name})


CAMERA = SceneChoice(Role.CAMERA, "name", "The Default View")
ANIMATION = SceneChoice(Role.SCENE, "animation", "All That Can Play Together")
VARIANT = SceneChoice(Role.SCENE, "variant", "Default Materials")


def model_files(document: Document) -> list[str]:
    """The files that the document's scene nodes load. A built-in scene has none."""
    return [path for node_id in document.ids_of(Role.SCENE) for path in document.nodes[node_id].files]
