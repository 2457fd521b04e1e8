from __future__ import annotations

from dataclasses import replace

from ...scene.model import Pose, Scene
from ...scene.naming import complaints_about, matching, quoted_name
from ...scene.objects import objects_of, with_descendants
from ...sdk import Builder, Categories, SceneAssets, line
from .posing import Motion, SceneEdit

_MOST_OFFERED = 500


class Hide(
    SceneEdit,
    type="hide",
    category=Categories.SCENE,
    title="Hide Objects",
    keywords=("visibility", "invisible", "exclude", "turn off"),
):
    """Hides objects and turns lights off, for shadows, picking and the path tracer too.

    The framing stays as it was, and bakes still see them.
    """

    objects: str = line(
        doc="The names of the objects and lights to hide, with all that is beneath them. Commas separate the names, "
        "and * stands for anything."
    )

    def build(self, passes: Builder) -> None:
        scene = passes.info(self.scene, SceneAssets).scene
        objects = objects_of(scene)
        names = list(dict.fromkeys([*(each.name for each in objects), *(light.name for light in scene.lights)]))
        passes.offer("objects", map(quoted_name, names[:_MOST_OFFERED]))
        for complaint in complaints_about(self.objects, names, "object"):
            passes.warn(f"{passes.node_id}: {complaint}")
        hidden = with_descendants(objects, matching(self.objects, names))

        def edit(scene: Scene) -> tuple[Scene, Motion | None]:
            off = {row: {"intensity": (0, 0, 0)} for row, light in enumerate(scene.lights) if light.name in hidden}
            varying = scene.varying | {"lights"} if off else scene.varying
            edited = replace(scene, hidden=scene.hidden | hidden, varying=varying) if hidden else scene
            return edited, (lambda *_: Pose(lights=off)) if off else None

        self.provide_edited(passes, self.objects, edit)
