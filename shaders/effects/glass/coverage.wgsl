// The alpha of glass before a transparent backdrop.
#import lib/vectors

// Returns glass's exposed `light` as a premultiplied colour. `open` is the share of each channel of the backdrop that
// shows through. One alpha cannot tint, so the tint is drawn as it looks over white. A reflection covers as much as it
// is bright, so that a format with straight alpha keeps it.
fn with_coverage(light: vec3f, open: vec3f) -> vec4f {
    let clear = -largest_of(-open);
    let color = light + (open - clear);
    return vec4f(color, max(1.0 - clear, min(largest_of(color), 1.0)));
}
