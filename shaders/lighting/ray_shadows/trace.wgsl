// Writes the shadow mask: casts rays from each pixel's surface to the sun and to the lights that it has chosen.
#import lighting/ray_shadows/mask
#import lighting/ray_shadows/no_lamps
#import lighting/ray_shadows/occluders
#import lighting/receiver
#import lighting/thickness
#import rays/start

// The share of a source that a surface sees. `lift` is how far above it the rays start.
fn share_seen(source: Source, receiver: Receiver, lift: f32, texel: vec2u) -> f32 {
    let is_jittered = u.jitter.jittered != 0u;
    let has_size = u.params.softness > 0.0 && any(source.axes[0] != vec3f());
    let rays = select(1u, u32(u.params.rays), has_size);
    let size = u.params.softness * f32(is_jittered || rays > 1u);
    // A rank-1 lattice over the rays of all TAA's frames, from a start of each pixel's own.
    let start = vec2f(gradient_noise(texel, u.jitter.phase), gradient_noise(texel.yx, 0u) + 0.381966 * f32(u.jitter.phase));
    let origin = receiver.position + lift * receiver.face;
    var open = 0u;
    for (var ray = 0u; ray < rays; ray++) {
        var offset = point_on_source(source, vec2f((f32(ray) + start.x) / f32(rays), fract(start.y + 0.618034 * f32(ray))), size);
        offset -= select(lift, 0.0, source.is_far) * receiver.face;
        // The shading has already left out what is below the horizon, so such a ray is mirrored above it.
        offset -= 2.0 * min(dot(offset, receiver.face), 0.0) * receiver.face;
        let reach = select(0.999 * length(offset), FAR, source.is_far);
        open += u32(traverse(origin, unit_or(offset, receiver.face), reach, true, 0u).distance == FAR);
    }
    return f32(open) / f32(rays);
}

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_result();
    if any(id.xy >= size) { return; }
    let metres = textureLoad(depth, id.xy, 0).r;
    var words: array<u32, 4u * MASK_LAYERS>;
    words[0] = bitcast<u32>(metres) | SUN_BITS;
    if metres < EMPTY_DEPTH {
        let point = point_at(u.camera, id.xy, size, metres);
        let face = world_direction(u.camera, unit_or(textureLoad(face_normal, id.xy, 0).xyz, vec3f(0.0, 0.0, 1.0)));
        let start = ray_start(id.xy, size, metres, u.params.bias);
        let position = start.position;
        let thickness = thickness_at(id.xy, point);
        let count = choose_lamps(point, position, face, thickness > 0.0);
        let sun = round_source(u.sun.direction, u.sun.radius, true);
        let is_sunlit = u.sun.illuminance.r > 0.0 && (thickness > 0.0 || is_above(sun, face));
        // One loop for the sun and the lamps, so that the traversal is compiled once.
        for (var turn = u32(!is_sunlit); turn <= count; turn++) {
            var source = sun;
            if turn > 0u { source = lamp_source(chosen_lamp(turn - 1u), position); }
            let share = share_seen(source, shadow_receiver(thickness, position, face, unit_or(source.offset, face)), start.lift, id.xy);
            if turn == 0u {
                words[0] = (words[0] & ~SUN_BITS) | u32(share * SUN_STEPS + 0.5);
            } else {
                let slot = ((chosen_lamp(turn - 1u) + 1u) << SHARE_BITS) | u32(share * f32(SHARE_STEPS) + 0.5);
                words[(turn + 1u) / 2u] |= slot << (16u * (turn & 1u));
            }
        }
    }
    for (var layer = 0u; layer < MASK_LAYERS; layer++) {
        textureStore(result, id.xy, layer, vec4u(words[4u * layer], words[4u * layer + 1u], words[4u * layer + 2u], words[4u * layer + 3u]));
    }
}
