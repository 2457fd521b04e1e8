// Averages the sky's shadow on the ground over 4x4 texels, centred on each, which takes in every ray of the pattern.
// Python generates `past_glass(texel)`, the share of the light that any glass lets through.

const OPEN = 0.99;  // from this share up there is no shadow, so that a cut-out has no faint veil around it

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2i(size_of_result());
    if any(vec2i(id.xy) >= size) { return; }
    var sum = 0.0;
    for (var tap = 0; tap < 25; tap++) {
        let offset = vec2i(tap % 5, tap / 5) - 2;
        let weights = select(vec2f(1.0), vec2f(0.5), abs(offset) == vec2i(2));
        let texel = clamp(vec2i(id.xy) + offset, vec2i(0), size - 1);
        sum += weights.x * weights.y * textureLoad(source, texel, 0).r * past_glass(texel);
    }
    textureStore(result, id.xy, vec4f(min(sum / (16.0 * OPEN), 1.0)));
}
