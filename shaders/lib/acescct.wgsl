// The ACEScct log curve (Academy specification S-2016-001), without a change of primaries.

fn acescct_from_linear(linear: vec3f) -> vec3f {
    let logarithm = (log2(max(linear, vec3f(0.0078125))) + 9.72) / 17.52;
    return select(logarithm, 10.5402377 * linear + 0.0729055342, linear <= vec3f(0.0078125));
}

fn linear_from_acescct(encoded: vec3f) -> vec3f {
    let power = exp2(min(encoded * 17.52 - 9.72, vec3f(16.0)));
    return select(power, (encoded - 0.0729055342) / 10.5402377, encoded <= vec3f(0.155251142));
}
