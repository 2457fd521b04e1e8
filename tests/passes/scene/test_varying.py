"""Materials and lights whose properties a pose changes from frame to frame."""

import numpy as np

from frameloom.scene.material import Material
from frameloom.scene.model import Light, Pose, joined_poses


def test_of_two_changes_to_one_property_the_later_poses_holds():
    paint, lamp = Material("paint"), Light("lamp", "point", (1, 1, 1))
    first = Pose(np.eye(4)[None], materials={paint.key: {"roughness": 0.2, "metallic": 0.5}})
    second = Pose(materials={paint.key: {"roughness": 0.7}}, lights={0: {"intensity": (2, 2, 2)}})
    pose = joined_poses([first, second])
    assert (pose.material(paint).roughness, pose.material(paint).metallic) == (0.7, 0.5)
    assert pose.material(Material("other")).roughness == 1
    assert pose.light([lamp], 0).intensity == (2, 2, 2)
