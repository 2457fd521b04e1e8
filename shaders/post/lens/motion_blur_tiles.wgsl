// Sums up the streaks of each tile (TileMax in McGuire et al. 2012), with a workgroup for each.
#import post/lens/motion_blur_summary

const THREADS = 64u;

fn part_of(tile: vec2u, index: u32) -> Streaks {
    let size = size_of_color();
    let texel = min(tile * MOTION_BLUR_TILE + vec2u(index % MOTION_BLUR_TILE, index / MOTION_BLUR_TILE), size - 1u);
    let streak = motion_blur_streak(velocity, vec2i(texel), motion_blur_shutter(u.params, u.span.seconds, u.rate.fps, f32(size.y)));
    return Streaks(streak, vec2f(0.0), streak, streak);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) thread: u32) {
    let sum = summary_of(tile.xy, thread, MOTION_BLUR_TILE * MOTION_BLUR_TILE);
    if thread == 0u && all(tile.xy < size_of_result()) {
        textureStore(result, tile.xy, vec4u(pack2x16float(sum.longest), pack2x16float(sum.across), pack2x16float(sum.low), pack2x16float(sum.high)));
    }
}
