// Adds the ground to the motion vectors in `source`, which raster/motion describes. The ground has the sky's tag.
#import lib/pixel
#import studio/ground_pixels

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_result();
    if any(id.xy >= size) { return; }
    let metres = ground_depth_at(id.xy, size, textureLoad(depth, id.xy, 0).r);
    var motion = textureLoad(source, id.xy, 0);
    if metres < EMPTY_DEPTH {
        let point = point_at(u.camera, id.xy, size, metres);
        let then = view_direction(u.last_camera, world_direction(u.camera, point) + (u.camera.position - u.last_camera.position));
        let moved = vec3f(sample_position(id.xy) - position_of(u.last_camera, then, size), -then.z / metres - 1.0);
        if then.z < 0.0 { motion = vec4f(u.motion_order.sign * moved, 0.0); }
    }
    textureStore(result, id.xy, within_half(motion));
}
