// Flat tones in Oklab: lightness is quantised, and hue is kept.
#import lib/color
#import lib/oklab

const TONES_BLACK = 0.1;  // an Oklab lightness that looks black: 3 of 255 in sRGB

// Converts a lightness as nodes' parameters give it, which is an sRGB-encoded grey, to Oklab's.
fn oklab_lightness(lightness: f32) -> f32 {
    return pow(max(grey_of(lightness), 1e-9), 1.0 / 3.0);
}

// Rounds to a whole number, with a linear ramp of this `width` at each step. At a width of 1 nothing changes.
fn soft_round(value: f32, width: f32) -> f32 {
    return floor(value) + saturate((fract(value) - 0.5) / clamp(width, 1e-4, 1.0) + 0.5);
}

// Returns linear RGB inside the gamut for an Oklab colour. One that is too bright is dimmed, where clipping would turn
// orange yellow and whitening would turn red pink.
fn linear_in_gamut(lab: vec3f) -> vec3f {
    let color = linear_from_oklab(lab);
    let grey = lab.x * lab.x * lab.x;
    let least = min(min(color.r, color.g), min(color.b, 0.0));
    let positive = max(mix(color, vec3f(grey), -least / max(grey - least, 1e-9)), vec3f(0.0));
    return positive / max(max(positive.r, positive.g), max(positive.b, 1.0));
}

// Returns the linear RGB of an Oklab colour at another lightness, with its saturation scaled by `saturation`. Chroma
// follows lightness, as it does when a surface is lit more or less, so each band of one surface is one flat colour.
fn toned(lab: vec3f, lightness: f32, saturation: f32) -> vec3f {
    // Near black, hue is mostly noise, which is not to be amplified.
    return linear_in_gamut(vec3f(lightness, lab.yz * saturation * lightness / max(lab.x, max(0.8 * lightness, 1e-6))));
}

// Returns where a lightness lies between the darkest tone and white, from 0 to 1.
fn tone_position(lightness: f32) -> f32 {
    return saturate((lightness - TONES_BLACK) / (1.0 - TONES_BLACK));
}
