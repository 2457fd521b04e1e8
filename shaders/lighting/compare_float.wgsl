// Percentage-closer filtering (PCF) of the cascades' `shadow_maps`, without a comparison sampler. It replaces
// lighting/compare_depth for the compute rasteriser's maps, which cannot be depth textures.

// The bilinear share of the four texels around `uv` that are no nearer the sun than `height`.
fn pcf_tap(uv: vec2f, layer: i32, height: f32) -> f32 {
    let side = u.shadow.resolution;
    let place = uv * side + 0.5;
    let lit = step(textureGather(0, shadow_maps, linear_clamp, floor(place) / side, layer), vec4f(height));
    let rows = mix(lit.wx, lit.zy, fract(place.x));
    return mix(rows.x, rows.y, fract(place.y));
}
