"""The warnings of WGSL that browsers refuse, with Chromium's Tint as the oracle."""

import re
from contextlib import suppress

import pytest
import wgpu

from frameloom.gpu.device import open_device
from frameloom.wgsl.portability.refusals import find_refusals
from frameloom.wgsl.source import Source
from support.random_wgsl import random_shader, shader_with
from support.tint import tint_errors

SAMPLER = "@group(0) @binding(1) var smooth_sampler: sampler;"
FRAGMENT = SAMPLER + "@fragment fn f(@builtin(position) at: vec4f) -> @location(0) vec4f { %s return at; }"

# Words of the warning, code that browsers refuse, and code as like it as can be that they accept.
# Code is statements for `shader_with`, or declarations if it starts with a space or an attribute.
CASES = [
    ("`(n >> 1u) & 1u`", "n = n >> 1u & 1u;", "n = (n >> 1u) & 1u;"),
    ("`n ^ (m >> 3u) ^ (n * 2u)`", "n = n ^ m >> 3u ^ n * 2u;", "n = n ^ m ^ ~n;"),
    ("`(n & 1u) | m`", "n += n & 1u | m;", "let q = &n; *q = *q & *&m;"),
    ("`1u << (n - 1u)`", "list[1u << n - 1u].x = 1.0;", "p = 1u << n == m - 1u;"),
    ("to repeat `<<`", "n = n << 1u << m;", "let r: array<vec2<f32>, (4 >> 1)>= list;"),
    ("`p || (p && x < 1.0)`", "if p || p && x < 1.0 {}", "if x < 1.0 || 2.0 > x || !p {}"),
    ("`(x > 0.0) & (n > 0u)`", "p = x > 0.0 & n > 0u;", "/* x > 0.0 & /* n */ n > 0u */ // n & 1u | m\n"),
    ("`(x < 1.0) == p`", "p = x < 1.0 == p;", "p = all(vec2<bool>((x < 1.0), 2.0 > x));"),
    ("suffix `u`", "var seed = 0x9e3779b9;", "const seed = 0x9e3779b9; n *= seed; x /= seed;"),
    ("suffix `u`", "let r = 1 << 31u;", "n &= 1 << 31u; let r = -2147483648;"),
    ("suffix `u`", "let r = array(1, 3000000000);", "let r = array(1u, 3000000000);"),
    ("suffix `u`", "let r = 0xffffffff >> n;", "n = 0xffffffff >> 4;"),
    ("largest f32", "x = min(x, LARGE);", "x = min(1.0, LARGE) + LARGE * 0.5;"),
    ("largest f32", "x = -3.40282347e+38;", "x = -3.402823466e+38;"),
    ("largest f32", "x = 3.4028235e38f;", "x = 0x1.fffffep127f; n = u32(LARGE);"),
    ("infinite", "x = bitcast<f32>(0x7f800000u);", "let bits = 0x7f800000u; x = bitcast<f32>(bits);"),
    ("infinite", "_ = unpack2x16float(0x7c000000u);", "_ = unpack2x16float(0x7bff0000u);"),
    ("constant 0", "i %= NONE;", "x /= NONE; let NONE = 0; i %= NONE;"),
    ("constant 0", "_ = vec2(pair.n) / vec2(1u, u32(HALF));", "p = false && n / 0u > 1u; x = pair.a / (1 / 2);"),
    ("lower limit", "x = clamp(x, 1.0, HALF);", "x = clamp(x, 0.1 + 1e-10, 0.1) + clamp(1.0, 0.0, x);"),
    (
        "lower limit",
        " fn f(v: vec2f) -> vec2f { return clamp(v, vec2(0, 2), vec2(1)); }",
        " fn clamp(a: f32, b: f32, c: f32) {} fn f() { clamp(0, 2, 1); }",
    ),
    ("edges are equal", "x = smoothstep(HALF, 0.5, x);", "x = smoothstep(1.0, HALF, x);"),
    ("negative constant", "x = pow(-2.0, 2.0);", "x = pow(-2.0, x) + pow(0.0, 2.0);"),
    ("at most 128", "x = ldexp(x, 129);", "x = ldexp(x, 128) + ldexp(1e-50, 200);"),
    ("bits 30 to 37", "n = extractBits(n, 30u, 8u);", "n = insertBits(n, m, 24u, 8u);"),
    ("at most 65504", "x = quantizeToF16(65505.0);", "x = quantizeToF16(65504.0);"),
    ("64-bit", "n = u32(u64(n));", "let u64 = 1; i = u64;"),
    ("64-bit", "let r = 1li;", "i = 0x1f;"),
    ("takes no u32", "n = sign(n);", "i = sign(i);"),
    ("matrix", "let r = -mat2x2f(1, 2, 3, 4);", "let r = -(mat3x3f(v, v, v) * v);"),
    ("`bitcast<vec3u>`", "let r = bitcast<u32>(v);", "n = bitcast<u32>(length(v)) + bitcast<u32>(v[i]);"),
    ("65,535", "var many: array<f32, 256 * 256>;", "var many: array<f32, 65535>;"),
    ("never ends", "loop { switch n { default: { break; } } }", "loop { continuing { break if p; } }"),
    (
        "without a value",
        " fn f(i: i32) -> i32 { switch i { case 1: { break; } default: { return 2; } } }",
        " fn f(i: i32) -> i32 { switch i { case 1: { return 1; break; } default: { return 2; } } }",
    ),
    ("another name", "let q = &n; copy(q, &n);", "copy(&m, &n);"),
    (
        "another name",
        " fn f(a: ptr<private, u32>) { *a = state; } fn g() { f(&state); }",
        " fn f(a: ptr<private, u32>) { *a = 1u; } fn g() { f(&state); }",
    ),
    ("atomicLoad", "n = total + 1u;", "let q = &total; n = atomicLoad(q);"),
    ("atomicStore", "total = 0u;", "tile[0] = 0u;"),
    (
        "uniform control",
        "if thread > 1u { return; } workgroupBarrier();",
        "if thread > 1u { n++; } workgroupBarrier();",
    ),
    ("uniform control", "n = first(thread, m); wait_if(n > 1u);", "n = first(m, thread); wait_if(n > 1u);"),
    (
        "uniform control",
        "loop { workgroupBarrier(); if tile[0] > 1u { break; } }",
        "while workgroupUniformLoad(&tile[0]) > 1u { workgroupBarrier(); }",
    ),
    ("uniform control", "if p { n = thread; } wait_if(n > 1u);", "if p { n = thread; return; } wait_if(n > 1u);"),
    (
        "uniform control",
        "if thread > 1u { n++; } else if p { return; } storageBarrier();",
        "if p { return; } else if thread > 1u { n++; } storageBarrier();",
    ),
    (
        "`textureSampleLevel`",
        FRAGMENT % "if at.x > 1.0 { return textureSample(image, smooth_sampler, at.xy); }",
        FRAGMENT % "if at.x > 1.0 { discard; } _ = dpdx(at);",
    ),
    (
        "-8 to 7",
        FRAGMENT % "_ = textureSample(image, smooth_sampler, at.xy, vec2(8, 0));",
        FRAGMENT % "_ = textureSample(image, smooth_sampler, vec2(8, 0));",
    ),
    ("flat", "@fragment fn f(@location(0) id: u32) {}", "@fragment fn f() -> @location(0) u32 { return 1u; }"),
]


