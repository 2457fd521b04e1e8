// Implements interfaces/backdrop for the backdrop node. Python provides `backdrop_image`, which studio/backdrop_image
// writes, and `u.backdrop`, the node's parameters.
#import interfaces/light

const LEAST_BLUR = 0.03;  // below this, the small image would show its texels

fn backdrop_at(uv: vec2f, direction: vec3f, spread: f32) -> vec4f {
    var color = textureSampleLevel(backdrop_image, linear_clamp, uv, 0.0).rgb;
    if u.backdrop.shows == BACKDROP_KIND_ENVIRONMENT && u.backdrop.blur < LEAST_BLUR {
        color = mix(u.exposure.scale * sky_backdrop(direction, spread), color, u.backdrop.blur / LEAST_BLUR);
    }
    return vec4f(u.backdrop.brightness * color, 1.0);
}
