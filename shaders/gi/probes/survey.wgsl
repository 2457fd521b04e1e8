// Traces each probe's depth map, for probe relocation and visibility. Each thread casts a few rays through one texel.
// Python provides `sites`, `u.round` and the names in gi/tracer/rays.
#import gi/tracer/rays

const SIDE = 13u;
const RAYS = 6u;

// Writes the mean distance, its mean square, the share of rays that hit a back face, and the least distance, which is
// negative at a back face. Distances are shares of the probe's range.
@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= SIDE * SIDE || id.y >= u.round.sites { return; }
    let site = sites[id.y];  // the probe's position and its range
    seed_path(id.x, 0u, 0u);
    var found = vec4f(0.0, 0.0, 0.0, 1.0);
    for (var ray = 0u; ray < RAYS; ray++) {
        let within = vec2f((f32(ray) + 0.5) / f32(RAYS), fract(0.618034 * f32(ray) + 0.05)) - 0.5;
        let across = 2.0 * (vec2f(vec2u(id.x % SIDE, id.x / SIDE)) + within) / f32(SIDE - 1u) - 1.0;
        let direction = oct_decode(clamp(across, vec2f(-1.0), vec2f(1.0)));
        let hit = trace_ray(site.xyz, direction, FAR, BOUNCE_RAY);
        let back = hit.distance < FAR && is_one_sided(hit.face) && dot(triangle_of(hit.face).face, direction) > 0.0;
        let share = min(hit.distance, site.w) / site.w;
        found += vec4f(share, share * share, f32(back), 0.0) / f32(RAYS);
        if share < abs(found.w) { found.w = select(share, -share, back); }
    }
    textureStore(result, id.xy, found);
}
