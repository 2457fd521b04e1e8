// Map space, in which photons are traced: x and y are a position in the sun's view in texels, and z is the depth from
// the sun, also in texels. Python defines CAUSTIC_SIDE, the map's side, and provides `u.caustic_view`.
#import scene/view

const NO_SURFACE = 1e20;  // the depth where a layer is empty

fn map_texel_metres() -> f32 {
    return pixel_span(u.caustic_view, 1.0, vec2u(CAUSTIC_SIDE));
}

// Takes a position from world space into map space.
fn in_map(position: vec3f) -> vec3f {
    let point = view_direction(u.caustic_view, position - u.caustic_view.position);
    return vec3f(position_of(u.caustic_view, point, vec2u(CAUSTIC_SIDE)), -point.z / map_texel_metres());
}

// Takes a point from map space into world space.
fn out_of_map(point: vec3f) -> vec3f {
    let ray = ray_through(u.caustic_view, point.xy, vec2u(CAUSTIC_SIDE));
    return u.caustic_view.position + world_direction(u.caustic_view, ray.origin + ray.step * (point.z * map_texel_metres()));
}

// The depth in map space of a reversed Z.
fn map_depth(z: f32) -> f32 {
    return metres_from_z(u.caustic_view, z) / map_texel_metres();
}

// Rotates a direction from the sun's view space into map space.
fn map_direction(direction: vec3f) -> vec3f {
    return direction * vec3f(1.0, -1.0, -1.0);
}

fn is_in_map(texel: vec2i) -> bool {
    return all(texel >= vec2i(0)) && all(texel < vec2i(CAUSTIC_SIDE));
}

fn map_index(texel: vec2i) -> i32 {
    return texel.y * CAUSTIC_SIDE + texel.x;
}

// How far in depth a point may be from a receiver's texel and still lie on it. `slope` is the gradient of its depth.
fn receiver_tolerance(slope: vec2f) -> f32 {
    return 2.0 + 1.5 * length(slope);
}
