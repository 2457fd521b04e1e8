// The depth of a camera's pixel, in a scene with no clipping plane. raster/capped replaces this module in any other.

// The depth at a `position` in the picture, given that of the triangle which was drawn there.
fn capped_depth(position: vec2f, triangle_id: u32, metres: f32) -> f32 {
    return metres;
}
