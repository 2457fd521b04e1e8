// Samples the buffer `caustic_map`, which has two entries for each texel of the sun's view, one for each receiver:
//
//   x  the receiver's depth in map space
//   y  two half floats: its `receiver_tolerance`, and the share of the straight light that glass has taken from it
//   z  the light that is refracted onto it, as RGB9E5
//   w  in the first entry, the depth of the nearest glass; in the second, the tint of all the glass, as RGB9E5
#import effects/caustics/space
#import lib/packing
#import lib/sampling

const CAUSTIC_LIFT = 2.5;  // a depth bias in texels, which keeps glass out of its own shadow

struct CausticSample {
    refracted: vec3f,
    straight: f32,  // the share of the straight light that is left
    tint: vec3f,  // stands in for both at a point that is on no receiver, such as one in the air
}

fn caustic_sample(position: vec3f) -> CausticSample {
    let point = in_map(position);
    let place = point.xy - 0.5;
    if any(place < vec2f(0.0)) || any(place >= vec2f(CAUSTIC_SIDE - 1)) || point.z < 0.0 { return CausticSample(vec3f(0.0), 1.0, vec3f(1.0)); }
    let weights = bilinear_weights(fract(place));
    var light = vec4f(0.0);
    var total = 0.0;
    var lost = vec3f(0.0);
    for (var tap = 0; tap < 4; tap++) {
        let index = 2 * map_index(vec2i(place) + vec2i(tap % 2, tap / 2));
        let first = caustic_map[index];
        let second = caustic_map[index + 1];
        let misses = abs(point.z - bitcast<vec2f>(vec2u(first.x, second.x)));
        let nearer = select(first, second, misses.y < misses.x);
        let shares = unpack2x16float(nearer.y);
        if min(misses.x, misses.y) < shares.x {
            light += weights[tap] * vec4f(unpack_rgb9e5(nearer.z), shares.y);
            total += weights[tap];
        }
        if point.z > bitcast<f32>(first.w) + CAUSTIC_LIFT { lost += weights[tap] * (1.0 - unpack_rgb9e5(second.w)); }
    }
    if total <= 0.0 { return CausticSample(vec3f(0.0), 1.0, 1.0 - lost); }
    return CausticSample(u.caustics.brightness * light.rgb / total, 1.0 - light.a / total, vec3f(1.0));
}
