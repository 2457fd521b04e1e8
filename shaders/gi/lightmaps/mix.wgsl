// Sums the lightmaps' layers, `irradiance` and `slopes`, for the current hour and the current strengths of the sun, the
// sky and the lamps, as gi/probes/mix does. `page` gets the exposed light, and `slope_page` its relative gradient.
// Python defines GROUND_LAYER, the light from a ground of 1 cd/m² beyond the scene; it is 0 if there is none.
#import gi/probes/daylight_units
#import lib/pixel

// As in app/passes/gi/bakes/lightmap_model.py.
const STEADY_SCALE = 1.0 / 16.0;
const MOST_SLOPE = 2.0;

// One layer's light, and its slope times the brightness of that light.
fn layer_of(texel: vec2u, layer: u32, weight: vec3f) -> mat2x3f {
    if all(weight == vec3f(0.0)) { return mat2x3f(); }
    let light = weight * textureLoad(irradiance, texel, layer, 0).rgb;
    let slope = (textureLoad(slopes, texel, layer, 0).rgb - 1.5) * (2.0 * MOST_SLOPE);
    return mat2x3f(light, slope * dot(light, vec3f(1.0)));
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let texel = id.xy;
    if any(texel >= textureDimensions(page)) { return; }
    let blend = u.blend;
    var sum = mat2x3f();
    if blend.earlier > 0u {
        let sun = u.sun.illuminance / STANDARD;  // at night this is the moon, which follows the sun's path
        let sky = sky_strength();
        let by_day = sky * saturate(1.0 - blend.twilight_share - blend.night_share);
        sum += layer_of(texel, blend.earlier + 1u, by_day * (1.0 - blend.share)) + layer_of(texel, blend.later + 1u, by_day * blend.share);
        sum += layer_of(texel, blend.twilight, sky * blend.twilight_share) + layer_of(texel, blend.night, sky * blend.night_share);
        // The sky's layers hold the ground under a sun of strength 1.
        if GROUND_LAYER > 0u { sum += layer_of(texel, GROUND_LAYER, blend.ground_change); }
        sum[0] = max(sum[0], vec3f(0.0));
        sum += layer_of(texel, blend.earlier, sun * (1.0 - blend.share)) + layer_of(texel, blend.later, sun * blend.share);
    }
    sum += layer_of(texel, 0u, vec3f(blend.steady / STEADY_SCALE)) + layer_of(texel, blend.lamps, vec3f(blend.lamp_level / STEADY_SCALE));
    textureStore(page, texel, within_half(vec4f(u.exposure.scale * sum[0], 1.0)));
    textureStore(slope_page, texel, vec4f(clamp(sum[1] / max(dot(sum[0], vec3f(1.0)), 1e-20), vec3f(-MOST_SLOPE), vec3f(MOST_SLOPE)), 1.0));
}
