fn invert(color: vec3f, pixel: Pixel, params: InvertParams) -> vec3f {
    return mix(color, 1.0 - color, params.amount);
}
