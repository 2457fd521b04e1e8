fn vignette(color: vec3f, pixel: Pixel, params: VignetteParams) -> vec3f {
    let stretch = vec2f(pixel.aspect, 1.0);
    let toward_corner = length((2.0 * pixel.uv - 1.0) * stretch) / length(stretch);
    return color * (1.0 - params.strength * smoothstep(params.radius, 1.0, toward_corner));
}
