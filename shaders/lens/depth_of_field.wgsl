#import lib/reading
#import lib/sampling

const DEPTH_OF_FIELD_TAPS = 96.0;

// A thin lens's circle of confusion, in pixels of 1080; negative in front of the focus.
fn depth_of_field_circle(uv: vec2f, params: DepthOfFieldParams, depth: texture_2d<f32>, has_depth: bool) -> f32 {
    if !has_depth { return params.aperture * ramp(0.15, 0.7, distance(uv, vec2f(0.5))); }
    return params.aperture * max(1.0 - params.focus / max(load_nearest(depth, uv).r, 1e-6), -1.0);
}

// Gathers, along a sunflower spiral, each point whose own disc covers this pixel. Alpha is the widest such blur.
fn depth_of_field_discs(small: texture_2d<f32>, pixel: Pixel, params: DepthOfFieldParams) -> vec4f {
    let center = textureLoad(small, pixel.texel, 0);
    let spacing = params.aperture * inverseSqrt(DEPTH_OF_FIELD_TAPS);
    var weight = 1.0 / max(center.a * center.a, spacing * spacing + 1e-6);
    var sum = vec4f(center.rgb, abs(center.a)) * weight;
    for (var tap = 0.5; tap < DEPTH_OF_FIELD_TAPS; tap += 1.0) {
        let radius = spacing * sqrt(tap);
        let angle = 6.2831853 * fract(tap * 0.381966);
        let other = read_at(small, pixel.uv + radius * vec2f(cos(angle) / pixel.aspect, sin(angle)) / 1080.0);
        // What lies behind cannot spread over a sharper thing in front of it.
        let reach = select(abs(other.a), min(abs(other.a), 2.0 * abs(center.a)), other.a > center.a);
        let share = saturate((reach - radius) / (spacing + 1e-6) + 0.5) / max(reach * reach, spacing * spacing + 1e-6);
        sum += vec4f(other.rgb, reach) * share;
        weight += share;
    }
    return sum / weight;
}

fn depth_of_field(
    color: vec3f, pixel: Pixel, params: DepthOfFieldParams, discs: texture_2d<f32>, depth: texture_2d<f32>, has_depth: bool,
) -> vec3f {
    let blurred = read_at(discs, pixel.uv);
    let circle = max(abs(depth_of_field_circle(pixel.uv, params, depth, has_depth)), 0.7 * blurred.a);
    return mix(color, blurred.rgb, ramp(0.5, 2.5, circle));
}
