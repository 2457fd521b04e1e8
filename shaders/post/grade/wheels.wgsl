// Colour wheels, on sRGB-encoded values. The node folds lift, gain and offset into one slope and intercept.

fn wheels(encoded: vec3f, pixel: Pixel, params: WheelsParams) -> vec3f {
    let levelled = encoded * params.slope + params.intercept;
    // Values below black skip the power, so that a later node can bring them back.
    let curved = min(pow(abs(levelled), params.power), vec3f(100.0));
    return select(curved, levelled, levelled <= vec3f(0.0));
}
