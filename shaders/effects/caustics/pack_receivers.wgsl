// Keeps the two nearest of the opaque layers and the level ground at `u.fit.ground`, as effects/caustics/receivers
// reads them. Python generates `opaque_at(texel, layer)`, which reads what effects/caustics/opaque wrote.
#import effects/caustics/space

const LOWEST_SUN = 0.02;  // the sine of the elevation below which the ground is too steep in the map

// The ground's depth and its gradient.
fn ground_plane(texel: vec2u) -> vec3f {
    let up = map_direction(view_direction(u.caustic_view, vec3f(0.0, 1.0, 0.0)));
    if -up.z < LOWEST_SUN { return vec3f(NO_SURFACE, 0.0, 0.0); }
    let height = out_of_map(vec3f(vec2f(texel) + 0.5, 0.0)).y - u.fit.ground;
    return vec3f(height / map_texel_metres(), up.xy) / -up.z;
}

fn packed_plane(plane: vec3f) -> vec2u {
    return vec2u(bitcast<u32>(plane.x), pack2x16float(plane.yz));
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !is_in_map(vec2i(id.xy)) { return; }
    let ground = ground_plane(id.xy);
    let clear_of_ground = ground.x - 2.0 * receiver_tolerance(ground.yz);
    var first = opaque_at(id.xy, 0u);
    var second = opaque_at(id.xy, 1u);
    if second.x > ground.x { second = select(vec3f(NO_SURFACE, 0.0, 0.0), ground, first.x < clear_of_ground); }
    if first.x > ground.x {
        first = ground;
        second = vec3f(NO_SURFACE, 0.0, 0.0);
    }
    textureStore(receivers, id.xy, vec4u(packed_plane(first), packed_plane(second)));
}
