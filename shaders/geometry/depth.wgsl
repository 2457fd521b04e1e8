// Turns reversed Z into metres.
#import lib/view

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(depth_out)) { return; }
    let z = textureLoad(z_buffer, id.xy, 0);
    let metres = select(u.camera.near / max(z, 1e-30), mix(u.camera.far, u.camera.near, z), u.camera.orthographic != 0u);
    textureStore(depth_out, id.xy, vec4f(select(EMPTY_DEPTH, metres, z > 0.0)));
}
