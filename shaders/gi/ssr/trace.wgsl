// Traces screen-space reflections (SSR): one ray for each 2x2 pixels, sampled from the GGX lobe and marched through the
// Hi-Z pyramid (Uludag 2014, "Hi-Z Screen-Space Cone-Traced Reflections"). It writes the colour found times its
// confidence, with that confidence in alpha, to the buffer of gi/ssr/guide.
#import lib/brdf
#import lib/noise
#import lib/pixel
#import scene/view
#import gi/ssr/pyramid
#import gi/ssr/guide

// Marches a ray in view space. Returns the pixel that it hits, and in z a confidence, which is 0 for a miss.
fn march(origin: vec3f, direction: vec3f) -> vec3f {
    let size = size_of_depth();
    var reach = 2.0 * u.camera.far;
    if direction.z > 0.0 { reach = min(reach, 0.98 * -origin.z / direction.z); }
    let end = origin + reach * direction;
    let start = position_of(u.camera, origin, size);
    var course = position_of(u.camera, end, size) - start;
    course = select(course, vec2f(1e-4), abs(course) < vec2f(1e-4));
    let depths = screen_linear_depth(-vec2f(origin.z, end.z));
    let ahead = step(vec2f(0.0), course);
    let to_edge = (ahead * vec2f(size) - start) / course;
    let nudge = 0.02 / max(abs(course.x), abs(course.y));
    let last = min(min(to_edge.x, to_edge.y) - nudge, 1.0);

    let per_pixel = 1.0 / course;
    let inside = start + 0.002 * sign(course);
    let deepening = depths.y - depths.x;
    let forward = vec2u(ahead);
    var along = 0.0;
    var level = 0u;
    for (var taken = 0; taken < u.params.steps && along < last; taken++) {
        let pixel = min(vec2u(max(inside + along * course, vec2f(0.0))), size - 1u);
        var slab: vec2f;
        if level == 0u {
            slab = slab_of(textureLoad(depth, pixel, 0).r);
        } else {
            slab = pyramid[pyramid_index(level, pixel)];
        }
        let sides = (pixel >> vec2u(level)) + forward;
        let exits = (vec2f(sides << vec2u(level)) - start) * per_pixel;
        let leaves = clamp(min(exits.x, exits.y), along, 1.0);
        let passes = depths.x + deepening * vec2f(along, leaves);
        let nearest = min(passes.x, passes.y);
        if max(passes.x, passes.y) < slab.x || nearest > slab.y {
            along = leaves + nudge;
            // A coarser cell is worth trying only where this step has left the one that it was in.
            level = min(level + 1u - (select(sides.y, sides.x, exits.x < exits.y) & 1u), COARSEST_LEVEL);
        } else if level > 0u {
            if passes.x < slab.x { along = max(along, (slab.x - depths.x) / deepening); }
            level--;
        } else {
            let steps_left = f32(u.params.steps - taken) / f32(u.params.steps);
            let behind = (nearest - slab.x) / (slab.y - slab.x);
            return vec3f(vec2f(pixel), saturate(2.0 - 2.0 * behind) * saturate(6.0 * steps_left));
        }
    }
    return vec3f(0.0);
}

// Traces one reflection ray from the pixel `texel`. `cell` is that pixel at half resolution.
fn reflection_at(cell: vec2u, texel: vec2u, here: Guide) -> vec4f {
    let size = size_of_depth();
    let v = -normalize(ray_through(u.camera, sample_position(texel), size).step);
    let face = textureLoad(face_normal, texel, 0).xyz;
    let frame = frame_around(here.normal);
    let alpha = here.roughness * here.roughness;
    // Roberts's R2 sequence over the frames, from a start of each pixel's own.
    let first = vec2f(gradient_noise(cell, 0u), fine_draws(cell.x + hash(cell.y)).x);
    let randoms = fract(first + f32(u.temporal.index % 64u) * vec2f(0.7548777, 0.5698403));
    let seen_from = v * frame;
    // The lobe's last tenth is left out, as it is all noise.
    let facet = frame * visible_facet(vec3f(seen_from.xy, max(seen_from.z, 1e-3)), alpha * u.params.scatter, randoms * vec2f(1.0, 0.9));
    var direction = reflect(-v, facet);
    direction -= 2.0 * min(dot(direction, face), 0.0) * face;

    let origin = point_at(u.camera, texel, size, here.metres) + face * pixel_span(u.camera, here.metres, size);
    let hit = march(origin, direction);
    if hit.z == 0.0 { return vec4f(0.0); }
    let hit_texel = vec2u(hit.xy);
    let from_front = 1.0 - ramp(0.0, 0.25, dot(textureLoad(face_normal, hit_texel, 0).xyz, direction));
    // A reflection that is itself at the edge has nowhere to be cut off, so it fades over less.
    let margins = min(hit.xy + 0.5, vec2f(size) - hit.xy - 0.5);
    let fades = min(abs(hit.xy - vec2f(texel)), vec2f(u.params.edge_fade * f32(size.y)));
    let confidence = hit.z * from_front * ramp(0.0, fades.x, margins.x) * ramp(0.0, fades.y, margins.y);
    let found = max(textureLoad(color, hit_texel, 0).rgb, vec3f(0.0));
    // Brightness is clamped by roughness, as a glint that one rough ray happens on would be a firefly.
    return confidence * vec4f(found / max(largest_of(found) * alpha, 1.0), 1.0);
}

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(2u * id.xy >= size_of_depth()) { return; }
    let texel = min(2u * id.xy + traced_corner(), size_of_depth() - 1u);
    let lobe = unpacked_gloss(textureLoad(gloss, texel, 0));
    let here = Guide(gloss_normal(texel, lobe), lobe.roughness, textureLoad(depth, texel, 0).r);
    var found = vec4f(0.0);
    if here.roughness < u.params.max_roughness { found = reflection_at(id.xy, texel, here); }
    rays[ray_index(id.xy)] = packed_ray(here, within_half(finite(found)));
}
