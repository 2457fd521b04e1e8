// Stands in for raster/every_pixel, and skips the pixels that have no triangle. A heavy shader has few threads in flight,
// so it would spend its time waiting to learn that a pixel is empty. Each thread therefore loads several ids at once, one
// from each band of the picture, which also spreads a small object over many threads. Python defines BANDS.

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_ids();
    let rows = (size.y + BANDS - 1u) / BANDS;
    if id.x >= size.x || id.y >= rows { return; }
    var covered = 0u;
    for (var band = 0u; band < BANDS; band++) {
        let y = id.y + band * rows;
        let triangle_id = textureLoad(ids, vec2u(id.x, min(y, size.y - 1u)), 0).r;
        covered |= select(0u, 1u << band, triangle_id != 0u && y < size.y);
    }
    while covered != 0u {
        let texel = vec2u(id.x, id.y + firstTrailingBit(covered) * rows);
        covered &= covered - 1u;
        write_pixel(texel, textureLoad(ids, texel, 0).r);
    }
}
