// Resamples the picture under a similarity transform: by Catmull-Rom where it grows, and by a box where it shrinks.
// The TRANSFORM_EDGES_ constants are generated from the node's `edges` choices.
#import post/reading
#import post/compose/placing

const TRANSFORM_MOST_TAPS = 12.0;  // along each axis

fn transform_read(source: texture_2d<f32>, uv: vec2f, edges: u32) -> vec4f {
    if edges == TRANSFORM_EDGES_MIRROR { return read_premultiplied(source, 1.0 - abs(1.0 - 2.0 * fract(0.5 * uv))); }
    return read_premultiplied(source, select(uv, fract(uv), edges == TRANSFORM_EDGES_REPEAT));
}

// The middle two of Catmull-Rom's four texels have positive weights, so one bilinear read takes both.
fn transform_cubic(source: texture_2d<f32>, uv: vec2f, size: vec2f, edges: u32) -> vec4f {
    let t = fract(uv * size - 0.5);
    let before = -0.5 * t * (1.0 - t) * (1.0 - t);
    let after = -0.5 * t * t * (1.0 - t);
    let middle = 1.0 - before - after;
    let weights = array(before, middle, after);
    let steps = array(-1.0 - t, t * (0.5 + t * (2.0 - 1.5 * t)) / middle - t, 2.0 - t);
    var sum = vec4f(0.0);
    var low = vec4f(65504.0);
    for (var row = 0; row < 3; row++) {
        for (var column = 0; column < 3; column++) {
            let tap = transform_read(source, uv + vec2f(steps[column].x, steps[row].y) / size, edges);
            sum += weights[column].x * weights[row].y * tap;
            low = min(low, tap);
        }
    }
    // The floor keeps a highlight from getting a ring of negative light.
    return max(sum, min(low, 0.5 * low)) / max(sum.a, 1.0);
}

fn transform(source: texture_2d<f32>, pixel: Pixel, params: TransformParams, edges: u32) -> vec4f {
    let scale = params.scale * vec2f(params.stretch, 1.0);
    let flip = select(vec2f(1.0), vec2f(-1.0), vec2u(params.flip_x, params.flip_y) != vec2u(0u));
    let offset = placed_offset(pixel, vec2f(params.x, params.y), params.rotation);
    let uv = 0.5 + flip * offset / (scale * vec2f(pixel.aspect, 1.0));

    var cover = 1.0;
    if edges == TRANSFORM_EDGES_BLACK || edges == TRANSFORM_EDGES_TRANSPARENT {
        let inside = saturate((0.5 - abs(uv - 0.5)) * pixel.size * scale + 0.5);
        cover = inside.x * inside.y;
    }
    var color = vec4f(0.0);
    let taps = min(ceil(1.0 / scale - 0.25), vec2f(TRANSFORM_MOST_TAPS));
    if cover > 0.0 && all(taps <= vec2f(1.0)) {
        color = transform_cubic(source, uv, pixel.size, edges);
    } else if cover > 0.0 {
        let counts = max(taps, vec2f(1.0));
        for (var row = 0.5; row < counts.y; row += 1.0) {
            for (var column = 0.5; column < counts.x; column += 1.0) {
                color += transform_read(source, uv + (vec2f(column, row) / counts - 0.5) / (scale * pixel.size), edges);
            }
        }
        color /= counts.x * counts.y;
    }
    let beyond = vec4f(0.0, 0.0, 0.0, f32(edges == TRANSFORM_EDGES_BLACK));
    return unpremultiplied(cover * color + (1.0 - cover) * beyond);
}
