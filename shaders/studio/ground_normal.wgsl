// Adds the ground to the view-space normals in `source`.
#import studio/ground_pixels

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_result()) { return; }
    let is_ground = ground_depth_at(id.xy, size_of_result(), textureLoad(depth, id.xy, 0).r) < EMPTY_DEPTH;
    textureStore(result, id.xy, select(textureLoad(source, id.xy, 0), vec4f(view_direction(u.camera, UP), 1.0), is_ground));
}
