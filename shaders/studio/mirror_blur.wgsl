// Blurs the ground's reflection, `sharp`, by its roughness. As in percentage-closer soft shadows, a search finds how far
// the reflected surface is from the ground, and that sets the filter's width.
#import lib/noise
#import studio/ground

const SEARCH_TAPS = 8;
const FILTER_TAPS = 16;

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_result();
    if any(id.xy >= size) { return; }
    let center = vec2f(id.xy) + 0.5;
    let ray = world_ray(u.mirror, center, size);
    let ground = (u.ground.center.y - ray.origin.y) / max(ray.step.y, 1e-6);
    // The pixels that each metre beyond the ground blurs by. A facet's tilt turns a ray by twice its angle up and down,
    // and less than that sideways.
    let alpha = u.ground.roughness * u.ground.roughness;
    let blur = 2.0 * alpha * vec2f(saturate(normalize(ray.step).y), 1.0) / pixel_span(u.mirror, max(ground, 1e-9), size);
    let turn = 2.0 * PI * gradient_noise(id.xy, u.jitter.phase);
    var tap = vec2f(cos(turn), sin(turn));

    var beyond = textureLoad(depth, id.xy, 0).r - ground;
    for (var index = 1; index <= SEARCH_TAPS && beyond > 0.5 * EMPTY_DEPTH; index++) {
        let reach = 2.0 * u.ground.radius * f32(index * index) / f32(SEARCH_TAPS * SEARCH_TAPS);
        beyond = textureLoad(depth, vec2u(clamp(center + tap * reach * blur, vec2f(0.0), vec2f(size - 1u))), 0).r - ground;
        tap = GOLDEN_TURN * tap;
    }
    var sum = vec4f(0.0);
    if beyond < 0.5 * EMPTY_DEPTH {
        let radius = max(beyond * blur * spread_at(u.mirror, ground) / spread_at(u.mirror, ground + beyond), vec2f(0.8));
        for (var index = 0; index < FILTER_TAPS; index++) {
            let place = center + tap * radius * sqrt((f32(index) + 0.5) / f32(FILTER_TAPS));
            sum += textureSampleLevel(sharp, linear_clamp, place / vec2f(size), 0.0);
            tap = GOLDEN_TURN * tap;
        }
    }
    textureStore(result, id.xy, sum / f32(FILTER_TAPS));
}
