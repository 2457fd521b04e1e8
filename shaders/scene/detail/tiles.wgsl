// Detail's noise from a texture that holds one period of `spline_noise`, in place of its sixteen hashes.
// Python generates `detail_tile`, `detail_tile_sampler` and `DETAIL_TILE_RANGE`.
#import scene/detail/marks

// The same as `noise_from_hashes`. The tile needs no mip levels, as an octave fades before it can alias.
fn noise_from_tile(octave: NoiseOctave, spot: Spot) -> vec4f {
    let fade = octave_fade(octave, spot);
    if fade <= 0.0 { return vec4f(0.0); }
    let texel = textureSampleLevel(detail_tile, detail_tile_sampler, octave_cells(octave, spot) / f32(SPLINE_PERIOD), 0.0);
    return fade * vec4f(DETAIL_TILE_RANGE * texel.xyz, 1.0);
}
