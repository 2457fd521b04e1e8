// Puts a layer of glass over the ground's reflection of the rest of the scene, unrefracted. `glass` is its light, and
// in alpha its coverage. The nearer of the two depths goes to `depth_out`.

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_result()) { return; }
    let depths = vec2f(textureLoad(glass_depth, id.xy, 0).r, textureLoad(depth, id.xy, 0).r);
    let front = select(vec4f(0.0), textureLoad(glass, id.xy, 0), depths.x < depths.y);
    textureStore(result, id.xy, front + (1.0 - front.a) * textureLoad(rest, id.xy, 0));
    textureStore(depth_out, id.xy, vec4f(min(depths.x, depths.y)));
}
