// Volumetric ray marching of a plume of steam, with single scattering. It writes the light that the plume adds, and its
// opacity in alpha. Python defines DIVISOR, by which the picture's size is divided for the march.
#import effects/air
#import effects/airlight
#import lib/noise

const STEPS = 24;
const OPTICAL_DEPTH = 5.0;  // across the box's width, where the plume's thickness is 1

// The plume's relative density, from procedural noise. `place` runs from -1 to 1 across the box, and 0 to 1 up it.
fn thickness_at(place: vec3f) -> f32 {
    let key = hash(u.params.key);
    let drifting = place.y - u.params.risen;
    let wandered = place.xz - 0.55 * u.params.curl * place.y * value_noise(vec2f(3.0 * drifting, 0.7 * u.params.risen), key).xy;
    let width = 0.2 + 0.3 * place.y;
    let fading = smoothstep(0.0, 0.08, place.y) * (1.0 - place.y) * (1.0 - place.y) * saturate(4.0 - 4.0 * length(place.xz));
    let column = fading * exp(-dot(wandered, wandered) / (width * width));
    if column < 0.004 { return 0.0; }
    let at = vec3f(2.2 * wandered / (0.4 + place.y), 4.0 * drifting);
    let billows = 0.65 * solid_noise(at, key) + 0.35 * solid_noise(2.3 * at, key + 1u);
    return (column - 0.004) * (0.12 + 1.5 * (1.0 - smoothstep(0.0, 0.09, abs(billows - 0.5))));
}

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = redrawn_texel(id.xy);
    if any(cell >= size_of_result()) { return; }
    let size = size_of_depth();
    let texel = marched_texel(cell, DIVISOR, size);
    let segment = segment_in_box(u.camera, u.box, vec2f(texel) + 0.5, size, textureLoad(depth, texel, 0).r);
    var plume = vec4f(0.0);
    if segment.metres > 0.0 {
        let sides = u.box.high - u.box.low;
        let stride = segment.metres / f32(STEPS);
        let around = surroundings_at(0.5 * (u.box.low + u.box.high), vec3f(0.0, 1.0, 0.0));
        let phase = henyey_greenstein(dot(segment.direction, u.sun.direction), 0.25);
        for (var step = 0; step < STEPS; step++) {
            let position = segment.start + (f32(step) + 0.5) * stride * segment.direction;
            let thickness = thickness_at((position - u.box.low) / sides * vec3f(2.0, 1.0, 2.0) - vec3f(1.0, 0.0, 1.0));
            if thickness > 0.0 {
                let hidden = 1.0 - exp(-OPTICAL_DEPTH * u.params.density * thickness * stride / max(sides.x, sides.z));
                plume += (1.0 - plume.a) * hidden * vec4f(around + phase * sunshine_at(position), 1.0);
            }
        }
    }
    textureStore(result, cell, within_half(plume));
}
