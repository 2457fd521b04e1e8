// Finds a pixel in the frame of something that has been placed on the picture and rotated.
#import lib/angles

// Returns the pixel's offset from `position`, in picture heights, with a clockwise rotation in degrees undone.
fn placed_offset(pixel: Pixel, position: vec2f, rotation: f32) -> vec2f {
    let offset = (pixel.uv - position) * vec2f(pixel.aspect, 1.0);
    let along = direction_of_degrees(rotation);
    return vec2f(dot(offset, along), dot(offset, vec2f(-along.y, along.x)));
}
