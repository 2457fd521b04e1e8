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
