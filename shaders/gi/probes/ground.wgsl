// Makes the ground beyond the scene follow the sun's strength in baked light. A bake's sky layers hold that ground under
// a sun of strength 1; app/passes/gi/bakes/ground.py estimates its part in them. `entry_in` is that of gi/probes/mix.
#import interfaces/light
#import gi/probes/layout
#import lib/harmonics
#import lib/noise

const SKY_TAPS = 24;

// The mean luminance of the sky above the horizon, in the directions in which a probe sees out of the scene.
fn sky_seen_from(probe: u32) -> vec3f {
    var seen: array<f32, HARMONICS>;
    for (var index = 0u; index < HARMONICS; index++) {
        // The harmonics are of irradiance, so the cosine lobe is divided out of each band.
        seen[index] = entry_in(0u, probe * HARMONICS + index).a * select(select(1.0, 1.5, index > 0u), 4.0, index > 3u);
    }
    var sum = vec4f(0.0);
    var way = vec2f(1.0, 0.0);
    for (var tap = 0; tap < SKY_TAPS; tap++) {
        let up = (f32(tap) + 0.5) / f32(SKY_TAPS);
        let direction = vec3f(way.x, 0.0, way.y) * sqrt(1.0 - up * up) + vec3f(0.0, up, 0.0);
        var terms = harmonic_terms(direction);
        var open = 0.0;
        for (var index = 0u; index < HARMONICS; index++) { open += terms[index] * seen[index]; }
        sum += (max(open, 0.0) * open + 1e-12) * vec4f(sky_luminance(direction, 0.0), 1.0);
        way = GOLDEN_TURN * way;
    }
    return sum.rgb / sum.a;
}

// What is added to an entry of the sky's light, `baked`, when the ground's luminance changes by `change`.
fn change_from_ground(entry: u32, baked: vec3f, change: vec3f) -> vec3f {
    let is_probe = entry < PROBES * HARMONICS;
    var probe = entry / HARMONICS;
    if !is_probe { probe = probe_volumes[min((entry - PROBES * HARMONICS) / CUBE_ENTRIES, VOLUMES - 1u)].cube_probe; }
    let sky = sky_seen_from(probe);
    let ground = sky_diffuse(vec3f(0.0, -1.0, 0.0)) - change;
    let open = select(0.0, entry_in(0u, entry).a, is_probe);
    let seen = entry_in(1u, entry).a;
    let bounced = entry_in(2u, entry).a;
    let indirect = baked - sky * (open - seen) - ground * seen;
    return change * (seen + indirect * bounced / max(mix(sky, ground, bounced), vec3f(1e-20)));
}
