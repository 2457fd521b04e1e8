// Filters a picture in the atlas, trilinearly and anisotropically. Each tap is kept within its own level of the cell,
// so no neighbour can bleed in. The taps follow the footprint's major axis, as in Feline (McCormack et al. 1999).
#import scene/surface_image/cell
#import scene/surface_image/placed

const IMAGE_ANISOTROPY = 16.0;

fn image_level_at(image: PlacedImage, uv: vec2f, level: u32) -> vec4f {
    let texel = image.corner + vec2f(cell_level_corner(image.extent, level)) + uv * image.extent / f32(1u << level);
    return textureSampleLevel(image_atlas, linear_clamp, texel / vec2f(textureDimensions(image_atlas)), 0.0);
}

// The premultiplied colour of a picture over a pixel's footprint. `steps` has the derivatives of its UVs.
fn image_filtered(image: PlacedImage, uv: vec2f, steps: mat2x2f) -> vec4f {
    // The footprint is an ellipse, whose axes are the eigenvectors of this symmetric matrix, in texels squared.
    let across = steps[0] * image.extent;
    let down = steps[1] * image.extent;
    let diagonal = across * across + down * down;
    let skew = across.x * across.y + down.x * down.y;
    let mean = 0.5 * (diagonal.x + diagonal.y);
    let spread = length(vec2f(0.5 * (diagonal.x - diagonal.y), skew));
    let major = sqrt(mean + spread);
    let width = max(max(sqrt(max(mean - spread, 0.0)), major / IMAGE_ANISOTROPY), 1.0);
    let toward = select(vec2f(skew, mean + spread - diagonal.x), vec2f(mean + spread - diagonal.y, skew), diagonal.x > diagonal.y);
    let line = toward / max(length(toward), 1e-20) * max(major - width, 0.0) / image.extent;

    let taps = u32(clamp(ceil(major / width - 0.05), 1.0, IMAGE_ANISOTROPY));
    let level = clamp(log2(width), 0.0, f32(cell_last_level(image.extent)));
    var sum = vec4f(0.0);
    for (var tap = 0u; tap < taps; tap++) {
        let free = uv + line * (f32(tap) - 0.5 * f32(taps - 1u)) / f32(max(taps - 1u, 1u));
        let at = saturate(select(free, fract(free), image.outside == OUTSIDE_REPEATS));
        var color = image_level_at(image, at, u32(level));
        if fract(level) > 0.0 { color = mix(color, image_level_at(image, at, u32(level) + 1u), fract(level)); }
        sum += color;
    }
    return sum / f32(taps);
}
