// Covers the picture outside the largest centred window of an aspect ratio.
#import post/compose/blanking

fn letterbox_cover(pixel: Pixel, params: LetterboxParams) -> f32 {
    let window = min(vec2f(params.aspect / pixel.aspect, pixel.aspect / params.aspect), vec2f(1.0));
    return params.opacity * blanking_cover(pixel, 0.5 - 0.5 * window.xyxy, 0.0);
}

fn letterbox(color: vec3f, pixel: Pixel, params: LetterboxParams) -> vec3f {
    let cover = letterbox_cover(pixel, params);
    return (1.0 - cover) * color + cover * params.fill;
}

fn letterbox_with_alpha(source: texture_2d<f32>, pixel: Pixel, params: LetterboxParams, alpha: f32) -> vec4f {
    return blanking_with_alpha(source, pixel, vec4f(params.fill, alpha), letterbox_cover(pixel, params));
}
