"""Lists a scene's contents for the editor's outliner, without its meshes and textures."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from uuid import uuid4
from weakref import WeakKeyDictionary

from .coverings import coverings_of
from .model import Pose, Scene, SceneObject, Vec3
from .objects import objects_of, owners_of


@dataclass(frozen=True)
class Outline:
    """The names of what a scene holds."""

    objects: tuple[SceneObject, ...] = ()
    worn: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the materials of each object that has a mesh
    materials: Mapping[str, Vec3] = field(default_factory=dict)  # each one's mean base colour, linear, before any pose
    lights: tuple[str, ...] = ()
    cameras: tuple[str, ...] = ()
    variants: tuple[str, ...] = ()
    version: int = field(default=0, compare=False)  # tells it from the outline of any other scene

    @cached_property
    def names(self) -> Collection[str]:
        """The names of all that can be hidden: the objects and the lights."""
        return dict.fromkeys([*(each.name for each in self.objects), *self.lights])

    @cached_property
    def undrawn(self) -> frozenset[str]:
        """The names of the objects that have no mesh and no light on or beneath them, such as a skeleton's joints."""
        draws = [each.kind in ("mesh", "light") for each in self.objects]
        for row in reversed(range(len(draws))):
            if draws[row] and (parent := self.objects[row].parent) is not None:
                draws[parent] = True
        return frozenset(each.name for each, is_drawn in zip(self.objects, draws, strict=True) if not is_drawn)


_OUTLINES: WeakKeyDictionary[Scene, Outline] = WeakKeyDictionary()


def outline_of(scene: Scene) -> Outline:
    if scene not in _OUTLINES:
        worn: dict[str, dict[str, None]] = {}
        for part in scene.parts:
            for name, _ in owners_of(part):
                worn.setdefault(name, {})[part.material.name] = None
        _OUTLINES[scene] = Outline(
            tuple(objects_of(scene)),
            {name: tuple(materials) for name, materials in worn.items()},
            _colors_of(scene, None),
            tuple(dict.fromkeys(light.name for light in scene.lights)),
            tuple(scene.cameras),
            scene.variants,
            uuid4().int,
        )
    return _OUTLINES[scene]


def posed_colors(scene: Scene, pose: Pose) -> dict[str, Vec3]:
    """The mean base colour of each material whose colour the pose changes, by its name."""
    return _colors_of(scene, pose) if pose.materials else {}


def _colors_of(scene: Scene, pose: Pose | None) -> dict[str, Vec3]:
    return {
        each.material.name: tuple(each.average_color((pose or Pose()).material(each.material)).tolist())
        for key, each in coverings_of(scene).items()
        if pose is None or "base_color" in pose.materials.get(key, ())
    }
