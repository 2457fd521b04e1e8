// Colour wheels, on sRGB-encoded values. The node folds lift, gain and offset into one slope and intercept.
#import lib/color

fn wheels(color: vec3f, pixel: Pixel, params: WheelsParams) -> vec3f {
    let levelled = srgb_from_linear(min(color, vec3f(65504.0))) * params.slope + params.intercept;
    // Values below black skip the power, so that a later node can bring them back.
    let curved = min(pow(max(levelled, vec3f(1e-9)), params.power), vec3f(100.0));
    return linear_from_srgb(select(curved, levelled, levelled <= vec3f(0.0)));
}
