// The grid of cells that trace indirect light in real time, and what their textures hold. In each frame a cell stands for
// one pixel of its square, whose side is `u.grid.divisor`. Directions are in view space.
#import lib/color
#import lib/packing
#import lib/vectors
#import scene/view
#import gi/traced/lobe

const PLANE_TOLERANCE = 0.75;  // how far, in cells, a neighbour may lie from a surface's plane and still share its light

// The surface at a pixel, as far as it decides whether two pixels can share their light.
struct Guide {
    metres: f32,  // EMPTY_DEPTH where nothing is traced
    normal: vec3f,  // of the lobe
    face: vec3f,
    roughness: f32,
}

// The light that a cell has found, times the camera's exposure.
struct Found {
    light: mat2x3f,  // in the node's lobe, and in its second lobe if it has one
    frames: f32,  // that it is the mean of
    slope: vec3f,  // the first lobe's luma rises by the dot product of this and a pixel's own normal
}

// Which pixel of its square each cell stands for in this frame. It visits them all, by Roberts's R2 sequence.
fn cell_corner() -> vec2u {
    return vec2u(fract(0.5 + f32(u.temporal.index % 1024u) * vec2f(0.7548777, 0.5698403)) * f32(u.grid.divisor));
}

fn texel_of_cell(cell: vec2u) -> vec2u {
    return min(cell * u.grid.divisor + cell_corner(), size_of_depth() - 1u);
}

// Packs a guide, with its ray's weight in each lobe in the last word.
fn packed_guide(surface: Guide, weights: vec2f) -> vec4u {
    let bytes = vec4f(oct_encode(surface.face), surface.roughness, 0.0);
    return vec4u(bitcast<u32>(surface.metres), pack2x16snorm(oct_encode(surface.normal)), pack4x8snorm(bytes), pack2x16float(weights));
}

fn unpacked_guide(words: vec4u) -> Guide {
    let bytes = unpack4x8snorm(words.z);
    return Guide(bitcast<f32>(words.x), oct_decode(unpack2x16snorm(words.y)), oct_decode(bytes.xy), bytes.z);
}

fn packed_found(value: Found) -> vec4u {
    let slope = clamp(value.slope, vec3f(-65000.0), vec3f(65000.0));
    return vec4u(pack_rgb9e5(value.light[0]), pack_rgb9e5(value.light[1]), pack2x16float(slope.xy), pack2x16float(vec2f(slope.z, value.frames)));
}

fn unpacked_found(words: vec4u) -> Found {
    let last = unpack2x16float(words.w);
    return Found(mat2x3f(unpack_rgb9e5(words.x), unpack_rgb9e5(words.y)), last.y, vec3f(unpack2x16float(words.z), last.x));
}

// A direction that a ray might take, and its weights in the two lobes.
struct Candidate {
    l: vec3f,
    weights: vec2f,
}

// Adds weighted light to a sum, whose `frames` is the total weight.
fn with_share(sum: Found, weight: f32, value: Found) -> Found {
    return Found(sum.light + weight * value.light, sum.frames + weight, sum.slope + weight * value.slope);
}

// How well the light of a `cell` suits the surface `here`, which is at `point`: from 0 to 1.
fn cell_likeness(cell: vec2u, there: Guide, here: Guide, point: vec3f) -> f32 {
    let size = size_of_depth();
    let offset = point_at(u.camera, texel_of_cell(cell), size, there.metres) - point;
    // The second term allows for the few bits of the normal.
    let tolerance = PLANE_TOLERANCE * f32(u.grid.divisor) * pixel_span(u.camera, here.metres, size) + 0.02 * length(offset);
    let off_plane = max(abs(dot(offset, here.face)), abs(dot(offset, there.face))) / tolerance;
    let unlike = off_plane * off_plane + lobe_unlikeness(there, here);
    return select(0.0, exp2(-unlike), there.metres < EMPTY_DEPTH);
}
