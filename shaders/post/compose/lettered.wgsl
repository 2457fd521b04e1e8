// Reads the canvas of glyphs that post/compose/letters draws. app/passes/post/lettering.py generates `Lettered`.
#import lib/color

// Returns a texel of the canvas: coverage or distance in r, and a colour glyph's sRGB in gba. It is 0 outside the
// bounds of the text, where the canvas is undefined.
fn letter_at(canvas: texture_2d<f32>, lettered: Lettered, texel: vec2i) -> vec4f {
    let last = min(vec2i(ceil(lettered.high)), vec2i(textureDimensions(canvas))) - 1;
    if any(texel < max(vec2i(lettered.low), vec2i(0))) || any(texel > last) { return vec4f(0.0); }
    return textureLoad(canvas, texel, 0);
}

// Returns the linear colour of a texel from `letter_at`: a colour glyph's own, or else `tint`.
fn letter_color(letter: vec4f, tint: vec3f) -> vec3f {
    return select(tint, linear_from_srgb(letter.gba), letter.g > 0.0);
}
