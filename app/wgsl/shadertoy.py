"""Surrounds a `mainImage` with what Shadertoy gives it: its uniforms, its channels and its bottom-left origin.

A channel is an int rather than a sampler, as naga cannot pass a `sampler2D` to a function. The texture functions are
replaced with ones that take such an int, which also flip y and keep to the viewport of dynamic resolution.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction

from .glsl import ENTRY, GlslCode
from .glsl_workarounds import INITIALISER
from .layout import GLSL_TYPES, Struct

Divisor = int | Fraction

LEAST_CHANNELS = 4  # Shadertoy always has these
MOUSE = "mouse"  # a vec2 parameter of this name, from 0 to 1, stands for the mouse
OF_CAMERA = {
    "view_position": "vec3 view_position(vec2 uv, float metres) "
    "{ return vec3((2.0 * uv - 1.0) * frameloom_half_view(metres), -metres); }",
    "screen_uv": "vec2 screen_uv(vec3 point) { return 0.5 * point.xy / frameloom_half_view(-point.z) + 0.5; }",
    "world_direction": "vec3 world_direction(vec3 direction) { return frameloom_basis() * direction; }",
    "world_position": "vec3 world_position(vec3 point) "
    "{ return u_camera_origin + u_camera_position + frameloom_basis() * point; }",
    "camera_exposure": "float camera_exposure() { return u_exposure_scale; }",
}

_CAMERA = """\
vec2 frameloom_half_view(float metres) { return u_camera_half_extent * (u_camera_orthographic != 0u ? 1.0 : metres); }
mat3 frameloom_basis() { return mat3(u_camera_right, u_camera_up, u_camera_back); }"""

_CHANNELS = """\
layout(location = 0) out vec4 frameloom_result;
vec2 frameloom_size;
vec4 frameloom_coord;
vec4 frameloom_color;
ivec2 frameloom_textureSize(int channel, int level) {{ {sizes} return ivec2(frameloom_size); }}
vec4 frameloom_clamped(int channel, ivec2 texel) {{
    ivec2 size = frameloom_textureSize(channel, 0);
    ivec2 at = clamp(ivec2(texel.x, size.y - 1 - texel.y), ivec2(0), size - 1);
    {fetches}
    return vec4(0.0, 0.0, 0.0, 1.0);
}}
vec4 frameloom_texelFetch(int channel, ivec2 texel, int level) {{
    bool is_inside = all(equal(texel, clamp(texel, ivec2(0), frameloom_textureSize(channel, 0) - 1)));
    return is_inside ? frameloom_clamped(channel, texel) : vec4(0.0);
}}
vec4 frameloom_by_fetches(int channel, vec2 position) {{
    vec2 at = round(256.0 * (position - 0.5)) / 256.0;
    ivec2 low = ivec2(at), high = ivec2(ceil(at));
    vec4 a = frameloom_clamped(channel, low), b = frameloom_clamped(channel, ivec2(high.x, low.y));
    vec4 c = frameloom_clamped(channel, ivec2(low.x, high.y)), d = frameloom_clamped(channel, high);
    return mix(mix(a, b, fract(at.x)), mix(c, d, fract(at.x)), fract(at.y));
}}
vec4 frameloom_texture(int channel, vec2 uv) {{
    vec2 size = vec2(frameloom_textureSize(channel, 0));
    vec2 position = clamp(uv * size, vec2(0.5), size - 0.5);
    vec2 flipped = vec2(position.x, size.y - position.y);
    {samples}
    return vec4(0.0, 0.0, 0.0, 1.0);
}}"""

_COMPATIBILITY = """\
vec4 frameloom_texture(int channel, vec2 uv, float level) { return frameloom_texture(channel, uv); }
vec4 frameloom_textureGrad(int channel, vec2 uv, vec2 dx, vec2 dy) { return frameloom_texture(channel, uv); }
mat2 frameloom_mat2(vec4 v) { return mat2(v.xy, v.zw); }
mat2 frameloom_mat2(float v) { return mat2(v); }
mat2 frameloom_mat2(mat2 m) { return m; }
mat2 frameloom_mat2(mat3 m) { return mat2(m[0].xy, m[1].xy); }
mat2 frameloom_mat2(float a, float b, float c, float d) { return mat2(a, b, c, d); }"""
_MODF = "{0} frameloom_modf({0} value, out {0} whole) {{ whole = trunc(value); return value - whole; }}"
_MACROS = {"dFdy(value)": "(-dFdy(value))", "HW_PERFORMANCE": "1"}
_START = """\
void frameloom_start() {{
    frameloom_size = vec2({size});
    frameloom_coord = vec4(gl_FragCoord.x, frameloom_size.y - gl_FragCoord.y, 0.5, 1.0);
    {assignments}
}}"""
# It follows the user's macros, and so uses no name that they might have taken.
_MAIN = """\
void main() {{
    frameloom_start();
    {initialisers}
    {entry}(frameloom_color, frameloom_coord.xy);
    frameloom_result = frameloom_color;
}}"""


@dataclass(frozen=True)
class Channel:
    """One of the images that the code may read, as `iChannelN` or by its name."""

    name: str  # "" for the colour input
    binding: str  # the name of its texture; "" if the code never reads it
    viewport_divisor: Divisor  # as a `Texture`'s
    is_filterable: bool = True


@dataclass(frozen=True)
class Setting:
    """What a node offers its GLSL. The blocks `params`, `target`, `viewport` and `feedback` must be offered with it."""

    channels: tuple[Channel, ...]
    divisor: Divisor  # the screen's size over the size at which the code runs
    params: Struct
    switches: frozenset[str]  # the parameters that are true or false
    constants: Mapping[str, int]
    has_history: bool
    has_camera: bool


def program(code: GlslCode, setting: Setting) -> tuple[str, range]:
    """Returns a whole fragment shader less its bindings, and the lines of it that are the user's."""
    wanted = code.words - code.declared
    parts = [_channel_functions(setting), _COMPATIBILITY]
    variables = {name: each for name, each in _variables(setting, code.words).items() if name in wanted}
    parts += [f"const int {name} = {index};" for name, index in _constants(setting).items() if name in wanted]
    parts += [f"{type_name} {name};" for name, (type_name, _) in variables.items()]
    assignments = " ".join(f"{name} = {value};" for name, (_, value) in variables.items())
    parts.append(_START.format(size=_divided("u_target_size", setting.divisor), assignments=assignments))
    # An `#if` may remove an initialiser. Its call then goes to this overload, which does nothing.
    initialisers = re.findall(rf"{INITIALISER}\d+", code.text)
    parts += [f"void {name}(float unused) {{}}" for name in initialisers]
    parts += [_MODF.format(type_name) for type_name in ("float", "vec2", "vec3", "vec4") if "modf" in wanted]
    if setting.has_camera:
        parts += [_CAMERA, *(text for name, text in OF_CAMERA.items() if name in wanted)]
    parts += [f"#define {name} {value}" for name, value in _MACROS.items() if name.partition("(")[0] in code.words]
    prelude = "\n".join(parts)
    first = prelude.count("\n") + 2
    main = _MAIN.format(initialisers=" ".join(f"{name}(0);" for name in initialisers), entry=ENTRY)
    return f"{prelude}\n{code.text}\n{main}\n", range(first, first + code.text.count("\n") + 1)


