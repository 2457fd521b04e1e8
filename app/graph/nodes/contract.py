"""Port contracts: what a port that carries more than one image promises, and the values that keep that promise."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from ...wgsl.layout import Struct
from ...wgsl.source import LinkError
from ...wgsl.storage import StorageStruct
from .frame import PerFrame
from .ports import Kind
from .resources import DynamicBuffer, Image, StaticBuffer, UniformBlock
from .symbols import Module, Symbol

Value = TypeVar("Value")


@dataclass(frozen=True)
class Member:
    """Something that a contract promises by name, for consumers to use in Python and in WGSL.

    A `type` that is a Kind stands for an image or for another port's value, a Struct for a uniform block that has at
    least those fields, and a StorageStruct or WGSL text for the element of a storage buffer.
    """

    type: Kind | Struct | StorageStruct | str
    doc: str
    optional: bool = False

    def admits(self, value: Symbol | PortValue) -> bool:
        """Whether a provider's value has this member's type."""
        match self.type, value:
            case Contract() as contract, PortValue():
                return value.contract is contract
            case Kind(format=str()), _:
                return isinstance(value, Image)
            case Struct() as struct, UniformBlock():
                return struct.fields.items() <= value.struct.fields.items()
            case StorageStruct() as row, (
                StaticBuffer(element=StorageStruct() as given) | DynamicBuffer(element=StorageStruct() as given)
            ):
                return row.fields.items() <= given.fields.items()
            case element, _:
                return isinstance(value, StaticBuffer | DynamicBuffer) and value.element == element

    def describe(self) -> str:
        """The member's type, for messages and the manual."""
        match self.type:
            case Contract() as contract:
                return f"the value of a `{contract.family}` port"
            case Kind() as kind:
                return f"a texture ({kind.name})"
            case Struct() as struct:
                return f"a uniform block with at least `{struct.wgsl()}`" if struct.fields else "a uniform block"
            case StorageStruct() as struct:
                return f"a storage buffer of `{struct.wgsl()}`"
            case element:
                return f"a storage buffer of `{element}`"


@dataclass(frozen=True, eq=False, kw_only=True)
class Contract(Kind):
    """A kind of port that carries resources, CPU-side data and WGSL together. docs/ports.md is written from these.

    Each interface is a file in shaders/interfaces/. Its declarations are what a provider must define, and its bodies
    are the default, which a consumer gets while the port is unwired.
    """

    doc: str
    members: Mapping[str, Member] = field(default_factory=dict)
    interface: str = ""  # the module that every provider implements
    optional_interfaces: tuple[str, ...] = ()  # modules that keep their default unless a provider implements them
    context: str = ""  # what every consumer offers the provider's WGSL, for the manual
    info: type | None = None  # the dataclass of what is known at compile time
    state: type | None = None  # the dataclass of what changes from frame to frame

    __eq__, __hash__ = object.__eq__, object.__hash__

    def check(self, value: PortValue) -> None:
        """Raises LinkError unless the value has all the members and the CPU-side data that are promised."""
        promise = f"a {self.name} port promises"
        for name, member in self.members.items():
            if name not in value.members and not member.optional:
                raise LinkError(f"it gives no `{name}`, which {promise}: {member.describe()}.")
            if name in value.members and not member.admits(value.members[name]):
                raise LinkError(f"its `{name}` is not what {promise}: {member.describe()}.")
        if self.interface and self.interface not in value.members:
            raise LinkError(f"it names no `shader` to implement {self.interface}, which {promise}.")
        if self.info and not isinstance(value.info, self.info):
            raise LinkError(f"its `info` is not the {self.info.__name__} that {promise}.")
        if self.state and value.state is None:
            raise LinkError(f"it has no `state` function to give the {self.state.__name__} that {promise}.")


@dataclass(frozen=True, eq=False)
class PortValue:
    """What travels along a wire whose kind is a Contract. A provider makes one with `Builder.provide_value`."""

    contract: Contract
    provider: str  # the id of the node that made it
    members: Mapping[str, Symbol | PortValue]  # the contract's members, and any that the provider's WGSL needs
    info: object = None  # the compile-time information
    state: PerFrame[object] | None = None  # gives each frame's state when called with the provider node

    def __getitem__(self, name: str) -> Symbol | PortValue:
        """A member that the contract declares. The provider's other members are private to its own WGSL."""
        self._check_declared(name)
        return self.members[name]

    def member(self, name: str, expected: type[Value]) -> Value:
        """A declared member, checked to have the `expected` Python type."""
        found = self[name]
        assert isinstance(found, expected)
        return found

    def info_as(self, expected: type[Value]) -> Value:
        """The compile-time information, as the type that the contract declares."""
        assert isinstance(self.info, expected)
        return self.info

    def only(self, *names: str) -> PortValue:
        """Returns a copy with only these declared members or interfaces. Any that the value lacks is skipped."""
        for name in names:
            self._check_declared(name)
        return replace(self, members={name: self.members[name] for name in names if name in self.members})

    def symbols(self) -> Iterator[tuple[str, Symbol, str]]:
        """Yields the name, value and origin of each symbol that a shader is offered, including nested ports'."""
        for name, member in self.members.items():
            if isinstance(member, PortValue):
                yield from member.symbols()
            else:
                yield name, member, f"the {self.contract.name} port of {self.provider}"

    def modules(self) -> dict[str, Module]:
        """The WGSL modules that the value itself supplies, by the names of the files that they replace."""
        return {name: member for name, member in self.members.items() if isinstance(member, Module)}

    def _check_declared(self, name: str) -> None:
        contract = self.contract
        if name not in (*contract.members, contract.interface, *contract.optional_interfaces):
            raise LinkError(
                f"a {contract.name} port declares no `{name}`, only {', '.join(contract.members) or 'WGSL'}."
            )
