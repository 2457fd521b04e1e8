#import lib/color

fn output_srgb(color: vec3f, pixel: Pixel, params: OutputParams) -> vec3f {
    // Rounded here, since NVIDIA's own conversion on storing leans low by a twentieth of a step.
    return round(255.0 * srgb_from_linear(saturate(color))) / 255.0;
}

fn output_linear(color: vec3f, pixel: Pixel, params: OutputParams) -> vec3f {
    return color;
}
