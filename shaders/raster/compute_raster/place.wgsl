// The layout of the compute rasteriser's Z-buffer: each view in turn, row by row. Under MSAA each sample is stored as a
// view, so that the atomics of neighbouring threads fall in the same lines of the cache.

fn z_buffer_index(texel: vec2u, view: u32) -> u32 {
    return (view * u.raster_target.size.y + texel.y) * u.raster_target.size.x + texel.x;
}
