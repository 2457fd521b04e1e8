#import lib/view
#import scanner/place

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= u.sheet.size) { return; }
    let drawn = z_buffer[place_in_buffer(id.xy, 0u)];
    textureStore(ids_out, id.xy, vec4u(select(~drawn.x, 0u, drawn.y == 0u)));
    textureStore(depth_out, id.xy, vec4f(metres_from_z(u.camera, bitcast<f32>(drawn.y))));
}
