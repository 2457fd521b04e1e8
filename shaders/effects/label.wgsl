// Signed distance field (SDF) text on a plane in the scene (Green 2007, "Improved Alpha-Tested Magnification for Vector
// Textures"). `label` is the label node's per-pixel function, and `canvas` holds the distance field. Python declares
// the struct LabelFace and the constant LABEL_MODE_INK.
#import post/compose/lettered
#import lib/sampling
#import scene/view

const LABEL_LIFT = 0.002;  // a relative depth bias, so that a label that lies on a surface shows

// Where a pixel's ray meets the label's plane: xy in texels of the canvas, and z as a depth. The depth is negative if
// the label faces away.
fn label_place(view: View, face: LabelFace, lettered: Lettered, position: vec2f, size: vec2u) -> vec3f {
    let ray = ray_through(view, position, size);
    let start = view.position - face.center + world_direction(view, ray.origin);
    let step = world_direction(view, ray.step);
    let front = cross(face.right, face.up);
    let metres = select(-1.0, dot(start, front) / -dot(step, front), dot(step, front) < -1e-6);
    let met = start + metres * step;
    let fitted = lettered.extent / face.size;
    return vec3f(face.margin + 0.5 * lettered.extent + max(fitted.x, fitted.y) * vec2f(dot(met, face.right), -dot(met, face.up)), metres);
}

// The signed distance to the nearest glyph's outline, in texels of the canvas. It is positive inside a glyph.
fn label_distance(canvas: texture_2d<f32>, lettered: Lettered, face: LabelFace, place: vec2f) -> f32 {
    let weights = bilinear_weights(fract(place - 0.5));
    var sum = 0.0;
    for (var tap = 0; tap < 4; tap++) { sum += weights[tap] * letter_at(canvas, lettered, vec2i(floor(place - 0.5)) + vec2i(tap % 2, tap / 2)).r; }
    return (sum * 255.0 / 128.0 - 1.0) * face.spread;
}

fn label(
    color: vec3f, pixel: Pixel, params: LabelParams, view: View, depths: texture_2d<f32>, canvas: texture_2d<f32>, lettered: Lettered, face: LabelFace,
) -> vec3f {
    let size = vec2u(pixel.size);
    let center = vec2f(pixel.texel) + 0.5;
    let place = label_place(view, face, lettered, center, size);
    if place.z <= 0.0 || any(place.xy < lettered.low) || any(place.xy > lettered.high) { return color; }
    // The depth buffer is jittered and the text is not, so the depth test uses the jittered ray.
    let tested = label_place(view, face, lettered, sample_position(pixel.texel), size).z;
    if tested > (1.0 + LABEL_LIFT) * textureLoad(depths, pixel.texel, 0).r { return color; }

    let across = label_place(view, face, lettered, center + vec2f(1.0, 0.0), size).xy - place.xy;
    let down = label_place(view, face, lettered, center + vec2f(0.0, 1.0), size).xy - place.xy;
    // Where a pixel spans more than the distance field's spread, it is supersampled with more taps.
    let spans = vec2f(length(across), length(down));
    let taps = vec2i(clamp(ceil(spans / 2.0), vec2f(2.0), vec2f(8.0)));
    let soft = max(max(spans.x / f32(taps.x), spans.y / f32(taps.y)), 1e-4);
    var cover = 0.0;
    for (var tap = 0; tap < taps.x * taps.y; tap++) {
        let offset = (vec2f(vec2i(tap % taps.x, tap / taps.x)) + 0.5) / vec2f(taps) - 0.5;
        let found = label_distance(canvas, lettered, face, place.xy + offset.x * across + offset.y * down);
        cover += saturate(0.5 + found / min(soft, face.spread));
    }
    let tint = letter_color(letter_at(canvas, lettered, vec2i(place.xy)), params.tint);
    let inked = select(tint, tint * color, params.mode == LABEL_MODE_INK);
    return mix(color, inked, cover / f32(taps.x * taps.y));
}
