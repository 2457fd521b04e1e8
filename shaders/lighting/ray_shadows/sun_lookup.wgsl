// Implements interfaces/shadow for the ray_shadows node. A point that the shadow mask lacks is looked up in
// `sun_heights`, the map of lighting/ray_shadows/sun_map.
#import lib/sampling
#import lib/vectors
#import lighting/ray_shadows/lookup

const SUN_MAP_BIAS = 1.5;  // in texels

fn sun_visibility(texel: vec2u, point: vec3f, position: vec3f, face: vec3f) -> f32 {
    let sunward = view_direction(u.camera, u.sun.direction);
    for (var index = 0u; index < MASK_TAPS; index++) {
        let tap = mask_tap(texel, index, point, face);
        let share = tap.words.x & SUN_BITS;
        // A translucent surface asks for a point that it has moved along the ray.
        let is_on_ray = index == 0u && length(cross(tap.point - point, sunward)) < SAME_WITHIN * length(point);
        if share != SUN_BITS && (tap.is_near || is_on_ray) { return f32(share) / SUN_STEPS; }
        if tap.is_exact { return 0.0; }
    }
    let texel_span = 2.0 * u.sun_map.radius / f32(size_of_sun_heights().x);
    return sun_reaching(position + SUN_MAP_BIAS * texel_span * (world_direction(u.camera, face) + u.sun.direction));
}

// By 2x2 percentage-closer filtering (PCF).
fn sun_reaching(position: vec3f) -> f32 {
    let place = (position - u.sun_map.center) * frame_around(u.sun.direction) / u.sun_map.radius;
    let side = f32(size_of_sun_heights().x);
    let at = (0.5 * place.xy + 0.5) * side - 0.5;
    if any(at < vec2f(0.0)) || any(at >= vec2f(side - 1.0)) { return 1.0; }
    let texel = vec2u(at);
    let heights = vec4f(
        textureLoad(sun_heights, texel, 0).r,
        textureLoad(sun_heights, texel + vec2u(1u, 0u), 0).r,
        textureLoad(sun_heights, texel + vec2u(0u, 1u), 0).r,
        textureLoad(sun_heights, texel + 1u, 0).r,
    );
    return dot(bilinear_weights(fract(at)), step(heights, vec4f(place.z)));
}
