// The layout of `sums`, a pyramid of LEVELS maps into which photons are splatted. A wide splat goes into a coarse level,
// so every splat costs the same (Wyman 2008, "Hierarchical Caustic Maps").
//
// Each receiver of each texel has four fixed-point sums: the red, green and blue that arrive, and the share of the
// straight light that the glass has taken away. A coarse texel has the receivers of the fine texel at its centre.
#import effects/caustics/receivers

// The fixed-point value of one photon, such that a sum can hold all of them.
const ONE_PHOTON = min(4.0e9 / f32(CAUSTIC_SIDE * CAUSTIC_SIDE), 65536.0);

fn level_side(level: i32) -> i32 {
    return ((CAUSTIC_SIDE - 1) >> u32(level)) + 1;
}

fn is_in_level(texel: vec2i, level: i32) -> bool {
    return all(texel >= vec2i(0)) && all(texel < vec2i(level_side(level)));
}

// The number of texels in the levels before one.
fn level_start(level: i32) -> i32 {
    var start = 0;
    for (var finer = 0; finer < level; finer++) { start += level_side(finer) * level_side(finer); }
    return start;
}

// The index of a receiver's four sums, counted in fours.
fn sums_index(start: i32, level: i32, texel: vec2i, layer: i32) -> i32 {
    return (start + texel.y * level_side(level) + texel.x) * RECEIVERS + layer;
}

fn fine_texel(texel: vec2i, level: i32) -> vec2i {
    return (texel << vec2u(u32(level))) + ((1 << u32(level)) >> 1u);
}

// The layer of a texel of a level whose receiver a point lies on, or -1. A curved surface strays from its plane.
fn layer_in_level(texel: vec2i, level: i32, point: vec3f) -> i32 {
    return receiver_under(fine_texel(texel, level), point, 2.0 * f32((1 << u32(level)) - 1));
}
