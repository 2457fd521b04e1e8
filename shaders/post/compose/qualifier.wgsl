// An HSL qualifier: a mask that is 1 within a range of hue, of saturation and of luma, and fades to 0 outside each.
#import lib/color
#import post/hsv

fn qualifier(encoded: vec3f, pixel: Pixel, params: QualifierParams) -> f32 {
    let hsv = hsv_from_encoded(encoded);
    let saturation = hsv_saturation(hsv);
    let luma = saturate(luma_of(encoded));
    let degrees_apart = 360.0 * abs(fract(hsv.hue - params.hue / 360.0 + 0.5) - 0.5);
    let beyond = vec3f(
        degrees_apart - 0.5 * params.hue_width,
        max(params.sat_low - saturation, saturation - params.sat_high),
        max(params.luma_low - luma, luma - params.luma_high),
    );
    let shares = smoothstep(vec3f(0.0), vec3f(1.0), 1.0 - beyond * params.steepness.xyz);
    let inside = saturate((shares.x * shares.y * shares.z - params.clean_black) * params.steepness.w);
    return select(inside, 1.0 - inside, params.invert != 0u);
}
