"""Decides which frames are held: drawn without the passes before a node, which works from their last results.

A frame can be held if, since the last full one, only the state on one of that node's ports has changed, such as the
camera's pose. Other nodes' data follows from that state too, as the shadow cascades do. To tell that from a change of
their own, it is packed again with the state put back to what it was, and compared with the full frame's.
"""

from __future__ import annotations

from ..graph.compiler.evaluation import GraphFrame
from ..graph.compiler.plan import FrameBytes, Hold, Plan
from ..graph.nodes.node import Node
from ..graph.nodes.resources import FrameData
from ..graph.nodes.uniforms import is_temporal
from .temporal import Accumulation


class Holder:
    """Remembers the last full frame of a plan that has a `Hold`, and says whether a later one can be made from it."""

    def __init__(self, plan: Plan, hold: Hold, samples: int) -> None:
        """`samples` is the number of full frames in which the plan's temporal passes get over a change."""
        self.plan = plan
        self.hold = hold
        self._samples = samples
        held, others = (
            dict.fromkeys(
                item
                for index, step in enumerate(plan.passes)
                for item in step.frame_data
                if (index in hold.passes) == is_held and not is_temporal(item)
            )
            for is_held in (True, False)
        )
        self.live_data = list(others)  # what a held frame must pack
        self._varying = [item for item in held if item.node and not item.steady]
        self._providers = [item for item in held if item.node == hold.request.drifting.provider]
        self._full: tuple[GraphFrame, FrameBytes] | None = None
        self._held: GraphFrame | None = None  # the last frame, if it was held
        self._calm = 0  # the full frames in a row in which only the drifting state changed

    def try_to_hold(self, frame: GraphFrame, accumulation: Accumulation) -> bool:
        """Returns whether this frame is held, and if so gives it the full frame to work from."""
        if self._full is None or not self._only_drifted(frame, *self._full):
            self._calm = 0
            return False
        self._calm += 1
        full, request = self._full[0], self.hold.request
        if not (accumulation.settled or min(self._calm, accumulation.since_cut + 1) >= self._samples):
            return False  # it would keep a picture on screen that is still aliased, or ghosting
        if self._is_at_rest(frame, self._held or full):
            return False
        frame.held, frame.holder, frame.scale = full, request.node_id, full.scale
        if request.allows(frame.nodes[request.node_id], frame.seen_by(request.node_id)):
            return True
        frame.held = None
        return False

    def drew(self, frame: GraphFrame, values: FrameBytes) -> None:
        """Records a frame that has been submitted, whether held or full."""
        if frame.held:
            self._held = frame
        else:
            self._full, self._held = (frame, values), None

    def _is_at_rest(self, frame: GraphFrame, last: GraphFrame) -> bool:
        return all(frame.pack(item) == last.pack(item) for item in self._providers)

    def _only_drifted(self, frame: GraphFrame, full: GraphFrame, values: FrameBytes) -> bool:
        drifting = self.hold.request.drifting
        for name in self.hold.nodes:
            node, before = frame.nodes[name], full.nodes[name]
            if node is not before and name != drifting.provider and not _have_same_values(node, before):
                return False
        same_moment = (frame.time, frame.seed, frame.number) == (full.time, full.seed, full.number)
        pinned = frame.with_state_from(full, drifting)
        items: list[FrameData] = self._providers if same_moment else self._varying
        for position, item in enumerate(items):
            if pinned.pack(item) != values[item]:
                items.insert(0, items.pop(position))  # what moves in one frame is likely to move in the next
                return False
        return True


def _have_same_values(node: Node, other: Node) -> bool:
    """An application may set a value in every frame, and each time makes a new node."""
    return type(node) is type(other) and all(node.value_of(name) == other.value_of(name) for name in node.params)
