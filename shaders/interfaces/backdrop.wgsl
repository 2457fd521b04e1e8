// What is seen behind a scene. By default it is the sky.
#import interfaces/light

// The backdrop's luminance times the camera's exposure, with premultiplied alpha. `uv` is the place in the picture,
// from 0 to 1, and `direction` the view ray there, in world space. A pixel spans `spread` radians.
fn backdrop_at(uv: vec2f, direction: vec3f, spread: f32) -> vec4f {
    return vec4f(u.exposure.scale * sky_backdrop(direction, spread), 1.0);
}
