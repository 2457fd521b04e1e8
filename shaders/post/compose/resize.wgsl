// Resizes a premultiplied image along one axis with a triangle filter, which widens as the image shrinks so that every
// texel counts. app/passes/post/compose/overlay.py gives IS_VERTICAL.

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(result);
    if any(id.xy >= size) { return; }
    let axis = u32(IS_VERTICAL);
    let old_side = i32(textureDimensions(source)[axis]);
    let new_side = i32(size[axis]);
    // Lengths are counted in 1 / (2 new_side) of a source texel. They are then whole, and the same on every GPU.
    let center = (2 * i32(id[axis]) + 1) * old_side;
    let radius = 2 * max(old_side, new_side);
    let last = min((center + radius) / (2 * new_side), old_side - 1);
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var at = max(center - radius, 0) / (2 * new_side); at <= last; at++) {
        let weight = f32(max(radius - abs((2 * at + 1) * new_side - center), 0));
        sum += weight * textureLoad(source, select(vec2i(at, i32(id.y)), vec2i(i32(id.x), at), IS_VERTICAL), 0);
        total += weight;
    }
    // A GPU may divide a little low and truncate what it stores. An opaque image would then let light through.
    textureStore(result, id.xy, sum * (1.000001 / total));
}
