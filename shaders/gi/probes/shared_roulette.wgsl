// Stands in for gi/tracer/roulette. A GPU's threads run in groups, each as slow as its longest path, so the paths of a
// group share their draws and end together. Each path's own odds are the same as before, so there is no bias.
#import lib/noise

const ROULETTE_START = 1u;
const MOST_SURVIVAL = 0.8;

var<private> roulette_key: u32;  // the same for the threads of a group

fn roulette_draw(bounce: u32) -> f32 {
    return f32(hash(roulette_key + hash(bounce)) >> 8u) / 16777216.0;
}
