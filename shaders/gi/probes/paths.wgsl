// Traces one round of a bake's paths for a batch of sites, with a texel for each path. The sun's, the sky's and the
// steady light go to separate textures. `direct_out` gets one sample of an emissive surface, and its direction.
//
// lavapipe: do not specialise. It would compile this again for each light of a bake; see app/gpu/pipelines.py.
#import lib/pixel
#import gi/probes/sites
#import gi/tracer/path

const BOUNCES = 24u;
const CAUSTIC_BLUR = 0.3;
const SKY_SPREAD = 0.1;  // how much the sky is blurred, in radians: about the angle between a probe's rays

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
    textureStore(sun_out, id, finite(vec4f(path.sun, 1.0 / max(path.distance, 1e-9))));
    textureStore(sky_out, id, finite(vec4f(path.sky, f32(escaped))));
    textureStore(steady_out, id, finite(vec4f(path.steady, 0.0)));
    let direct = finite(vec4f(sampled.illuminance / (4.0 * PI), 0.0)).rgb;
    textureStore(direct_out, id, vec4u(bitcast<vec3u>(direct), pack2x16snorm(oct_encode(sampled.l))));
}
