"""Finds a plug-in's own WGSL files for what its node declared, and checks them for the mistakes that authors make."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from ...plugins.origins import origins_of
from ...wgsl.declarations import declarations_in
from ...wgsl.layout import Struct
from ...wgsl.source import PLUGIN_MARK, LinkError, Source, file_of, link, qualified, with_qualified_imports
from ..nodes.contract import PortValue
from ..nodes.declarations import Declarations, PassDeclaration, PixelStep
from ..nodes.node import REGISTRY, Node
from ..nodes.ports import Socket
from ..nodes.resources import UniformBlock
from ..nodes.symbols import Module
from ..nodes.work import Raster, Threads
from .bindings import check_replacement

Item = TypeVar("Item")

_PLUGIN_MODULE = re.compile(rf"(?<!\S)({PLUGIN_MARK}\w+)/[\w/-]+")
_WORKGROUP_SIZE = re.compile(r"@workgroup_size\s*\(([^)]*)\)")
_COUNTABLE_SIZE = re.compile(r"(WORKGROUP,WORKGROUP|\d+u?(,\d+u?)?)(,1u?)?,?")  # without its spaces


def shader_roots_of(node: Node) -> list[str]:
    """The shader roots of the folders in which a node's type and its bases were defined; none for a built-in type."""
    return list(dict.fromkeys(REGISTRY.plugin_root(origin.folder) for origin in origins_of(type(node))))


def find_own_shaders(node_id: str, node: Node, declared: Declarations) -> None:
    """Qualifies the names of a plug-in's files in its node's steps and outputs, so that two plug-ins' never clash.

    Raises LinkError if a file lacks the function that its step calls.
    """
    if not (own := shader_roots_of(node)):
        return
    for index, step in enumerate(declared.steps):
        if isinstance(step, PixelStep):
            name = qualified(step.shader, own, REGISTRY.shader_roots, _texts_in(step.symbols))
            declared.steps[index] = step = replace(step, shader=name)
            _check_function(step)
        else:
            given = _texts_in({key: offer.symbol for key, offer in step.reads.items()})
            reads = {
                key: offer._replace(symbol=_qualified(offer.symbol, own, given))
                for key, offer in step.reads.items()
                if offer.origin == node_id
            }
            name = qualified(step.shader, own, REGISTRY.shader_roots, given)
            declared.steps[index] = step = replace(step, shader=name, reads={**step.reads, **reads})
            _check_entry_point(step)
    for port in (Socket(node_id, name) for name in node.outputs):
        value = declared.values.get(port)
        if isinstance(value, PortValue) and value.provider == node_id:
            given = _texts_in(value.members)
            members = {key: _qualified(member, own, given) for key, member in value.members.items()}
            declared.values[port] = _with_own_struct_name(replace(value, members=members), node)


def names_clash(run: Sequence[PixelStep]) -> bool:
    """Whether a run has a plug-in's step, and two meanings for one WGSL name, so that it cannot be one shader.

    Authors cannot know each other's names for classes and helpers, so such steps get a pass each and not an error.
    """
    if not any(step.shader.startswith(PLUGIN_MARK) for step in run):
        return False
    meanings: dict[str, str] = {}
    for step in run:
        blocks = (step.params, *(each for each in step.arguments if isinstance(each, UniformBlock)))
        named = [(block.struct.name, block.struct.wgsl()) for block in blocks]
        source = _linked(step.shader, step.symbols)
        named += [(name, module) for module, text in source.modules for name in declarations_in(text)]
        if any(meanings.setdefault(name, meaning) != meaning for name, meaning in named):
            return True
    return False


def check_module(name: str, module: Module) -> None:
    """Raises LinkError unless a module declares all that the file which it replaces does."""
    if f"#import {PLUGIN_MARK}" not in module.text:
        check_replacement(name, module)
    else:
        check_replacement.__wrapped__(name, module)  # its cache cannot tell when a plug-in's file has been edited


