// Temporal anti-aliasing (TAA): Karis 2014, "High Quality Temporal Supersampling", with variance clipping (Salvi 2016).
// Colours are blended under a reversible tone curve, so that one bright sample does not take over its pixel.
//
// `seen_out` records each pixel's surface, for the next frame to detect disocclusion: its logarithmic depth in the low
// 14 bits of a whole number, and its instance's tag in the 10 above.
// A premultiplied alpha is blended under the same curve as its colour, so that edges get no dark fringe.
// Python generates `velocity_at(texel)` and `reactive_at(texel)`, which give 0 if their input is unwired.
#import lib/color
#import lib/pixel
#import lib/sampling
#import post/alpha

const DEPTH_STEPS = 256.0;  // steps of recorded depth to each doubling of distance
const HIDDEN_BY_ANOTHER = 2.0;  // how many steps nearer another instance must have been to count as an occluder
const HIDDEN_BY_ITSELF = 24.0;  // the same margin, for another part of the surface's own instance

// A workgroup's pixels with a border of one, so that each is fetched and converted once: YCoCg, and the depth.
const TILE = WORKGROUP + 2u;
var<workgroup> tile: array<vec4f, TILE * TILE>;

// The tone curve that colours are blended under. `expanded` is its inverse.
fn compressed(color: vec3f) -> vec3f {
    let light = max(color, vec3f(0.0));
    return light / (1.0 + luma_of(light));
}

// The weight under that curve of a pixel's alpha, from its `compressed` colour.
fn alpha_scale(color: vec3f) -> f32 {
    return max(1.0 - luma_of(color), 1.0 / 65504.0);
}

fn expanded(color: vec3f) -> vec3f {
    return color / alpha_scale(color);
}

const TO_YCOCG = mat3x3f(0.25, 0.5, -0.25, 0.5, 0.0, 0.5, 0.25, -0.5, -0.25);
const FROM_YCOCG = mat3x3f(1.0, 1.0, 1.0, 1.0, 0.0, -1.0, -1.0, 1.0, -1.0);

fn depth_step(metres: f32) -> f32 {
    return clamp(round(DEPTH_STEPS * (log2(metres) + 24.0)), 0.0, 16383.0);
}

// Samples the history by Catmull-Rom in five bilinear taps (Jimenez 2016). Bilinear filtering alone would blur it a
// little more with every frame.
fn history_at(position: vec2f) -> vec4f {
    let size = vec2f(full_size_of_last_color());
    let last = vec2f(size_of_last_color()) - 0.5;
    let center = floor(position - 0.5) + 0.5;
    let t = position - center;
    let before = t * (t * (1.0 - 0.5 * t) - 0.5);
    let after = 0.5 * t * t * (t - 1.0);
    let middle = 1.0 - before - after;
    let inner = min(center + t * (0.5 + t * (2.0 - 1.5 * t)) / middle, last) / size;
    let outer = vec4f(center - 1.0, min(center + 2.0, last)) / size.xyxy;
    let weights = vec4f(before, after) * middle.yxyx;
    let sum = middle.x * middle.y * textureSampleLevel(last_color, linear_clamp, inner, 0.0)
        + weights.x * textureSampleLevel(last_color, linear_clamp, vec2f(outer.x, inner.y), 0.0)
        + weights.y * textureSampleLevel(last_color, linear_clamp, vec2f(inner.x, outer.y), 0.0)
        + weights.z * textureSampleLevel(last_color, linear_clamp, vec2f(outer.z, inner.y), 0.0)
        + weights.w * textureSampleLevel(last_color, linear_clamp, vec2f(inner.x, outer.w), 0.0);
    return sum / (middle.x * middle.y + dot(weights, vec4f(1.0)));
}

// Whether the last frame had a nearer surface at a texel than the one with this `depth_step` and tag.
fn was_covered(texel: vec2i, expected: f32, tag: f32) -> bool {
    let seen = textureLoad(last_seen, clamp(texel, vec2i(0), vec2i(size_of_last_seen()) - 1), 0).r;
    return expected - f32(seen % 16384u) > select(HIDDEN_BY_ANOTHER, HIDDEN_BY_ITSELF, f32(seen / 16384u) == tag);
}

// Whether a nearer surface covered most of the history's footprint at `position`, where this surface was.
fn is_disoccluded(position: vec2f, metres: f32, tag: f32) -> bool {
    let expected = depth_step(metres);
    // The nearest texel has the greatest weight, and nearly always settles the matter.
    if !was_covered(vec2i(position), expected, tag) { return false; }
    let weights = bilinear_weights(fract(position - 0.5));
    var hidden = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        hidden += weights[tap] * f32(was_covered(vec2i(floor(position - 0.5)) + vec2i(tap % 2, tap / 2), expected, tag));
    }
    return hidden > 0.6;
}

// Clips the history's `alpha`, which is under the tone curve, as its colour was clipped: toward the middle of the 3x3
// pixels, by the factor `shrink`. The result stays within their alphas, given that colour's `scale`.
fn clipped_alpha(texel: vec2i, corner: u32, alpha: f32, shrink: f32, scale: f32) -> f32 {
    var sums = vec2f(0.0);
    var low = vec2f(1.0);  // under the curve, and as stored
    var high = vec2f(0.0);
    for (var tap = 0u; tap < 9u; tap++) {
        let stored = textureLoad(color, clamp(texel + vec2i(vec2u(tap % 3u, tap / 3u)) - 1, vec2i(0), vec2i(size_of_color()) - 1), 0).a;
        let near = stored * alpha_scale(FROM_YCOCG * tile[corner + tap / 3u * TILE + tap % 3u].xyz);
        sums += vec2f(near, near * near) / 9.0;
        low = min(low, vec2f(near, stored));
        high = max(high, vec2f(near, stored));
    }
    let spread = u.params.tolerance * sqrt(abs(sums.y - sums.x * sums.x));
    let middle = 0.5 * (max(low.x, sums.x - spread) + min(high.x, sums.x + spread));
    return min(max(mix(middle, alpha, shrink), low.y * scale), high.y * scale);
}

