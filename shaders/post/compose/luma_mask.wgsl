// A luma key: a mask that is 1 within a range of lightness, and fades to 0 outside it.
#import lib/color

fn luma_mask(color: vec3f, pixel: Pixel, params: LumaMaskParams) -> f32 {
    let lightness = min(lightness_of(color), 1.0);
    let outside = ramp(0.0, params.softness, max(params.low - lightness, lightness - params.high));
    return select(1.0 - outside, outside, params.invert != 0u);
}
