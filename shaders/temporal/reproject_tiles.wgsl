// Finds the least and the greatest depth in each tile of REPROJECT_TILE pixels a side, which Python defines.

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_result()) { return; }
    let last = size_of_depth() - 1u;
    var range = vec2f(3e38, 0.0);
    for (var y = 0u; y < REPROJECT_TILE; y++) {
        for (var x = 0u; x < REPROJECT_TILE; x++) {
            let metres = textureLoad(depth, min(id.xy * REPROJECT_TILE + vec2u(x, y), last), 0).r;
            range = vec2f(min(range.x, metres), max(range.y, metres));
        }
    }
    textureStore(result, id.xy, vec4f(range, 0.0, 0.0));
}
