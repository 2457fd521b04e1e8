// Stands in for gi/tracer/ending. With a bake, a path ends where the probes can be trusted with the rest of its light: after
// its first surface, and once it has gone well past their spacing, as they are too bright in a recess. A sharp reflection
// would show the noise of going on, so it ends at the first surface that is not a mirror. Without a bake, a path goes on
// and ends unlit.

const ESCAPED_AFTER = 4.0;  // in steps between the closest probes
const MIRROR_BELOW = 0.3;  // a metal's roughness

// The last surface of a path, for gi/traced/gather to light.
struct PathEnd {
    position: vec3f,
    n: vec3f,
    v: vec3f,
    roughness: f32,
    is_first: bool,  // the path has met nothing else, and the surface looks much the same from the camera
    matt: vec3f,  // the shares of its diffuse and its specular light that the path brings back
    glossy: vec3f,
}

var<private> path_end: PathEnd;
var<private> surfaces_met: i32;
var<private> is_sharp: bool;  // the path is that of a sharp reflection

fn ends_at(at: Viewed, position: vec3f, throughput: vec3f, metres: f32) -> bool {
    surfaces_met++;
    let surface = at.surface;
    let is_baked = u.grid.probe_step > 0.0;
    let is_metal = surface.metallic > 0.5;
    let is_trusted = select(surfaces_met > 1 && metres > ESCAPED_AFTER * u.grid.probe_step, !(is_metal && surface.roughness < MIRROR_BELOW), is_sharp);
    if surfaces_met < u.params.bounces && !(is_baked && is_trusted) { return false; }
    let shares = shares_of(at, at.albedos);
    let matt = beneath_sheen(surface, at.sheen_albedo) * (shares.diffuse + shares.behind) + at.sheen_albedo * surface.sheen.rgb;
    let kept = throughput * f32(is_baked);
    let is_first = surfaces_met == 1 && all(throughput == vec3f(1.0)) && !is_metal;
    path_end = PathEnd(position, surface.n, at.v, surface.roughness, is_first, kept * (1.0 - at.coat_share) * matt, kept * mix(shares.specular, vec3f(1.0), at.coat_share));
    return true;
}
