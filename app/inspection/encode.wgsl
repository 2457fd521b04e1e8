// Stores a tapped colour image as the 8-bit sRGB that the output would make of it.
#import lib/color
#import lib/pixel

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(vec2f(id.xy) >= u.tap.size) { return; }
    let encoded = srgb_from_linear(saturate(finite(tapped(id.xy)).rgb));
    textureStore(result, id.xy, vec4f(round(255.0 * encoded) / 255.0, 1.0));
}
