// Box-filters the moments along each column, which completes the separable blur.

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_result();
    if any(id.xy >= size) { return; }
    var sum = vec4f(0.0);
    for (var step = -u.params.radius; step <= u.params.radius; step++) {
        sum += textureLoad(rows, vec2i(i32(id.x), clamp(i32(id.y) + step, 0, i32(size.y) - 1)), 0);
    }
    textureStore(result, id.xy, sum / f32(2 * u.params.radius + 1));
}
