// Implements interfaces/ground for the ground node. `mirrored` is upside down, as its camera is.

fn ground_mirror(uv: vec2f) -> vec4f {
    return textureSampleLevel(mirrored, linear_clamp, vec2f(uv.x, 1.0 - uv.y), 0.0);
}
