// The last pass of the ray_gi node, which writes each pixel's indirect light in its two lobes.
#import lib/pixel
#import gi/traced/upsample

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_indirect_out()) { return; }
    let traced = traced_at(id.xy, guide_at(id.xy));
    textureStore(indirect_out, id.xy, within_half(traced[0]));
    textureStore(specular_out, id.xy, within_half(traced[1]));
}
