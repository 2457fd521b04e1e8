// Stands in for lighting/ambient. A pixel takes the light of the first of the four samples around it whose surface is
// like its own. Only a pixel that matches none, as on a thin edge, looks the light up itself.
//
// Python defines PROBE_STEP, the finest spacing of the probes in metres.
#import lib/noise
#import lighting/ambient_samples
#import lighting/lighting

const SHARED_STEPS = 0.3;  // light is shared over this difference in depth, as a share of the probes' spacing

fn ambient_of_pixel(texel: vec2u, metres: f32, position: vec3f, n: vec3f, v: vec3f, roughness: f32) -> Ambient {
    let grid = vec2i(sample_grid());
    let place = (vec2f(texel) - vec2f(sampled_corner())) / f32(DIVISOR);
    // The first choice is dithered, so that TAA averages it to bilinear filtering.
    let noise = fract(gradient_noise(texel, u.jitter.phase) * vec2f(1.0, 8.0));
    let first = vec2i(fract(place) > select(vec2f(0.5), noise, u.jitter.jittered != 0u));
    let reach = max(SHARED_STEPS * PROBE_STEP, 0.01 * metres);
    var sample = vec4u();
    var matches = false;
    for (var tap = 0; tap < 4 && !matches; tap++) {
        let cell = clamp(vec2i(floor(place)) + (first ^ vec2i(tap & 1, tap >> 1u)), vec2i(0), grid - 1);
        sample = samples[cell.y * grid.x + cell.x];
        matches = sample_suits(sample, metres, reach, n, roughness);
    }
    if matches { return unpacked_ambient(sample.xyz, position); }
    return ambient_on(position, n, v, roughness);
}
