"""Tracks what may differ between threads, as barriers and derivatives need them all (WGSL, "Uniformity Analysis").

The specification builds a graph of what each value depends on. Here a value has a set of bits instead, which leaves out
what a loop carries from one round to the next. So this finds fewer faults than a browser, but no others.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .syntax import Node

VARIES = 1  # the value may differ between threads
CALLER = 2  # it does if the function is called from non-uniform control flow

BARRIER = re.compile(r"(?:workgroup|storage|texture)Barrier|workgroupUniformLoad")
DERIVATIVE = re.compile(r"(?:dpdx|dpdy|fwidth)(?:Coarse|Fine)?|textureSample(?:Bias|Compare)?")

_UNIFORM_INPUTS = "workgroup_id", "num_workgroups"


class Collective(NamedTuple):
    """A call that all threads must reach together."""

    module: str
    call: Node
    built_in: str  # the barrier or the derivative, which the call may reach through other functions

    @property
    def cause(self) -> str:
        mend = "Move it out of any `if` or loop, and ahead of any `return`, that depends on the thread."
        if self.built_in.startswith("textureSample"):
            mend = (
                f"Use `textureSample{'Compare' * self.built_in.endswith('Compare')}Level`, or sample before branching."
            )
        return f"only some threads may reach it, and `{self.built_in}` needs uniform control flow. {mend}"


def parameter_bit(index: int) -> int:
    """The bit of a value that differs between threads if the function's argument at this index does."""
    return CALLER << (index + 1)


def bits_of(mask: int) -> Iterator[int]:
    while mask:
        yield mask & -mask
        mask &= mask - 1


def at_call(mask: int, control: int, arguments: Sequence[int]) -> int:
    """Turns the bits of a function into those of its caller, given what the call and each argument depend on."""
    meanings, result = [VARIES, control, *arguments], 0
    for bit in bits_of(mask % (1 << len(meanings))):
        result |= meanings[bit.bit_length() - 1]
    return result


def is_varying_input(declaration: Node) -> bool:
    """Whether the attributes of an entry point's parameter, or of a member of one, make it differ between threads."""
    built_in = declaration.qualifier("builtin")
    is_varying = built_in is not None and all(each.text not in _UNIFORM_INPUTS for each in built_in.children)
    return is_varying or declaration.qualifier("location") is not None
