// Covers a share of each of the picture's edges.
#import post/compose/blanking

fn crop_cover(pixel: Pixel, params: CropParams) -> f32 {
    let cut = vec4f(params.left, params.top, params.right, params.bottom);
    return params.opacity * blanking_cover(pixel, cut, params.softness);
}

fn crop(color: vec3f, pixel: Pixel, params: CropParams) -> vec3f {
    let cover = crop_cover(pixel, params);
    return (1.0 - cover) * color + cover * params.fill;
}

fn crop_with_alpha(source: texture_2d<f32>, pixel: Pixel, params: CropParams, alpha: f32) -> vec4f {
    return blanking_with_alpha(source, pixel, vec4f(params.fill, alpha), crop_cover(pixel, params));
}
