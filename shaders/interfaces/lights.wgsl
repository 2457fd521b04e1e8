// Direct light from the scene's punctual and area lights. By default there is none.
#import lighting/material

// The luminance, in cd/m², that a surface sends to the camera. `reflected(at, l)` gives its BRDF times the cosine for
// a light in the direction `l`. `point` is in view space. `position` is the same place in world space, where `face`,
// the triangle's normal, is too.
fn lamp_light(at: Viewed, point: vec3f, position: vec3f, face: vec3f) -> vec3f {
    return vec3f(0.0);
}
