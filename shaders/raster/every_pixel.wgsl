// The entry point of a pass that works on each pixel of the visibility buffer `ids`, by the importing module's
// `write_pixel`. raster/covered_pixels replaces this module where the empty pixels are never read.

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < size_of_ids()) { write_pixel(id.xy, textureLoad(ids, id.xy, 0).r); }
}
