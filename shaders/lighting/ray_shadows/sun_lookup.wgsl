// Implements interfaces/shadow for the ray_shadows node. A point that the shadow mask lacks is looked up in a map.
#import lighting/mapped_sun
#import lighting/ray_shadows/lookup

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
    return mapped_sun(position, world_direction(u.camera, face) + u.sun.direction);
}

fn sun_reaching(position: vec3f) -> f32 {
    return mapped_sun(position, vec3f(0.0));
}
