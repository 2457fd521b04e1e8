// Masks that are 1 within a shape and fade to 0 beyond its edge. Lengths are in picture heights.
#import lib/sampling
#import post/compose/placing

// The fade starts half a pixel inside the edge and ends half a pixel beyond the feather, which anti-aliases a hard edge.
fn shape_mask_reach(pixel: Pixel, params: ShapeMaskParams) -> vec2f {
    return vec2f(0.0, params.feather) + vec2f(-0.5, 0.5) / pixel.size.y;
}

fn shape_mask_offset(pixel: Pixel, params: ShapeMaskParams) -> vec2f {
    return placed_offset(pixel, vec2f(params.x, params.y), params.rotation);
}

fn shape_mask_faded(reach: vec2f, distance: f32, params: ShapeMaskParams) -> f32 {
    let outside = ramp(reach.x, reach.y, distance);
    return select(1.0 - outside, outside, params.invert != 0u);
}

// Returns the factor that takes `offset` onto an ellipse.
fn shape_mask_ray(offset: vec2f, radii: vec2f) -> f32 {
    let crossed = offset * radii.yx;
    return radii.x * radii.y * inverseSqrt(dot(crossed, crossed));
}

// The fade runs along each ray from the centre, between the ellipse and one that is larger by the feather.
fn shape_mask_ellipse(pixel: Pixel, params: ShapeMaskParams) -> f32 {
    let offset = abs(shape_mask_offset(pixel, params)) + 1e-6;
    let radii = 0.5 * vec2f(params.width, params.height);
    let reach = shape_mask_reach(pixel, params);
    let ends = vec2f(shape_mask_ray(offset, max(radii + reach.x, vec2f(1e-6))), shape_mask_ray(offset, radii + reach.y));
    return shape_mask_faded(ends, 1.0, params);
}

fn shape_mask_rectangle(pixel: Pixel, params: ShapeMaskParams) -> f32 {
    let radius = 0.5 * params.roundness * min(params.width, params.height);
    let beyond = abs(shape_mask_offset(pixel, params)) - 0.5 * vec2f(params.width, params.height) + radius;
    let distance = length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0) - radius;
    return shape_mask_faded(shape_mask_reach(pixel, params), distance, params);
}

fn shape_mask_gradient(pixel: Pixel, params: ShapeMaskParams) -> f32 {
    return shape_mask_faded(shape_mask_reach(pixel, params), shape_mask_offset(pixel, params).y, params);
}

// `table` holds the polygon's bounds, its number of edges, and then each edge's ends. Inside is by the even-odd rule.
fn shape_mask_polygon(pixel: Pixel, params: ShapeMaskParams, table: texture_2d<f32>) -> f32 {
    let offset = shape_mask_offset(pixel, params);
    let reach = shape_mask_reach(pixel, params);
    let bounds = entry_of(table, 0u);
    let is_near = all(offset > bounds.xy - reach.y) && all(offset < bounds.zw + reach.y);
    let count = select(0u, u32(entry_of(table, 1u).x), is_near);
    var nearest = 1e6;  // squared
    var is_inside = false;
    for (var index = 0u; index < count; index++) {
        let ends = entry_of(table, index + 2u);
        let edge = ends.zw - ends.xy;
        let from_start = offset - ends.xy;
        let from_edge = from_start - edge * saturate(dot(from_start, edge) / max(dot(edge, edge), 1e-12));
        nearest = min(nearest, dot(from_edge, from_edge));
        let spans = (ends.y > offset.y) != (ends.w > offset.y);
        is_inside = is_inside != (spans && (edge.x * from_start.y > edge.y * from_start.x) == (edge.y > 0.0));
    }
    return shape_mask_faded(reach, select(1.0, -1.0, is_inside) * sqrt(nearest), params);
}
