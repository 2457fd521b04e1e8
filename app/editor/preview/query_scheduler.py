"""Schedules queries about the last frame, such as thumbnails and scopes, so that they delay rendering little."""

from __future__ import annotations

import math
from dataclasses import dataclass
from time import monotonic
from typing import Any

from ..render_process.messages import Answer, Query, Topic

_ONE_SHOT: set[Topic] = {"pick", "range", "selection", "expected", "colors", "extent", "silhouette"}
_PER_PLAN: set[Topic] = {"resources", "sources"}  # these depend on the plan alone, so a new frame leaves them valid
_BACKOFF_FACTOR = 10  # while frames are waiting, a topic pauses for this many times its last answer's duration
_INTERVAL_SECONDS = 0.1, 3  # limits on that pause; a slow answer may only have been compiling shaders


@dataclass
class _Subscription:
    """The state of one topic that a panel has asked for."""

    query: Query
    is_due: bool = True
    answered_at: float = -math.inf
    seconds: float = 0  # how long the last answer took


class QueryScheduler:
    """Tracks which topics are wanted and which answers are stale, and keeps the latest answers in `found`."""

    def __init__(self) -> None:
        self.found: dict[Topic, Any] = {}
        self._subscriptions: dict[Topic, _Subscription] = {}
        self._asked_at = 0.0

    def want(self, topic: Topic, about: object = None) -> None:
        """Subscribes to a topic. It is due at once if it is new or one-shot, or if `about` has changed."""
        subscription = self._subscriptions.setdefault(topic, _Subscription(Query(topic, about)))
        if subscription.query.about != about or topic in _ONE_SHOT:
            subscription.query, subscription.is_due, subscription.answered_at = Query(topic, about), True, -math.inf

    def drop(self, topic: Topic) -> None:
        """Unsubscribes from a topic and forgets its answer."""
        self._subscriptions.pop(topic, None)
        self.found.pop(topic, None)

    def frame_rendered(self) -> None:
        """Marks the answers that depend on a frame's pixels as stale."""
        for topic, subscription in self._subscriptions.items():
            subscription.is_due |= topic not in _ONE_SHOT and topic not in _PER_PLAN

    def plan_changed(self) -> None:
        """Marks the answers that depend on the plan as stale."""
        for topic, subscription in self._subscriptions.items():
            subscription.is_due |= topic in _PER_PLAN

    def due(self, frame_waiting: bool) -> Query | None:
        """Returns the next query to send, if any. While a frame is waiting, recently answered topics are held back."""
        now = monotonic()
        for subscription in self._subscriptions.values():
            rest = min(max(_BACKOFF_FACTOR * subscription.seconds, _INTERVAL_SECONDS[0]), _INTERVAL_SECONDS[1])
            if subscription.is_due and (not frame_waiting or now - subscription.answered_at > rest):
                return subscription.query
        return None

    def asked(self, query: Query) -> None:
        self._subscriptions[query.topic].is_due, self._asked_at = False, monotonic()

    def answered(self, answer: Answer) -> None:
        if subscription := self._subscriptions.get(answer.query.topic):
            subscription.answered_at = monotonic()
            subscription.seconds = subscription.answered_at - self._asked_at
            self.found[answer.query.topic] = answer.found
