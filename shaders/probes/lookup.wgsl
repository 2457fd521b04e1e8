// Indirect light from probes, each trusted as far as its depth map says that it sees the point
// (Majercik et al. 2019, "Dynamic Diffuse Global Illumination with Ray-Traced Irradiance Fields").
#import lib/sampling
#import light/daylight
#import probes/balls
#import probes/layout
#import probes/reflections

const DEPTH_CELLS = 12u;
const DEPTH_REACH = 2.2;
const DOUBTED = 0.3;  // a probe less likely than this to see the point counts for nothing, however bright it is
const LEAST_TRUST = 1e-3;

struct ProbeVolume {
    first: vec3f,
    first_probe: u32,
    steps: vec3f,
    cube_probe: u32,
    counts: vec3u,
}

struct Ambient {
    diffuse: vec3f,  // what a white matt surface reflects
    along: vec4f,  // the same for one that faces along the specular lobe, and the share of its view that is sky
    position: vec3f,
}

// `across` is `folded` of a direction.
fn atlas_at(corner: vec2u, side: u32, across: vec2f) -> vec4f {
    let texel = vec2f(corner) + 0.5 + (0.5 + 0.5 * across) * f32(side - 1u);
    return textureSampleLevel(probe_atlas, linear_clamp, texel / vec2f(textureDimensions(probe_atlas)), 0.0);
}

fn probe_facing(probe: u32, across: vec2f) -> vec4f {
    return atlas_at(vec2u(probe % TILES_A_ROW, probe / TILES_A_ROW) * TILE + vec2u(0u, CUBE_SIDE), TILE, across);
}

fn probe_index(volume: ProbeVolume, cell: vec3u) -> u32 {
    return volume.first_probe + cell.x + volume.counts.x * (cell.y + volume.counts.y * cell.z);
}

// 1 within the volume's box, and 0 from a step outside it.
fn volume_share(volume: ProbeVolume, position: vec3f) -> f32 {
    let place = (position - volume.first) / volume.steps;
    let within = saturate(min(place, vec3f(volume.counts - 1u) - place) + 0.5);
    return smoothstep(0.0, 1.0, within.x * within.y * within.z);
}

// By Chebyshev's inequality. `offset` leads from the probe to the point, as a share of the depth map's reach.
fn probe_sees(probe: u32, offset: vec3f) -> f32 {
    let place = min((0.5 + 0.5 * folded(offset)) * f32(DEPTH_CELLS), vec2f(f32(DEPTH_CELLS) - 0.001));
    let words = probe_depths[(probe * DEPTH_CELLS + u32(place.y)) * DEPTH_CELLS + u32(place.x)];
    let weights = bilinear_weights(fract(place));
    let deviation = dot(weights, unpack4x8unorm(words.y)) + 0.01;
    let beyond = max(min(length(offset), 1.0) - dot(weights, unpack4x8unorm(words.x)), 0.0) / deviation;
    let likely = saturate((1.0 / (1.0 + beyond * beyond) - DOUBTED) / (1.0 - DOUBTED));
    return likely * likely;
}

struct Gathered {
    diffuse: vec4f,  // alpha is the weight of both
    along: vec4f,
    trust: f32,
}

fn gather_probes(volume: ProbeVolume, position: vec3f, n: vec3f, facings: vec4f) -> Gathered {
    let lifted = position + n * (u.probing.bias * -largest_of(-volume.steps));
    let place = clamp((lifted - volume.first) / volume.steps, vec3f(0.0), vec3f(volume.counts - 1u) - 0.001);
    let reach = DEPTH_REACH * largest_of(volume.steps);
    var trusted = Gathered();
    var dimmest = Gathered();
    for (var corner = 0u; corner < 8u; corner++) {
        let side = (vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u);
        let probe = probe_index(volume, vec3u(place) + side);
        let at = probe_places[probe];
        let near = mix(1.0 - fract(place), fract(place), vec3f(side));
        let share = at.w * (near.x * near.y * near.z + 1e-4);
        let ahead = 0.5 + 0.5 * dot(n, unit_or(at.xyz - position, n));
        let weight = share * (ahead * ahead + 0.05) * probe_sees(probe, (lifted - at.xyz) / reach);
        let diffuse = vec4f(probe_facing(probe, facings.xy).rgb, 1.0);
        let along = probe_facing(probe, facings.zw);
        trusted.diffuse += weight * diffuse;
        trusted.along += weight * along;
        // Where none is trusted, the darkest is the least likely to be on the wrong side of a wall.
        let dimness = 1.0 / (largest_of(diffuse.rgb) + 1e-5);
        dimmest.diffuse += share * dimness * dimness * diffuse;
        dimmest.along += share * dimness * dimness * along;
    }
    let doubt = max(LEAST_TRUST - trusted.diffuse.a, 0.0) / max(dimmest.diffuse.a, 1e-20);
    let scale = 1.0 / max(trusted.diffuse.a, LEAST_TRUST);
    return Gathered(scale * (trusted.diffuse + doubt * dimmest.diffuse), scale * (trusted.along + doubt * dimmest.along), trusted.diffuse.a);
}

fn ambient_at(position: vec3f, n: vec3f, lobe: vec3f) -> Ambient {
    var diffuse = vec4f();
    var along = vec4f();
    for (var left = VOLUMES; left > 0u && diffuse.a < 0.999; left--) {
        let volume = probe_volumes[left - 1u];
        var share = (1.0 - diffuse.a) * volume_share(volume, position);
        if share <= 0.0 { continue; }
        let gathered = gather_probes(volume, position, n, vec4f(folded(n), folded(lobe)));
        if left > 1u { share *= saturate(gathered.trust / (10.0 * LEAST_TRUST)); }  // else a coarser volume answers
        diffuse += share * gathered.diffuse;
        along += share * gathered.along;
    }
    let scale = u.probing.strength / STORED;
    var ambient = Ambient(scale * diffuse.rgb, vec4f(scale * along.rgb, along.a), position);
    if diffuse.a < 0.999 {
        ambient.diffuse += (0.999 - diffuse.a) * sky_diffuse(n);
        ambient.along += (0.999 - diffuse.a) * vec4f(sky_diffuse(lobe), 1.0);
    }
    return ambient;
}
