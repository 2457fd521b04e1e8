// What compose/letters drew at a texel; 0 around it, where the canvas holds anything.
fn letter_at(canvas: texture_2d<f32>, lettered: Lettered, texel: vec2i) -> f32 {
    let last = min(vec2i(lettered.high), vec2i(textureDimensions(canvas))) - 1;
    if any(texel < max(vec2i(lettered.low), vec2i(0))) || any(texel > last) { return 0.0; }
    return textureLoad(canvas, texel, 0).r;
}
