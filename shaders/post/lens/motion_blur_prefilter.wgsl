// Prepares each tile for the gather, with a workgroup for each. It first finds the streaks that reach the tile from
// those around it (NeighborMax in McGuire et al. 2012). It then blurs each pixel over the part of its streak that lies
// between two samples of the gather, so that the two passes' samples multiply. The pixels of a tile that no streak
// reaches are never read, and so are not written.
#import post/lens/motion_blur_summary

const THREADS = 256u;
const MARGIN = 3.0;  // the pixels that filtering and the dilation of edges add to a streak's reach
const SPACING = 2.0;  // the pixels that one bilinear sample stands for
const MOST_SAMPLES = 8.0;

fn present_shutter() -> MotionBlurShutter {
    return motion_blur_shutter(u.params, u.span.seconds, u.rate.fps, f32(size_of_color().y));
}

// The side of the square of tiles from which a streak can reach the middle one.
fn search_side() -> u32 {
    return 2u * u32(ceil((0.5 * present_shutter().limit + MARGIN) / f32(MOTION_BLUR_TILE))) + 1u;
}

fn streaks_at(tile: vec2i) -> Streaks {
    let words = textureLoad(tiles, clamp(tile, vec2i(0), vec2i(size_of_tiles()) - 1), 0);
    return Streaks(unpack2x16float(words.x), unpack2x16float(words.y), unpack2x16float(words.z), unpack2x16float(words.w));
}

// Whether a tile's streaks may reach another that is this many tiles away.
fn reaches(streaks: Streaks, offset: vec2i) -> bool {
    return all(vec2f(abs(offset) - 1) * f32(MOTION_BLUR_TILE) < 0.5 * max(-streaks.low, streaks.high) + MARGIN);
}

fn part_of(tile: vec2u, index: u32) -> Streaks {
    let side = search_side();
    let offset = vec2i(vec2u(index % side, index / side)) - i32(side / 2u);
    let other = streaks_at(vec2i(tile) + offset);
    if reaches(other, offset) { return other; }
    if reaches(streaks_at(vec2i(tile)), offset) { return Streaks(vec2f(0.0), vec2f(0.0), other.low, other.high); }
    return NO_STREAKS;
}

fn prefiltered(texel: vec2u, size: vec2f, shutter: MotionBlurShutter, mixed: bool) -> vec4f {
    let streak = motion_blur_streak(velocity, vec2i(texel), shutter);
    let part = streak / motion_blur_count(streak, u.params);
    let count = min(ceil(length(part) / SPACING), MOST_SAMPLES);
    if count <= 1.0 { return textureLoad(color, texel, 0); }
    let to_uv = 1.0 / vec2f(full_size_of_color());
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var tap = 0.5; tap < count; tap += 1.0) {
        let position = motion_blur_within(vec2f(texel) + 0.5 + (tap / count - 0.5) * part, size);
        if mixed && motion_blur_differ(streak, motion_blur_streak(velocity, vec2i(position), shutter)) { continue; }
        sum += read_premultiplied(color, position * to_uv);
        total += 1.0;
    }
    if total == 0.0 { return textureLoad(color, texel, 0); }
    return unpremultiplied(sum / total);
}

@compute @workgroup_size(16, 16)
fn main(
    @builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let sum = summary_of(tile.xy, thread, search_side() * search_side());
    let moves = length(sum.longest) > MOTION_BLUR_STILL;
    if thread == 0u && all(tile.xy < size_of_tiles()) {
        // A second direction lets an object blur outward while a faster one crosses its path. It is worth a search of
        // its own if it is 20° or more from the first, and leads a pixel away from it.
        let matters = area_between(sum.across, sum.longest) > length(sum.longest) * max(0.35 * length(sum.across), 2.0);
        let kept = vec2u(pack2x16float(sum.longest * f32(moves)), pack2x16float(sum.across * f32(matters)));
        textureStore(neighbours, tile.xy, vec4u(kept, u32(is_mixed(sum)), 0u));
    }
    if !moves { return; }
    let size = size_of_color();
    for (var quarter = 0u; quarter < 4u; quarter++) {
        let texel = tile.xy * MOTION_BLUR_TILE + 16u * vec2u(quarter % 2u, quarter / 2u) + local.xy;
        if all(texel < size) { textureStore(result, texel, within_half(prefiltered(texel, vec2f(size), present_shutter(), is_mixed(sum)))); }
    }
}
