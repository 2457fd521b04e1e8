// The sky of app/passes/light/sky.py, in cd/m². `height` is the y of a unit direction.

// The horizon is blurred over `blur` of height on each side.
fn sky_luminance(sky: Sky, height: f32, blur: f32) -> vec3f {
    let lowness = 1.0 - saturate(height);
    let above = mix(sky.zenith, sky.horizon, lowness * lowness * lowness);
    return mix(sky.ground, above, smoothstep(-blur, blur, height));
}

// What a white matt surface reflects: irradiance over π.
fn sky_diffuse(sky: Sky, height: f32) -> vec3f {
    return max(sky.level + height * (sky.slope + height * sky.curve), vec3f(0.0));
}

// A mirror shows the sky, and the roughest surface nearly its diffuse light.
fn sky_reflection(sky: Sky, height: f32, roughness: f32) -> vec3f {
    let alpha = roughness * roughness;
    return mix(sky_luminance(sky, height, 0.02 + 1.5 * alpha), sky_diffuse(sky, height), roughness);
}
