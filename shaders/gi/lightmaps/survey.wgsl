// Casts `u.round.paths` rays from each point of each texel, to find those that other geometry hides. `sites` is as in
// gi/lightmaps/points, but with the texel's width in metres in place of its number.
//
// lavapipe: do not specialise. It would compile this again for each batch; see app/gpu/pipelines.py.
#import gi/lightmaps/points
#import gi/tracer/rays

const BURIED_REACH = 3.0;  // in texels
const LIFTS = vec2f(4e-3, 1e-5);  // as in app/offline/lightmaps/texels.py

fn meets_one_sided(hit: RayHit) -> bool {
    return hit.distance < FAR && is_one_sided(hit.face);
}

fn is_back(hit: RayHit, direction: vec3f) -> bool {
    return hit.distance < FAR && dot(triangle_of(hit.face).face, direction) > 0.0;
}

// Whether a point is on the underside of a solid that rests on a one-sided surface. It has then been lifted through that
// surface, and may see daylight below a floor.
fn is_resting(point: TexelPoint, width: f32) -> bool {
    let lift = dot(LIFTS, vec2f(width, largest_of(abs(point.position))));
    let within = point.position - 2.0 * lift * point.face;
    let support = trace_ray(within, point.face, 2.0 * lift, CAMERA_RAY);  // which passes through the solid's own side
    return meets_one_sided(support) && is_back(trace_ray(within, -point.face, FAR, BOUNCE_RAY), -point.face);
}

// Writes the shares of the rays that meet the back of a one-sided surface within BURIED_REACH, any back at any
// distance, and either the back of a one-sided surface or anything within one texel. Alpha is `is_resting`.
@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let index = thread.x;
    let id = vec2u(index % POINTS, index / POINTS);
    if id.y >= u.round.sites { return; }
    let point = texel_point(index);
    let width = sites[2u * index].w;
    seed_path(id.x, 0u, 0u);
    var met = vec3f();
    for (var ray = 0u; ray < u.round.paths; ray++) {
        let direction = leaving(point, spiral_direction(ray, u.round.paths, 0.0));
        let hit = trace_ray(point.position, direction, FAR, BOUNCE_RAY);
        let back = is_back(hit, direction);
        let inside = back && meets_one_sided(hit);
        met += vec3f(f32(inside && hit.distance < BURIED_REACH * width), f32(back), f32(inside || hit.distance < width));
    }
    textureStore(result, id, vec4f(met / f32(u.round.paths), f32(is_resting(point, width))));
}
