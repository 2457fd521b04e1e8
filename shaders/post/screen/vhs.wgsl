// Analogue video. The passes in post/screen/vhs/ simulate the signal at the standard's lines, and this enlarges it.
#import lib/color
#import post/reading

fn vhs(color: vec3f, pixel: Pixel, params: VhsParams, picture: texture_2d<f32>) -> vec3f {
    return linear_from_srgb(saturate(read_smooth(picture, pixel.uv).rgb));
}
