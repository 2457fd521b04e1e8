// Hue and saturation by the hexagonal HSV model (Smith 1978), for encoded values. They may lie outside 0 to 1.

const HSV_DARK = 0.04;  // below this value saturation fades out, as a dark pixel's is mostly noise

struct HsvColor {
    hue: f32,  // in turns: 0 is red, a third green and two thirds blue
    chroma: f32,  // the largest channel less the smallest
    value: f32,  // the largest channel
}

fn hsv_from_encoded(color: vec3f) -> HsvColor {
    let value = max(max(color.r, color.g), color.b);
    let chroma = value - min(min(color.r, color.g), color.b);
    // The difference of the other two channels, and the hue of the largest.
    var side = vec2f(color.r - color.g, 2.0 / 3.0);
    side = select(side, vec2f(color.b - color.r, 1.0 / 3.0), color.g == value);
    side = select(side, vec2f(color.g - color.b, 0.0), color.r == value);
    return HsvColor(fract(side.y + side.x / max(6.0 * chroma, 1e-9)), chroma, value);
}

fn encoded_from_hsv(color: HsvColor) -> vec3f {
    let from_opposite = abs(6.0 * fract(color.hue + vec3f(0.0, 2.0 / 3.0, 1.0 / 3.0)) - 3.0);
    return color.value - color.chroma * saturate(2.0 - from_opposite);
}

fn hsv_saturation(color: HsvColor) -> f32 {
    return saturate(color.chroma / max(color.value, HSV_DARK));
}
