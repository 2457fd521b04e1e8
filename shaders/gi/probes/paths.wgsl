// Traces one round of a bake's paths for a batch of sites, with a texel for each path. Its layers hold:
//
//   0  the steady light, and 1 / distance
//   1  one sample of an emissive surface, and its direction
//   2  the throughput with which the path ends in the sky, or a panorama's light; and that cell of the sky, with ESCAPED
//   3… the light of each hour's sun, in RGB9E5
//
// lavapipe: do not specialise. It would compile this again for each round of a bake; see app/gpu/pipelines.py.
#import lib/packing
#import lib/pixel
#import gi/probes/daylight_units
#import gi/probes/sky_cells
#import gi/probes/sites
#import gi/tracer/path

const BOUNCES = 24u;
const CAUSTIC_BLUR = 0.3;
const SKY_SPREAD = 0.1;  // how much the sky is blurred, in radians: about the angle between a probe's rays

fn packed_sun(index: u32) -> u32 {
    return pack_rgb9e5(finite(vec4f(STANDARD * sunlight[index], 0.0)).rgb);
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    // Each group takes a run of one site's rays, which start out together.
    let id = vec2u(group.x % 4u * 256u + thread, group.y * WORKGROUP + group.x / 4u);
    if id.y >= u.round.sites { return; }
    let site = sites[id.y];
    let direction = site_direction(site, id.x);
    var path = trace_path(site.xyz, direction, PathSettings(BOUNCE_RAY, BOUNCES, CAUSTIC_BLUR, false, false));
    let escaped = path.distance == FAR;
    var sampled = LightSample(direction, 0.0, vec3f(), 0.0);
    if u.round.cube_side > 0u {
        path.steady += path.emitted;
    } else {
        if escaped { path.sky = sky_luminance(direction, SKY_SPREAD); }
        if HAS_EMITTERS {
            // As at a bounce, MIS weighs a sample of an emitter against the ray that may hit one.
            sampled = sample_emitter(site.xyz);
            sampled.illuminance *= shadow_transmittance(sampled, site.xyz) * mis_weight(sampled.pdf, 1.0 / (4.0 * PI));
            path.steady += path.emitted * mis_weight(1.0 / (4.0 * PI), path.emitted_pdf);
        }
    }
    if SKY_ROWS == 0u { path.sky = path.escaping + f32(escaped && u.round.cube_side == 0u); }
    let cell = sky_cell_of(select(path.escape, direction, escaped)) | select(0u, ESCAPED, escaped);
    let direct = finite(vec4f(sampled.illuminance / (4.0 * PI), 0.0)).rgb;
    textureStore(result, id, 0, bitcast<vec4u>(finite(vec4f(path.steady, 1.0 / max(path.distance, 1e-9)))));
    textureStore(result, id, 1, vec4u(bitcast<vec3u>(direct), pack2x16snorm(oct_encode(sampled.l))));
    textureStore(result, id, 2, vec4u(bitcast<vec3u>(finite(vec4f(path.sky, 0.0)).rgb), cell));
    for (var first = 0u; first < u.daylights.suns; first += 4u) {
        textureStore(result, id, 3u + first / 4u, vec4u(packed_sun(first), packed_sun(first + 1u), packed_sun(first + 2u), packed_sun(first + 3u)));
    }
}
