// Replaces gi/tracer/escape where there is a ground: light from below the horizon is dimmed by the sky's shadow on it.
// Positions are in the scene's own coordinates.
#import lib/color
#import gi/tracer/sources
#import studio/ground

// The bias of RIS falls with the number of candidates, and matters less where the ground is not seen directly.
const SEEN_CANDIDATES = 32u;
const BOUNCE_CANDIDATES = 8u;

// A direction toward the sky, in proportion to the light that it sends to level ground, and in w its weight.
fn sky_candidate() -> vec4f {
    if SKY_ROWS > 0u {
        let sampled = sample_sky();
        return vec4f(sampled.l, luma_of(sampled.illuminance) * max(sampled.l.y, 0.0));
    }
    let randoms = random_vec2();
    let level = sqrt(randoms.x) * vec2f(cos(2.0 * PI * randoms.y), sin(2.0 * PI * randoms.y));
    let l = vec3f(level.x, sqrt(1.0 - randoms.x), level.y);
    return vec4f(l, luma_of(sky_luminance(l, 0.0)));
}

// One sample of the share of the sky's light that reaches a point on the ground. Its ray is chosen by resampled
// importance sampling (RIS; Talbot et al. 2005), so the result is exactly 1 wherever nothing is in the way.
fn sky_reaching_point(position: vec3f, candidates: u32) -> f32 {
    var l = UP;
    var total = 0.0;
    for (var tried = 0u; tried < candidates; tried++) {
        let candidate = sky_candidate();
        total += candidate.w;
        if random_float() * total < candidate.w { l = candidate.xyz; }
    }
    let share = luma_of(shadow_transmittance(LightSample(l, FAR, vec3f(1.0), 0.0), position));
    return faded_sky_shadow(share, position - u.camera.origin);
}

fn escaping_share(origin: vec3f, direction: vec3f) -> f32 {
    let ground = steps_to_ground(origin - u.camera.origin, direction);
    if ground >= EMPTY_DEPTH { return 1.0; }
    return mix(1.0, sky_reaching_point(origin + ground * direction, BOUNCE_CANDIDATES), u.ground.shadow);
}
