"""Compiles shaders that hold a user's code, and reports a fault in them as a fault of the user's node."""

from __future__ import annotations

import logging
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager

import wgpu

from ..graph.compiler.bindings import Shader
from ..graph.compiler.plan import Pass
from ..graph.faults import Fault, PresetError
from ..wgsl import glsl
from ..wgsl.diagnostics import Finding, Mark, explain, marks_in
from .glsl_trial import CompilerCrashError, try_glsl

# The vertex stage of a GLSL pass. Its depth passes the reversed-Z test against a cleared target.
COVERING_TRIANGLE = """
@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(4.0 * f32(index & 1u) - 1.0, 4.0 * f32(index >> 1u) - 1.0, 0.5, 1.0);
}"""


def user_shader_module(device: wgpu.GPUDevice, step: Pass, code: str) -> wgpu.GPUShaderModule:
    """Compiles `code`, the text of a pass that has authors. Raises PresetError if it does not compile."""
    shader = step.shader
    if shader.is_glsl:
        _check_glsl(device, shader)
    try:
        with _quiet_compiler():
            # wgpu-py takes the stage of GLSL from the label, which a node's id must therefore stay out of.
            return device.create_shader_module(label="fragment" if shader.is_glsl else step.name, code=code)
    except wgpu.GPUError as error:
        raise _fault(shader, str(error), marks_in(str(error), code)) from error


def _check_glsl(device: wgpu.GPUDevice, shader: Shader) -> None:
    text, ((module, author),) = shader.source.text, shader.authors.items()
    try:
        report = try_glsl(device.adapter, text, COVERING_TRIANGLE)
    except CompilerCrashError as error:
        raise PresetError([Fault(str(error), author.node_id, "code")]) from error
    if not report:
        return
    if "validation error" not in report:
        raise _fault(shader, report, marks_in(report, text))

    # naga gives no line for a fault of types in GLSL, so find the shortest start of the code that has the fault.
    def is_faulty(prefix: glsl.Prefix) -> bool:
        try:
            return "validation error" in try_glsl(device.adapter, text[: prefix.end] + prefix.closing)
        except CompilerCrashError:
            return False

    lines = dict(shader.source.modules)[module].split("\n")
    start, end = (len(text) - len("\n".join(lines[line - 1 :])) for line in (author.lines.start, author.lines.stop))
    prefixes = glsl.prefixes(text, start, end)
    first = prefixes[bisect_left(prefixes, True, key=is_faulty) :][:1]
    raise _fault(shader, report, [Mark(prefix.line, "", prefix.statement) for prefix in first])


def _fault(shader: Shader, report: str, marks: list[Mark]) -> PresetError:
    """Makes the error for a report, at the last of its marks that lies in a user's code."""
    source, authors = shader.source, shader.authors
    places = [(mark, *source.locate(mark.line)) for mark in marks]
    own = [(mark, module) for mark, module, line in places if module in authors and line in authors[module].lines]
    # Without a mark, the names in the report tell which shader of a fused run is meant.
    named = (
        name for name, each in authors.items() if name in report or any(f"`{param}`" in report for param in each.params)
    )
    mark, module = own[-1] if own else (None, next(named, next(iter(authors))))
    author = authors[module]
    written = "\n".join(dict(source.modules)[module].split("\n")[author.lines.start - 1 : author.lines.stop - 1])
    finding = Finding(report, mark, source.text, written, author, shader.is_glsl)
    line, message = explain(finding)
    if mark:
        marked = source.locate(mark.line)[1] - author.lines.start + 1  # in the user's own numbering
        if line != mark.line:
            message += f" The compiler stopped at line {marked}: {finding.quote}."
        message = f"line {max(marked + line - mark.line, 1)}: {message}"
    return PresetError([Fault(message, author.node_id, "code")])


@contextmanager
def _quiet_compiler() -> Iterator[None]:
    """Drops what naga logs within the block, which only repeats its error in its own terms."""
    logger = logging.getLogger("wgpu")

    def refuse(_: logging.LogRecord) -> bool:
        return False

    logger.addFilter(refuse)
    try:
        yield
    finally:
        logger.removeFilter(refuse)
