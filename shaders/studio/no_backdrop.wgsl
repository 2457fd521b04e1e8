// Implements interfaces/backdrop for a transparent backdrop.

fn backdrop_at(uv: vec2f, direction: vec3f, spread: f32) -> vec4f {
    return vec4f(0.0);
}
