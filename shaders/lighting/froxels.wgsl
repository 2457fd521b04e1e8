// The grid for clustered light culling (Olsson et al. 2012, "Clustered Deferred and Forward Shading"). The view frustum
// is cut into froxels: tiles of the screen, in slices that lengthen with depth. Each froxel has a bit for every light,
// so no list can overflow.
//
// Python defines FROXELS, the grid's size, and MASK_TEXELS, the number of 128-bit texels in a froxel's mask. It
// provides the buffer `lamps`.
#import lighting/punctual
#import lib/vectors
#import scene/view
#import lighting/posed_lamps

const DOUBLINGS = 8.0;  // how often depth doubles from the first slice to the far side of the scene

fn slice_at(metres: f32) -> u32 {
    return u32(clamp((log2(metres / u.camera.far) / DOUBLINGS + 1.0) * f32(FROXELS.z), 0.0, f32(FROXELS.z - 1u)));
}

// The froxel that holds a point in view space.
fn froxel_at(point: vec3f) -> vec3u {
    let tile = clamp(position_of(u.camera, point, FROXELS.xy), vec2f(0.0), vec2f(FROXELS.xy - 1u));
    return vec3u(vec2u(tile), slice_at(-point.z));
}

fn slice_start(slice: u32) -> f32 {
    return select(u.camera.far * exp2(DOUBLINGS * (f32(slice) / f32(FROXELS.z) - 1.0)), 0.0, slice == 0u);
}

// Where one 128-bit part of a froxel's mask is in the texture `froxels`.
fn mask_texel(froxel: vec3u, part: u32) -> vec2u {
    return vec2u(froxel.x * MASK_TEXELS + part, froxel.z * FROXELS.y + froxel.y);
}
