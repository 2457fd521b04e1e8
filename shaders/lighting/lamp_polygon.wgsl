// Integrates a reflection lobe over a rectangular light, with no table.
//
// The integral of the cosine over a polygon is a sum over its edges (Lambert 1760). Linearly transformed cosines (Heitz
// et al. 2016) fit other lobes to that. GGX needs no fit if it is taken among microfacet normals instead of directions:
// stretched by 1 / alpha, its visible normals are exactly a cosine lobe about the stretched view (Heitz 2018, "Sampling
// the GGX Distribution of Visible Normals"). The light's edges are curves there, so each becomes a few segments.
#import lighting/punctual
#import lib/brdf

const EDGE_SEGMENTS = 4;
const LEAST_HALF_ANGLE = 3e-4;  // in radians; the edges of a smaller light would cancel to rounding noise

// An area light, relative to the point that it shines on and in units of its distance.
struct Rectangle {
    center: vec3f,
    right: vec3f,  // half its width
    up: vec3f,  // half its height
    luminance: vec3f,  // in cd/m²; 0 from behind
}

fn rectangle_from(lamp: Lamp, position: vec3f) -> Rectangle {
    let offset = lamp.position - position;
    let squared = max(dot(offset, offset), 1e-18);
    let half_size = clamp(lamp.half_size * inverseSqrt(squared), vec2f(LEAST_HALF_ANGLE), vec2f(1e5));
    let share = f32(dot(offset, lamp.direction) < 0.0) * range_window(squared, lamp.range);
    let area = 4.0 * max(half_size.x * half_size.y * squared, lamp.half_size.x * lamp.half_size.y);
    let up = cross(lamp.right, lamp.direction);
    return Rectangle(offset * inverseSqrt(squared), half_size.x * lamp.right, half_size.y * up, lamp.intensity * (share / area));
}

// One edge's term of a polygon's vector form factor: its normal, times the angle between its unit ends, over 2π. The
// polynomial is a least-squares fit of x / sin x, for half that angle, to within 0.04%.
fn edge_term(start: vec3f, end: vec3f) -> vec3f {
    let cosine = max(0.5 * length(start + end), 1e-7);
    let t = 1.0 - cosine;
    let ratio = 1.0 + t * (1.0 / 3.0 + t * (0.14562 + t * (0.00521 + t * 0.08609)));
    return cross(start, end - start) * (ratio / (2.0 * PI * cosine));
}

// The stretched microfacet normal that reflects `v` along `toward`, which may have any length.
fn stretched_facet(toward: vec3f, v: vec3f, alpha: vec2f) -> vec3f {
    return unit_or((toward + length(toward) * v) * vec3f(1.0 / alpha, 1.0), vec3f(0.0, 0.0, 1.0));
}

// `edge_term` among stretched microfacet normals. One joint between segments is where the edge comes nearest to the
// mirror direction, which puts it exactly in place in a sharp reflection.
fn curved_edge_term(start: vec3f, end: vec3f, v: vec3f, alpha: vec2f) -> vec3f {
    let cosines = vec3f(-v.xy, v.z) * mat2x3f(start, end);
    let weights = cosines - dot(start, end) * cosines.yx;
    let total = weights.x + weights.y;
    let margin = min(alpha.x + alpha.y, 0.5);
    let nearest = clamp(select(f32(cosines.y > cosines.x), weights.y / total, total > 1e-12), margin, 1.0 - margin);
    let joints = vec4f(0.6 * nearest, nearest, 0.4 + 0.6 * nearest, 1.0);
    var sum = vec3f(0.0);
    var last = stretched_facet(start, v, alpha);
    for (var segment = 0; segment < EDGE_SEGMENTS; segment++) {
        let next = stretched_facet(select(mix(start, end, joints[segment]), end, segment == EDGE_SEGMENTS - 1), v, alpha);
        sum += edge_term(last, next);
        last = next;
    }
    return sum;
}

// The vector form factor of the part of a rectangle that is above the horizon of `frame`, in that frame. It is taken
// among directions if `alpha` is 0, and otherwise among the stretched microfacet normals that reflect `v` to them.
fn vector_form_factor(light: Rectangle, frame: mat3x3f, v: vec3f, alpha: vec2f) -> vec3f {
    let center = light.center * frame;
    var corner = (light.right + light.up) * frame;
    var next_corner = (light.up - light.right) * frame;
    var sets = vec3f(0.0);  // where the outline goes beneath the horizon
    var rises = vec3f(0.0);
    var sum = vec3f(0.0);
    for (var edge = 0; edge < 5; edge++) {
        var start = center + corner;
        var end = center + next_corner;
        let opposite = -corner;
        corner = next_corner;
        next_corner = opposite;
        if edge == 4 {  // the horizon closes a clipped outline
            if all(sets == rises) { break; }
            start = sets;
            end = rises;
        } else if start.z <= 0.0 && end.z <= 0.0 {
            continue;
        } else if start.z <= 0.0 {
            rises = mix(start, end, start.z / (start.z - end.z));
            start = rises;
        } else if end.z <= 0.0 {
            sets = mix(start, end, start.z / (start.z - end.z));
            end = sets;
        }
        start = unit_or(start, vec3f(1.0, 0.0, 0.0));
        end = unit_or(end, vec3f(1.0, 0.0, 0.0));
        if alpha.x == 0.0 { sum += edge_term(start, end); } else { sum += curved_edge_term(start, end, v, alpha); }
    }
    return sum;
}

// The light from a rectangle on a matt surface with the normal `n`, ignoring shadows. Its direction is the mean one.
fn arrival_on(light: Rectangle, n: vec3f) -> Arrival {
    let frame = frame_around(n);
    let found = vector_form_factor(light, frame, vec3f(0.0), vec2f(0.0));
    return Arrival(unit_or(frame * found * sign(found.z), light.center), PI * abs(found.z) * light.luminance);
}

// The share of a rectangle's luminance that a GGX lobe reflects toward `view`, as f0 * x + y. `frame` holds the lobe's
// tangent, bitangent and normal, and `albedos` its DFG terms.
fn glossy_terms(light: Rectangle, frame: mat3x3f, view: vec3f, alpha: vec2f, albedos: vec2f) -> vec2f {
    let seen = view * frame;
    let v = normalize(vec3f(seen.xy, max(abs(seen.z), 1e-3)));
    let stretch = vec3f(alpha, 1.0);
    let found = vector_form_factor(light, frame, v, alpha);
    let facing = dot(found, v * stretch);
    let length_v = length(v * stretch);
    let share = 2.0 * abs(facing) / (v.z + length_v);  // of the visible normals, those that reflect the light

    // Fresnel and shadowing vary slowly, so they are taken at the mean normal. That is exact for a small light.
    let h = unit_or(found * stretch * sign(facing), vec3f(0.0, 0.0, 1.0));
    let l = reflect(-v, h);
    let rise = max(l.z, 1e-6);
    let unshadowed = rise * (v.z + length_v) / (rise * length_v + v.z * length(l * stretch));  // G2 / G1
    let fresnel = fresnel_weight(dot(v, h));
    // The DFG terms are exact for a light that fills the lobe, of which about `above` clears the horizon.
    let above = 1.0 / (1.0 + alpha.x * alpha.y * v.z);
    let filled = saturate(share / above);
    return mix(share * unshadowed * vec2f(1.0 - fresnel, fresnel), filled * albedos, filled * filled);
}
