// Traces one round of a lightmap's paths, with a workgroup for each texel. A texel's row of `result` has two texels each
// for the steady light, the sun's and the sky's:
//
//   0  the irradiance over π, and the mean square of its brightness, which is the sum of its channels
//   1  the gradient of that brightness with respect to the normal
//
// lavapipe: do not specialise. It would compile this again for each light of a bake; see app/gpu/pipelines.py.
#import lib/pixel
#import gi/lightmaps/points
#import gi/probes/daylight_units
#import gi/tracer/path

const BOUNCES = 24u;
const CAUSTIC_BLUR = 0.3;
const LEAST_COSINE = 0.2;  // light that grazes a surface would have an endless gradient, which no real bump sees

var<workgroup> sums: array<array<vec4f, 6>, THREADS>;

// The gradient of a ray's cosine with respect to the normal, relative to that cosine.
fn slope_of(point: TexelPoint, l: vec3f) -> vec3f {
    let cosine = dot(l, point.normal);
    return (l - cosine * point.normal) / max(cosine, LEAST_COSINE);
}

// The density with which `leaving` gives a direction.
fn leaving_pdf(point: TexelPoint, l: vec3f) -> f32 {
    let cosines = max(dot(l, point.normal), 0.0) + max(dot(reflect(l, point.face), point.normal), 0.0);
    return select(0.0, cosines / PI, dot(l, point.face) > 0.0);
}

// The two texels of `result` for one path's light from a source: what it `found` along a ray, and what was `sampled`.
fn moments(found: vec3f, found_slope: vec3f, sampled: vec3f, sampled_slope: vec3f) -> mat2x4f {
    let brightness = vec2f(dot(found, vec3f(1.0)), dot(sampled, vec3f(1.0)));
    let total = brightness.x + brightness.y;
    return mat2x4f(finite(vec4f(found + sampled, total * total)), finite(vec4f(mat2x3f(found_slope, sampled_slope) * brightness, 0.0)));
}

// What a sample of a light adds to a point, weighed by MIS against the ray that may find the same light.
fn light_from(sampled: LightSample, point: TexelPoint) -> vec3f {
    let pdf = leaving_pdf(point, sampled.l);
    if pdf <= 0.0 { return vec3f(); }
    return pdf * mis_weight(sampled.pdf, pdf) * sampled.illuminance * shadow_transmittance(sampled, point.position);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let texel = u32(sites[2u * POINTS * group.x].w);
    let point = texel_point(POINTS * group.x + thread % POINTS);
    let paths = select(0u, u.round.paths, group.x < u.round.sites);
    seed_path(texel, u.round.number, 0u);
    let turn = random_float();
    var steady = mat2x4f();
    var sun = mat2x4f();
    var sky = mat2x4f();
    for (var index = thread; index < paths; index += THREADS) {
        seed_path(texel, u.round.number, index + 1u);
        let direction = leaving(point, spiral_direction(index, paths, turn));
        let pdf = leaving_pdf(point, direction);
        let slope = slope_of(point, direction);
        var path = trace_path(point.position, direction, PathSettings(BOUNCE_RAY, BOUNCES, CAUSTIC_BLUR, false, false));
        if path.distance == FAR { path.sky = sky_luminance(direction, 0.0) * mis_weight(pdf, sky_pdf(direction)) * escaping_share(point.position, direction); }
        // Emissive surfaces and the sky are not lit live, so their direct light is baked too.
        var emitter = LightSample();
        if HAS_EMITTERS {
            path.steady += path.emitted * mis_weight(pdf, path.emitted_pdf);
            emitter = sample_emitter(point.position);
            emitter.illuminance = light_from(emitter, point);
        }
        var environment = LightSample();
        if SKY_ROWS > 0u {
            environment = sample_sky();
            environment.illuminance = light_from(environment, point);
        }
        let strength = max(select(sky_strength(), sky_diffuse(vec3f(0.0, -1.0, 0.0)), u.round.ground_only != 0u), vec3f(1e-20));
        steady += moments(path.steady, slope, emitter.illuminance, slope_of(point, emitter.l));
        sun += moments(STANDARD * path.sun, slope, vec3f(), vec3f());
        sky += moments(path.sky / strength, slope, environment.illuminance / strength, slope_of(point, environment.l));
    }
    sums[thread] = array(steady[0], steady[1], sun[0], sun[1], sky[0], sky[1]);
    workgroupBarrier();
    if thread >= 6u { return; }
    var total = vec4f();
    for (var other = 0u; other < THREADS; other++) { total += sums[other][thread]; }
    textureStore(result, vec2u(thread, group.x), total / f32(max(paths, 1u)));
}
