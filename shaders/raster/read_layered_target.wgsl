// Reads the depth texture array that the hardware rasteriser drew, with a layer for each view. Stands in for
// raster/read_target. For a peeled layer, Python also generates `id_at(texel, view)`.

fn z_at(texel: vec2u, view: u32) -> f32 {
    return textureLoad(z_buffer, texel, view, 0);
}
