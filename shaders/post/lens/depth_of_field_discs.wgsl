// The bokeh blur of depth of field, by scatter-as-gather: along a golden-angle spiral, it sums each sample whose own
// circle of confusion covers this pixel. `circles` holds colour, with the circle of confusion in its alpha, so a
// picture that has an alpha of its own is read from `picture` instead.
#import io/rounding
#import lib/pixel
#import post/reading

const TAPS = 96.0;

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(discs);
    if any(id.xy >= size) { return; }
    let pixel = pixel_at(id.xy, size);
    let center = textureLoad(circles, id.xy, 0);
    let spacing = u.params.aperture * inverseSqrt(TAPS);
    var weight = 1.0 / max(center.a * center.a, spacing * spacing + 1e-6);
    var sum = vec4f(center.rgb, 1.0) * weight;
    if ALPHA != ALPHA_OPAQUE { sum = premultiplied(textureLoad(picture, id.xy, 0)) * weight; }
    var mean_reach = abs(center.a) * weight;
    for (var tap = 0.5; tap < TAPS; tap += 1.0) {
        let radius = spacing * sqrt(tap);
        let angle = 6.2831853 * fract(tap * 0.381966);
        let uv = pixel.uv + radius * vec2f(cos(angle) / pixel.aspect, sin(angle)) / 1080.0;
        let other = read_data(circles, uv);
        // The background must not bleed over a sharper object in front of it.
        let reach = select(abs(other.a), min(abs(other.a), 2.0 * abs(center.a)), other.a > center.a);
        let share = saturate((reach - radius) / (spacing + 1e-6) + 0.5) / max(reach * reach, spacing * spacing + 1e-6);
        if ALPHA == ALPHA_OPAQUE { sum += vec4f(other.rgb, 1.0) * share; } else { sum += read_premultiplied(picture, uv) * share; }
        mean_reach += reach * share;
        weight += share;
    }
    textureStore(discs, id.xy, rounded_to_half(within_half(unpremultiplied(sum / weight))));
    textureStore(reaches, id.xy, vec4f(mean_reach / weight));
}
