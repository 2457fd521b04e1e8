"""Keyframe animation. A node's `keyframes` table holds a list of keys for each animated parameter."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from .params import TIME, Param, quoted

KEYFRAMES = "keyframes"
EASES = ("linear", "smooth", "hold")

_EASE = Param("choice", EASES[0], "How a value gets to the next key.", choices=EASES)
_SAME_TIME = 5e-4  # seconds; presets from release 0.1 have key times rounded to the millisecond
_ROUNDING = 1e-6  # seconds; a key's time is rounded to this, and must still count as reached on its own frame


class Key(NamedTuple):
    """A parameter's value at one time, in seconds."""

    time: float
    value: Any
    ease: str = EASES[0]  # the interpolation from this key to the next


@dataclass(frozen=True)
class Track:
    """The keyframes of one parameter. A track is immutable, so each edit returns a new one."""

    keys: tuple[Key, ...] = ()  # in order of time

    @staticmethod
    def parse(spec: Param, written: object) -> Track:
        """Reads a track from a preset's rows of `[time, value]` or `[time, value, ease]`.

        Raises ValueError, whose message is for the user, if a row is not valid or the parameter cannot be animated.
        """
        if not spec.is_keyable:
            raise ValueError("only a number or a colour that compiles nothing can have keyframes.")
        if not (isinstance(written, list) and written and all(_is_key(row) for row in written)):
            raise ValueError(f'expected keys, as in [[0, 0.2], [1.5, 1, "smooth"]], found {quoted(written)}.')
        keys = [Key(TIME.parse(time), spec.parse(value), *map(_EASE.parse, ease)) for time, value, *ease in written]
        keys.sort(key=lambda key: key.time)
        for earlier, later in pairwise(keys):
            if earlier.time == later.time:
                raise ValueError(f"there are two keys at {later.time:g} s.")
        return Track(tuple(keys))

    def written(self) -> list[list[Any]]:
        """Returns the keys as the rows that `parse` reads, leaving out the default ease."""
        return [
            [time, list(value) if isinstance(value, tuple) else value, *([ease] if ease != EASES[0] else [])]
            for time, value, ease in self.keys
        ]

    def value_at(self, time: float) -> Any:
        """Interpolates the value at a time. It is constant before the first key and after the last."""
        start, end, along = self.span_at(time)
        return start.value if start is end else _mixed(start.value, end.value, along)

    def span_at(self, time: float) -> tuple[Key, Key, float]:
        """Returns the keys before and after a time, and how far the value has gone from one to the other, from 0 to 1.

        Where the value is constant, they are the same key.
        """
        after = bisect_right(self.keys, time + _ROUNDING, key=lambda key: key.time)
        start = self.keys[max(after - 1, 0)]
        if after in (0, len(self.keys)) or start.ease == "hold":
            return start, start, 0
        end = self.keys[after]
        along = max(time - start.time, 0) / (end.time - start.time)
        return start, end, along * along * (3 - 2 * along) if start.ease == "smooth" else along

    def key_at(self, time: float) -> Key | None:
        """Returns the key within half a millisecond of this time, or None."""
        return next((key for key in self.keys if abs(key.time - time) <= _SAME_TIME), None)

    def with_key(self, time: float, value: Any, ease: str | None = None) -> Track:
        """Returns the track with a key at this time. A key already there keeps its ease, unless `ease` is given."""
        old = self.key_at(time) or Key(round(time, 6), value)
        keys = (*self.without_key(time).keys, Key(old.time, value, ease or old.ease))
        return Track(tuple(sorted(keys, key=lambda key: key.time)))

    def retimed(self, old_rate: float, new_rate: float) -> Track:
        """Returns the track retimed for a new frame rate, so that each key stays on the same frame number."""

        def moved(time: float) -> float:
            frame = round(time * old_rate)
            is_on_it = abs(time - frame / old_rate) < _ROUNDING  # if so, snap, so that rounding is not scaled up
            return round(frame / new_rate, 6) if is_on_it else round(time * old_rate / new_rate, 9)

        return Track(tuple(key._replace(time=moved(key.time)) for key in self.keys))

    def without_key(self, time: float) -> Track:
        old = self.key_at(time)
        return Track(tuple(key for key in self.keys if key is not old))


def _is_key(row: object) -> bool:
    return isinstance(row, list) and len(row) in (2, 3)


def _mixed(start: Any, end: Any, along: float) -> Any:
    if isinstance(start, tuple):
        return tuple(_mixed(a, b, along) for a, b in zip(start, end, strict=True))
    value = start + (end - start) * along
    return round(value) if isinstance(start, int) else value
