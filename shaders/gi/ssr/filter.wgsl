// Denoises screen-space reflections (SSR): a bilateral filter of `rays` that widens with roughness, then a temporal
// filter with `last`, the previous frame's result.
#import lib/noise
#import lib/pixel
#import gi/ssr/guide

const TAPS = 10;

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_result();
    if any(id.xy >= size) { return; }
    let own = rays[ray_index(id.xy)];
    let here = unpacked_guide(own.xy);
    if here.roughness >= u.params.max_roughness {
        textureStore(result, id.xy, vec4f(0.0));
        return;
    }
    let radius = here.roughness * (4.0 + here.roughness * f32(size.y) / 24.0);
    var sum = unpacked_color(own);
    var low = sum;
    var high = sum;
    var total = 1.0;
    let turn = 2.0 * PI * gradient_noise(id.yx, u.temporal.index);
    var tap = vec2f(cos(turn), sin(turn));
    for (var index = 0; index < TAPS && radius > 0.5; index++) {
        let position = vec2f(id.xy) + 0.5 + tap * radius * sqrt((f32(index) + 0.5) / f32(TAPS));
        let other = vec2u(clamp(position, vec2f(0.0), vec2f(size - 1u)));
        let ray = rays[ray_index(other)];
        let weight = bilateral_weight(unpacked_guide(ray.xy), here);
        let found = unpacked_color(ray);
        sum += weight * found;
        total += weight;
        if weight > 0.25 {
            low = min(low, found);
            high = max(high, found);
        }
        tap = GOLDEN_TURN * tap;
    }
    var filtered = sum / total;

    if u.temporal.still != 0u {
        // Under TAA the frames are averaged later, and doing it twice would weigh them unevenly.
        if u.temporal.index > 0u && u.jitter.jittered == 0u {
            filtered = mix(textureLoad(last, id.xy, 0), filtered, 1.0 / f32(u.temporal.index + 1u));
        }
    } else {
        // History is reprojected with the surface, which a sharp reflection does not follow, so it is clamped to the
        // range of the taps.
        let then = (vec2f(id.xy) + 0.5 - 0.5 * velocity_at(2u * id.xy).xy) / vec2f(size);
        let rescaled = vec4f(vec3f(u.exposure.scale / u.last_exposure.scale), 1.0);
        let last_size = vec2f(size_of_last());
        let uv = min(then * last_size, last_size - 0.5) / vec2f(full_size_of_last());
        let earlier = clamp(rescaled * textureSampleLevel(last, linear_clamp, uv, 0.0), low, high);
        filtered = mix(filtered, earlier, u.params.feedback * f32(all(then == saturate(then))));
    }
    textureStore(result, id.xy, within_half(finite(filtered)));
}
