// Casts a pixel's shadow rays toward one source.
#import lighting/ray_shadows/occluders
#import lighting/ray_shadows/sources
#import lighting/receiver
#import lighting/thickness
#import rays/start

// The surface at a pixel, from which rays leave.
struct Caster {
    point: vec3f,  // in view space
    start: RayStart,
    face: vec3f,  // in world space
    thickness: f32,  // above 0 if it is translucent, and so lit from both sides
}

fn caster_at(texel: vec2u, size: vec2u, metres: f32) -> Caster {
    let point = point_at(u.camera, texel, size, metres);
    let face = world_direction(u.camera, unit_or(textureLoad(face_normal, texel, 0).xyz, vec3f(0.0, 0.0, 1.0)));
    return Caster(point, ray_start(texel, size, metres, u.params.bias), face, thickness_at(texel, point));
}

// The factor on the size of every source. A lone ray goes to the middle unless TAA will average it.
fn softness_for(rays: i32) -> f32 {
    return u.params.softness * f32(u.jitter.jittered != 0u || rays > 1);
}

// The share of a source that a surface sees, and the distance of something that hides part of it.
fn share_seen(source: Source, caster: Caster, most_rays: i32, texel: vec2u) -> vec2f {
    let size = softness_for(most_rays);
    let rays = select(1, most_rays, size > 0.0 && any(source.axes[0] != vec3f()));
    let receiver = shadow_receiver(caster.thickness, caster.start.position, caster.face, unit_or(source.offset, caster.face));
    // A lattice over the rays of all TAA's frames, from a start that is evenly spread over nearby pixels.
    let phase = f32(u.jitter.phase);
    let start = fract(vec2f(gradient_noise(texel, 0u), dot(vec2f(texel % 512u), vec2f(0.7548777, 0.5698403))) + phase * vec2f(0.375, 0.125));
    var found = vec2f(0.0);
    for (var ray = 0; ray < rays; ray++) {
        var offset = point_on_source(source, vec2f((f32(ray) + start.x) / f32(rays), fract(start.y + 0.618034 * f32(ray))), size);
        offset -= select(caster.start.lift, 0.0, source.is_far) * receiver.face;
        // The shading has already left out what is below the horizon, so such a ray is mirrored above it.
        offset -= 2.0 * min(dot(offset, receiver.face), 0.0) * receiver.face;
        let reach = select(0.999 * length(offset), FAR, source.is_far);
        let metres = traverse(receiver.position + caster.start.lift * receiver.face, unit_or(offset, receiver.face), reach, true, 0u).distance;
        found = select(vec2f(found.x, metres), vec2f(found.x + 1.0, found.y), metres == FAR);
    }
    return vec2f(found.x / f32(rays), found.y);
}
