// Widens each tile's range of depth by those of its neighbours, whose surfaces parallax can bring into it.

const RADIUS = 2;  // in tiles

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2i(size_of_result());
    if any(vec2i(id.xy) >= size) { return; }
    var range = vec2f(3e38, 0.0);
    for (var y = -RADIUS; y <= RADIUS; y++) {
        for (var x = -RADIUS; x <= RADIUS; x++) {
            let other = textureLoad(tiles, clamp(vec2i(id.xy) + vec2i(x, y), vec2i(0), size - 1), 0).xy;
            range = vec2f(min(range.x, other.x), max(range.y, other.y));
        }
    }
    textureStore(result, id.xy, vec4f(range, 0.0, 0.0));
}
