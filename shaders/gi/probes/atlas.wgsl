// Turns the entries that gi/probes/mix wrote to `mixed` into an atlas of octahedral maps, which a sampler can filter.
// gi/probes/layout describes the atlas, and the constants that Python defines.
#import lib/harmonics
#import lib/pixel
#import lib/vectors
#import gi/probes/layout

const DARKEST_SIDE = 0.04;  // the least share of a probe's mean; nine harmonics can ring below 0 behind a bright source

fn mixed_entry(entry: u32) -> vec4f {
    return textureLoad(mixed, vec2u(entry % MIXED_WIDTH, entry / MIXED_WIDTH), 0);
}

// Evaluates a probe's spherical harmonics for one texel of its irradiance tile.
fn probe_texel(harmonics: ptr<function, array<vec4f, HARMONICS>>, texel: vec2u) -> vec4f {
    var terms = harmonic_terms(oct_decode(2.0 * vec2f(texel) / f32(TILE - 1u) - 1.0));
    let mean = (*harmonics)[0];
    var sum = mean;
    for (var index = 1u; index < HARMONICS; index++) { sum += terms[index] * (*harmonics)[index]; }
    // What is left on a dark side is a small difference of large terms, whose hue means little.
    let share = dot(sum.rgb, vec3f(1.0)) / max(dot(mean.rgb, vec3f(1.0)), 1e-20);
    let color = mix(max(share, DARKEST_SIDE) * mean.rgb, max(sum.rgb, vec3f(0.0)), smoothstep(0.1, 0.4, share));
    return vec4f(color, saturate(sum.a));
}

// Fetches one texel of the reflection probes' levels, or of their distances.
fn cube_texel(texel: vec2u) -> vec4f {
    if texel.x >= DISTANCES_LEFT {
        let across = min(texel.x - DISTANCES_LEFT, VOLUMES * CUBE_SIDE - 1u);
        let place = (across / CUBE_SIDE * CUBE_SIDE + texel.y) * CUBE_SIDE + across % CUBE_SIDE;
        return mixed_entry(PROBES * HARMONICS + VOLUMES * CUBE_ENTRIES + place);
    }
    var first = PROBES * HARMONICS + texel.x / CUBE_WIDTH * CUBE_ENTRIES;
    var level = 0u;
    while texel.x % CUBE_WIDTH >= level_span(level).x + level_span(level).y {
        first += level_span(level).y * level_span(level).y;
        level++;
    }
    let span = level_span(level);
    return mixed_entry(first + min(texel.y, span.y - 1u) * span.y + texel.x % CUBE_WIDTH - span.x);
}

// A thread writes a column of TILE texels, so that it fetches a probe's harmonics only once for them.
@compute @workgroup_size(32, 2)
fn main(@builtin(global_invocation_id) id: vec3u) {
    const CUBE_ROWS = (CUBE_SIDE + TILE - 1u) / TILE;
    if id.y < CUBE_ROWS {
        let rows = select(0u, min(TILE * (id.y + 1u), CUBE_SIDE), id.x < DISTANCES_LEFT + VOLUMES * CUBE_SIDE);
        for (var y = TILE * id.y; y < rows; y++) { textureStore(result, vec2u(id.x, y), within_half(cube_texel(vec2u(id.x, y)))); }
        return;
    }
    let top = CUBE_SIDE + TILE * (id.y - CUBE_ROWS);
    if top >= size_of_result().y { return; }
    let probe = min((id.y - CUBE_ROWS) * TILES_A_ROW + id.x / TILE, PROBES - 1u);
    var harmonics: array<vec4f, HARMONICS>;
    for (var index = 0u; index < HARMONICS; index++) { harmonics[index] = mixed_entry(probe * HARMONICS + index); }
    for (var y = 0u; y < TILE; y++) {
        textureStore(result, vec2u(id.x, top + y), within_half(probe_texel(&harmonics, vec2u(id.x % TILE, y))));
    }
}
