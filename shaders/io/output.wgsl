// Encodes the finished picture for the output texture: as sRGB for an 8-bit format, and unchanged for a float one.

fn output_srgb(encoded: vec3f, pixel: Pixel, params: OutputParams) -> vec3f {
    // Round here, since NVIDIA's own conversion on storing is biased low by a twentieth of a step.
    return round(255.0 * saturate(encoded)) / 255.0;
}

fn output_linear(color: vec3f, pixel: Pixel, params: OutputParams) -> vec3f {
    return color;
}
