// The pixel at which a texel of a G-buffer finds its screen-space lighting, such as ambient occlusion: by default, its
// own. lighting/matching_pixel replaces this module for MSAA's extra fragments.

// The pixel, and in z 1 if it shows the same surface, or else 0. `point` and the normal `face` are in view space.
fn screen_pixel(texel: vec2u, point: vec3f, face: vec3f) -> vec3u {
    return vec3u(texel, 1u);
}
