// Path traces a shadow-catching ground, in place of gi/reference/catching. Positions are in the scene's own coordinates.
#import lib/color
#import gi/reference/escape_past_ground
#import gi/tracer/scatter
#import gi/tracer/sources
#import studio/ground

// How far a camera's ray goes to the ground, or FAR if it misses it or meets the scene first.
fn ground_distance(origin: vec3f, direction: vec3f) -> f32 {
    let ground = steps_to_ground(origin - u.camera.origin, direction);
    if ground >= EMPTY_DEPTH { return FAR; }
    return select(FAR, ground, is_ground_seen(ground, trace_ray(origin, direction, FAR, CAMERA_RAY).distance));
}

// Reflects a ray off a random microfacet of the ground.
fn off_the_ground(direction: vec3f) -> vec3f {
    let reflected = reflect(direction, sample_visible_normal(-direction, UP, u.ground.roughness));
    return vec3f(reflected.x, abs(reflected.y), reflected.z);
}

// The backdrop `behind` with the ground where a ray meets it, from one shadow ray each for the sky, the sun and a lamp.
fn with_ground(behind: vec4f, ray: Ray, mirrored: vec4f, uv: vec2f) -> vec4f {
    let ground = steps_to_ground(ray.origin - u.camera.origin, ray.step);
    if ground >= EMPTY_DEPTH { return behind; }
    let position = ray.origin + ground * ray.step;
    var light = PI * luma_of(sky_diffuse(UP)) * vec2f(1.0, sky_reaching_point(position, SEEN_CANDIDATES));
    var lamplight = vec4f(0.0);
    for (var turn = 0u; turn <= min(LAMPS, 1u); turn++) {
        var sampled = sample_sun(0u);
        sampled.illuminance *= u.sun.illuminance;
        if turn > 0u { sampled = sample_lamp(position); }
        let arriving = sampled.illuminance * sampled.l.y;
        sampled.pdf = 0.0;  // no other ray looks for this light, so it may pass through glass
        if luma_of(arriving) <= 0.0 { continue; }
        let found = vec4f(arriving * shadow_transmittance(sampled, position), luma_of(arriving));
        if turn > 0u { lamplight = found; } else { light += vec2f(found.w, luma_of(found.rgb)); }
    }
    return on_backdrop(behind, u.exposure.scale * light, u.exposure.scale * lamplight, mirrored, ray.step, uv);
}
