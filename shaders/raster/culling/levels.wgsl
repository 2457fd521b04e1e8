// Level of detail (LOD) selection. Each instance gets the coarsest level whose screen-space error, at the instance's
// nearest point, is within `u.params.error`, with hysteresis against the last frame's level.
#import scene/placement
#import lib/texture_list
#import scene/view

// The coarsest level of a mesh whose error, in object space, is below `error`.
fn coarsest_within(mesh: u32, error: f32) -> f32 {
    var level = 0u;
    while level < 7u && details[mesh].errors[level + 1u] < error { level++; }
    return f32(level);
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = id.y * FLAT_WIDTH + id.x;
    if id.x >= FLAT_WIDTH || index >= u.instance_count.count { return; }
    let mesh = instances[index].mesh;
    let placement = placement_of(instances[index]);
    let scale = max(max(length(placement[0]), length(placement[1])), max(length(placement[2]), 1e-20));
    let center = placement * vec4f(details[mesh].center, 1.0) - u.camera.position;
    let metres = max(abs(dot(center, u.camera.back)) - scale * details[mesh].radius, 0.0);
    let allowed = u.params.error * pixel_span(u.camera, metres, u.raster_target.size) / scale;
    let last = select(textureLoad(last_levels, id.xy, 0).r, 0.0, u.cut.fresh != 0u);
    let level = clamp(last, coarsest_within(mesh, allowed * (1.0 - u.params.hysteresis)), coarsest_within(mesh, allowed));
    textureStore(result, id.xy, vec4f(level));
}
