"""Links a shader, and generates declarations for just those of the offered symbols that its code names."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

from ...wgsl.declarations import check_implements, owners_of_names
from ...wgsl.diagnostics import Authorship
from ...wgsl.layout import glsl_uniforms
from ...wgsl.source import LinkError, Source, link, read_module, without_comments
from ...wgsl.storage import StorageStruct
from ..nodes.depth_buffer import DepthBuffer
from ..nodes.node import REGISTRY
from ..nodes.resources import (
    Buffer,
    DynamicBuffer,
    Image,
    Sampler,
    StaticBuffer,
    Stored,
    Texture,
    UniformBlock,
    is_array,
)
from ..nodes.sizes import Screen, Size
from ..nodes.symbols import Constant, Function, GlslModule, Module, Symbol, Symbols
from ..nodes.uniforms import ALWAYS_OFFERED, OUTPUT_SIZE
from ..nodes.work import WORKGROUP

Bindable = Image | Buffer | StaticBuffer | DynamicBuffer | Sampler

_WORD = re.compile(r"(?<![.\w])\w+")
_BLOCK = re.compile(r"\bu\.(\w+)")
_ATOMIC = re.compile(r"atomic<(.+)>")


@dataclass(frozen=True)
class Binding:
    """A resource, under the name by which a shader reads or writes it."""

    name: str
    resource: Bindable
    written: bool = False


@dataclass(frozen=True)
class Shader:
    """A complete WGSL shader. Binding 0 holds its uniform blocks one after another; the `bindings` follow from 1."""

    source: Source
    blocks: tuple[UniformBlock, ...]
    bindings: tuple[Binding, ...]
    authors: Mapping[str, Authorship] = field(default_factory=dict)  # by the name of each module of a user's own code
    is_glsl: bool = False  # the source is instead a fragment shader in GLSL

    @property
    def workgroup(self) -> Size:
        """The workgroup size. Heavy shaders ask for 8x16, so that more workgroups fit a core's registers."""
        found = re.search(r"@workgroup_size\s*\(\s*(\d+)u?\s*(?:,\s*(\d+))?", self.source.code)
        return (int(found[1]), int(found[2] or 1)) if found else (WORKGROUP, WORKGROUP)


def make_shader(
    name: str, reads: Symbols, writes: Mapping[str, Stored] | None = None, origins: Mapping[str, str] | None = None
) -> Shader:
    """Links the module `name` and declares what it uses of `reads`. `origins` says who offered each, for messages.

    Leaving out the unused keeps a pass within WebGPU's binding limits, tells the compiler what it really reads, and
    lets shaders that differ in nothing else share a pipeline.
    """
    offered, written = {**ALWAYS_OFFERED, **reads}, writes or {}
    if isinstance(entry := offered.get(name), GlslModule):
        return _glsl_shader(name, entry, offered)
    modules = {key: symbol.text for key, symbol in offered.items() if isinstance(symbol, Module)}
    source = link(name, modules, REGISTRY.shader_roots)
    supplied = {key: f"{key} (from {origins[key]})" for key in modules if origins and key in origins}
    source = Source(tuple((supplied.get(key, key), text) for key, text in source.modules))
    owners = owners_of_names(source)

    unused = {key: item for item in {**offered, **written}.items() for key in _names_from(*item)}
    header, words, used = [f"const WORKGROUP = {WORKGROUP}u;"], set[str](), set[str]()
    texts, knows_size = [text for _, text in source.modules], offered.get("output_size") is OUTPUT_SIZE
    while texts:  # generated code may name further symbols
        for text_words, text_blocks in map(_names_in, texts):
            words |= text_words
            used |= text_blocks
        texts = [
            _generated(key, *unused.pop(key), knows_size) for key in list(unused) if key in words and key not in owners
        ]
        header += texts

    blocks = {key: block for key, block in offered.items() if key in used and isinstance(block, UniformBlock)}
    bindings = [Binding(key, item) for key, item in offered.items() if key in words and isinstance(item, Bindable)]
    bindings += [Binding(key, item, written=True) for key, item in written.items()]
    for key in sorted(key for key in owners.keys() & offered.keys() if not isinstance(offered[key], UniformBlock)):
        raise LinkError(f"`{key}` is both declared in {owners[key]} and offered by {(origins or {}).get(key, name)}.")

    elements = (each.resource.element for each in bindings if isinstance(each.resource, StaticBuffer | DynamicBuffer))
    header += [struct.wgsl() for struct in elements if isinstance(struct, StorageStruct)]
    header += [block.struct.wgsl() for block in blocks.values()]
    if blocks:
        members = ", ".join(f"@align(16) {key}: {block.struct.name}" for key, block in blocks.items())
        header += [f"struct Uniforms {{ {members} }}", "@group(0) @binding(0) var<uniform> u: Uniforms;"]
    header += [f"@group(0) @binding({slot}) {_declare(binding)};" for slot, binding in enumerate(bindings, 1)]
    authors = {
        supplied.get(key, key): item.author for key, item in offered.items() if isinstance(item, Module) and item.author
    }
    source = source.with_header("\n".join(dict.fromkeys(header)))
    return Shader(source, tuple(blocks.values()), tuple(bindings), authors)


