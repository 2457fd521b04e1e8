// Finds a pixel in the frame of something that has been placed on the picture and rotated.

// Returns the pixel's offset from `position`, in picture heights, with a clockwise rotation in degrees undone.
fn placed_offset(pixel: Pixel, position: vec2f, rotation: f32) -> vec2f {
    let offset = (pixel.uv - position) * vec2f(pixel.aspect, 1.0);
    // WGSL's sine is accurate only within half a turn of 0.
    let angle = radians(rotation - 360.0 * round(rotation / 360.0));
    let along = vec2f(cos(angle), sin(angle));
    return vec2f(dot(offset, along), dot(offset, vec2f(-along.y, along.x)));
}
