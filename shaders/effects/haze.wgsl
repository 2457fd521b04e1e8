// Composites volumetric haze over the picture: Beer-Lambert extinction at full resolution, and the in-scattered light
// of effects/haze_march, upsampled. This is the haze node's per-pixel function.
#import effects/air

fn haze(
    color: vec3f, pixel: Pixel, params: HazeParams, view: View, box: Box, depths: texture_2d<f32>, marched: texture_2d<f32>, divisor: u32,
) -> vec3f {
    return hazed(color, textureLoad(depths, pixel.texel, 0).r, pixel, params, view, box, depths, marched, divisor);
}

// The same for a surface at a given depth.
fn hazed(
    color: vec3f, metres: f32, pixel: Pixel, params: HazeParams, view: View, box: Box, depths: texture_2d<f32>, marched: texture_2d<f32>, divisor: u32,
) -> vec3f {
    let segment = segment_in_box(view, box, sample_position(pixel.texel), vec2u(pixel.size), metres);
    if segment.metres == 0.0 { return color; }
    return mix(params.tint * upsampled(marched, depths, pixel, divisor, metres).rgb, color, exp(-EXTINCTION * params.amount * segment.metres));
}
