// Lines from depth and normals, in the form that post/stylize/fdog gives them: a line is where a value is over 1.
#import lib/noise
#import post/stylize/flow

// Returns how crowded with edges the surroundings are: about 0.1 beside one edge, and near 1 in foliage.
fn crowding_at(flow: texture_2d<f32>, pixel: Pixel) -> vec4f {
    var sum = 0.0;
    var offset = vec2f(1.0, 0.0);
    for (var index = 0.5; index < 24.0; index += 1.0) {
        sum += read_data(flow, pixel.uv + offset * scaled(pixel, 26.0) * sqrt(index / 24.0) / pixel.size).z;
        offset = GOLDEN_TURN * offset;
    }
    return vec4f(sum / (24.0 * GEOMETRY_TRACE));
}

// Returns the second difference of 1 / depth over `step` texels, relative to its greatest value. It is 0 across any
// plane, positive on the far side of a silhouette and negative on the near side.
fn depth_bend(depth: texture_2d<f32>, texel: vec2i, step: vec2i, last: vec2i, own: f32) -> f32 {
    if any(texel < abs(step)) || any(texel + abs(step) > last) { return 0.0; }
    let beside = 1.0 / max(vec2f(textureLoad(depth, texel - step, 0).r, textureLoad(depth, texel + step, 0).r), vec2f(1e-6));
    return (beside.x + beside.y - 2.0 * own) / max(max(beside.x, beside.y), own);
}

// Returns the responses for silhouettes and creases, and then the flow's orientation. A silhouette's line lies outside
// its object, so that a thin one keeps its colour. Lines get finer where they crowd.
fn contours_across(
    depth: texture_2d<f32>, normal: texture_2d<f32>, flow: texture_2d<f32>, crowding: texture_2d<f32>, pixel: Pixel, full_widths: vec2f,
    crease_degrees: f32,
) -> vec4f {
    let size = vec2f(textureDimensions(depth));
    let last = vec2i(size) - 1;
    let texel = vec2i(pixel.uv * size + 0.25);
    let widths = full_widths * mix(1.0, 0.3, ramp(0.15, 0.55, read_data(crowding, pixel.uv).x));
    let reach = max(widths * vec2f(1.0, 0.5) * size.y / 1080.0, vec2f(1.4, 1.0) * size.y / pixel.size.y);
    let own = 1.0 / max(textureLoad(depth, texel, 0).r, 1e-6);
    let fold = 2.0 * sin(radians(0.5 * crease_degrees));
    var found = vec2f(0.0);
    for (var turn = 0; turn < 4; turn++) {
        let toward = vec2f(cos(0.7853982 * f32(turn)), sin(0.7853982 * f32(turn)));
        let far = depth_bend(depth, texel, vec2i(round(toward * reach.x)), last, own);
        let near = depth_bend(depth, texel, vec2i(round(toward * 0.5 * reach.x)), last, own);
        let step = vec2i(round(toward * reach.y));
        let change = distance(
            textureLoad(normal, clamp(texel - step, vec2i(0), last), 0).xyz, textureLoad(normal, clamp(texel + step, vec2i(0), last), 0).xyz,
        );
        // Across a silhouette the normals belong to different objects, and are no crease.
        found += vec2f(ramp(0.008, 0.016, max(far, near)), ramp(0.85 * fold, 1.15 * fold, change) * ramp(-0.04, -0.02, near));
    }
    // Where only one direction of four finds the edge, the pixel is at the line's rim.
    return vec4f(min(1.3 * found, vec2f(2.0)), orientation_of(read_data(flow, pixel.uv).xyz));
}

// Returns the two responses, smoothed along the flow, and then the opacity of the lines, which fade in foliage.
fn contours_along(field: texture_2d<f32>, flow: texture_2d<f32>, crowding: texture_2d<f32>, pixel: Pixel) -> vec4f {
    let opacity = 1.0 - 0.6 * ramp(0.55, 0.9, read_data(crowding, pixel.uv).x);
    return vec4f(along_flow(field, flow, pixel, max(scaled(pixel, 2.5), 1.5)), opacity, 1.0);
}
