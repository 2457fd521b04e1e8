// Counts MSAA's extra fragments: those that are shaded, those that did not fit in the list, and the picture's pixels.
#import raster/fragments/tiles

@compute @workgroup_size(1)
fn main() {
    atomicAdd(&counters[0], textureLoad(tile_starts, flat_texel(LISTED), 0).r);
    atomicAdd(&counters[1], textureLoad(tile_starts, flat_texel(MERGED), 0).r);
    atomicAdd(&counters[2], u.raster_target.size.x * u.raster_target.size.y);
}
