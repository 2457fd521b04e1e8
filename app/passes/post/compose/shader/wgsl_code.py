"""Turns a shader node's WGSL into a per-pixel step, which the compiler fuses with the nodes beside it."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from functools import lru_cache

from .....graph.nodes.depth_buffer import PROJECTION
from .....graph.nodes.sizes import FULL_SCREEN
from .....graph.nodes.symbols import Symbol
from .....graph.nodes.uniforms import FEEDBACK
from .....media.alpha import Alpha
from .....sdk import COLOR, Image, Module
from .....wgsl import user_code
from .....wgsl.diagnostics import Authorship
from .....wgsl.user_code import ENTRY, Offered, UserCode, scoped_name
from .declarations import HISTORY
from .stage import READING, Stage

_LIBRARY = "lib/color", "lib/noise", "post/reading"
_READS = "read_at", "read_premultiplied", "read_data", "read_nearest", "size_of"
_OF_CAMERA = "view_position", "screen_uv", "world_position", "world_direction", "camera_exposure"
_OF_HISTORY = "frames_since_cut", "seconds_since_previous"
_DOCUMENTED = (
    *("scaled", "unpremultiplied", "luma_of", "srgb_from_linear", "linear_from_srgb"),
    *("hash", "value_noise", "frame_key", "Pixel", "Params"),
)
# The step's function where the code starts a pass, as it must in order to have textures or a size of its own.
_FIRST_IN_PASS = "first_in_pass_for_shader"

_prepare = lru_cache(maxsize=64)(user_code.prepare)


def digest(content: str) -> str:
    """Ten hexadecimal digits that stand for some text, as a scope for `scoped_name`."""
    return hashlib.sha256(content.encode(errors="replace")).hexdigest()[:10]


def depends_only_on_color(source: str) -> bool:
    """Whether WGSL uses nothing but a pixel's colour and its parameters. Raises ValueError if it is invalid."""
    code = _prepare(source, digest(source), Offered())
    varying = {"time", "frame", "seed", "uv", "texel", "size", "aspect", "scaled", "place_of"}
    return not code.gathers and not code.words & varying


def build_wgsl(stage: Stage, source: str, choices: Mapping[str, int]) -> None:
    """Declares the steps that run WGSL. `choices` has the constants that it may use. Raises ValueError if invalid."""
    passes, params, ports = stage.passes, stage.passes.params().struct.name, stage.image_ports
    offered = Offered(
        values=(*ports, *choices, *[HISTORY][: stage.has_history]),
        functions=(*_READS, *(_OF_CAMERA if stage.camera_port else ()), *(_OF_HISTORY if stage.has_history else ())),
        data=tuple(name for name, port in ports.items() if port.kind is not COLOR),
    )
    scope = digest(repr((source, params, offered, stage.extent, passes.is_scaled)))
    code = _prepare(source, scope, offered)
    for name in sorted(code.declared.intersection([*ports, *[HISTORY][: stage.has_history]])):
        passes.warn(f"{passes.node_id}: the code declares its own `{name}`, which hides the texture of that name.")

    if code.gathers:
        passes = passes.with_alpha(max(passes.alpha, Alpha.STRAIGHT))  # it may set alpha
    color, target = stage.image(stage.color, is_read=code.reads_color), stage.target(passes)
    images: dict[str, Image] = {
        scoped_name(name, scope): stage.image(port) for name, port in ports.items() if name in code.taken
    }
    if HISTORY in code.taken:
        images[scoped_name(HISTORY, scope)] = passes.feedback(target)
    symbols: dict[str, Symbol] = {**images}

    # All this goes after the user's code, so that errors have the user's line numbers.
    ending = [f"alias {scoped_name('Params', scope)} = {params};", *(f"#import {name}" for name in _LIBRARY)]
    ending += [f"const {scoped_name(name, scope)} = {index}u;" for name, index in choices.items() if name in code.taken]
    if code.taken.intersection(_OF_CAMERA):
        view = "product_view" if stage.has_products_projection else "view"
        ending += ["#import post/compose/shader/camera", f"#import post/compose/shader/{view}"]
        symbols |= {**stage.camera(), **({"projection": PROJECTION} if stage.has_products_projection else {})}
    if code.taken.intersection(_OF_HISTORY):
        ending.append("#import post/compose/shader/history")
        symbols["feedback"] = FEEDBACK

    function = scoped_name(ENTRY, scope)
    is_same_size = stage.extent == FULL_SCREEN and passes.optional(stage.color) is not None
    starts_pass = code.gathers or bool(symbols) or not is_same_size or not code.taken.isdisjoint(_READS)
    if starts_pass:
        ending.append(f"#import {READING}")
        symbols |= stage.reading({"source": color, **images})
        load = "textureLoad(image, pixel.texel, 0)" if is_same_size else "read_at_for_shader(image, pixel.uv)"
        first = "" if code.gathers else f"let color = {load}; "
        value = (
            f"{function}(image, pixel, params)"
            if code.gathers
            else f"vec4f({function}(color.rgb, pixel, params), color.a)"
        )
        # Storing a NaN can turn it into the largest half float, which would then stay in the history.
        body = f"{first}return {f'finite({value})' if HISTORY in code.taken else value};"
        function = _FIRST_IN_PASS
        ending.append(f"fn {function}(image: texture_2d<f32>, pixel: Pixel, params: {params}) -> vec4f {{ {body} }}")
    symbols[scope] = Module("\n".join([code.text, *ending]), _authorship(stage, code, offered))
    passes.per_pixel(scope, color, target, gathers=starts_pass, function=function, symbols=symbols)
    stage.deliver(passes, target)


def _authorship(stage: Stage, code: UserCode, offered: Offered) -> Authorship:
    needs_camera, needs_history = 'It needs a camera: ports = { camera = "camera" }.', "It needs history = true."
    return Authorship(
        stage.passes.node_id,
        lines=range(1, code.text.count("\n") + 2),
        names=(*offered.values, *offered.functions, *_DOCUMENTED),
        params=stage.members,
        advice=(
            *((kind, f'It needs a port: ports = {{ {kind} = "{kind}" }}.') for kind in ("depth", "velocity")),
            *((name, needs_camera) for name in _OF_CAMERA),
            *((name, needs_history) for name in (HISTORY, *_OF_HISTORY)),
        ),
    )
