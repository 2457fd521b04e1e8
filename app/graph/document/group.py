"""What a document records of a group: its members, its ports, its controls and the file that it is linked to.

A group never changes how its members are stored. They stay in `Document.nodes`, wired straight to the nodes outside, so
the compiler has nothing to expand. hierarchy.py works out the other form, in which wires go through the group's ports.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..nodes.keyframes import Track
from ..nodes.params import Param
from ..nodes.ports import Socket

Rect = tuple[float, float, float, float]  # left, top, width and height
Ends = tuple[Any, Any]  # a driven parameter's values, as written, at a control's minimum and at its maximum

CONTROLS = "controls"  # the id of the entry that holds the preset's own controls, unless a node has taken it
SEPARATOR = "/"  # joins a group's id to a member's, as in look/tape
MAX_DEPTH = 16


@dataclass(frozen=True)
class Control:
    """A parameter that a preset or a group publishes. Setting it sets the parameters that it drives."""

    spec: Param
    # By a Socket of each driven node's id and parameter. Without ends, the parameter takes the control's own value.
    drives: Mapping[Socket, Ends | None]

    def value_for(self, target: Socket, target_spec: Param, value: Any) -> Any:
        """Maps the control's value onto a driven parameter. Raises ValueError if the parameter cannot take it."""
        ends = self.drives[target]
        if ends is None:
            if not _takes_all_of(target_spec, self.spec):
                raise ValueError("it cannot take every value that the control can have.")
            return value
        if not replace(target_spec, structural=False).is_keyable:
            raise ValueError("only a number, a vector or a colour has a range. List its name alone to pass a value on.")
        assert self.spec.range is not None
        low, high = self.spec.range
        return _between(target_spec.parse(ends[0]), target_spec.parse(ends[1]), (value - low) / (high - low))

    def track_for(self, target: Socket, target_spec: Param, track: Track) -> Track:
        """Maps the control's keyframes onto a driven parameter. The map is linear, so it commutes with their easing."""
        return Track(tuple(key._replace(value=self.value_for(target, target_spec, key.value)) for key in track.keys))


def _takes_all_of(target: Param, control: Param) -> bool:
    (least, most), (low, high) = target.range or (0, 0), control.range or (0, 0)
    return target.kind == control.kind and set(control.choices) <= set(target.choices) and least <= low <= high <= most


def _between(start: Any, end: Any, along: float) -> Any:
    if isinstance(start, tuple):
        return tuple(_between(a, b, along) for a, b in zip(start, end, strict=True))
    value = start + (end - start) * along
    if isinstance(start, int):
        return round(value)
    # Rounded, so that a file shows 0.3 and not 0.30000000000000004; clamped, so that rounding stays within the range.
    return min(max(float(f"{value:.12g}"), min(start, end)), max(start, end))


@dataclass(frozen=True)
class Link:
    """The preset that a linked group's members come from."""

    source: str  # an absolute path, or the name of a shipped preset
    fault: str = ""  # why it could not be read; the group then has no members
    original: Any = field(default=None, compare=False, repr=False)  # its Document, made ready to be a group
    versions: Mapping[str, object] = field(default_factory=dict, compare=False)  # of each file that was read
    strays: Mapping[str, Any] = field(default_factory=dict)  # overrides of nodes that it lacks, which saving keeps


@dataclass(frozen=True)
class Group:
    """The part of a group's entry that is not a parameter's value.

    `inputs` and `outputs` hold only the declared ports. Any other wire across the group's edge makes a port of its own.
    A wire to a declared port that leads nowhere ends at the group's entry.
    """

    members: tuple[str, ...] = ()  # the ids of the nodes and the groups directly inside
    inputs: Mapping[str, tuple[Socket, ...]] = field(default_factory=dict)  # the inner inputs that each port feeds
    outputs: Mapping[str, Socket | None] = field(default_factory=dict)  # the inner output that feeds each port
    controls: Mapping[str, Control] = field(default_factory=dict)
    backdrops: Mapping[str, Rect] = field(default_factory=dict)
    link: Link | None = None
    is_preset: bool = False  # it stands for the preset itself, whose controls it holds, and so lists no members

    @property
    def is_empty(self) -> bool:
        """Whether the group holds nothing, so that it can go."""
        return not (self.members or self.link or (self.is_preset and (self.controls or self.inputs or self.outputs)))

    def renamed(self, name_of: Callable[[str], str]) -> Group:
        """Returns a copy in which every node id is passed through `name_of`."""

        def moved(socket: Socket) -> Socket:
            return Socket(name_of(socket.node), socket.port)

        return replace(
            self,
            members=tuple(map(name_of, self.members)),
            inputs={name: tuple(map(moved, sinks)) for name, sinks in self.inputs.items()},
            outputs={name: source and moved(source) for name, source in self.outputs.items()},
            controls={
                name: replace(control, drives={moved(target): ends for target, ends in control.drives.items()})
                for name, control in self.controls.items()
            },
        )

    def without(self, node_ids: Collection[str]) -> Group:
        """Returns a copy whose ports and controls do not name these nodes. A control that drives no other goes too."""
        controls = {
            name: replace(control, drives=drives)
            for name, control in self.controls.items()
            if (drives := {target: ends for target, ends in control.drives.items() if target.node not in node_ids})
        }
        return replace(
            self,
            inputs={name: tuple(s for s in sinks if s.node not in node_ids) for name, sinks in self.inputs.items()},
            outputs={name: out if out and out.node not in node_ids else None for name, out in self.outputs.items()},
            controls=controls,
        )
