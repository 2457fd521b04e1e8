// Splats each photon into the pyramid, as widely as its neighbours have landed from it, so that a beam that spreads
// stays smooth. It also marks where the photon would have landed without the glass, with the same filter, so that glass
// which bends nothing leaves no outline.
#import effects/caustics/photon
#import effects/caustics/pyramid

const MOST_PIECES = 4.0;  // a long footprint is splatted as a row of round ones
const DISC_TO_TEXEL = 0.707;  // a splat and its enlargement have the variance of a disc when a texel is this share of its radius

// The weights of the quadratic B-spline for the three texels around a place.
fn spline_weights(place: f32) -> vec3f {
    let within = fract(place);
    return vec3f(0.5 * (1.0 - within) * (1.0 - within), 0.5 + within * (1.0 - within), 0.5 * within * within);
}

fn splat_in_level(point: vec3f, level: i32, amounts: vec4f) {
    let place = point.xy / f32(1 << u32(level));
    let across = spline_weights(place.x);
    let down = spline_weights(place.y);
    let start = level_start(level);
    for (var tap = 0; tap < 9; tap++) {
        let texel = vec2i(floor(place)) + vec2i(tap % 3, tap / 3) - 1;
        let layer = layer_in_level(texel, level, point);
        if layer < 0 || !is_in_level(texel, level) { continue; }
        let added = vec4u(ONE_PHOTON * across[tap % 3] * down[tap / 3] * amounts + 0.5);
        for (var part = 0; part < 4; part++) {
            if added[part] > 0u { atomicAdd(&sums[4 * sums_index(start, level, texel, layer) + part], added[part]); }
        }
    }
}

// Splats into the two levels whose texels are nearest to `width`.
fn splat(point: vec3f, width: f32, amounts: vec4f) {
    let level = min(log2(max(width, 1.0)), f32(LEVELS - 1));
    for (var next = 0; next <= i32(fract(level) > 0.0); next++) {
        splat_in_level(point, i32(level) + next, amounts * select(1.0 - fract(level), fract(level), next == 1));
    }
}

// The offset from a photon to the nearer of the two that started beside it along `way`. The further one may have
// passed another side of an edge.
fn offset_to_neighbour(point: vec3f, texel: vec2i, way: vec2i, channel: i32) -> vec3f {
    var nearest = vec3f(vec2f(way), 0.0);
    var least = f32(NO_SURFACE);
    for (var side = -1; side <= 1; side += 2) {
        if !is_in_map(texel + side * way) { continue; }
        let other = unpacked_photon(photons[photon_index(texel + side * way, channel)]);
        let apart = distance(other.point, point);
        if any(other.light > vec3f(0.0)) && apart < least {
            nearest = other.point - point;
            least = apart;
        }
    }
    return nearest;
}

fn splat_photon(texel: vec2i, channel: i32) {
    let photon = unpacked_photon(photons[photon_index(texel, channel)]);
    if all(photon.light == vec3f(0.0)) { return; }
    let across = offset_to_neighbour(photon.point, texel, vec2i(1, 0), channel);
    let down = offset_to_neighbour(photon.point, texel, vec2i(0, 1), channel);
    let lengths = vec2f(length(across.xy), length(down.xy));
    let longest = max(lengths.x, lengths.y);
    let least_width = max(max(min(lengths.x, lengths.y), DISC_TO_TEXEL * photon.blur), 1.0);
    let pieces = clamp(ceil(longest / least_width - 0.05), 1.0, MOST_PIECES);
    let along = select(down, across, lengths.x > lengths.y);
    // The finer of a splat's two levels would show the gaps between photons, so it is wider than they are apart.
    let spacing = max(min(lengths.x, lengths.y), longest / pieces);
    let width = max(least_width, spacing * mix(1.0, 1.6, smoothstep(1.0, 1.5, spacing)));
    for (var piece = 0.5; piece < pieces; piece += 1.0) {
        splat(photon.point + along * (piece / pieces - 0.5), width, vec4f(photon.light / pieces, 0.0));
    }
}

fn splat_removed(texel: vec2i, shell: vec4u) {
    let depths = bitcast<vec2f>(shell.xy);
    for (var layer = 0; layer < RECEIVERS; layer++) {
        let center = receiver_at(texel, layer).center;
        if center.z < depths.x || center.z >= NO_SURFACE { continue; }
        let blur = sun_spread() * (center.z - 0.5 * (depths.x + min(depths.y, center.z)));
        splat(center, DISC_TO_TEXEL * blur, vec4f(0.0, 0.0, 0.0, unpack4x8unorm(shell.z).y));
    }
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let texel = vec2i(id.xy);
    if !is_in_map(texel) { return; }
    let shell = shells[map_index(texel) * LAYERS];
    if bitcast<f32>(shell.x) >= NO_SURFACE { return; }
    splat_photon(texel, i32(id.z));
    if id.z == 0u { splat_removed(texel, shell); }
}
