// Moves the pixels of `depth` that show a clipping plane's cap onto that plane.
#import raster/capped

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_ids()) { return; }
    let metres = capped_depth(sample_position(id.xy), textureLoad(ids, id.xy, 0).r, textureLoad(depth, id.xy, 0).r);
    textureStore(depth_out, id.xy, vec4f(metres));
}