def _glsl_shader(name: str, module: GlslModule, offered: Symbols) -> Shader:
    """Declares the textures, samplers and uniforms that GLSL names. A block's field is `u_BLOCK_FIELD` there."""
    words = frozenset(_WORD.findall(module.text))
    blocks = {
        key: block
        for key, block in offered.items()
        if isinstance(block, UniformBlock) and any(f"u_{key}_{each}" in words for each in block.struct.fields)
    }
    bindings = [
        Binding(key, item) for key, item in offered.items() if isinstance(item, Image | Sampler) and key in words
    ]
    header = ["#version 450"]
    if blocks:
        header.append(glsl_uniforms({f"u_{key}": block.struct for key, block in blocks.items()}))
    for slot, binding in enumerate(bindings, 1):
        kind = "sampler" if isinstance(binding.resource, Sampler) else "texture2D"
        header.append(f"layout(binding = {slot}) uniform {kind} {binding.name};")
    source = Source((("generated bindings", "\n".join(header)), (name, module.text)))
    authors = {name: module.author} if module.author else {}
    return Shader(source, tuple(blocks.values()), tuple(bindings), authors, is_glsl=True)


@lru_cache(maxsize=256)
def check_replacement(name: str, module: Module) -> None:
    """Raises LinkError unless a module, with its imports, declares all that the file which it replaces does."""
    roots = REGISTRY.shader_roots
    interface = read_module(name, roots)
    implementer = found[1] if (found := re.fullmatch(r"#import (\S+)", module.text)) else "its WGSL"
    check_implements(link(name, {name: module.text}, roots), implementer, name, interface)


@lru_cache(maxsize=2048)
def _names_in(text: str) -> tuple[frozenset[str], frozenset[str]]:
    """The identifiers that a piece of WGSL uses, and the members of `u` among them."""
    code = without_comments(text)
    return frozenset(_WORD.findall(code)), frozenset(_BLOCK.findall(code))


def _names_from(name: str, symbol: Symbol) -> tuple[str, ...]:
    """The names that a symbol lets a shader use besides its binding."""
    if isinstance(symbol, (Constant, Function)):  # several times faster than `match`, and asked of every symbol
        return (name,)
    if isinstance(symbol, UniformBlock):
        return (symbol.struct.name,)
    if isinstance(symbol, (StaticBuffer, DynamicBuffer)) and isinstance(row := symbol.element, StorageStruct):
        return row.name, *row.flags
    return (f"size_of_{name}", f"full_size_of_{name}") if isinstance(symbol, Image) else ()


def _generated(wanted: str, name: str, symbol: Symbol, knows_size: bool) -> str:
    """The declaration of one of a symbol's `_names_from`. `knows_size` says whether `u.output_size` is offered."""
    match symbol:
        case Constant() | Function():
            return symbol.wgsl(name)
        case UniformBlock(struct=struct):
            return struct.wgsl()
        case StaticBuffer(element=StorageStruct() as row) | DynamicBuffer(element=StorageStruct() as row):
            return Constant(row.flags[wanted]).wgsl(wanted) if wanted in row.flags else row.wgsl()
    assert isinstance(symbol, Image)
    is_shrunk = wanted == f"size_of_{name}" and isinstance(symbol, Texture) and symbol.viewport_divisor
    size = size_in_use(name, symbol) if is_shrunk else _full_size(name, symbol, knows_size)
    return f"fn {wanted}() -> vec2u {{ return {size}; }}"


def _full_size(name: str, image: Image, knows_size: bool) -> str:
    """A WGSL expression for an image's size. Asking the texture takes a GPU as long as fetching a texel does."""
    rule = image.rule if isinstance(image, Texture) and image.mip_levels == 1 else None
    if knows_size and isinstance(rule, Screen) and rule.block == (1, 1):
        return _divided("u.output_size.size", rule.divisor)
    return f"textureDimensions({name})"


def size_in_use(name: str, image: Image) -> str:
    """A WGSL expression for the size of the part of an image that dynamic resolution uses, which is usually all."""
    if not (isinstance(image, Texture) and (divisor := image.viewport_divisor)):
        return f"textureDimensions({name})"
    return _divided(f"u.{'last_' if image.is_history else ''}viewport.size", divisor)


def _divided(size: str, divisor: int | Fraction) -> str:
    """A WGSL expression for a size over a divisor, rounded up."""
    multiple = size if divisor.denominator == 1 else f"{size} * {divisor.denominator}u"
    return size if divisor == 1 else f"({multiple} + {divisor.numerator - 1}u) / {divisor.numerator}u"


def _declare(binding: Binding) -> str:
    name, resource = binding.name, binding.resource
    match resource:
        case Buffer(element=element) if binding.written:
            return f"var<storage, read_write> {name}: array<{element}>"
        case Buffer(element=element):
            return f"var<storage> {name}: array<{_ATOMIC.sub(lambda atomic: atomic[1], element)}>"
        case StaticBuffer(element=row) | DynamicBuffer(element=row):
            return f"var<storage> {name}: array<{row if isinstance(row, str) else row.name}>"
        case Sampler(compare=compare):
            return f"var {name}: {'sampler_comparison' if compare else 'sampler'}"
    shape = "2d_array" if is_array(resource) else "2d"
    if binding.written:
        return f"var {name}: texture_storage_{shape}<{resource.format}, write>"
    if isinstance(resource, Texture | DepthBuffer) and resource.samples > 1:
        shape = "multisampled_2d"
    if resource.format.startswith("depth"):
        return f"var {name}: texture_depth_{shape}"
    return f"var {name}: texture_{shape}<{'u32' if resource.format.endswith('uint') else 'f32'}>"
