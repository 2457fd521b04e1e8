// Measures one of a bake's lights: the sky's mean luminance in each cell, and in a last row the sun's direction and radius,
// its illuminance, and the sky's strength.
#import gi/probes/daylight_units
#import gi/probes/sky_cells

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var mean = vec3f(0.0);
    for (var tap = 0u; tap < 16u; tap++) {
        mean += sky_luminance(direction_of_sky_place(vec2f(id.xy) + (vec2f(vec2u(tap % 4u, tap / 4u)) + 0.5) / 4.0), 0.0) / 16.0;
    }
    var measures = array(vec4f(u.sun.direction, u.sun.radius), vec4f(u.sun.illuminance, 0.0), vec4f(sky_strength(), 1.0));
    if id.y <= SKY_CELLS.y { textureStore(result, id.xy, select(vec4f(mean, 0.0), measures[id.x % 3u], id.y == SKY_CELLS.y)); }
}
