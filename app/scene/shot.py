"""What a frame's camera saw, which the editor needs to move the camera and to put new nodes in view."""

from __future__ import annotations

import math
from dataclasses import dataclass

from .bounds import Sphere
from .extent import Extent
from .model import Box, Vec3, Viewpoint


@dataclass(frozen=True, eq=False)
class Shot:
    """A camera's view of a scene in one frame, in the scene's own coordinates."""

    viewpoint: Viewpoint
    aspect: float
    exposure: float  # scales cd/m² so that 1 is white
    bounds: Sphere  # of the whole scene
    room: Box | None = None  # the indoor space, if the scene is one
    extent: Extent | None = None  # the model's, if the camera fits it

    @property
    def distance(self) -> float:
        """From the camera to the middle of `subject`, in metres. It is never 0."""
        return math.dist(self.viewpoint.position, self.subject[0]) or self.bounds.radius

    @property
    def subject(self) -> tuple[Vec3, float]:
        """The centre and the radius of what the picture is of: the whole model, or what is around the target."""
        view, whole = self.viewpoint, self.extent or self.bounds
        slope = math.tan(math.radians(view.fov) / 2)
        height = view.orthographic_height or 2 * slope * math.dist(view.position, view.target)
        if 0 < height * max(self.aspect, 1) < whole.radius or self.room:
            return view.target, height / 2 or whole.radius
        x, y, z = whole.center.tolist()
        return (x, y, z), whole.radius