def shader_of(code):
    return shader_with("") + code if code[0] in " @" else shader_with(code)


def warnings_of(text):
    return [each.message for each in find_refusals(Source((("own", text),)), frozenset(["own"]))]


def is_valid_here(text):
    with suppress(wgpu.GPUError):
        return bool(open_device().create_shader_module(code=text))
    return False


def test_each_rule_warns_of_code_that_tint_refuses_and_not_of_its_neighbour(browser, tmp_path):
    errors = iter(tint_errors(browser, tmp_path, [shader_of(code) for _, *codes in CASES for code in codes]))
    for words, refused, accepted in CASES:
        assert is_valid_here(shader_of(refused)) or (
            words == "64-bit" and "shader-int64" not in open_device().features
        ), refused
        assert next(errors), refused
        assert [words in each for each in warnings_of(shader_of(refused))] == [True], refused
        assert (next(errors), warnings_of(shader_of(accepted))) == ([], []), accepted


@pytest.fixture(scope="module")
def random_shaders():
    return [text for text in dict.fromkeys(map(random_shader, range(400))) if is_valid_here(text)]


def test_random_shaders_give_no_false_alarm_and_few_are_missed(browser, tmp_path, random_shaders):
    verdicts = zip(random_shaders, tint_errors(browser, tmp_path, random_shaders), strict=True)
    outcomes = [(text, bool(errors), bool(warnings_of(text))) for text, errors in verdicts]
    assert [text for text, is_refused, is_warned_of in outcomes if is_warned_of and not is_refused] == []
    found = [is_warned_of for _, is_refused, is_warned_of in outcomes if is_refused]
    print(f"{len(outcomes)} shaders, {len(found)} refused by Tint, {sum(found)} of those warned of")
    assert 50 < len(found) < len(outcomes) - 100
    assert sum(found) > 0.85 * len(found)


def test_the_parentheses_that_a_warning_gives_satisfy_tint(browser, tmp_path, random_shaders):
    mended = []
    for text in random_shaders:
        found = [re.match(r"browsers refuse `([^…]*)`: WGSL needs .* Write `(.*)`", each) for each in warnings_of(text)]
        if len(found) == 1 and found[0] and text.count(found[0][1]) == 1:
            mended.append(text.replace(*found[0].groups()))
    assert len(mended) > 5
    assert [errors for errors in tint_errors(browser, tmp_path, mended) if errors] == []
