// The last pass of the ray_gi node, which writes each pixel's diffuse indirect light.
#import lib/pixel
#import gi/traced/upsample

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_indirect_out()) { return; }
    textureStore(indirect_out, id.xy, within_half(traced_at(id.xy)));
}
