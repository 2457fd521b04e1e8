// A mask that is 1 within a range of depth, and fades to 0 outside it.

fn depth_mask(pixel: Pixel, params: DepthMaskParams, depth: texture_2d<f32>) -> f32 {
    let metres = textureLoad(depth, pixel.texel, 0).r;
    let outside = ramp(0.0, params.softness, max(params.near - metres, metres - params.far));
    return select(1.0 - outside, outside, params.invert != 0u);
}
