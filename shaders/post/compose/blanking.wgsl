// Covers the picture outside a window, for the crop and letterbox nodes.
#import post/alpha

// Returns how far a pixel lies outside a window, from 0 to 1. `cut` is the share that is cut from the left, top, right
// and bottom. It is rounded to whole pixels, so that a hard edge has no half-covered line.
fn blanking_cover(pixel: Pixel, cut: vec4f, softness: f32) -> f32 {
    let centre = vec2f(pixel.texel) + 0.5;
    let depth = min(centre - round(cut.xy * pixel.size), pixel.size - round(cut.zw * pixel.size) - centre);
    let fade = softness * pixel.size.y;
    return 1.0 - ramp(0.0, fade, depth.x) * ramp(0.0, fade, depth.y);
}

// Blends a pixel toward `fill`, whose alpha is 0 or 1.
fn blanking_with_alpha(source: texture_2d<f32>, pixel: Pixel, fill: vec4f, cover: f32) -> vec4f {
    let color = premultiplied(textureLoad(source, pixel.texel, 0));
    return unpremultiplied((1.0 - cover) * color + cover * vec4f(fill.rgb * fill.a, fill.a));
}
