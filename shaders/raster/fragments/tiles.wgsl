// The tiles in which MSAA's extra fragments are counted, so that each has the same slot whenever a frame is drawn.
//
// A row of `tile_counts` has three counts of 10 bits: a tile's pixels with at least one extra fragment, two, and three.
// The list in the texture `tile_starts` begins with three numbers. From FIRST_TILE on it has the slot of each tile's first
// fragment, and last the slot after them all.
#import lib/texture_list

const TILE = 16u;
const MOST_EXTRAS = 0u;  // the most extra fragments that a pixel may keep, if all are to fit in the list
const LISTED = 1u;  // the extra fragments that are kept
const MERGED = 2u;  // and those that are not
const FIRST_TILE = 3u;

fn tile_grid() -> vec2u {
    return (u.raster_target.size + TILE - 1u) / TILE;
}

// What a pixel with this many extra fragments adds to its tile's counts.
fn packed_counts(extras: u32) -> u32 {
    return dot(vec3u(vec3u(extras) > vec3u(0u, 1u, 2u)), vec3u(1u, 1u << 10u, 1u << 20u));
}

fn unpacked_counts(word: u32) -> vec3u {
    return (vec3u(word) >> vec3u(0u, 10u, 20u)) & vec3u(1023u);
}
