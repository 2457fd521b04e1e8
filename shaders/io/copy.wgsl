// A copy that keeps NaN and infinity out, as one such texel in a history would stay for ever.

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(result)) { return; }
    let texel = textureLoad(source, id.xy, 0);
    const EXPONENT = vec4u(0x7f800000u);
    textureStore(result, id.xy, select(texel, vec4f(0.0), (bitcast<vec4u>(texel) & EXPONENT) == EXPONENT));
}
