// Reads the multisampled depth texture that the hardware rasteriser drew, in which each sample is read as a view. Stands
// in for raster/read_target. For a visibility buffer, Python also generates `id_at(texel, view)`.

fn z_at(texel: vec2u, view: u32) -> f32 {
    return textureLoad(z_buffer, texel, i32(view));
}
