// Sums up many streaks, with all the threads of a workgroup. The pass that imports this defines THREADS, and
// `part_of(tile, index)`, which gives the streaks of one pixel or of one nearby tile.
#import post/lens/motion_blur_streaks

struct Streaks {
    longest: vec2f,
    across: vec2f,  // the streak that reaches furthest across the longest
    low: vec2f,  // this and `high` bound them all
    high: vec2f,
}

const STEPS = 64.0;  // to a pixel, as atomics take integers
const NO_STREAKS = Streaks(vec2f(), vec2f(), vec2f(3e4), vec2f(-3e4));

var<workgroup> bounds: array<atomic<i32>, 4>;  // the greatest -x, -y, x and y
var<workgroup> bids: array<atomic<u32>, 2>;  // for `longest` and `across`: a length in the high 24 bits, and a thread
var<workgroup> winners: array<vec2f, 2>;

// Twice the area of the triangle between two streaks.
fn area_between(first: vec2f, second: vec2f) -> f32 {
    return abs(first.x * second.y - first.y * second.x);
}

// Whether anything among these streaks could slide over anything else.
fn is_mixed(streaks: Streaks) -> bool {
    return motion_blur_differ(streaks.longest, streaks.longest + streaks.high - streaks.low);
}

// Returns, of all the threads' streaks, the one with the highest `score`, in pixels.
fn highest(slot: u32, thread: u32, streak: vec2f, score: f32) -> vec2f {
    let bid = (u32(STEPS * score) << 8u) | thread;
    if bid > 255u { atomicMax(&bids[slot], bid); }
    workgroupBarrier();
    if atomicLoad(&bids[slot]) == bid { winners[slot] = streak; }
    workgroupBarrier();
    return winners[slot];
}

fn summary_of(tile: vec2u, thread: u32, count: u32) -> Streaks {
    if thread < 4u { atomicStore(&bounds[thread], -0x7fffffff); }
    if thread < 2u { atomicStore(&bids[thread], 0u); }
    var sum = NO_STREAKS;
    for (var index = thread; index < count; index += THREADS) {
        let part = part_of(tile, index);
        sum.longest = select(sum.longest, part.longest, dot(part.longest, part.longest) > dot(sum.longest, sum.longest));
        sum.low = min(sum.low, part.low);
        sum.high = max(sum.high, part.high);
    }
    workgroupBarrier();
    if sum.low.x <= sum.high.x {
        atomicMax(&bounds[0], i32(-STEPS * sum.low.x));
        atomicMax(&bounds[1], i32(-STEPS * sum.low.y));
        atomicMax(&bounds[2], i32(STEPS * sum.high.x));
        atomicMax(&bounds[3], i32(STEPS * sum.high.y));
    }
    sum.longest = highest(0u, thread, sum.longest, length(sum.longest));
    sum.low = vec2f(vec2i(atomicLoad(&bounds[0]), atomicLoad(&bounds[1]))) / -STEPS;
    sum.high = vec2f(vec2i(atomicLoad(&bounds[2]), atomicLoad(&bounds[3]))) / STEPS;

    for (var index = select(count, thread, is_mixed(sum)); index < count; index += THREADS) {
        let part = part_of(tile, index);
        let wider = select(part.across, part.longest, area_between(part.longest, sum.longest) > area_between(part.across, sum.longest));
        sum.across = select(sum.across, wider, area_between(wider, sum.longest) > area_between(sum.across, sum.longest));
    }
    sum.across = highest(1u, thread, sum.across, area_between(sum.across, sum.longest) / max(length(sum.longest), 1e-6));
    return sum;
}
