// Finds the texel of `shadow_mask` that holds the shadows of a point. That is its own pixel's if it is in the G-buffer.
// Another sample of a multisampled pixel shares those of a pixel nearby that lies on its surface.
#import lighting/ray_shadows/mask
#import scene/view

const MASK_TAPS = 5u;
const SAME_WITHIN = 3e-4;  // of its distance, as the mask rounds a depth
const SHARED_WITHIN = 1.5;  // in pixels, from the plane of the point's surface

// What a tap of the mask has to say of a point.
struct MaskTap {
    texel: vec2u,
    words: vec4u,  // of the first layer
    point: vec3f,  // where its rays left from, in view space
    is_exact: bool,  // that is the point itself
    is_near: bool,  // or at least on its surface
}

// One of the MASK_TAPS at and around a pixel. `point` and `face` are in view space.
fn mask_tap(pixel: vec2u, tap: u32, point: vec3f, face: vec3f) -> MaskTap {
    let size = size_of_shadow_mask();
    let aside = vec2i(i32(tap == 1u) - i32(tap == 2u), i32(tap == 3u) - i32(tap == 4u));
    let texel = vec2u(clamp(vec2i(pixel) + aside, vec2i(0), vec2i(size) - 1));
    let words = textureLoad(shadow_mask, texel, 0, 0);
    let there = point_at(u.camera, texel, size, bitcast<f32>(words.x));
    let span = pixel_span(u.camera, -point.z, size);
    let is_near = abs(dot(there - point, face)) < SHARED_WITHIN * span && distance(there, point) < 16.0 * span;
    return MaskTap(texel, words, there, tap == 0u && distance(there, point) < SAME_WITHIN * length(point), is_near);
}
