#import lib/gaussian

fn blur(color: vec3f, pixel: Pixel, params: BlurParams, across: texture_2d<f32>) -> vec3f {
    return gaussian_along(across, pixel.uv, vec2f(0.0, 1.0 / pixel.size.y), scaled(pixel, 0.5 * params.radius)).rgb;
}
