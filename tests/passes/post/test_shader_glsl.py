"""Shadertoy-style GLSL in a shader node. shadertoys/ has programs in the styles that people write there."""

from pathlib import Path
from random import Random

import numpy as np
import pytest

import frameloom
from frameloom import FrameloomWarning, PresetError
from frameloom.cli.main import main
from frameloom.export.preset import export_preset
from support.graphs import chain, chain_text, difference, draw, feed, parse
from support.shaders import EXAMPLES, main_image

PROGRAMS = Path(__file__).with_name("shadertoys")
BLACK = np.zeros((36, 64, 3), np.uint8)


def shown(values, plate=BLACK, **options):
    """The picture from 0 to 1, with row 0 at the bottom as in the code."""
    return draw(chain({"type": "shader", **values}), plate, **options)[::-1, :, :3] / 255


def program(name):
    return {"path": str(PROGRAMS / name)}


def test_coordinates_start_at_the_bottom_left_and_colours_are_shown_as_written():
    code = main_image("c = vec4(p / iResolution.xy, .5 * dFdy(gl_FragCoord.y) * iTime, 0.);")
    picture = draw(chain({"type": "shader", "code": code}), BLACK, time=0.5)[::-1]
    x, y = np.meshgrid((np.arange(64) + 0.5) / 64, (np.arange(36) + 0.5) / 36)
    assert difference(picture, 255 * np.dstack([x, y, 0 * x + 0.25, 0 * x + 1])).max() <= 1


def test_a_ray_marcher_draws_its_sphere_at_the_size_that_geometry_gives():
    picture = shown(program("ray_marcher.glsl"), time=1)
    radius = 18 * 2 * np.tan(np.arcsin(1 / 3))  # in pixels, for a unit sphere 3 away at a focal length of 2
    assert (picture[..., 0] > 0.2).sum() == pytest.approx(np.pi * radius**2, rel=0.03)
    assert (picture[-1, 0].argmax(), picture[0, 0].argmax()) == (2, 1)  # the sky above, and the floor below
    assert picture[25, 39, 0] > picture[11, 25, 0] + 0.2  # lit from the upper right


def test_fbm_matches_the_same_sum_in_numpy():
    def hashed(x, y):
        x, y = (np.uint32(each + 1000) for each in (x, y))
        return ((x * np.uint32(1597334673) ^ y * np.uint32(3812015801)) * np.uint32(1597334673) >> 8) / 2**24

    place, expected = 3 * (np.indices((36, 64))[::-1] + 0.5) / 36 + 2, 0
    for gain in (0.5, 0.25, 0.125, 0.0625):
        (x, y), (s, t) = np.floor(place), (place % 1) ** 2 * (3 - 2 * (place % 1))
        rows = [(1 - s) * hashed(x, y + up) + s * hashed(x + 1, y + up) for up in (0, 1)]
        expected += gain * ((1 - t) * rows[0] + t * rows[1])
        place = np.tensordot([[1.6, -1.2], [1.2, 1.6]], place, 1)
    assert shown(program("fbm.frag"), time=2)[..., 0] == pytest.approx(expected, abs=1 / 255)


def test_a_filter_works_on_encoded_colour_as_on_shadertoy(photo):
    def neighbours(mode):
        padded = np.pad(photo[::-1, :, :3] / 255, ((1, 1), (1, 1), (0, 0)), mode=mode)
        return np.array([[padded[y : y + 36, x : x + 64] for x in range(3)] for y in range(3)])

    around, fetched = neighbours("edge"), neighbours("constant")  # in WebGL 2, a fetch outside the picture is 0
    sobel = np.tensordot([1, 2, 1], fetched[2] - fetched[0], 1) @ [0.299, 0.587, 0.114]
    picture = shown(program("filter.glsl"), photo[..., :3])
    assert picture[:, :32, 0] == pytest.approx(0.5 + sobel[:, :32] / 8, abs=1 / 255)
    assert picture[:, 32:] == pytest.approx(around.mean(axis=(0, 1))[:, 32:], abs=1 / 255)


def test_a_glider_moves_one_cell_diagonally_in_four_frames_of_feedback():
    renderer = frameloom.Renderer(chain({"type": "shader", "history": True, **program("life.glsl")}), plate=BLACK)
    cells = []
    for number in range(5):
        renderer.submit(time=7 + number / 60)
        cells.append(renderer.read()[::-1, :, 0] > 128)
    assert cells[0].sum() == 5
    assert np.array_equal(cells[4], np.roll(cells[0], (1, 1), axis=(0, 1)))


def test_parameters_and_ports_reach_the_code_under_their_names():
    declared = {
        "gain": 0.5,
        "on": True,
        "count": {"type": "int", "default": 3},
        "tint": [0.25, 0, 0],
        "mouse": [0.25, 1],
    }
    code = main_image(
        "c.r = on && mode == MODE_B ? gain * params.tint.r * float(count) : 0.;"
        "c.g = iMouse.x / iResolution.x + float(iFrame) / 240.;"
        "c.b = (texture(far, p / iResolution.xy).r + texelFetch(iChannel1, ivec2(p), 0).r) / 100.;"
    )
    values = {"code": code, "parameters": declared | {"mode": {"choices": ["a", "b"]}}, "mode": "b"}
    values |= {"ports": {"far": "depth"}, "inputs": {"far": "input.depth"}}
    depth = np.float32(np.indices((36, 64))[0])
    expected = np.dstack([0 * depth + 0.375, 0 * depth + 0.5, depth[::-1] / 50])
    assert shown(values, feeds=feed("depth", depth), time=1) == pytest.approx(expected, abs=1 / 255)


