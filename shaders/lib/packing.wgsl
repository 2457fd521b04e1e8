// Packs colours into single words.

// Packs an HDR colour as RGB9E5: three 9-bit mantissas and a shared exponent (EXT_texture_shared_exponent).
fn pack_rgb9e5(color: vec3f) -> u32 {
    let held = clamp(color, vec3f(0.0), vec3f(65408.0));
    // Adding half of the last place carries into the exponent wherever rounding the mantissa would.
    let exponent = (bitcast<u32>(max(max(held.r, held.g), max(held.b, 1.0 / 65536.0))) + 0x4000u) >> 23u;
    let mantissas = vec3u(held * bitcast<f32>((262u - exponent) << 23u) + 0.5);
    return mantissas.r | (mantissas.g << 9u) | (mantissas.b << 18u) | ((exponent - 111u) << 27u);
}

fn unpack_rgb9e5(word: u32) -> vec3f {
    return vec3f((vec3u(word) >> vec3u(0u, 9u, 18u)) & vec3u(511u)) * bitcast<f32>(((word >> 27u) + 103u) << 23u);
}
