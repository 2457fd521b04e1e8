// Stands in for lighting/lamp_visibility, with the shadows in `shadow_mask`. A point that the mask lacks has those of the
// lights' own shadow maps.
#import lighting/froxels
#import lighting/mapped_lamps
#import lighting/ray_shadows/lookup

// The share of the light `index` at a tap, and 1 in y. If the tap cast it no ray, y is 0, and x the mean of those it did.
fn share_in_slots(tap: MaskTap, index: u32) -> vec2f {
    var sum = vec2u();
    for (var slot = 0u; slot < LAMP_SLOTS; slot++) {
        let word = slot / 2u + 1u;
        var words = tap.words;
        if word >= 4u { words = textureLoad(shadow_mask, tap.texel, word / 4u, 0); }
        let entry = extractBits(words[word % 4u], 16u * (slot & 1u), 16u);
        if entry == 0u { break; }
        if (entry >> SHARE_BITS) == index + 1u { return vec2f(f32(entry & SHARE_STEPS) / f32(SHARE_STEPS), 1.0); }
        sum += vec2u(entry & SHARE_STEPS, 1u);
    }
    // With a slot to spare, a light was left out because it is behind the triangle.
    return vec2f(select(0.0, f32(sum.x) / f32(SHARE_STEPS * LAMP_SLOTS), sum.y == LAMP_SLOTS), 0.0);
}

fn lamp_visibility(index: u32, point: vec3f, position: vec3f, face: vec3f, l: vec3f) -> f32 {
    if lamps[index].shadowless != 0u { return 1.0; }
    let pixel = vec2u(max(position_of(u.camera, point, size_of_shadow_mask()) - u.jitter.offset, vec2f()));
    for (var number = 0u; number < MASK_TAPS; number++) {
        let tap = mask_tap(pixel, number, point, view_direction(u.camera, face));
        if !tap.is_near { continue; }
        let share = share_in_slots(tap, index);
        if share.y > 0.0 || tap.is_exact { return share.x; }
    }
    return mapped_lamp(index, point, position, face, l);
}
