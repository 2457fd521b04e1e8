"""The fuse stage: each run of per-pixel steps becomes one compute shader with one load and one store."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence

from ..wgsl.source import link
from .bindings import bind
from .builder import PixelStep
from .plan import Pass
from .resources import Image, Resource, Texture

_LONGEST_RUN = 32  # a driver's compile time grows faster than the shader does

_MAIN = """\
#import lib/pixel
{imports}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {{
    let size = textureDimensions(result);
    if any(id.xy >= size) {{ return; }}
    let pixel = pixel_at(id.xy, size);
    var color: vec4f;
{calls}
    textureStore(result, id.xy, {stored});
}}
"""
_LOAD = "color = textureLoad(source, id.xy, 0);"


def fuse(steps: Sequence[Pass | PixelStep], kept: Collection[Texture], enabled: bool) -> list[Pass]:
    """`kept` textures must really be written, so a run ends at each."""
    readers = Counter(image for step in steps for image in (step.reads if isinstance(step, Pass) else [step.source]))
    runs: dict[Image, list[PixelStep]] = {}  # by the texture that each ends in
    for step in steps:
        if isinstance(step, PixelStep):
            joins = enabled and not step.gathers and readers[step.source] == 1 and step.source not in kept
            earlier = runs.pop(step.source) if joins and 0 < len(runs.get(step.source, ())) < _LONGEST_RUN else []
            runs[step.target] = [*earlier, step]
    return [
        step if isinstance(step, Pass) else _pass_of(runs[step.target])
        for step in steps
        if isinstance(step, Pass) or step.target in runs
    ]


def _pass_of(run: list[PixelStep]) -> Pass:
    target = run[-1].target
    calls = [] if run[0].gathers else [_LOAD]
    reads: dict[str, Resource] = {"source": run[0].source}
    for index, step in enumerate(run):
        # Numbered, so that users' node ids stay out of the shader and equal chains share a pipeline.
        params = f"step_{index}"
        reads[params] = step.params
        if step.gathers:
            call = f"{{ color = {step.function}(source, pixel, u.{params}); }} else {{ {_LOAD} }}"
        else:
            call = f"{{ color = vec4f({step.function}(color.rgb, pixel, u.{params}), color.a); }}"
        calls.append(f"if u.{params}.enabled != 0u {call}")
    main = _MAIN.format(
        imports="\n".join(f"#import {shader}" for shader in dict.fromkeys(step.shader for step in run)),
        calls="\n".join(f"    {call}" for call in calls),
        stored="within_half(color)" if target.format == "rgba16float" else "color",
    )
    constants = "".join(dict.fromkeys(step.node_type.wgsl_constants() for step in run))
    shader = bind(link("fused run", {"fused run": main}), reads, {"result": target}, constants)
    nodes = tuple(dict.fromkeys(step.node_id for step in run))
    return Pass(" + ".join(nodes), nodes, shader, target.size)
