#import lib/reading

fn tilt_shift_sigma(uv: vec2f, params: TiltShiftParams) -> f32 {
    return 0.5 * params.radius * saturate((abs(uv.y - params.focus) - params.band) / params.falloff);
}

fn tilt_shift(color: vec3f, pixel: Pixel, params: TiltShiftParams, blurred: texture_2d<f32>) -> vec3f {
    return mix(color, read_at(blurred, pixel.uv).rgb, ramp(0.0, 1.2, tilt_shift_sigma(pixel.uv, params)));
}
