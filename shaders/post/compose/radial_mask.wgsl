// A mask that is 1 within an ellipse, and fades to 0 outside it.

fn radial_mask(pixel: Pixel, params: RadialMaskParams) -> f32 {
    let offset = (pixel.uv - vec2f(params.x, params.y)) * vec2f(pixel.aspect / params.stretch, 1.0);
    let outside = ramp(0.0, params.softness, length(offset) - params.radius);
    return select(1.0 - outside, outside, params.invert != 0u);
}
