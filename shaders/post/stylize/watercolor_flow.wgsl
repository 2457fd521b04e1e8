// Watercolour that keeps its hues. The model thins and thickens each channel apart, which turns orange to yellow.
#import post/stylize/tones
#import post/stylize/watercolor

fn watercolor_flow(color: vec3f, pixel: Pixel, params: WatercolorParams, washes: texture_2d<f32>) -> vec3f {
    let wash = wash_at(washes, pixel, params, 0.4);
    let pigment = oklab_from_linear(wash.pigment);
    let dried = oklab_from_linear(wash.dried);
    // Greys thin out to the paper, while a strong colour stays near its own lightness.
    let change = dried.x - pigment.x;
    let lightness = pigment.x + change / sqrt(1.0 + 150.0 * change * change * ramp(0.02, 0.07, length(pigment.yz)));
    return linear_in_gamut(vec3f(lightness, pigment.yz * (length(dried.yz) + length(pigment.yz)) / (2.0 * length(pigment.yz) + 1e-3)));
}
