// How MSAA's fragments are stored. A fragment is the part of a pixel that one triangle, or the sky, covers. Each pixel's
// primary fragment is in the ordinary images. The extra fragments of all pixels are in one list, a pixel's together, and
// a texture holds a value for each at `flat_texel(slot)`. Slot 0 is no fragment's: it holds the length of the list.
#import lib/texture_list
#import raster/samples

// A texel of `fragment_links`.
struct FragmentLink {
    first: u32,  // the slot of the pixel's first extra fragment
    extras: u32,  // from 0 to 3
    mask: u32,  // the samples that the primary fragment covers
}

fn packed_link(link: FragmentLink) -> u32 {
    return (link.first << 8u) | (link.extras << 4u) | link.mask;
}

fn unpacked_link(word: u32) -> FragmentLink {
    return FragmentLink(word >> 8u, (word >> 4u) & 3u, word & EVERY_SAMPLE);
}

// Packs an extra fragment's pixel and the mask of its samples into one word.
fn packed_cover(texel: vec2u, mask: u32) -> u32 {
    return texel.x | (texel.y << 14u) | (mask << 28u);
}

fn covered_texel(cover: u32) -> vec2u {
    return vec2u(cover, cover >> 14u) & vec2u(0x3fffu);
}

fn covered_mask(cover: u32) -> u32 {
    return cover >> 28u;
}

// The position at which an extra fragment is shaded, in pixels: the centroid of its samples.
fn covered_position(cover: u32) -> vec2f {
    return vec2f(covered_texel(cover)) + 0.5 + u.jitter.offset + centroid_of(covered_mask(cover));
}

fn slot_of(texel: vec2u) -> u32 {
    return texel.y * FLAT_WIDTH + texel.x;
}

// One of the nine pixels around a fragment's own, in which more of its surface may be found: first its own, then those
// beside it, then the corners.
fn neighbor_of(texel: vec2u, tap: u32, size: vec2u) -> vec2u {
    const ACROSS = 0x22161u;  // each step plus 1, in two bits
    const DOWN = 0x28215u;
    let step = vec2i((vec2u(ACROSS, DOWN) >> vec2u(2u * tap)) & vec2u(3u)) - 1;
    return vec2u(clamp(vec2i(texel) + step, vec2i(0), vec2i(size) - 1));
}
