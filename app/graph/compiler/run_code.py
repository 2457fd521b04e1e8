"""Generates the WGSL of a fused run: a chain of per-pixel steps, with the masks that limit them in between."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..nodes.declarations import Argument, PixelStep
from ..nodes.resources import Image, UniformBlock
from ..nodes.symbols import Symbol, Symbols, constants

_SOURCE = "textureLoad(source, pixel.texel, 0)"


@dataclass(frozen=True)
class RunCode:
    """The WGSL of a fused run. Its statements apply each step to the variable `color`, at `pixel`."""

    imports: str
    load: str  # declares the run's further variables, and loads `color` unless the first step gathers
    calls: list[str]  # a statement for each step
    shown: dict[int, str]  # for each mask, by its index: a statement that puts it in `color`
    symbols: Symbols


def chain_of(run: Sequence[PixelStep]) -> Sequence[PixelStep]:
    """The steps of a run that change its colour. If the run makes a mask, that is only its last step."""
    return [step for step in run if not step.is_mask] or run[-1:]


def loaded_by(run: Sequence[PixelStep]) -> set[Image]:
    """The sources and masks of a run's steps that it does not compute itself, and so loads from textures."""
    return {image for step in run for image in (step.source, step.mask) if image} - {step.target for step in run}


def code_of(run: Sequence[PixelStep]) -> RunCode:
    """Generates the WGSL that calls each step of a run in turn, and collects the symbols that it needs."""
    head, writer = chain_of(run)[0], _Writer(run)
    calls = [writer.call(index, step) for index, step in enumerate(run)]
    shaders = [step.shader for step in run] + ["post/masking"] * any(step.mask for step in run)
    load = [f"color = {_SOURCE};"] if head.source and not head.gathers else []
    symbols = {key: symbol for step in run for key, symbol in step.symbols.items()}
    return RunCode(
        imports="\n".join(f"#import {shader}" for shader in dict.fromkeys(shaders)),
        load=" ".join([*(f"var {name}: {type_name};" for name, type_name in writer.variables.values()), *load]),
        calls=calls,
        shown={n: f"color = vec4f(vec3f(mask_{n}), 1.0);" for n, step in enumerate(run) if step.is_mask},
        symbols={**writer.reads, **symbols, **constants(ALPHA=head.target.alpha.value)},
    )


class _Writer:
    """Writes the statement of each step, and names what those read."""

    def __init__(self, run: Sequence[PixelStep]) -> None:
        source = chain_of(run)[0].source
        self.reads: dict[str, Symbol] = {"source": source} if source else {}
        # The results that later steps need after `color` has moved on: each variable's name and type.
        needed = {step.mask for step in run} | {step.source for step in run if step.is_mask}
        self.variables: dict[Image, tuple[str, str]] = {
            step.target: (f"mask_{index}", "f32") if step.is_mask else (f"color_{index}", "vec3f")
            for index, step in enumerate(run)
            if step.is_mask or step.target in needed
        }

    def call(self, index: int, step: PixelStep) -> str:
        # Numbered, so that users' node ids stay out of the shader and equal chains share a pipeline.
        params = f"step_{index}"
        self.reads[params] = step.params
        members = {name: f"u.{params}.{name}" for name in step.params.struct.fields}
        members |= {name: f"{value}u" for name, value in step.specialised.items()}
        values = f"{step.params.struct.name}({', '.join(members.values())})" if step.specialised else f"u.{params}"
        arguments = ", ".join(["pixel", values, *map(self._name_of, step.arguments)])
        share = self._share_of(step.mask) if step.mask else ""
        if step.is_mask:
            first = f"{self._color_of(step.source)}, " if step.source else ""
            return f"mask_{index} = {step.function}({first}{arguments}){share and f' * {share}'};"
        condition = f"{members['enabled']} != 0u{share and f' && {share} > 0.0'}"
        if step.gathers:
            result = f"{step.function}(source, {arguments})"
            result = f"masked_with_alpha({_SOURCE}, {result}, {share})" if share else result
            call = f"if {condition} {{ color = {result}; }} else {{ color = {_SOURCE}; }}"
        else:
            result = f"{step.function}(color.rgb, {arguments})"
            result = f"masked_color(color.rgb, {result}, {share})" if share else result
            call = f"if {condition} {{ color = vec4f({result}, color.a); }}"
        return f"{call} color_{index} = color.rgb;" if step.target in self.variables else call

    def _name_of(self, argument: Argument) -> str:
        if isinstance(argument, str):
            return argument
        name = next((name for name, item in self.reads.items() if item == argument), f"extra_{len(self.reads)}")
        self.reads[name] = argument
        return f"u.{name}" if isinstance(argument, UniformBlock) else name

    def _color_of(self, image: Image) -> str:
        if image in self.variables:
            return f"vec3f({self.variables[image][0]})"
        return f"textureLoad({self._name_of(image)}, pixel.texel, 0).rgb"

    def _share_of(self, mask: Image) -> str:
        name, type_name = self.variables.get(mask, ("", ""))
        return name if type_name == "f32" else f"mask_share({self._color_of(mask)})"
