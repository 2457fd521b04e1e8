#import lib/color

fn gradient_map(color: vec3f, pixel: Pixel, params: GradientMapParams) -> vec3f {
    let position = lightness_of(color) * f32(params.color_count - 1u);
    let below = min(u32(position), params.color_count - 2u);
    let mapped = mix(params.colors[below].rgb, params.colors[below + 1u].rgb, position - f32(below));
    return mix(color, linear_from_srgb(mapped), params.amount);
}
