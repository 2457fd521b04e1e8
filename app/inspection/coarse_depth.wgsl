// Writes the nearest depth in each square cell of the picture, from a grid of taps. They reach a pixel beyond the
// cell, so that the anti-aliased rim of an object counts as part of it.

const TAPS = 4u;  // along each side

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_result()) { return; }
    // Under dynamic resolution, the depth has fewer pixels than the picture.
    let texels_a_cell = u.cells.side * vec2f(size_of_depth()) / vec2f(textureDimensions(depth));
    var metres = 3e38;
    for (var tap = 0u; tap < TAPS * TAPS; tap++) {
        let within = vec2f(vec2u(tap % TAPS, tap / TAPS)) / f32(TAPS - 1u);
        let place = max(vec2f(id.xy) * texels_a_cell - 0.5 + within * (texels_a_cell + 1.0), vec2f(0.0));
        metres = min(metres, textureLoad(depth, min(vec2u(place), size_of_depth() - 1u), 0).r);
    }
    textureStore(result, id.xy, vec4f(metres));
}
