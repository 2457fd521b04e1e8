// The layout of a picture's cell in the atlas. Level 0 is on the left, and the coarser mip levels lie one beneath the
// other on its right. Each has a gutter of one texel, so that a bilinear sample within it reads nothing else.
//
// A texel of level n covers exactly 2^n texels of level 0 each way, so the last of a row may lie partly outside.
// `extent` is the picture's size in texels of level 0. `Cell.size` in Python must agree with this file.

fn cell_level_size(extent: vec2f, level: u32) -> vec2u {
    return vec2u(ceil(extent / f32(1u << level)));
}

// The level at which the picture is one texel.
fn cell_last_level(extent: vec2f) -> u32 {
    return 32u - countLeadingZeros(u32(ceil(max(extent.x, extent.y))) - 1u);
}

// The first texel of a level within the cell, inside its gutter.
fn cell_level_corner(extent: vec2f, level: u32) -> vec2u {
    if level == 0u { return vec2u(1u); }
    let size = cell_level_size(extent, 0u);
    return vec2u(size.x + 3u, size.y - (size.y >> (level - 1u)) + 3u * level - 2u);
}
