// Averages one round of a bake's paths, which gi/probes/paths has written to `found`. A site's row of `result` has runs of
// SLOTS texels, with a slot for each spherical harmonic of an irradiance probe, or each texel of a reflection probe:
//
//   0  the steady light of lamps and emissive surfaces, with the sky's visibility in alpha
//   1  1 / distance
//   2  in a slot for each light instead, the mean brightness and its mean square, for adaptive sampling
//   3… the light of each sun, and then of each sky
//
// lavapipe: do not specialise.
#import lib/harmonics
#import lib/packing
#import gi/probes/daylight_units
#import gi/probes/daylights
#import gi/probes/sites
#import gi/probes/sky_cells

const NEARNESS = 1u;
const NOISE = 2u;
const FIRST_SUN = 3u;
const HARMONICS = 9u;

// For each of a workgroup's runs and each of its threads: the sums for each harmonic, and then those of the brightness.
var<workgroup> shared_sums: array<array<array<vec4f, HARMONICS + 1u>, SLOTS>, 4>;

fn light_in(texel: vec2u, layer: i32) -> vec3f {
    return bitcast<vec3f>(textureLoad(found, texel, layer, 0).rgb);
}

fn sun_light(texel: vec2u, index: u32) -> vec3f {
    return unpack_rgb9e5(textureLoad(found, texel, 3u + index / 4u, 0)[index % 4u]);
}

// The sums of one run over the rays that a thread takes, which for a reflection probe are those of one texel.
fn sums_of(site: u32, run: u32, slot: u32) -> array<vec4f, HARMONICS + 1u> {
    var sums: array<vec4f, HARMONICS + 1u>;
    for (var ray = slot * (RAYS / SLOTS); ray < (slot + 1u) * (RAYS / SLOTS); ray++) {
        let texel = vec2u(ray, site);
        let cell = textureLoad(found, texel, 2, 0).a;
        var light: vec4f;
        if run == 0u {
            light = vec4f(light_in(texel, 0), f32((cell & ESCAPED) != 0u));
            var along_emitter = harmonic_terms(oct_decode(unpack2x16snorm(textureLoad(found, texel, 1, 0).a)));
            for (var harmonic = 0u; harmonic < HARMONICS; harmonic++) { sums[harmonic] += along_emitter[harmonic] * vec4f(light_in(texel, 1), 0.0); }
        } else if run == NEARNESS {
            light = vec4f(bitcast<f32>(textureLoad(found, texel, 0, 0).a));
        } else if run < FIRST_SUN + u.daylights.suns {
            light = vec4f(sun_light(texel, run - FIRST_SUN), 0.0);
        } else {
            let index = run - FIRST_SUN - u.daylights.suns;
            light = vec4f(light_in(texel, 2) * skies[index * SKY_CELLS.x * SKY_CELLS.y + (cell & ~ESCAPED)].rgb, 0.0);
            var whole = light_in(texel, 0) + light_in(texel, 1) + light.rgb * strength_of_sky(index);
            if index < u.daylights.suns { whole += sun_light(texel, index) * sun_lux(index) / STANDARD; }
            let brightness = dot(whole, vec3f(1.0));
            sums[HARMONICS] += vec4f(brightness, brightness * brightness, 0.0, 0.0);
        }
        var along_ray = harmonic_terms(site_direction(sites[site], ray));
        for (var harmonic = 0u; harmonic < HARMONICS; harmonic++) { sums[harmonic] += along_ray[harmonic] * light; }
    }
    return sums;
}

@compute @workgroup_size(16, 4)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let site = group.y;
    let run = 4u * group.x + local.y;
    let first_sky = FIRST_SUN + u.daylights.suns;
    let is_used = site < u.round.sites && run != NOISE && run < first_sky + u.daylights.skies;
    if is_used { shared_sums[local.y][local.x] = sums_of(site, run, local.x); }
    workgroupBarrier();
    if run == NOISE && local.x >= u.daylights.skies { textureStore(result, vec2u(run * SLOTS + local.x, site), vec4f(0.0)); }
    if !is_used { return; }
    // The constants of lighting/harmonics, scaled for a mean over the sphere.
    var scales = array(1.0, 2.0, 2.0, 2.0, 3.75, 3.75, 3.75, 0.9375, 0.3125, 1.0);
    let entry = min(local.x, HARMONICS);
    var mean = vec4f(0.0);
    for (var other = 0u; other < SLOTS; other++) { mean += scales[entry] / f32(RAYS) * shared_sums[local.y][other][entry]; }
    if local.x == HARMONICS && run >= first_sky { textureStore(result, vec2u(NOISE * SLOTS + run - first_sky, site), mean); }
    if u.round.cube_side > 0u { mean = shared_sums[local.y][local.x][0] / f32(RAYS / SLOTS); }
    textureStore(result, vec2u(run * SLOTS + local.x, site), mean);
}
