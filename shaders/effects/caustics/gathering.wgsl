// Collapses the pyramid from its coarsest level to its finest. Python generates `coarser_at(texel, layer)`, which reads
// what the level above has gathered for a receiver.
#import effects/caustics/pyramid
#import lib/sampling

// The light of all coarser levels at a point, by a bilinear filter that keeps to the point's own receiver.
fn enlarged(texel: vec2i, level: i32, point: vec3f) -> vec4f {
    let place = 0.5 * vec2f(texel) - 0.25;
    let weights = bilinear_weights(fract(place));
    var sum = vec4f(0.0);
    var total = 1e-6;
    for (var tap = 0; tap < 4; tap++) {
        let source = vec2i(floor(place)) + vec2i(tap % 2, tap / 2);
        let layer = layer_in_level(source, level + 1, point);
        if layer < 0 || !is_in_level(source, level + 1) { continue; }
        sum += weights[tap] * coarser_at(source, layer);
        total += weights[tap];
    }
    return sum / total;
}

// The four sums of a receiver in a level and all coarser ones, for each texel of the finest level.
fn gathered(texel: vec2i, level: i32, layer: i32) -> vec4f {
    let point = receiver_at(fine_texel(texel, level), layer).center;
    if point.z >= NO_SURFACE { return vec4f(0.0); }
    let own = vec4f(sums[sums_index(level_start(level), level, texel, layer)]) / (ONE_PHOTON * f32(1 << u32(2 * level)));
    return own + enlarged(texel, level, point);
}
