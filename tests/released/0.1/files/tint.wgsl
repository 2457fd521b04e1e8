fn shade(c: vec3f, p: Pixel, q: Params) -> vec3f {
    return mix(c, c * q.tint, q.amount * p.uv.x);
}
