// Multiplies the path tracer's `mean` luminance by the camera's exposure.
#import lib/pixel
#import post/alpha

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_color_out()) { return; }
    let found = textureLoad(mean, id.xy, 0);
    textureStore(color_out, id.xy, within_half(vec4f(u.exposure.scale * found.rgb, select(1.0, found.a, ALPHA == ALPHA_PREMULTIPLIED))));
}
