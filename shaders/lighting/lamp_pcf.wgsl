// Hard shadows for a scene's own punctual lights, by percentage-closer filtering (PCF) over 3x3 texels. A light has one
// map, or six if it shines all round. Python provides `u.hard_shadows`, and defines FIRST_HARD_MAP.
#import lib/cube

fn hard_visibility(index: u32, position: vec3f, face: vec3f, l: vec3f) -> f32 {
    let slot = i32(u.hard_shadows.first[index] + select(0.0, cube_place(-l).x, u.hard_shadows.faces[index] > 1.0));
    let view = u.hard_shadows.views[slot];
    let texel = 2.0 * (view * vec4f(position, 1.0)).w / (LAMP_MAP_SIDE * length(vec3f(view[0].x, view[1].x, view[2].x)));
    let clip = view * vec4f(position + (face + 0.5 * l) * texel * u.lighting.bias, 1.0);
    if clip.w <= 0.0 { return 1.0; }
    let place = (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * LAMP_MAP_SIDE;
    let z = max(clip.z / clip.w, 0.0);  // beyond the far plane, only a caster shadows
    var lit = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let at = floor(place) + vec2f(vec2i(tap % 3, tap / 3) - 1);
        let weights = saturate(1.5 - abs(at + 0.5 - place));
        let seen = textureLoad(lamp_maps, vec2i(clamp(at, vec2f(0.0), vec2f(LAMP_MAP_SIDE - 1.0))), i32(FIRST_HARD_MAP) + slot, 0).r;
        lit += weights.x * weights.y * step(seen, z);
    }
    return lit / 4.0;
}