def names_in(setting: Setting) -> tuple[str, ...]:
    """The names that a node offers its GLSL."""
    return *_variables(setting, ()), *_constants(setting), "texture", "texelFetch", "textureSize"


def _divided(size: str, divisor: Divisor) -> str:
    return f"({size} * {divisor.denominator}u + {divisor.numerator - 1}u) / {divisor.numerator}u"


def _channel_functions(setting: Setting) -> str:
    sizes, fetches, samples = [], [], []
    for index, channel in enumerate(setting.channels):
        if not channel.binding:
            continue
        combined, case = f"sampler2D({channel.binding}, linear_clamp)", f"if (channel == {index}) return"
        whole = f"textureSize({combined}, 0)"
        size = _divided("u_viewport_size", channel.viewport_divisor) if channel.viewport_divisor else whole
        sizes.append(f"{case} ivec2({size});")
        fetches.append(f"{case} texelFetch({combined}, at, 0);")
        sampled = f"textureLod({combined}, flipped / vec2({whole}), 0.0)"
        samples.append(f"{case} {sampled if channel.is_filterable else 'frameloom_by_fetches(channel, position)'};")
    return _CHANNELS.format(sizes=" ".join(sizes), fetches=" ".join(fetches), samples=" ".join(samples))


def _constants(setting: Setting) -> dict[str, int]:
    """The index of each channel under both its names, and that of each word of a choice."""
    numbered = {f"iChannel{index}": index for index in range(max(len(setting.channels), LEAST_CHANNELS))}
    named = {channel.name: index for index, channel in enumerate(setting.channels) if channel.name}
    return {**numbered, **setting.constants, **named}


def _variables(setting: Setting, words: Collection[str]) -> dict[str, tuple[str, str]]:
    """The type and the value of each global variable, by name. `params` has those of its members that are `words`."""
    count = max(len(setting.channels), LEAST_CHANNELS)
    elapsed = "(u_feedback_step == 0u ? 1.0 / 60.0 : u_feedback_elapsed)" if setting.has_history else "(1.0 / 60.0)"
    has_mouse = setting.params.fields.get(MOUSE) == "vec2f"
    sizes = ", ".join(f"vec3(vec2(frameloom_textureSize({index}, 0)), 1.0)" for index in range(count))
    values = {
        "iResolution": ("vec3", "vec3(frameloom_size, 1.0)"),
        "iTime": ("float", "u_params_time"),
        "iGlobalTime": ("float", "u_params_time"),
        "iTimeDelta": ("float", elapsed),
        "iFrameRate": ("float", f"1.0 / {elapsed}"),
        # Feedback code starts afresh where iFrame is 0, so there it must count from the cut.
        "iFrame": ("int", "int(u_feedback_step)" if setting.has_history else "int(u_params_frame)"),
        "iMouse": ("vec4", f"(u_params_{MOUSE} * frameloom_size).xyxy" if has_mouse else "vec4(0.0)"),
        "iDate": ("vec4", "vec4(2000.0, 0.0, 1.0, u_params_time)"),
        "iSampleRate": ("float", "44100.0"),
        "iChannelTime": (f"float[{count}]", f"float[{count}]({', '.join(['u_params_time'] * count)})"),
        "iChannelResolution": (f"vec3[{count}]", f"vec3[{count}]({sizes})"),
    }
    members = {}
    for name, wgsl_type in setting.params.fields.items():
        is_int = wgsl_type == "u32" and name not in ("frame", "seed")
        type_name = "bool" if name in setting.switches else "int" if is_int else GLSL_TYPES[wgsl_type]
        members[name] = type_name, f"{type_name}(u_params_{name})"
    del members["enabled"]
    named = {name: member for name, member in members.items() if name in words or name == "time"}
    struct = " ".join(f"{type_name} {name};" for name, (type_name, _) in named.items())
    made = ", ".join(value for _, value in named.values())
    params = f"struct frameloom_Params {{ {struct} }}; frameloom_Params", f"frameloom_Params({made})"
    hidden = _constants(setting)  # a port hides a parameter of the same name, which is then only in `params`
    return {name: member for name, member in members.items() if name not in hidden} | values | {"params": params}
