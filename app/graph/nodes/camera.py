"""The base class of the camera's node type, by which commands and the editor ask about a camera."""

from __future__ import annotations

from ...scene.extent import Extent
from ...scene.model import Viewpoint
from .node import SceneNode
from .traits import Role


class CameraNode(SceneNode, role=Role.CAMERA):
    """A node that views a scene."""

    view: str
    turntable: float  # the seconds that a turn takes; 0 is off

    @property
    def fits_model(self) -> bool:
        """Whether the viewpoint follows from the model's extent."""
        raise NotImplementedError

    def own_viewpoint(self, extent: Extent | None, aspect: float) -> Viewpoint | None:
        """The viewpoint that the node's values give, before the turntable turns it.

        It is None if the scene's own camera gives it, or if the node `fits_model` and there is no `extent`.
        """
        raise NotImplementedError

    def turn_at(self, time: float) -> float:
        """The yaw that the turntable has added, in degrees. The model seems to turn counter-clockwise from above."""
        return -360 * (time % self.turntable / self.turntable) if self.turntable else 0