// A pixel under the tone curve, with its alpha.
fn compressed_pixel(pixel: vec4f) -> vec4f {
    let color = compressed(pixel.rgb);
    return vec4f(color, pixel.a * alpha_scale(color));
}

// Reprojects the history, clips it to the 3x3 neighbourhood's colours in YCoCg, and blends `current` with it.
// `corner` is where that neighbourhood starts in `tile`.
fn blended_with_history(texel: vec2i, corner: u32, current: vec4f, motion: vec4f, metres: f32) -> vec4f {
    let size = vec2i(size_of_color());
    let last_size = vec2f(size_of_last_color());  // dynamic resolution may have changed the size since
    let then = (vec2f(texel) + 0.5 - motion.xy) * (last_size / vec2f(size));
    if any(then < vec2f(0.0)) || any(then > last_size) || is_disoccluded(then, metres * (1.0 + motion.z), floor(motion.w)) { return current; }

    var sum = vec3f(0.0);
    var squares = vec3f(0.0);
    var low = vec3f(1e9);
    var high = vec3f(-1e9);
    for (var tap = 0u; tap < 9u; tap++) {
        let near = tile[corner + tap / 3u * TILE + tap % 3u].xyz;
        sum += near;
        squares += near * near;
        low = min(low, near);
        high = max(high, near);
    }
    let mean = sum / 9.0;
    let spread = u.params.tolerance * sqrt(abs(squares / 9.0 - mean * mean));
    low = max(low, mean - spread);
    high = min(high, mean + spread);

    let middle = 0.5 * (low + high);
    let history = compressed_pixel(history_at(then) * vec4f(vec3f(u.exposure.scale / u.last_exposure.scale), 1.0));
    let offset = TO_YCOCG * history.rgb - middle;
    let outside = abs(offset) / (0.5 * (high - low) + 1e-5 * middle.x + 1e-9);
    let excess = max(max(outside.x, outside.y), max(outside.z, 1.0));
    let clipped = FROM_YCOCG * (middle + offset / excess);
    var alpha = 0.0;
    if ALPHA == ALPHA_PREMULTIPLIED { alpha = clipped_alpha(texel, corner, history.a, 1.0 / excess, alpha_scale(clipped)); }
    return mix(current, vec4f(clipped, alpha), u.params.feedback * (1.0 - 0.9 * saturate(reactive_at(vec2u(texel)).r + 2.0 * fract(motion.w))));
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let size = vec2i(size_of_color_out());
    let texel = vec2i(id.xy);
    for (var index = local.y * WORKGROUP + local.x; index < TILE * TILE; index += WORKGROUP * WORKGROUP) {
        let other = clamp(vec2i(id.xy - local.xy + vec2u(index % TILE, index / TILE)) - 1, vec2i(0), size - 1);
        tile[index] = vec4f(TO_YCOCG * compressed(textureLoad(color, other, 0).rgb), textureLoad(depth, other, 0).r);
    }
    workgroupBarrier();
    let corner = local.y * TILE + local.x;
    if any(texel >= size) { return; }

    // Velocity dilation: take the motion of the nearest surface around the pixel, so that an edge moves with what is in
    // front.
    var nearest = texel;
    var metres = tile[corner + TILE + 1u].w;
    for (var tap = 0u; tap < 4u; tap++) {
        let offset = 2u * vec2u(tap % 2u, tap / 2u);
        let there = tile[corner + offset.y * TILE + offset.x].w;
        nearest = select(nearest, texel + vec2i(offset) - 1, there < metres);
        metres = min(metres, there);
    }
    let motion = velocity_at(vec2u(clamp(nearest, vec2i(0), size - 1)));
    textureStore(seen_out, texel, vec4u(u32(16384.0 * floor(motion.w) + depth_step(metres))));

    let arrived = finite(textureLoad(color, texel, 0));
    var blended = compressed_pixel(arrived);
    if u.temporal.still == 0u {
        let with_history = blended_with_history(texel, corner, blended, motion, metres);
        // A NaN in the neighbourhood spreads through the clipping, and then the history is dropped.
        if all(bitcast<vec3u>(finite(with_history).rgb) == bitcast<vec3u>(with_history.rgb)) { blended = with_history; }
    } else if u.temporal.index > 0u && u.params.linear_stills != 0u {
        let mean = mix(textureLoad(last_color, texel, 0), max(arrived, vec4f(0.0)), 1.0 / f32(u.temporal.index + 1u));
        textureStore(color_out, texel, within_half(vec4f(mean.rgb, select(arrived.a, saturate(1.0002 * mean.a), ALPHA == ALPHA_PREMULTIPLIED))));
        return;
    } else if u.temporal.index > 0u {
        blended = mix(compressed_pixel(textureLoad(last_color, texel, 0)), blended, 1.0 / f32(u.temporal.index + 1u));
    }
    let light = max(blended.rgb, vec3f(0.0));
    var alpha = arrived.a;
    // A little is added, as storing an alpha of nearly 1 could round it down, frame after frame.
    if ALPHA == ALPHA_PREMULTIPLIED { alpha = saturate(1.0002 * blended.a / alpha_scale(light)); }
    textureStore(color_out, texel, within_half(finite(vec4f(expanded(light), alpha))));
}
