// The sun's shadows at a point that is not in the G-buffer, from `sun_heights`, the map of lighting/ray_shadows/sun_map.
#import lib/sampling
#import lib/vectors

// By 2x2 percentage-closer filtering (PCF). `lift` is the direction in which the point is moved clear of its surface.
fn mapped_sun(position: vec3f, lift: vec3f) -> f32 {
    const BIAS = 1.5;  // in texels
    let side = f32(size_of_sun_heights().x);
    let place = ((position - u.sun_map.center) / u.sun_map.radius + 2.0 * BIAS / side * lift) * frame_around(u.sun.direction);
    let at = (0.5 * place.xy + 0.5) * side - 0.5;
    if any(at < vec2f(0.0)) || any(at >= vec2f(side - 1.0)) { return 1.0; }
    let texel = vec2u(at);
    let heights = vec4f(
        textureLoad(sun_heights, texel, 0).r,
        textureLoad(sun_heights, texel + vec2u(1u, 0u), 0).r,
        textureLoad(sun_heights, texel + vec2u(0u, 1u), 0).r,
        textureLoad(sun_heights, texel + 1u, 0).r,
    );
    return dot(bilinear_weights(fract(at)), step(heights, vec4f(place.z)));
}
