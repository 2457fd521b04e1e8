// What the passes of motion blur share. A streak is the vector, in pixels, that a surface moves while the shutter is
// open. It is centred on the surface's place in the frame. Python defines MOTION_BLUR_TILE, a tile's side in pixels.
#import lib/pixel
#import post/reading

const MOTION_BLUR_STILL = 0.25;  // a streak of no more pixels than this is not blurred

struct MotionBlurShutter {
    scale: f32,  // from a motion vector to a streak
    limit: f32,  // the longest streak, in pixels
}

// What moves in and around a tile.
struct MotionBlurNeighbours {
    longest: vec2f,  // the longest streak that reaches the tile, or 0 if none does
    across: vec2f,  // the streak that reaches furthest across that one, or 0 if none matters
    is_mixed: bool,  // false where everything moves alike, so that nothing can pass in front of anything else
}

// `seconds` is the time that the motion vectors span. If that is 0, an edit has moved the scene, and counts as a frame.
fn motion_blur_shutter(params: MotionBlurParams, seconds: f32, fps: f32, rows: f32) -> MotionBlurShutter {
    let frames = select(seconds * fps, 1.0, seconds == 0.0);
    return MotionBlurShutter(params.shutter / 360.0 / frames, params.limit * rows / 1080.0);
}

fn motion_blur_streak(vectors: texture_2d<f32>, texel: vec2i, shutter: MotionBlurShutter) -> vec2f {
    let moved = textureLoad(vectors, texel, 0).xy;
    return moved * min(shutter.scale, shutter.limit * inverseSqrt(dot(moved, moved) + 1e-12));
}

// Whether two streaks differ enough for their surfaces to slide over one another.
fn motion_blur_differ(first: vec2f, second: vec2f) -> bool {
    let apart = first - second;
    return dot(apart, apart) > max(0.04 * dot(first, first), 1.0);
}

fn motion_blur_neighbours_at(packed: texture_2d<u32>, texel: vec2u) -> MotionBlurNeighbours {
    let words = textureLoad(packed, texel / MOTION_BLUR_TILE, 0);
    return MotionBlurNeighbours(unpack2x16float(words.x), unpack2x16float(words.y), words.z != 0u);
}

// The number of samples that the gather takes along a streak: about one for each pixel, up to the parameter.
fn motion_blur_count(streak: vec2f, params: MotionBlurParams) -> f32 {
    return min(ceil(0.8 * length(streak) + 1.0), f32(params.samples));
}

// Keeps a position, in pixels, within the part of a picture that dynamic resolution uses.
fn motion_blur_within(position: vec2f, size: vec2f) -> vec2f {
    return clamp(position, vec2f(0.5), size - 0.5);
}
