#import lib/signal

// A video's code values, as shares of the `largest` number that the target holds.
fn output_signal(
    color: vec3f, pixel: Pixel, params: OutputParams,
    from_rec709: mat3x3f, transfer: u32, from_rgb: mat3x3f, offset: vec3f, white: f32, largest: f32,
) -> vec3f {
    let codes = from_rgb * signal_from_light(from_rec709 * color, transfer) + offset;
    return min(round(codes), vec3f(white)) / largest;
}
