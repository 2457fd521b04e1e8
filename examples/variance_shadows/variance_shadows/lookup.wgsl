// Implements interfaces/shadow by Chebyshev's inequality (Donnelly and Lauritzen 2006, "Variance Shadow Maps").
//
// Python provides `evsm_moments` and `u.evsm`. These names share a shader with the consumer's, hence their prefix.
#import scene/view
#import warp

// The bilinear moments at a place on the map. Not every adapter's samplers filter 32-bit floats, so this does.
fn evsm_moments_at(uv: vec2f) -> vec2f {
    let size = vec2f(textureDimensions(evsm_moments));
    let place = clamp(uv * size - 0.5, vec2f(0.0), size - 1.001);
    let corner = vec2u(place);
    let along = fract(place);
    let top = mix(textureLoad(evsm_moments, corner, 0), textureLoad(evsm_moments, corner + vec2u(1, 0), 0), along.x);
    let bottom = mix(textureLoad(evsm_moments, corner + vec2u(0, 1), 0), textureLoad(evsm_moments, corner + 1u, 0), along.x);
    return mix(top, bottom, along.y).xy;
}

fn sun_reaching(position: vec3f) -> f32 {
    let on_map = (u.evsm.to_map * vec4f(position, 1.0)).xyz;
    if any(abs(on_map.xy) > vec2f(1.0)) { return 1.0; }
    let depth = evsm_warp(on_map.z, u.evsm.exponent);
    let moments = evsm_moments_at(on_map.xy * vec2f(0.5, -0.5) + 0.5);
    // The least variance is above the rounding error of the subtraction, which would otherwise show as speckle.
    let variance = max(moments.y - moments.x * moments.x, 1e-6 * depth * depth);
    let behind = max(depth - moments.x, 0.0);
    let most_lit = 1.0 / (1.0 + behind * behind / variance);
    return saturate((most_lit - u.evsm.cutoff) / (1.0 - u.evsm.cutoff));
}

fn sun_visibility(texel: vec2u, point: vec3f, position: vec3f, face: vec3f) -> f32 {
    return sun_reaching(position + world_direction(u.camera, face) * u.evsm.bias * u.evsm.texel_metres);
}
