// Writes the mip level `u.cell.first_level` of a picture, from the level that is 16 times as large.
#import io/rounding
#import scene/surface_image/box

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(result)) { return; }
    let extent = vec2f(u.cell.size) / f32(1u << (u.cell.first_level - 4u));
    textureStore(result, id.xy, rounded_to_half(box_mean(source, extent, id.xy, 16u, false)));
}
