// Turns the shadow map into the first two moments of warped depth, and box-filters them along each row.
#import warp

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_result();
    if any(id.xy >= size) { return; }
    var sum = vec2f(0.0);
    for (var step = -u.params.radius; step <= u.params.radius; step++) {
        let texel = vec2i(clamp(i32(id.x) + step, 0, i32(size.x) - 1), i32(id.y));
        let depth = evsm_warp(vec4f(textureLoad(depths, texel, 0, 0)).r, u.params.exponent);
        sum += vec2f(depth, depth * depth);
    }
    textureStore(result, id.xy, vec4f(sum / f32(2 * u.params.radius + 1), 0.0, 0.0));
}
