"""The uniform blocks that say over what time motion vectors were measured. The runtime fills them."""

from __future__ import annotations

from ...wgsl.layout import Struct
from .frame import FRAMES_PER_SECOND
from .resources import UniformBlock

# The seconds between the two poses that motion vectors compare. It is 0 if an edit has moved something while the time
# stood still. A plan that reads this shows motion in its picture, as motion blur does.
MOTION_SPAN = UniformBlock(
    "MotionSpan", "", lambda *_: {"seconds": 1 / FRAMES_PER_SECOND}, Struct("MotionSpan", seconds="f32")
)
# The sign is -1 in the first frame of a shot, whose lagged uniforms hold a later moment as it has no earlier one.
MOTION_ORDER = UniformBlock("MotionOrder", "", lambda *_: {"sign": 1}, Struct("MotionOrder", sign="f32"))
