#import lib/color

const CURVES_STEPS = 128.0;

fn curves(color: vec3f, pixel: Pixel, params: CurvesParams) -> vec3f {
    let position = srgb_from_linear(saturate(color)) * CURVES_STEPS;
    let below = vec3u(min(position, vec3f(CURVES_STEPS - 1.0)));
    let low = vec3f(params.samples[below.r].r, params.samples[below.g].g, params.samples[below.b].b);
    let high = vec3f(params.samples[below.r + 1u].r, params.samples[below.g + 1u].g, params.samples[below.b + 1u].b);
    return linear_from_srgb(mix(low, high, position - vec3f(below)));
}
