#import lib/lettered

fn text(color: vec3f, pixel: Pixel, params: TextParams, canvas: texture_2d<f32>, lettered: Lettered, drop: i32) -> vec3f {
    let shaded = color * (1.0 - params.shadow * letter_at(canvas, lettered, vec2i(pixel.texel) - drop));
    return mix(color, mix(shaded, params.tint, letter_at(canvas, lettered, vec2i(pixel.texel))), params.opacity);
}
