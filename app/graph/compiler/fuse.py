"""The fuse stage: each run of per-pixel steps becomes one compute shader with one load and one store."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count

from ...wgsl.source import LinkError
from ..faults import Fault, PresetError
from ..nodes.declarations import Argument, PixelStep
from ..nodes.redrawing import redrawing
from ..nodes.resources import Image, Stored, UniformBlock
from ..nodes.symbols import Module, Symbol, Symbols, constants
from ..nodes.work import Threads
from .bindings import make_shader
from .plan import Pass
from .plugin_shaders import names_clash

_LONGEST_RUN = 32  # steps; a driver's compile time grows faster than the shader's length
_MOST_TEXTURES, _MOST_UNIFORM_BYTES = 16, 65536  # WebGPU's default limits

RUN_ENTRY = "fn main(@builtin(global_invocation_id) id: vec3u) {"  # the line that opens a fused run's entry point
_MAIN = """\
#import lib/pixel
{imports}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
{entry}
    {start}let size = size_of_result();
    if any({texel} >= size) {{ return; }}
    let pixel = pixel_at({texel}, size);
    var color: vec4f;
{calls}
    textureStore(result, {texel}, {stored});
}}
"""
_LOAD = "color = textureLoad(source, pixel.texel, 0);"
_STORED = {"rgba16float": "within_half(color)", "rgba16uint": "vec4u(round(65535.0 * saturate(color)))"}


def fuse(steps: Sequence[Pass | PixelStep], kept: Collection[Stored], enabled: bool) -> list[Pass]:
    """Turns per-pixel steps into passes, joining consecutive steps into one pass if fusion is `enabled`.

    A run ends at a texture that must really be written, because it is `kept` or has several readers. It also ends
    before a step that gathers, and where it would pass WebGPU's limits.
    """
    readers = Counter(image for step in steps for image in step.reads)
    runs: dict[Image, list[PixelStep]] = {}  # by the texture that each run writes
    for step in steps:
        if isinstance(step, PixelStep):
            joins = enabled and not step.gathers and readers[step.source] == 1 and step.source not in kept
            earlier = (
                runs.pop(step.source) if joins and step.source in runs and _fits([*runs[step.source], step]) else []
            )
            runs[step.target] = [*earlier, step]
    return _named_apart(
        step if isinstance(step, Pass) else _pass_of(runs[step.target])
        for step in steps
        if isinstance(step, Pass) or step.target in runs
    )


def _named_apart(passes: Iterable[Pass]) -> list[Pass]:
    """Numbers each pass that has an earlier one's name, as timings are kept by name."""
    named: dict[str, Pass] = {}
    for step in passes:
        names = chain([step.name], (f"{step.name} ({number})" for number in count(2)))
        name = next(name for name in names if name not in named)
        named[name] = step if name == step.name else replace(step, name=name)
    return list(named.values())


def _fits(run: list[PixelStep]) -> bool:
    """Whether a run of steps is within the limits of one shader."""
    arguments = {argument for step in run for argument in (*step.arguments, *step.further_images)}
    blocks = [*(step.params for step in run), *(each for each in arguments if isinstance(each, UniformBlock))]
    return (
        len(run) <= _LONGEST_RUN
        and sum(isinstance(argument, Image) for argument in arguments) < _MOST_TEXTURES
        and sum(block.struct.size for block in blocks) <= _MOST_UNIFORM_BYTES
        and not names_clash(run)
    )


@dataclass(frozen=True)
class RunCode:
    """The WGSL of a fused run. Its statements apply each step to the variable `color`, at `pixel`."""

    imports: str
    load: str  # the statement that loads `color`; empty if the first step gathers
    calls: list[str]  # a statement for each step
    symbols: Symbols


def code_of(run: Sequence[PixelStep]) -> RunCode:
    """Generates the WGSL that calls each step of a run in turn, and collects the symbols that it needs."""
    calls = []
    reads: dict[str, Symbol] = {"source": run[0].source}

    def name_of(argument: Argument) -> str:
        if isinstance(argument, str):
            return argument
        name = next((name for name, item in reads.items() if item == argument), f"extra_{len(reads)}")
        reads[name] = argument
        return f"u.{name}" if isinstance(argument, UniformBlock) else name

    for index, step in enumerate(run):
        # Numbered, so that users' node ids stay out of the shader and equal chains share a pipeline.
        params = f"step_{index}"
        reads[params] = step.params
        members = {name: f"u.{params}.{name}" for name in step.params.struct.fields}
        members |= {name: f"{value}u" for name, value in step.specialised.items()}
        values = f"{step.params.struct.name}({', '.join(members.values())})" if step.specialised else f"u.{params}"
        arguments = ", ".join(["pixel", values, *(name_of(argument) for argument in step.arguments)])
        if step.gathers:
            call = f"{{ color = {step.function}(source, {arguments}); }} else {{ {_LOAD} }}"
        else:
            call = f"{{ color = vec4f({step.function}(color.rgb, {arguments}), color.a); }}"
        calls.append(f"if {members['enabled']} != 0u {call}")
    alpha = constants(ALPHA=run[0].target.alpha.value)
    return RunCode(
        imports="\n".join(f"#import {shader}" for shader in dict.fromkeys(step.shader for step in run)),
        load="" if run[0].gathers else _LOAD,
        calls=calls,
        symbols={**reads, **{key: symbol for step in run for key, symbol in step.symbols.items()}, **alpha},
    )


def _pass_of(run: list[PixelStep]) -> Pass:
    """Links a run of steps into one compute pass."""
    target, code = run[-1].target, code_of(run)
    in_part = any(step.in_part for step in run)
    main = _MAIN.format(
        entry=RUN_ENTRY,
        start="let texel = redrawn_texel(id.xy);\n    " if in_part else "",
        texel="texel" if in_part else "id.xy",
        imports=code.imports,
        calls="\n".join(f"    {call}" for call in (code.load, *code.calls) if call),
        stored=_STORED.get(target.format, "color"),
    )
    symbols = {**code.symbols, **(redrawing(True) if in_part else {}), "fused run": Module(main)}
    try:
        shader = make_shader("fused run", symbols, {"result": target})
    except LinkError as error:
        at_fault = next((step for step in reversed(run) if step.shader in str(error)), run[0])
        raise PresetError([Fault(str(error), at_fault.node_id)]) from error
    nodes, threads = tuple(dict.fromkeys(step.node_id for step in run)), Threads(target.size, target.extent)
    scaled = target.viewport_divisor > 0
    return Pass(" + ".join(nodes), nodes, shader, threads, run=tuple(run), scaled=scaled)
