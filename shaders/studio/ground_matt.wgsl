// Implements interfaces/ground for a ground that reflects nothing.

fn ground_mirror(uv: vec2f) -> vec4f {
    return vec4f(0.0);
}
