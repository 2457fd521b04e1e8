// Lift, gamma and gain, on sRGB-encoded values.

fn lift_gamma_gain(encoded: vec3f, pixel: Pixel, params: LiftGammaGainParams) -> vec3f {
    let levelled = max(mix(params.lift, params.gain, encoded), vec3f(1e-9));
    return min(pow(levelled, 1.0 / params.gamma), vec3f(100.0));
}
