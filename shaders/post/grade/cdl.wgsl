// The ASC CDL v1.2 transfer functions. The CDL_ constants are generated from the node's choices.
#import lib/acescct
#import lib/color

struct CdlCorrection {
    slope: vec3f,
    offset: vec3f,
    power: vec3f,
    saturation: f32,
}

fn cdl_corrected(value: vec3f, correction: CdlCorrection, clamps: bool) -> vec3f {
    var scaled = value * correction.slope + correction.offset;
    if clamps { scaled = saturate(scaled); }
    // A negative value has no power, and passes through. The exponent's limit keeps the result finite.
    let exponent = min(correction.power * log2(max(scaled, vec3f(1e-30))), vec3f(16.0));
    let powered = select(exp2(exponent), scaled, scaled <= vec3f(0.0));
    let result = mix(vec3f(luma_of(powered)), powered, correction.saturation);
    return select(result, saturate(result), clamps);
}

// For the space srgb, the compiler does the encoding and the decoding.
fn cdl(color: vec3f, pixel: Pixel, params: CdlParams, has_file: bool, from_file: CdlCorrection) -> vec3f {
    var correction = CdlCorrection(params.slope, params.offset, params.power, params.saturation);
    if has_file { correction = from_file; }
    var value = color;
    if params.space == CDL_SPACE_LOG { value = acescct_from_linear(color); }
    value = cdl_corrected(value, correction, params.style == CDL_STYLE_CLAMP);
    if params.space == CDL_SPACE_LOG { value = linear_from_acescct(value); }
    return value;
}
