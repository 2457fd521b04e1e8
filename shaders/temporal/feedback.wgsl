// Fetches a node's result at the last earlier time, for `Builder.feedback`. When one time is drawn again, that is what
// this pass gave before. NaN and infinity become 0, since one such texel would stay in the loop for ever.
#import lib/pixel

fn earlier(texel: vec2i) -> vec4f {
    if u.feedback_source.repeats != 0u { return finite(textureLoad(last_held, texel, 0)); }
    return finite(textureLoad(last_result, texel, 0));
}

// The size of the part of the history that was drawn. DIVISOR is the texture's viewport divisor, as a fraction.
fn last_size() -> vec2u {
    if DIVISOR.x == 0u { return textureDimensions(last_result); }
    return (u.feedback_source.last_viewport * DIVISOR.y + DIVISOR.x - 1u) / max(DIVISOR.x, 1u);
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_result();
    if any(id.xy >= size) { return; }
    let drawn = last_size();
    var color = vec4f(0.0);
    if u.feedback.step != 0u {
        if all(drawn == size) {
            color = earlier(vec2i(id.xy));
        } else {  // dynamic resolution has changed the viewport
            let last = vec2f(drawn) - 1.0;
            let position = clamp((vec2f(id.xy) + 0.5) * vec2f(drawn) / vec2f(size) - 0.5, vec2f(0.0), last);
            let low = vec2i(position);
            let high = min(low + 1, vec2i(last));
            let weight = fract(position);
            let top = mix(earlier(low), earlier(vec2i(high.x, low.y)), weight.x);
            color = mix(top, mix(earlier(vec2i(low.x, high.y)), earlier(high), weight.x), weight.y);
        }
    }
    textureStore(result, id.xy, color);
}
