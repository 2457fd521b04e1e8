// What a ground reflects. By default it is nothing.

// The scene as the ground mirrors it at a place in the picture, before the Fresnel term: luminance times the camera's
// exposure, premultiplied by the share of the reflection that the scene covers. `uv` runs from 0 to 1.
fn ground_mirror(uv: vec2f) -> vec4f {
    return vec4f(0.0);
}
