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
from itertools import pairwise

from ..graph.compiler.evaluation import GraphFrame
from ..graph.compiler.plan import FrameBytes, Pass, Plan
from ..graph.nodes.frame import FRAMES_PER_SECOND
from ..graph.nodes.node import Node
from ..graph.nodes.resources import FrameData, Stored
from ..graph.nodes.sizes import Size
from ..graph.nodes.uniforms import CUT, FEEDBACK, FEEDBACK_SOURCE, JITTER, SAMPLE, SAMPLES, TemporalSample, is_temporal
from ..graph.nodes.velocity import MOTION_ORDER, MOTION_SPAN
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
        self.shows_motion = MOTION_SPAN in computed
        self.samples = plan.frames or plan.samples or (SAMPLES if SAMPLE in data else 1)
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
        self._current_time = 0.0  # the time of `_current`
        self._span = 0.0  # the seconds from `_earlier` to the sample that it is compared with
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
        flows = mode is AccumulationMode.FLOW and frame.elapsed is not None
        if self._state is None or history.identity != self.identity:
            self._cut(history, frame)
        elif state != self._state:
            if flows and not _jumps(history.nodes, self._last, frame):
                self._to_come = _FADE_FRAMES if history.samples > 1 else 0
                self._step(frame, still=False)
            else:
                self._cut(history, frame)
        elif (
            (everything and self.settled)
            or (mode is not AccumulationMode.FLOW and not self._sample.still)
            or (history.shows_motion and not flows and self._moves_otherwise(history, frame))
        ):
            self._cut(history, frame)
        elif history.shows_motion and flows and self._earlier != self._current:
            self._after_motion(frame, everything)
        elif not self.settled and (everything or mode is not AccumulationMode.HOLD):
            self._step_toward_settled(frame)
        self._state, self._last, self._current_time = state, frame, frame.time
        self._current = {_key(item): values[item] for item in history.lagged.values()}
        timing = self._sample.values(frame.viewport)
        values |= {block: block.struct.pack(timing) for block in (JITTER, SAMPLE, CUT)}
        return values | self._motion_blocks() | {item: self._earlier[_key(item)] for item in history.lagged}

    def values_while_held(
        self, history: HistoryDependencies, frame: GraphFrame, live: Iterable[FrameData], last: FrameBytes
    ) -> FrameBytes:
        """Returns the data of a held frame: the `last` frame's, with the `live` items packed again.

        It is no sample, so the next full frame finds the history and the previous uniforms of the last full one.
        """
        values = {**last, **{item: frame.pack(item) for item in live}, **self._advance_feedback(history, frame)}
        self._last = frame
        return values | self._motion_blocks() | {CUT: CUT.struct.pack({"fresh": False})}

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
        if last is None or elapsed is None or _jumps(frame.nodes, last, frame):
            return FeedbackClock()
        return self._feedback.after(elapsed, last.viewport)

    def _motion_blocks(self) -> dict[FrameData, bytes]:
        values = {"seconds": abs(self._span), "sign": -1 if self._span < 0 else 1}
        return {block: block.struct.pack(values) for block in (MOTION_SPAN, MOTION_ORDER)}

    def _moves_otherwise(self, history: HistoryDependencies, frame: GraphFrame) -> bool:
        """Whether a frame with the last one's pose has another velocity, as at the end of a move and after it."""
        last = self._last
        if (
            last
            and last.time == frame.time
            and all(last.nodes.get(name) is frame.nodes[name] for name in history.nodes)
        ):
            return False
        return _lagged_in(history, _neighbour_of(history, frame)) != self._earlier

    def _after_motion(self, frame: GraphFrame, everything: bool) -> None:
        """Advances to an unchanged frame that follows one whose picture shows motion."""
        if frame.time > self._current_time or not self._span:  # it has come to rest
            self._earlier = self._current
            self._step_toward_settled(frame)
        elif not (self._sample.still or everything):
            self._to_come = 0  # the same moment again: a further sample would find no motion, so the picture stands
        elif not self.settled:
            self._step_toward_settled(frame)

    def _step_toward_settled(self, frame: GraphFrame) -> None:
        self._to_come = max(self._to_come - 1, 0)
        self._step(frame, self._sample.still)

    def _step(self, frame: GraphFrame, still: bool) -> None:
        self._sample = TemporalSample(self._sample.index % _INDICES + 1, still, self._sample.jittered)
        if not still:
            self._earlier, self._span = self._current, frame.time - self._current_time

    def _cut(self, history: HistoryDependencies, frame: GraphFrame) -> None:
        self.identity, self._sample, self._to_come = (
            history.identity,
            TemporalSample(jittered=history.jittered),
            history.samples - 1,
        )
        neighbour = _neighbour_of(history, frame) if history.lagged else frame
        self._earlier, self._span = _lagged_in(history, neighbour), frame.time - neighbour.time


def _neighbour_of(history: HistoryDependencies, frame: GraphFrame) -> GraphFrame:
    """The frame that motion is measured against when there is no last one: 1/60 s earlier, with its own keyframes.

    Where a shot starts, at time 0, at a camera cut or where a held key ends, it is 1/60 s later instead.
    """

    def at(time: float) -> GraphFrame:
        return replace(frame, time=time, nodes={**frame.nodes, **{name: frame.nodes[name].at(time) for name in keyed}})

    keyed = [name for name, node in frame.nodes.items() if node.keyframes]
    before = at(frame.time - 1 / FRAMES_PER_SECOND)
    tracks = (track for name in history.nodes for track in frame.nodes[name].keyframes.values())
    steps = (key.time for track in tracks for last, key in pairwise(track.keys) if last.ease == "hold")
    if any(before.time < start <= frame.time for start in (0, *steps)) or _jumps(history.nodes, before, frame):
        after = at(frame.time + 1 / FRAMES_PER_SECOND)
        return before if _jumps(history.nodes, frame, after) else after
    return before


def _lagged_in(history: HistoryDependencies, frame: GraphFrame) -> dict[Key, bytes]:
    return {_key(item): frame.pack(item) for item in history.lagged.values()}


def _jumps(node_ids: Iterable[str], last: GraphFrame | None, frame: GraphFrame) -> bool:
    """Whether one of these nodes has changed so much since the `last` frame that this one is a cut."""
    if last is None:
        return True
    for name in node_ids:
        node, before = frame.nodes[name], last.nodes.get(name)
        can_jump = type(node).jumps is not Node.jumps and type(before) is type(node)
        if before and can_jump and node.jumps(before, last.seen_by(name), frame.seen_by(name)):
            return True
    return False


def _accumulates(step: Pass, plan: Plan) -> bool:
    """Whether a pass depends on earlier frames. One that only follows the jitter, as steam after TAA does, does not."""
    temporal = set(filter(is_temporal, step.frame_data))
    return bool(temporal - {JITTER} or (temporal and plan.histories.keys() & step.reads))


def _key(item: FrameData) -> Key:
    return item.node, item.name
