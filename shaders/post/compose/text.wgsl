// Composites a canvas of glyphs over the picture, with a drop shadow that is offset by `params.drop` pixels.
#import post/compose/lettered

fn text(color: vec3f, pixel: Pixel, params: TextParams, canvas: texture_2d<f32>, lettered: Lettered) -> vec3f {
    let shaded = color * (1.0 - params.shadow * letter_at(canvas, lettered, vec2i(pixel.texel) - params.drop).r);
    let letter = letter_at(canvas, lettered, vec2i(pixel.texel));
    return mix(color, mix(shaded, letter_color(letter, params.tint), letter.r), params.opacity);
}
