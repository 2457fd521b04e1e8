// Draws the transmittance of a canopy's three layers of leaves into red, green and blue, and into alpha the mean that
// the density there leads one to expect of them all. An endless canopy's picture tiles.
// app/passes/lighting/foliage.py describes the model, and provides `density` and the leaves' constants.
#import lib/noise
#import lib/vectors
#import lighting/canopy/sun_image

const CYCLE = 1024.0;  // the seconds after which all motion repeats
const BOUGH_SWAY = 0.45;  // in leaf lengths, at a wind of 1
const TWIG_SWAY = 0.16;
const FLUTTER = 0.5;  // in radians

// The angle that an oscillation has reached. Its frequency is rounded to repeat after CYCLE.
fn angle_at(hertz: f32) -> f32 {
    return 2.0 * PI * fract(round(hertz * CYCLE) * u.leaves.phase);
}

// A wave that crosses the tile a whole number of times, so that it tiles too. `place` is in tiles.
fn wave(place: vec2f, crossings: vec2f, hertz: f32, offset: f32) -> f32 {
    return sin(2.0 * PI * (dot(place, crossings) + offset) - angle_at(hertz));
}

// The strength of the wind, which gusts as it crosses the canopy.
fn wind_at(place: vec2f) -> f32 {
    return u.leaves.wind * (1.0 + 0.35 * wave(place, vec2f(1.0, 0.0), 0.11, 0.0) + 0.25 * wave(place, vec2f(1.0, 1.0), 0.173, 0.3));
}

// How far a layer's boughs have swayed, in leaf lengths at a wind of 1.
fn bough_sway(place: vec2f, layer: f32) -> vec2f {
    let along = wave(place, vec2f(2.0, 1.0), 0.31 + 0.06 * layer, 0.37 * layer) + 0.5 * wave(place, vec2f(-1.0, 4.0), 0.57 - 0.05 * layer, 0.61 * layer);
    return BOUGH_SWAY * vec2f(along, 0.7 * wave(place, vec2f(3.0, -2.0), 0.43 + 0.04 * layer, 0.2 * layer));
}

// The chance that a cell has a leaf. `at` is from 0 to 1 across the cookie.
fn leaf_chance(at: vec2f, layer: u32) -> f32 {
    let here = textureSampleLevel(density, canopy_tiling, at * u.leaves.span / TILE_LEAVES, 0.0)[layer];
    let chance = saturate(CONTRAST * (here - u.leaves.threshold));
    if u.leaves.crown == 0.0 { return chance; }
    // Each layer has lobes of its own, and dense boughs reach further out.
    let edge = 0.8 + 0.24 * value_noise(7.0 * at, u.leaves.key)[layer] + 0.2 * here;
    return chance * saturate(8.0 * (edge - distance(at, vec2f(0.5)) / u.leaves.crown));
}

// The share of a point that one sheet's leaf covers. `softness` is the width of its edge, in leaf lengths.
fn sheet_coverage(at: vec2f, layer: u32, key: u32, wind: f32, softness: f32) -> f32 {
    let sheet = unpack4x8unorm(hash(key));
    // Each sheet's grid has its own pitch and angle, or rows would show. With whole numbers of cells it still tiles.
    let angle = 0.5 * PI * fine_draws(key + 2u).x;
    let cells = max(round(u.leaves.span * LEAF_LENGTH * mix(0.75, 1.3, sheet.x) * vec2f(cos(angle), sin(angle))), vec2f(1.0));
    let to_grid = mat2x2f(cells.x, cells.y, -cells.y, cells.x);
    let count = dot(cells, cells);
    let twig = 2.0 * PI * sheet.y + angle_at(0.6 + 0.7 * sheet.z) + 2.0 * PI * dot(at * u.leaves.span / TILE_LEAVES, round(10.0 * sheet.zw - 5.0));
    let shift = fine_draws(key + 1u);
    let place = to_grid * at + shift + TWIG_SWAY * wind * sin(twig) * vec2f(cos(9.0 * sheet.w), sin(9.0 * sheet.w));
    let cell = floor(place);
    let repeated = vec2i(cell - to_grid * floor((cell * to_grid + 0.5) / count));
    let leaf = draws_at(repeated, key);
    // A leaf fades in as the chance rises, so that coverage can have keyframes.
    let presence = saturate(32.0 * (33.0 / 32.0 * leaf_chance((cell + 0.5 - shift) * to_grid / count, layer) - leaf.x));
    if presence == 0.0 { return 0.0; }
    let flutter = FLUTTER * wind * sin(angle_at(1.0 + 1.6 * leaf.w) + 40.0 * leaf.y);
    let turn = 2.0 * PI * leaf.y + 0.25 * flutter;
    let width = 0.5 * LEAF_WIDTH * mix(NARROWEST, 1.0, 0.5 + 0.5 * cos(2.0 * PI * leaf.z + flutter));
    let local = mat2x2f(cos(turn), sin(turn), -sin(turn), cos(turn)) * (place - cell - 0.5) + vec2f(0.0, 0.4 * leaf.w - 0.2);
    let along = 2.0 * local.x / LEAF_LENGTH;
    // The odd factor makes it ovate, and keeps its area.
    let half_width = max(width * (1.0 - along * along) * (1.0 + 0.4 * along), 0.0);
    let across = abs(local.y) + vec2f(-0.5, 0.5) * softness;
    return presence * max(min(across.y, half_width) - max(across.x, -half_width), 0.0) / softness;
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_result();
    if any(id.xy >= size) { return; }
    let at = (vec2f(id.xy) + 0.5) / vec2f(size);
    let place = at * u.leaves.span / TILE_LEAVES;
    let wind = wind_at(place);
    let softnesses = max(tap_spacing(), vec3f(1.0 / f32(size.x))) * u.leaves.span;
    var passed = array<f32, LAYERS>();
    var expected = 1.0;
    for (var layer = 0u; layer < LAYERS; layer++) {
        let swayed = at + wind * bough_sway(place, f32(layer)) / u.leaves.span;
        let mean = pow(1.0 - LEAF_AREA * leaf_chance(swayed, layer), f32(SHEETS));
        var open = 1.0;
        for (var sheet = 0u; sheet < SHEETS; sheet++) {
            open *= 1.0 - sheet_coverage(swayed, layer, hash(u.leaves.key * 64u + layer * SHEETS + sheet), wind, min(softnesses[layer], 0.3));
        }
        // Leaves that are finer than the texels or the taps give way to their mean, or they would be noise.
        passed[layer] = mix(open, mean, smoothstep(0.3, 1.2, softnesses[layer]));
        expected *= mean;
    }
    textureStore(result, id.xy, vec4f(passed[0], passed[1], passed[2], expected));
}
