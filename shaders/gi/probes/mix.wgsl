// Sums a bake's layers, `probe_layers`, for the current hour and the current strengths of the sun, the sky and the
// lamps. `u.blend` says which layers, as app/passes/gi/bakes/blending.py describes. gi/probes/layout lists the constants
// that Python defines.
#import gi/probes/daylight_units
#import gi/probes/ground
#import gi/probes/layout

fn entry_in(layer: u32, entry: u32) -> vec4f {
    let words = probe_layers[layer * ENTRIES + entry];
    return vec4f(unpack2x16float(words.x), unpack2x16float(words.y));
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let entry = id.y * MIXED_WIDTH + id.x;
    if entry >= ENTRIES { return; }
    let blend = u.blend;
    var light = vec3f(0.0);
    if blend.earlier > 0u {
        // At night `u.sun` is the moon, which follows the sun's path and so shares its layers.
        let sun = mix(entry_in(blend.earlier, entry), entry_in(blend.later, entry), blend.share).rgb;
        var sky = mix(entry_in(blend.earlier + 1u, entry), entry_in(blend.later + 1u, entry), blend.share).rgb;
        if blend.twilight_share + blend.night_share > 0.0 {
            sky *= saturate(1.0 - blend.twilight_share - blend.night_share);
            sky += blend.twilight_share * entry_in(blend.twilight, entry).rgb + blend.night_share * entry_in(blend.night, entry).rgb;
        }
        light = sun * u.sun.illuminance / STANDARD + sky * sky_strength();
        if any(blend.ground_change != vec3f(0.0)) { light += change_from_ground(entry, sky * sky_strength(), blend.ground_change); }
    }
    if blend.lamp_level > 0.0 { light += blend.lamp_level * entry_in(blend.lamps, entry).rgb; }
    let steady = entry_in(0u, entry);
    textureStore(result, id.xy, vec4f(blend.steady * steady.rgb + STORED * light, steady.a));
}
