"""The fuse stage: each run of per-pixel steps becomes one compute shader with one load and one store."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import chain, count

from ...wgsl.source import LinkError
from ..faults import Fault, PresetError
from ..nodes.declarations import PixelStep
from ..nodes.redrawing import redrawing
from ..nodes.resources import Image, Stored, UniformBlock
from ..nodes.symbols import Module
from ..nodes.work import Threads
from .bindings import make_shader
from .plan import Pass
from .plugin_shaders import names_clash
from .run_code import code_of, loaded_by

_LONGEST_RUN = 32  # steps; a driver's compile time grows faster than the shader's length
_MOST_TEXTURES, _MOST_UNIFORM_BYTES = 16, 65536  # WebGPU's default limits

RUN_ENTRY = "fn main(@builtin(global_invocation_id) id: vec3u) {"  # the line that opens a fused run's entry point
_MAIN = """\
#import io/rounding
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
# A driver may either round or truncate a half float on storing it, so the shader leaves it no choice.
_STORED = {
    "rgba16float": "rounded_to_half(within_half(color))",
    "rgba16uint": "vec4u(round(65535.0 * saturate(color)))",
}


def fuse(steps: Sequence[Pass | PixelStep], kept: Collection[Stored], enabled: bool) -> list[Pass]:
    """Turns per-pixel steps into passes, joining consecutive steps into one pass if fusion is `enabled`.

    A run ends at a texture that must really be written, because it is `kept` or has several readers. It also ends
    before a step that gathers, and where it would pass WebGPU's limits. A mask that only limits other steps is never
    written: each run that it masks computes it.
    """
    pixel_steps = [step for step in steps if isinstance(step, PixelStep)]
    masks = {step.target for step in pixel_steps if step.is_mask}
    stored: set[Image | Stored] = {*kept, *masks.intersection(step.source for step in pixel_steps)}
    stored.update(image for step in steps for image in (step.reads if isinstance(step, Pass) else _sampled_by(step)))
    while True:  # a mask may need a picture from the middle of another run, which must then end there
        runs, lacking = _runs_of(pixel_steps, stored if enabled else {step.target for step in pixel_steps})
        if not lacking:
            break
        stored |= lacking
    return _named_apart(
        step if isinstance(step, Pass) else _pass_of(runs[step.target])
        for step in steps
        if isinstance(step, Pass) or step.target in runs
    )


def _sampled_by(step: PixelStep) -> list[Image]:
    """The images that a step needs as textures, since it may read any of their pixels."""
    given = (*step.arguments, *step.symbols.values(), step.source if step.gathers else None)
    return [each for each in given if isinstance(each, Image)]


def _runs_of(
    steps: Sequence[PixelStep], stored: Collection[Image | Stored]
) -> tuple[dict[Image, list[PixelStep]], set[Image]]:
    """Joins steps into runs, by the texture that each writes. Also returns what must be stored for those to work."""
    masks: dict[Image, PixelStep] = {step.target: step for step in steps if step.is_mask and step.target not in stored}
    readers = Counter(step.source for step in steps if step.target not in masks)
    runs: dict[Image, list[PixelStep]] = {}
    for step in (step for step in steps if step.target not in masks):
        own = [step]  # the step, after the masks that are computed for it
        while own[0].mask in masks:
            own.insert(0, masks[own[0].mask])
        if len(own) > 1 and not _fits(own):
            last = next(count for count in range(1, len(own)) if not _fits(own[: count + 1]))
            return runs, {own[last - 1].target}
        source = step.source
        joins = source is not None and source in runs and source not in stored and readers[source] == 1
        if source and joins and not step.is_mask:
            joined = [*runs[source], *(each for each in own if each not in runs[source])]
            if _fits(joined):
                del runs[source]
                own = joined
        runs[step.target] = own
    made = {step.target for step in steps}
    loaded = (image for run in runs.values() for image in loaded_by(run))
    return runs, {image for image in loaded if image in made and image not in runs}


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
    arguments = {argument for step in run for argument in (*step.arguments, *_sampled_by(step))} | loaded_by(run)
    blocks = [*(step.params for step in run), *(each for each in arguments if isinstance(each, UniformBlock))]
    return (
        len(run) <= _LONGEST_RUN
        and sum(isinstance(argument, Image) for argument in arguments) <= _MOST_TEXTURES
        and sum(block.struct.size for block in blocks) <= _MOST_UNIFORM_BYTES
        and not names_clash(run)
    )


def _pass_of(run: list[PixelStep]) -> Pass:
    """Links a run of steps into one compute pass."""
    target, code = run[-1].target, code_of(run)
    last = code.shown.get(len(run) - 1, "")
    in_part = any(step.in_part for step in run)
    main = _MAIN.format(
        entry=RUN_ENTRY,
        start="let texel = redrawn_texel(id.xy);\n    " if in_part else "",
        texel="texel" if in_part else "id.xy",
        imports=code.imports,
        calls="\n".join(f"    {call}" for call in (code.load, *code.calls, last) if call),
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
