// Draws ink lines that follow the picture's flow.
#import post/stylize/ink

fn outline_flow(color: vec3f, pixel: Pixel, params: OutlineParams, field: texture_2d<f32>) -> vec3f {
    let lines = ink_at(field, pixel, vec2f(params.thickness));
    let ink = mix(params.ink, 0.1 * saturated(color, 1.4), params.local_color);
    return inked(color, ink, params.alpha * max(lines.outer, lines.inner));
}