def with_files_named(message: str) -> str:
    """A message with each name of a plug-in's module replaced by its file's path."""
    roots = REGISTRY.shader_roots
    return _PLUGIN_MODULE.sub(lambda name: str(file_of(name[0], roots)) if name[1] in roots else name[0], message)


def _with_own_struct_name(value: PortValue, node: Node) -> PortValue:
    """Renames the struct of a provider's parameters if another class has its name, as both may feed one shader.

    It stays as it is if the provider's own WGSL spells it out.
    """
    name = node.struct.name
    if sum(each.struct.name == name for each in REGISTRY.node_types.values()) < 2:
        return value
    if any(re.search(rf"\b{name}\b", _linked(module, value.members).code) for module in value.modules()):
        return value
    struct = Struct(f"{node.type_name}_params", **node.struct.fields)
    renamed = {
        key: replace(member, struct=struct)
        for key, member in value.members.items()
        if isinstance(member, UniformBlock) and member.struct is node.struct
    }
    return replace(value, members={**value.members, **renamed})


def _qualified(symbol: Item, own: Sequence[str], given: Collection[str]) -> Item:
    if isinstance(symbol, Module):
        return replace(symbol, text=with_qualified_imports(symbol.text, own, REGISTRY.shader_roots, given))
    return symbol


def _texts_in(symbols: Mapping[str, object]) -> dict[str, str]:
    return {key: symbol.text for key, symbol in symbols.items() if isinstance(symbol, Module)}


def _linked(name: str, symbols: Mapping[str, object]) -> Source:
    return link(name, _texts_in(symbols), REGISTRY.shader_roots)


def _check_function(step: PixelStep) -> None:
    """Raises LinkError unless a step's file has its function, with the types that a fused run calls it with."""
    if not step.shader.startswith(PLUGIN_MARK) or step.is_mask:
        return
    first, result = ("source: texture_2d<f32>", "vec4f") if step.gathers else ("color: vec3f", "vec3f")
    start = f"fn {step.function}({first}, pixel: Pixel, params: {step.params.struct.name}"
    source = _linked(step.shader, step.symbols)
    found = next(filter(None, (declarations_in(text).get(step.function) for _, text in source.modules)), None)
    if found and found.keyword == "fn":
        (types,), (plain,) = found.shape, declarations_in(f"{start}) {{}}")[step.function].shape
        if types.startswith(plain[:-1] + ("," if step.arguments else ")")) and types.endswith(f"->{result}"):
            return
    wanted, path = f"{start}{', …' if step.arguments else ''}) -> {result}", file_of(step.shader, REGISTRY.shader_roots)
    takes_texture = found is not None and "texture_2d" in found.written.partition(",")[0]
    advice = " To read other pixels, set `gathers = True` in the class." * (takes_texture and not step.gathers)
    raise LinkError(f"{path} must have `{wanted}`{f', but has `{found.written}`' if found else ''}.{advice}")


def _check_entry_point(step: PassDeclaration) -> None:
    """Raises LinkError unless a compute pass's file has a `main`, whose workgroups can be counted if they must be."""
    if not step.shader.startswith(PLUGIN_MARK) or isinstance(step.work, Raster):
        return
    source = _linked(step.shader, {key: offer.symbol for key, offer in step.reads.items()})
    path, size = file_of(step.shader, REGISTRY.shader_roots), _WORKGROUP_SIZE.search(source.code)
    if not (size and any("main" in declarations_in(text) for _, text in source.modules)):
        raise LinkError(f"{path} must have `@compute @workgroup_size(WORKGROUP, WORKGROUP) fn main(…)`.")
    if isinstance(step.work, Threads) and not _COUNTABLE_SIZE.fullmatch("".join(size[1].split())):
        raise LinkError(
            f"{path}: the workgroups of `{size[0]}` cannot be counted. Write its size as `WORKGROUP, WORKGROUP` or as "
            "two numbers, or give the pass `threads=Groups(…)`."
        )
