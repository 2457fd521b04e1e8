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
    shown: dict[
        int, str
    ]  # by index, for each step that leaves no linear result in `color`: a statement that puts it there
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
    calls = [writer.call(index) for index in range(len(run))]
    shaders = [step.shader for step in run]
    shaders += ["post/masking"] * any(step.mask for step in run) + ["post/encoding"] * any(s.takes_srgb for s in run)
    load = [f"color = {_SOURCE};"] if head.source and not head.gathers else []
    symbols = {key: symbol for step in run for key, symbol in step.symbols.items()}
    return RunCode(
        imports="\n".join(f"#import {shader}" for shader in dict.fromkeys(shaders)),
        load=" ".join([*writer.declarations, *load]),
        calls=calls,
        shown=writer.shown,
        symbols={**writer.reads, **symbols, **constants(ALPHA=head.target.alpha.value)},
    )


def _srgb_spans(run: Sequence[PixelStep]) -> list[list[int]]:
    """The indices of each stretch of steps between which the colour can stay sRGB-encoded."""
    spans: list[list[int]] = []
    is_open = False
    for index, step in ((index, step) for index, step in enumerate(run) if not step.is_mask):
        if step.takes_srgb:
            spans += [] if is_open else [[]]
            spans[-1].append(index)
        is_open = step.gives_srgb
    return spans


class _Writer:
    """Writes the statement of each step in turn, and names what those read."""

    def __init__(self, run: Sequence[PixelStep]) -> None:
        source = chain_of(run)[0].source
        self.reads: dict[str, Symbol] = {"source": source} if source else {}
        self.declarations: list[str] = []
        self.shown: dict[int, str] = {}
        self._run = run
        self._spans = {index: span for span in _srgb_spans(run) for index in span}
        self._needed = {step.mask for step in run} | {step.source for step in run if step.is_mask}
        self._variables: dict[Image, int] = {}  # the results that outlast `color`, with the index of each one's step

    def call(self, index: int) -> str:
        step = self._run[index]
        # Numbered, so that users' node ids stay out of the shader and equal chains share a pipeline.
        self.reads[f"step_{index}"] = step.params
        members = ", ".join(self._member(index, name) for name in step.params.struct.fields)
        values = f"{step.params.struct.name}({members})" if step.specialised else f"u.step_{index}"
        arguments = ", ".join(["pixel", values, *map(self._name_of, step.arguments)])
        share = self._share_of(step.mask) if step.mask else ""
        if step.is_mask:
            first = f"{self._color_of(step.source, step.takes_srgb)}, " if step.source else ""
            self.shown[index] = f"color = vec4f(vec3f(result_{index}), 1.0);"
            return self._kept(index, "f32", f"{step.function}({first}{arguments}){share and f' * {share}'}")
        condition = f"{self._member(index, 'enabled')} != 0u{share and f' && {share} > 0.0'}"
        if step.gathers:
            result = f"{step.function}(source, {arguments})"
            result = f"masked_with_alpha({_SOURCE}, {result}, {share})" if share else result
            statements = [f"if {condition} {{ color = {result}; }} else {{ color = {_SOURCE}; }}"]
        else:
            result = f"{step.function}(color.rgb, {arguments})"
            result = f"masked_color(color.rgb, {result}, {share})" if share else result
            statements = [f"if {condition} {{ color = vec4f({result}, color.a); }}"]
        if step.target in self._needed:
            statements.append(self._kept(index, "vec3f", "color.rgb"))
        return " ".join(self._in_srgb(index, statements) if step.takes_srgb else statements)

    def _in_srgb(self, index: int, statements: list[str]) -> list[str]:
        """Encodes the colour before the first step of a span and decodes it after the last, unless all are disabled."""
        span = self._spans[index]
        is_read = any(self._run[each].target in self._needed for each in span)  # by a mask, which expects it encoded
        enabled = "true" if is_read else " || ".join(f"{self._member(each, 'enabled')} != 0u" for each in span)
        begin, end = (
            f"if {enabled} {{ color = vec4f(encoding_{at}(color.rgb), color.a); }}" for at in ("begin", "end")
        )
        if index != span[-1]:
            self.shown[index] = end
        return [begin] * (index == span[0]) + statements + [end] * (index == span[-1] and self._run[index].gives_srgb)

    def _member(self, index: int, name: str) -> str:
        specialised = self._run[index].specialised
        return f"{specialised[name]}u" if name in specialised else f"u.step_{index}.{name}"

    def _kept(self, index: int, type_name: str, value: str) -> str:
        self._variables[self._run[index].target] = index
        self.declarations.append(f"var result_{index}: {type_name};")
        return f"result_{index} = {value};"

    def _name_of(self, argument: Argument) -> str:
        if isinstance(argument, str):
            return argument
        name = next((name for name, item in self.reads.items() if item == argument), f"extra_{len(self.reads)}")
        self.reads[name] = argument
        return f"u.{name}" if isinstance(argument, UniformBlock) else name

    def _color_of(self, image: Image, in_srgb: bool) -> str:
        if (index := self._variables.get(image)) is None:
            color, is_srgb = f"textureLoad({self._name_of(image)}, pixel.texel, 0).rgb", False
        else:
            color, is_srgb = f"vec3f(result_{index})", self._run[index].gives_srgb
        return color if is_srgb == in_srgb else f"encoding_{'begin' if in_srgb else 'end'}({color})"

    def _share_of(self, mask: Image) -> str:
        index = self._variables.get(mask)
        is_number = index is not None and self._run[index].is_mask
        return f"result_{index}" if is_number else f"mask_share({self._color_of(mask, in_srgb=False)})"
