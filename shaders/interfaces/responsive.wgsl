// Responsive anti-aliasing: the surfaces whose colour changes in ways that motion vectors cannot follow. By default
// there are none. The consumer imports raster/hit.

// Whether TAA should keep little history at a pixel of the visibility buffer. `triangle_id` is not 0.
fn is_responsive(texel: vec2u, triangle_id: u32) -> bool {
    return false;
}
