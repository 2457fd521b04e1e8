"""The state of temporal accumulation: the jitter, the previous frame's uniforms, cuts, and convergence.

A cut discards the history. A picture that stays still after a cut is the plain mean of its samples, and so depends on
nothing before the cut. A picture that changes blends into its history, and takes longer to settle.

Feedback, in which a node reads its own last result, has a clock of its own. It steps when the time advances and never
otherwise, so neither further samples nor edits at one time feed a picture into itself.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto

from ..graph.compiler.evaluation import GraphFrame
from ..graph.compiler.plan import FrameBytes, Pass, Plan
from ..graph.nodes.frame import FRAMES_PER_SECOND
from ..graph.nodes.node import Node
from ..graph.nodes.resources import FrameData, Stored
from ..graph.nodes.sizes import Size
from ..graph.nodes.uniforms import CUT, FEEDBACK, FEEDBACK_SOURCE, JITTER, SAMPLE, SAMPLES, TemporalSample, is_temporal
from .schedule import identity_of

_FADE_FRAMES = 32  # at a feedback of 0.9, these leave 3% of the history
_INDICES = 2**31  # the sample index wraps here, to fit a u32

Key = tuple[str, str]  # a node's id and a name, which identify the same per-frame data in every plan


class AccumulationMode(Enum):
    """How a frame is accumulated, depending on whether the inputs of temporal passes have changed."""

    FLOW = auto()  # a change blends into the history, and an unchanged frame adds a sample
    REFINE = auto()  # a change is a cut, so that the picture ends as a render of it would
    HOLD = auto()  # a change is a cut, and an unchanged frame adds no sample


@dataclass(frozen=True)
class FeedbackClock:
    """A frame's place in a feedback loop. Its members are the fields of `FEEDBACK` and `FEEDBACK_SOURCE`."""

    step: int = 0  # the times that were drawn since the last cut, before this one
    elapsed: float = 0  # seconds since the last of them
    repeats: bool = False  # the last frame had this same time
    last_viewport: Size = (1, 1)

    def after(self, elapsed: float, last_viewport: Size) -> FeedbackClock:
        """The clock of a frame that follows this one by `elapsed` seconds, without a cut."""
        if elapsed == 0:
            return replace(self, repeats=True, last_viewport=last_viewport)
        return FeedbackClock(self.step % _INDICES + 1, elapsed, False, last_viewport)


class HistoryDependencies:
    """The part of a plan that temporal passes depend on. An edit anywhere else leaves their history alone."""

    def __init__(self, plan: Plan) -> None:
        passes: list[Pass] = []
        needed: set[Stored] = set()
        for step in reversed(plan.passes):
            if _accumulates(step, plan) or needed.intersection(step.writes):
                passes.append(step)
                needed.update(step.reads)
        data = dict.fromkeys(item for step in passes for item in step.frame_data)
        self.lagged: dict[FrameData, FrameData] = {item: item.earlier for item in data if item.earlier}
        data.pop(FEEDBACK_SOURCE, None)
        self.inputs = [item for item in (*data, *self.lagged.values()) if not is_temporal(item)]
        every = [*self.inputs, *(item for step in plan.passes for item in step.frame_data)]
        computed = [item for item in dict.fromkeys(every) if not is_temporal(item)]
        self._varying = [item for item in computed if not item.steady]
        self._steady = [item for item in computed if item.steady]
        self._packed: dict[FrameData, bytes] = {}
        self._packed_from: dict[FrameData, object] = {}  # the node that each steady block was packed from
        self.nodes = list(dict.fromkeys(item.node for item in self.inputs if item.node))
        self.has_feedback = FEEDBACK in computed
        self.samples = plan.frames or (SAMPLES if SAMPLE in data else 1)
        self.jittered = plan.jittered and SAMPLE in data
        self.identity = hash((plan.size, self.jittered, self.samples, *map(identity_of, passes)))

    def packed(self, frame: GraphFrame) -> dict[FrameData, bytes]:
        """Packs all the plan's per-frame data that depends on no earlier frame.

        A steady block is packed again only when its node has been replaced.
        """
        for item in self._steady:
            node = frame.nodes.get(item.node, self)
            if self._packed_from.get(item) is not node:
                self._packed[item], self._packed_from[item] = frame.pack(item), node
        return self._packed | {item: frame.pack(item) for item in self._varying}


