// Counts MSAA's extra fragments: those that are shaded, those that did not fit in the list, and the picture's pixels.
#import raster/fragments/tiles

@compute @workgroup_size(1)
fn main() {
    atomicAdd(&counters[0], tile_starts[LISTED]);
    atomicAdd(&counters[1], tile_starts[MERGED]);
    atomicAdd(&counters[2], u.raster_target.size.x * u.raster_target.size.y);
}
