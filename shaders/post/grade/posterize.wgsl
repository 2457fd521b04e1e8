// Posterisation: quantises each sRGB-encoded channel, or Oklab's lightness alone.
#import lib/color
#import post/stylize/tones

fn posterize(color: vec3f, pixel: Pixel, params: PosterizeParams) -> vec3f {
    let steps = f32(params.levels - 1);
    if params.method == POSTERIZE_METHOD_LIGHTNESS {
        let lab = oklab_from_linear(saturate(color));
        return toned(lab, TONES_BLACK + (1.0 - TONES_BLACK) * round(tone_position(lab.x) * steps) / steps, 1.0);
    }
    return linear_from_srgb(floor(srgb_from_linear(saturate(color)) * steps + 0.5) / steps);
}
