// Adds the dust motes' light, which effects/motes_draw summed in `splats`, to the picture in the sun's hue.
#import effects/motes_units
#import effects/splats
#import lib/pixel
#import lib/vectors

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let texel = redrawn_texel(id.xy);
    if any(texel >= size_of_color_out()) { return; }
    let hue = (u.sun.illuminance + 1e-3) / largest_of(u.sun.illuminance + 1e-3);
    let added = hue * f32(splats[splat_at(texel)]) / STEPS_TO_WHITE;
    textureStore(color_out, texel, within_half(textureLoad(color, texel, 0) + vec4f(added, 0.0)));
}
