#import lib/color

fn output_srgb(color: vec3f, pixel: Pixel, params: OutputParams) -> vec3f {
    return srgb_from_linear(saturate(color));
}

fn output_linear(color: vec3f, pixel: Pixel, params: OutputParams) -> vec3f {
    return color;
}
