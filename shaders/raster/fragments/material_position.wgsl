// Stands in for raster/shaded_position while the materials of MSAA's extra fragments are evaluated. It reads a texture,
// as those passes have no binding left for another buffer.
#import raster/fragments/layout

fn shaded_position(texel: vec2u) -> vec2f {
    return covered_position(textureLoad(fragment_ids, texel, 0).g);
}