def test_what_webgl_allows_and_naga_gets_wrong_has_webgls_result():
    code = """
        #define V 1
        #if V == 0
        float start = 9.;
        #else
        float start = iTime / 4., unused, pair[2] = float[2](0., iTime);
        #endif
        const vec2 HALF = mix(vec2(0), vec2(1), .5), QUARTER = HALF * HALF;
        struct Ray { vec2 at; };
        void bump(float by, inout float x) { if (by < 0.) return; x += by; }
    """
    code += main_image("""
        for (int i = 0; i < 3; i++) for (float j; j < 2.; j++) c.r += .125;
        Ray ray = Ray(vec2(start, 0));
        if (p.x > 0.) bump(QUARTER.x, ray.at.x), bump(-1., ray.at.x); else discard;
        c.g = ray.at.x * pair[1];
        c.b = mod(-.25, 1.) * vec3(p.x > 0.).z;
    """)
    assert shown({"code": code}, time=1)[0, 0] == pytest.approx([0.75, 0.5, 0.75], abs=1 / 255)


def test_the_right_side_of_and_and_or_runs_only_if_it_is_needed():
    """Each row tests one expression, and each column one set of inputs. Python evaluates the same expressions."""
    random = Random(4)

    def expression(depth):
        if depth == 0:
            return random.choice(["{}", "t({})", "T({})"]).format(random.choice("xyz"))
        joined = random.choice([" && ", "||", "&&\n"]).join(expression(random.randrange(depth)) for _ in range(2))
        return random.choice(["{}", "{}", "({})"]).format(joined)

    def in_python(text, column):
        calls, inputs = [], {name: bool(column >> bit & 1) for bit, name in enumerate("xyz")}

        def counted(value):
            calls.append(value)
            return value

        text = text.replace("&&", " and ").replace("||", " or ").replace("\n", "")
        return 255 * eval(text, {"t": counted, "T": counted, **inputs}), len(calls)

    texts = [expression(3) for _ in range(36)]
    code = "float n = 0.; bool t(bool v) { n++; return v; }\n#define T(v) (n += 1., v)\n#define GO x && i++ < 3.\n"
    rows = "".join(f"if (int(p.y) == {row}) r = {text};\n" for row, text in enumerate(texts))
    code += main_image(f"""
        int k = int(p.x); bool r, x = (k & 1) > 0, y = (k & 2) > 0, z = (k & 4) > 0;
        {rows}
        float i = 0.;
        for (; GO;);
        if (x) y || (i += 10.) > 0.;
        c = vec4(r, n / 255., i / 255., 1);
    """)
    picture = 255 * shown({"code": code})[:, :8]
    assert picture[..., :2] == pytest.approx(np.array([[in_python(each, k) for k in range(8)] for each in texts]))
    assert picture[0, :4, 2] == pytest.approx([0, 14, 0, 4])


def test_arrays_and_prototypes_may_leave_out_sizes_and_names_and_a_fetch_outside_is_zero():
    code = """
        const float K[] = float[](.25, min(.5, 1.));
        ivec2[] steps = ivec2[](ivec2(-5, 1), ivec2(0), ivec2(64, 0));
        float halved(in float, vec2);
    """
    code += main_image("""
        float own[] = float[](.25, .75);
        c.r = K[K.length() - 1] + halved(own[0], p);
        for (int i = 0; i < steps.length(); i++) c.g += .75 * texelFetch(iChannel0, steps[i], 0).g;
    """)
    code += "float halved(in float x, vec2 unused) { return x / 2.; }"
    assert shown({"code": code}, BLACK + 255)[0, 0] == pytest.approx([0.625, 0.75, 0], abs=1 / 255)


def test_alpha_passes_through_and_a_missing_channel_is_black_with_a_warning(photo):
    code = main_image("c = vec4(texture(iChannel0, p / iResolution.xy).rgb + texture(iChannel3, p).rgb, 0.);")
    with pytest.warns(FrameloomWarning, match="iChannel3, so the code reads it as black"):
        assert difference(draw(chain({"type": "shader", "code": code}), photo), photo).max() <= 1


def test_the_example_moves_each_pixel_along_its_ring():
    ramp = np.tile(np.arange(64, dtype=np.uint8) * 4, (36, 1))
    picture = frameloom.render(EXAMPLES / "glsl_ripples.toml", plate=ramp, set={"ripples.height": 0.05})
    x, y = np.meshgrid(np.arange(64) - 31.5, np.arange(36) - 17.5)
    reach = np.hypot(x, y) / 36
    moved = x + 31.5 + 0.05 * np.sin(2 * np.pi * 8 * reach) * np.exp(-2 * reach) * x / reach
    assert difference(picture[..., 0], 4 * np.clip(moved, 0, 63)).max() <= 1


def test_code_that_crashes_the_compiler_is_a_fault_and_the_next_shader_still_compiles():
    bomb = "#define A(x) x+x+x+x+x+x+x+x\n" + main_image("c.x = A(A(A(A(A(A(p.x))))));")
    with pytest.raises(PresetError, match=r"nodes\.shader\.code: the GLSL compiler crashed"):
        shown({"code": bomb})
    assert shown({"code": main_image("c = vec4(1);")}).min() == 1


def test_an_export_of_wgsl_refuses_glsl_by_name_and_a_preset_embeds_it(tmp_path, capsys):
    (path := tmp_path / "a.toml").write_text(chain_text({"type": "shader", "id": "toy", **program("fbm.frag")}))
    assert main(["export", str(path), "-o", str(tmp_path / "out"), "--size", "64x36"]) == 2
    assert "nodes.toy.code: this shader is GLSL, which an export of WGSL cannot hold" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
    embedded = parse(export_preset(frameloom.load(path)))
    assert np.array_equal(draw(embedded, BLACK), draw(frameloom.load(path), BLACK))
