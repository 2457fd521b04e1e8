// Adds the ground to the depth.
#import studio/ground_pixels

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_result()) { return; }
    let metres = textureLoad(depth, id.xy, 0).r;
    textureStore(result, id.xy, vec4f(min(metres, ground_depth_at(id.xy, size_of_result(), metres))));
}
