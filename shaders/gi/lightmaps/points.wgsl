// The points on surfaces that a bake of lightmaps traces from, and their rays. Each texel has POINTS of them.
//
// Python provides `u.round` and `sites`, which has two rows for each point: its position with a number that is its
// texel's alone, and the octahedral encodings of its vertex normal and its triangle's normal.
#import gi/tracer/random
#import lib/vectors

const POINTS = 4u;
const THREADS = 64u;  // in a workgroup of the bake's passes
const SPIRAL_STEP = 0.618034;  // the golden angle, in turns

struct TexelPoint {
    position: vec3f,  // just off the surface
    normal: vec3f,
    face: vec3f,
}

fn texel_point(index: u32) -> TexelPoint {
    let normals = sites[2u * index + 1u];
    return TexelPoint(sites[2u * index].xyz, oct_decode(normals.xy), oct_decode(normals.zw));
}

// One of `count` cosine-weighted directions about +Z, on a Fibonacci spiral that is rotated by `turn`.
fn spiral_direction(index: u32, count: u32, turn: f32) -> vec3f {
    let share = (f32(index) + random_float()) / f32(count);
    let angle = 2.0 * PI * fract(SPIRAL_STEP * f32(index) + turn);
    return vec3f(sqrt(share) * vec2f(cos(angle), sin(angle)), sqrt(saturate(1.0 - share)));
}

// A direction about a point's normal, in world space. One that would enter the triangle is mirrored out of it.
fn leaving(point: TexelPoint, local: vec3f) -> vec3f {
    let direction = frame_around(point.normal) * local;
    return direction - 2.0 * min(dot(direction, point.face), 0.0) * point.face;
}
