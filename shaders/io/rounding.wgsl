// Rounds a decoded plate to half precision, like a still image, so that the result is the same whether it is stored or
// fused. A driver may truncate instead when it stores.
fn rounded_to_half(color: vec4f) -> vec4f {
    return bitcast<vec4f>((bitcast<vec4u>(color) + 0x1000u) & vec4u(0xffffe000u));
}
