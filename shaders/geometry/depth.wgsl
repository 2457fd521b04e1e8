// Turns reversed Z into metres.
#import lib/view

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(depth_out)) { return; }
    textureStore(depth_out, id.xy, vec4f(metres_from_z(u.camera, textureLoad(z_buffer, id.xy, 0))));
}
