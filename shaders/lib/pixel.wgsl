// What a per-pixel node knows of its place in the picture.
struct Pixel {
    texel: vec2u,
    uv: vec2f,  // of its centre; (0, 0) is the top left corner
    size: vec2f,
    aspect: f32,
}

fn pixel_at(texel: vec2u, size: vec2u) -> Pixel {
    let extent = vec2f(size);
    return Pixel(texel, (vec2f(texel) + 0.5) / extent, extent, extent.x / extent.y);
}

// What does not fit a half float would be stored as infinity.
fn within_half(color: vec4f) -> vec4f {
    return clamp(color, vec4f(-65504.0), vec4f(65504.0));
}

// Sizes in a look are in pixels of a picture 1080 high. This gives one in real pixels.
fn scaled(pixel: Pixel, size: f32) -> f32 {
    return size * pixel.size.y / 1080.0;
}

// The position in those same units, from the picture's centre.
fn place_of(pixel: Pixel) -> vec2f {
    return (pixel.uv - 0.5) * vec2f(pixel.aspect, 1.0) * 1080.0;
}

// `smoothstep`, but defined where its two ends are equal.
fn ramp(low: f32, high: f32, x: f32) -> f32 {
    let along = saturate((x - low) / max(high - low, 1e-6));
    return along * along * (3.0 - 2.0 * along);
}

// NaN and infinity become 0. They are told by their bits, as a compiler may assume that there are none.
fn finite(color: vec4f) -> vec4f {
    const EXPONENT = vec4u(0x7f800000u);
    return select(color, vec4f(0.0), (bitcast<vec4u>(color) & EXPONENT) == EXPONENT);
}