class Accumulation:
    """Counts the samples that temporal passes have accumulated, and decides when to discard their history."""

    def __init__(self, identity: int = 0) -> None:
        self.identity = identity  # the `HistoryDependencies.identity` of the passes whose history this counts
        self._sample = TemporalSample()
        self._to_come = 0
        self._last: GraphFrame | None = None
        self._state: list[bytes] | None = None
        self._current: dict[Key, bytes] = {}
        self._earlier: dict[Key, bytes] = {}
        self._feedback = FeedbackClock()
        self._continues_feedback = False

    @property
    def settled(self) -> bool:
        """Whether the picture has all its samples."""
        return self._to_come == 0

    @property
    def to_come(self) -> int:
        """The number of further frames that the picture needs to settle."""
        return self._to_come

    @property
    def since_cut(self) -> int:
        """The number of samples that were drawn since the last cut, before the latest."""
        return self._sample.index

    def continue_feedback(self) -> None:
        """Lets feedback outlast a cut at the next frame, if its time is later, as the frames of a clip need."""
        self._continues_feedback = True

    def values_for(
        self, history: HistoryDependencies, frame: GraphFrame, mode: AccumulationMode, everything: bool
    ) -> FrameBytes:
        """Advances to this frame, and returns all its packed data, including the jitter and last frame's uniforms.

        `everything` says that every pass will run. The frame must then be a new sample or a cut, since a pass that
        reads its own history cannot repeat a sample.
        """
        values = history.packed(frame) | self._advance_feedback(history, frame)
        state = [values[item] for item in history.inputs]
        if self._state is None or history.identity != self.identity:
            self._cut(history, frame)
        elif state != self._state:
            if mode is AccumulationMode.FLOW and frame.elapsed is not None and not self._jumps(history.nodes, frame):
                self._to_come = _FADE_FRAMES if history.samples > 1 else 0
                self._step(still=False)
            else:
                self._cut(history, frame)
        elif (everything and self.settled) or (mode is not AccumulationMode.FLOW and not self._sample.still):
            self._cut(history, frame)
        elif not self.settled and (everything or mode is not AccumulationMode.HOLD):
            self._to_come -= 1
            self._step(self._sample.still)
        self._state, self._last = state, frame
        self._current = {_key(item): values[item] for item in history.lagged.values()}
        timing = self._sample.values(frame.viewport)
        values |= {block: block.struct.pack(timing) for block in (JITTER, SAMPLE, CUT)}
        return values | {item: self._earlier[_key(item)] for item in history.lagged}

    def values_while_held(
        self, history: HistoryDependencies, frame: GraphFrame, live: Iterable[FrameData], last: FrameBytes
    ) -> FrameBytes:
        """Returns the data of a held frame: the `last` frame's, with the `live` items packed again.

        It is no sample, so the next full frame finds the history and the previous uniforms of the last full one.
        """
        values = {**last, **{item: frame.pack(item) for item in live}, **self._advance_feedback(history, frame)}
        self._last = frame
        return values | {CUT: CUT.struct.pack({"fresh": False})}

    def _advance_feedback(self, history: HistoryDependencies, frame: GraphFrame) -> dict[FrameData, bytes]:
        values: dict[FrameData, bytes] = {}
        if history.has_feedback:
            self._feedback = self._feedback_at(frame)
            values = {block: block.struct.pack(vars(self._feedback)) for block in (FEEDBACK, FEEDBACK_SOURCE)}
        self._continues_feedback = False
        return values

    def _feedback_at(self, frame: GraphFrame) -> FeedbackClock:
        last, elapsed = self._last, frame.elapsed
        if last and self._continues_feedback and frame.time > last.time:
            elapsed = frame.time - last.time
        if last is None or elapsed is None or self._jumps(frame.nodes, frame):
            return FeedbackClock()
        return self._feedback.after(elapsed, last.viewport)

    def _jumps(self, node_ids: Iterable[str], frame: GraphFrame) -> bool:
        """Whether one of these nodes has changed so much since the last frame that this one is a cut."""
        last, nodes = self._last, frame.nodes
        if last is None:
            return True
        for name in node_ids:
            node, before = nodes[name], last.nodes.get(name)
            can_jump = type(node).jumps is not Node.jumps and type(before) is type(node)
            if before and can_jump and node.jumps(before, last.seen_by(name), frame.seen_by(name)):
                return True
        return False

    def _step(self, still: bool) -> None:
        self._sample = TemporalSample(self._sample.index % _INDICES + 1, still, self._sample.jittered)
        self._earlier = self._earlier if still else self._current

    def _cut(self, history: HistoryDependencies, frame: GraphFrame) -> None:
        self.identity, self._sample, self._to_come = (
            history.identity,
            TemporalSample(jittered=history.jittered),
            history.samples - 1,
        )
        # There is no last frame, so motion is measured over one frame of the clock.
        before = frame.at(frame.time - 1 / FRAMES_PER_SECOND)
        self._earlier = {_key(item): before.pack(item) for item in history.lagged.values()}


def _accumulates(step: Pass, plan: Plan) -> bool:
    """Whether a pass depends on earlier frames. One that only follows the jitter, as steam after TAA does, does not."""
    temporal = set(filter(is_temporal, step.frame_data))
    return bool(temporal - {JITTER} or (temporal and plan.histories.keys() & step.reads))


def _key(item: FrameData) -> Key:
    return item.node, item.name
