"""Writes random WGSL that is well typed, and that is often on the edge of what browsers accept."""

import random

PRELUDE = """\
@group(0) @binding(0) var image: texture_2d<f32>;
struct Pair { a: f32, n: u32 }
const NONE = 0;
const HALF: f32 = 0.5;
const LARGE = 3.4028235e38;
var<workgroup> tile: array<u32, 4>;
var<workgroup> total: atomic<u32>;
var<private> state: u32;
fn copy(a: ptr<function, u32>, b: ptr<function, u32>) { *a = *b; }
fn reset(a: ptr<function, u32>) { *a = 0u; }
fn wait_if(wanted: bool) { if wanted { workgroupBarrier(); } }
fn first(a: u32, b: u32) -> u32 { return a; }
"""
_ENTRY = """\
@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {{
    var n = group.x; var m = group.y; var i = i32(n); var x = f32(n); var p = n > m; let v = vec3f(x);
    let pair = Pair(x, n); var list = array<vec2<f32>, 2>();
{}
}}"""

# Each {kind} stands for an expression of that kind.
_LEAVES = {
    "u": ["n", "m", "n", "m", "thread", "1u", "2u", "0u", "31u", "3", "0x9e3779b9u", "pair.n", "group.z", "state"],
    "i": ["i", "i", "i", "1", "2i", "-3", "NONE", "0x7fffffff", "7"],
    "f": ["x", "x", "x", "0.0", "1.0", "-2.", ".5", "2f", "1e-3", "HALF", "v.y", "pair.a", "list[1].x", "2"],
    "b": ["p", "p", "true", "false"],
    "v": ["v", "v", "vec3(1.0)", "vec3f()", "vec3<f32>(0.0, 1.0, 0.5)", "v.zyx"],
}
_FORMS = {
    "u": [
        *(f"{{u}} {operator} {{u}}" for operator in "+-*/%&|^"),
        *(f"({{u}} {operator} {{u}})" for operator in "+-*/%&|^"),
        *("{u} << 1u", "{u} >> {u}", "({u} >> 3u)", "~({u})", "u32({f})", "u32({i})", "first({u}, {u})", "tile[n]"),
        *("clamp({u}, {u}, {u})", "select({u}, {u}, {b})", "extractBits(n, {u}, {u})", "bitcast<u32>({f})"),
        *("atomicLoad(&total)", "workgroupUniformLoad(&tile[0])", "min({u}, /* a < b /* && */ */ {u})"),
    ],
    "i": [
        *(f"({{i}} {operator} {{i}})" for operator in "+-*/%&"),
        *(
            "{i} * {i}",
            "{i} & {i}",
            "({i} << {u})",
            "-({i})",
            "i32({f})",
            "sign({i})",
            "clamp({i}, {i}, {i})",
            "abs({i})",
        ),
    ],
    "f": [
        *(f"{{f}} {operator} {{f}}" for operator in "+-*/%"),
        *(
            "({f})",
            "-({f})",
            "f32({u})",
            "clamp({f}, {f}, {f})",
            "smoothstep({f}, {f}, {f})",
            "pow({f}, {f})",
            "sin({f})",
        ),
        *("min({f}, LARGE)", "LARGE * 0.5", "max({f}, -3.402823e38)", "bitcast<f32>({u})", "dot({v}, {v})", "({v}).x"),
        *("select({f}, {f}, {b})", "ldexp({f}, {i})", "sqrt({f})", "textureLoad(image, vec2({u}), 0).r"),
    ],
    "b": [
        *("{b} && {b}", "{b} || {b}", "({b} && {b})", "({b} || {b})", "{b} & {b}", "({b}) == ({b})", "!({b})"),
        *("{f} < {f}", "{f} > {f}", "({u}) == {u}", "({u}) >= ({u})", "{i} != {i}", "any({v} <= {v})", "({f} < {f})"),
    ],
    "v": ["{v} * {f}", "{v} + {v}", "vec3({f}, {f}, {f})", "clamp({v}, {v}, {v})", "smoothstep({v}, {v}, {v})"],
}
_SIMPLE = [
    *("n = {u};", "m = {u};", "n = thread;", "n = 1u;", "m += {u};", "n /= {u};", "i %= {i};", "x = {f};", "x /= {f};"),
    *("p = {b};", "_ = {v};", "{{ let k = {i}; }}", "{{ const k = {i}; i += k; }}", "{{ let n = 0u; m /= n; }}"),
    *("copy(&n, &m);", "reset(&n);", "{{ let q = &n; *q = {u}; }}", "{{ let q = &m; copy(&n, q); }} // n & 1u | m\n"),
]
_COLLECTIVE = [
    *("workgroupBarrier();", "workgroupBarrier();", "wait_if(n > 1u);", "wait_if(m > 1u);", "n = thread;", "m = n;"),
    *("n = 1u;", "m = group.x;", "m++;", "reset(&n);", "copy(&m, &n);", "p = n > 2u;", "n = first(m, thread);"),
    *("p = p && workgroupUniformLoad(&tile[0]) > 0u;", "list[n].x = 1.0;", "m = u32(list[0].x);", "m = tile[0];"),
]
_CONDITIONS = ["n > 1u", "m > 1u", "p", "group.x > 1u", "group.y > 1u", "thread > 1u"]
_COMPOUND = [
    *("if {c} {{ {s} }}", "if {c} {{ {s} }} else {{ {s} }}", "if {c} {{ {s} }} else if {c} {{ {s} }}", "{{ {s} }}"),
    *("switch n {{ case 1u: {{ {l} }} default: {{ {l} }} }}", "for (var k = 0u; k < m; k++) {{ {l} }}"),
    *("while {c} {{ {l} }}", "loop {{ {l} }}", "loop {{ {l} continuing {{ m++; break if {c}; }} }}"),
    "for (; ; wait_if(true)) {{ {l} if {c} {{ break; }} }}",
]


class _Writer:
    """Fills the fields of a form with random code, which nests no deeper than `depth`."""

    def __init__(self, rng, depth, jumps=()):
        self.rng, self.depth, self.jumps = rng, depth, jumps

    def __getitem__(self, kind):
        rng, inner = self.rng, _Writer(self.rng, self.depth - 1, self.jumps)
        if kind == "c":
            return rng.choice(_CONDITIONS)
        if kind in _LEAVES:
            is_leaf = self.depth <= 0 or rng.random() < 0.25
            return rng.choice((_LEAVES if is_leaf else _FORMS)[kind]).format_map(inner)
        inner.jumps = ("break;", "continue;") if kind == "l" else self.jumps
        forms = [_COMPOUND if self.depth > 0 and rng.random() < 0.4 else _COLLECTIVE for _ in range(rng.randint(1, 3))]
        last = rng.choice([*inner.jumps, "return;", "", "", "", ""]) if self.depth < 3 else ""
        return " ".join([*(rng.choice(each).format_map(inner) for each in forms), last])


def shader_with(statements):
    return PRELUDE + _ENTRY.format(statements)


def random_shader(seed):
    """An odd seed gives a statement with a deep expression, and an even one control flow with barriers."""
    rng = random.Random(seed)
    return shader_with(rng.choice(_SIMPLE).format_map(_Writer(rng, 3)) if seed % 2 else _Writer(rng, 3)["s"])
