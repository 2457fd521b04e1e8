// The lightmaps' output while there is no bake: an alpha of 0, which leaves every pixel to the probes.

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < size_of_indirect_out()) { textureStore(indirect_out, id.xy, vec4f(0.0)); }
}
