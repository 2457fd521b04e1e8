// The sRGB transfer function (IEC 61966-2-1).
fn srgb_from_linear(linear: vec3f) -> vec3f {
    let curved = 1.055 * pow(max(linear, vec3f(0.003)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curved, 12.92 * linear, linear <= vec3f(0.0031308));
}

fn linear_from_srgb(encoded: vec3f) -> vec3f {
    let curved = pow((max(encoded, vec3f(0.0)) + 0.055) / 1.055, vec3f(2.4));
    return select(curved, encoded / 12.92, encoded <= vec3f(0.04045));
}

// Rec. 709.
fn luma_of(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

// Luma as the eye ranks it, from 0 to 1: its sRGB encoding.
fn lightness_of(color: vec3f) -> f32 {
    return srgb_from_linear(vec3f(saturate(luma_of(color)))).x;
}

fn grey_of(lightness: f32) -> f32 {
    return linear_from_srgb(vec3f(lightness)).x;
}

// The same hue at another lightness. It is paler only where it would clip, and grey if too dark to have had a hue.
fn relit(color: vec3f, lightness: f32) -> vec3f {
    let positive = max(color, vec3f(0.0)) + 2e-4;
    let grey = grey_of(lightness);
    let vivid = positive * grey / luma_of(positive);
    let peak = max(max(vivid.r, vivid.g), vivid.b);
    return mix(vec3f(grey), vivid, saturate((1.0 - grey) / max(peak - grey, 1e-6)));
}

fn saturated(color: vec3f, amount: f32) -> vec3f {
    return max(mix(vec3f(luma_of(color)), color, amount), vec3f(0.0));
}

// The part of a colour that is above a threshold, easing in over `knee` times the threshold on each side of it.
fn bright_part(color: vec3f, threshold: f32, knee: f32) -> vec3f {
    let light = clamp(color, vec3f(0.0), vec3f(65504.0));
    let peak = max(max(light.r, light.g), max(light.b, 1e-6));
    let width = threshold * knee + 1e-6;
    let eased = clamp(peak - threshold + width, 0.0, 2.0 * width);
    return light * min(max(peak - threshold, eased * eased / (4.0 * width)) / peak, 1.0);
}

// Grey stays as it is, whatever the weights add up to.
fn weighted_luma(color: vec3f, weights: vec3f) -> f32 {
    return dot(color, (weights + 1e-9) / dot(weights + 1e-9, vec3f(1.0)));
}
