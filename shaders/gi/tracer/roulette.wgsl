// Russian roulette, in which each path draws for itself. gi/probes/shared_roulette replaces this in a bake.
#import gi/tracer/random

const ROULETTE_START = 2u;  // the number of bounces before it begins
const MOST_SURVIVAL = 0.95;

fn roulette_draw(bounce: u32) -> f32 {
    return random_float();
}
