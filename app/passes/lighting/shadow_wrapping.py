"""Helps a node take the shadow port of any provider, and hand it on with some of its WGSL wrapped or replaced."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ...graph.nodes.contract import PortValue
from ...graph.nodes.node import REGISTRY
from ...graph.nodes.symbols import Symbol
from ...sdk import SHADOW, Builder, Input, Module
from ...wgsl.declarations import declarations_in
from ...wgsl.source import link, read_module, without_comments

TRANSMITTANCE, CAUSTICS = "interfaces/sun_transmittance", "interfaces/sun_caustics"

Members = dict[str, Symbol | PortValue]


def shadow_members(passes: Builder, port: Input) -> Members:
    """Returns all that arrives on an optional shadow input; if nothing does, the members of a sun without shadows."""
    if passes.optional(port):
        return dict(passes.value(port).members)
    return {SHADOW.interface: Module(read_module(SHADOW.interface))}


def wrapped(members: Mapping[str, Symbol | PortValue], interface: str, shader: str) -> Module:
    """Returns a module in which `shader` implements an interface, and can call the implementation among `members`.

    That one's functions are renamed, so that `sun_tint` is `inner_sun_tint`. The modules that name them are copied in.
    """
    given = {name: member.text for name, member in members.items() if isinstance(member, Module)}
    names = re.compile(rf"(?<![.\w])({'|'.join(declarations_in(read_module(interface)))})\b")
    imports, copies = [shader], []
    for module, text in link(interface, given, REGISTRY.shader_roots).modules:
        code = without_comments(text)
        if names.search(code):
            copies.append(names.sub(r"inner_\1", text))
        elif code.strip():  # one that only imports others would bring back those that are copied
            imports.append(module)
    return Module("\n".join([*(f"#import {module}" for module in imports), *copies]))
