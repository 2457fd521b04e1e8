// The layout of the mips of what is behind glass: levels 1 to 6 in one texture, with cells of 2 to 64 pixels a side.
// Level 1 fills the texture's left two thirds, and the others lie one below another to the right of that.

const COARSEST_LEVEL = 6u;

// Where a cell of one level is in a texture of this size.
fn mip_texel(size: vec2u, level: u32, cell: vec2u) -> vec2u {
    return cell + select(vec2u(2u * size.x / 3u, size.y - (size.y >> (max(level, 2u) - 2u))), vec2u(0u), level == 1u);
}
