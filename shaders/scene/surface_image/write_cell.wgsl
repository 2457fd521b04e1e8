// Writes every mip level of one picture, and their gutters, into its cell of the atlas.
#import io/rounding
#import scene/surface_image/box
#import scene/surface_image/cell

// One texel of a mip level of the picture, from the nearest finer level that has a texture.
fn texel_of_level(texel: vec2u, level: u32) -> vec4f {
    let size = vec2f(u.cell.size);
    if level < 4u { return box_mean(source, size, texel, 1u << level, false); }
    if level < 8u { return box_mean(level_4, size / 16.0, texel, 1u << (level - 4u), true); }
    return box_mean(level_8, size / 256.0, texel, 1u << (level - 8u), true);
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let extent = vec2f(u.cell.size) / f32(1u << u.cell.first_level);
    var level = 0u;
    if id.x + 1u >= cell_level_corner(extent, 1u).x {
        level = 1u;
        while level < cell_last_level(extent) && id.y + 1u >= cell_level_corner(extent, level + 1u).y { level++; }
    }
    let size = vec2i(cell_level_size(extent, level));
    let texel = vec2i(id.xy) - vec2i(cell_level_corner(extent, level));
    if any(texel > size) { return; }
    let inside = select(clamp(texel, vec2i(0), size - 1), (texel + size) % size, u.cell.repeats != 0u);
    textureStore(atlas, u.cell.corner + id.xy, rounded_to_half(texel_of_level(vec2u(inside), level + u.cell.first_level)));
}
