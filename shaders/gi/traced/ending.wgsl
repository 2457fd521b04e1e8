// Stands in for gi/tracer/ending. A path ends where the probes can be trusted with the rest of its light: after its
// first surface, and once it has gone well past their spacing, and so has left any recess. Probes are too bright in one.
// Without a bake it goes on, and ends unlit.

const ESCAPED_AFTER = 4.0;  // in steps between the closest probes

// The last surface of a path, for gi/traced/gather to light.
struct PathEnd {
    position: vec3f,
    n: vec3f,
    v: vec3f,
    roughness: f32,
    matt: vec3f,  // the shares of its diffuse and its specular light that the path brings back
    glossy: vec3f,
}

var<private> path_end: PathEnd;
var<private> surfaces_met: i32;

fn ends_at(at: Viewed, position: vec3f, throughput: vec3f, metres: f32) -> bool {
    surfaces_met++;
    let is_baked = u.grid.probe_step > 0.0;
    if surfaces_met < u.params.bounces && !(is_baked && surfaces_met > 1 && metres > ESCAPED_AFTER * u.grid.probe_step) { return false; }
    let shares = shares_of(at, at.albedos);
    let beneath = throughput * f32(is_baked) * (1.0 - at.coat_share);
    let matt = beneath_sheen(at.surface, at.sheen_albedo) * (shares.diffuse + shares.behind) + at.sheen_albedo * at.surface.sheen.rgb;
    path_end = PathEnd(position, at.surface.n, at.v, at.surface.roughness, beneath * matt, beneath * shares.specular + throughput * f32(is_baked) * at.coat_share);
    return true;
}
