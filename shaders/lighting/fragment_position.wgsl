// Stands in for raster/shaded_position while MSAA's extra fragments are lit. It reads a buffer, as that pass has no
// binding left for another texture.
#import raster/fragments/layout

fn shaded_position(texel: vec2u) -> vec2f {
    return covered_position(fragment_list[slot_of(texel)].x);
}
