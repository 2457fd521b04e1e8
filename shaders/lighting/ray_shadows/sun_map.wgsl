// Traces the sun's map: for each texel, the height toward the sun of the first thing that casts a shadow. Heights and
// places are in radii of the sphere `u.sun_map`, from its middle.
#import lighting/ray_shadows/occluders

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_result();
    if any(id.xy >= size) { return; }
    let place = vec3f(2.0 * (vec2f(id.xy) + 0.5) / vec2f(size) - 1.0, 1.0);
    let origin = u.sun_map.center + u.sun_map.radius * (frame_around(u.sun.direction) * place);
    let reach = select(0.0, FAR, u.sun.illuminance.r > 0.0);
    textureStore(result, id.xy, vec4f(1.0 - min(traverse(origin, -u.sun.direction, reach, false, 0u).distance / u.sun_map.radius, 1e9)));
}
