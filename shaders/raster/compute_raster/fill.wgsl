// The compute rasteriser's inner loop: draws the part of a triangle that lies in one cell of at most 128 pixels a side,
// by stepping its edge functions (Pineda 1988).
// Python defines HAS_IDS, which is false for shadow maps; CUTOUTS, which is whether any batch is alpha tested; and
// DRAWS_BLENDED, which is true for a layer of blended surfaces.
#import raster/peeling
#import raster/alpha
#import raster/compute_raster/place
#import raster/compute_raster/raster_state
#import raster/compute_raster/store_depth

const FARTHEST_EDGE = 1073741823li;  // an edge function clamped to this cannot change its sign within a cell
const MOST_STEPS = 128.0;  // along a row of a cell

// How a triangle's bounding box is cut into square cells.
struct Cells {
    side: i32,
    across: u32,
    count: u32,
}

fn cells_of(state: RasterState) -> Cells {
    let size = vec2u(state.high - state.low);
    let power = select(6u, 7u, size.x * size.y > 1024u * 1024u);
    let counts = (size >> vec2u(power)) + 1u;
    return Cells(1 << power, counts.x, counts.x * counts.y);
}

// The perspective-correct barycentrics at a pixel's centre.
fn barycentrics_at(weights: BarycentricPlanes, pixel: vec2i) -> vec3f {
    let over_w = vec3f(vec2f(pixel) - weights.anchor, 1.0) * weights.planes;
    let found = over_w.xy / over_w.z;
    return vec3f(1.0 - found.x - found.y, found);
}

fn passes_alpha_test(number: u32, weights: BarycentricPlanes, pixel: vec2i) -> bool {
    let cluster = clusters[number / CLUSTER_TRIANGLES];
    let indices = triangles[cluster.first_triangle + number % CLUSTER_TRIANGLES];
    let material = instances[cluster.instance].material;
    let a = vertices[indices[0]];
    let b = vertices[indices[1]];
    let c = vertices[indices[2]];
    let uvs = mat3x4f(a.uvs, b.uvs, c.uvs);
    let here = barycentrics_at(weights, pixel);
    let across = barycentrics_at(weights, pixel + vec2i(1, 0)) - here;
    let down = barycentrics_at(weights, pixel + vec2i(0, 1)) - here;
    let alphas = vec3f(vertex_color(a).a, vertex_color(b).a, vertex_color(c).a);
    let at = Coordinates(uvs * here, uvs * across, uvs * down);
    if DRAWS_BLENDED { return is_see_through(material, at, dot(alphas, here)); }
    return !has_hole(material, at, dot(alphas, here), vec2u(pixel), number + 1u, !HAS_IDS);
}

// Stores the covered pixels that pass depth clipping, peeling and the alpha test. `edges` has the edge functions at
// `low`.
fn fill_pixels(state: RasterState, edges: vec3i, low: vec2i, high: vec2i, stride: vec2i, cuts_out: bool) {
    var weights = BarycentricPlanes();
    if cuts_out { weights = barycentric_planes_of(triangle_setup_of(state.number, state.view)); }
    var row = edges;
    // A large triangle's rows are cut to a safe estimate of the span between its edges, as a thin one misses most of its box.
    let to_steps = select(1.0 / vec3f(state.across * stride.x), vec3f(0.0), state.across == vec3i(0));
    for (var y = low.y; y <= high.y; y += stride.y) {
        var span = vec2i(low.x, high.x);
        if stride.x > 1 {
            let firsts = vec3f(row) * max(to_steps, vec3f(0.0)) * -1.0;
            let lasts = vec3f(row) * min(to_steps, vec3f(0.0)) * -1.0 + select(vec3f(MOST_STEPS), vec3f(0.0), to_steps < vec3f(0.0));
            let steps = vec2f(max(max(firsts.x, firsts.y), firsts.z) + 0.99, min(min(lasts.x, lasts.y), lasts.z) + 1.01);
            let whole = vec2i(clamp(steps, vec2f(0.0), vec2f(MOST_STEPS))) - vec2i(0, 1);
            span = min(low.x + stride.x * whole, vec2i(high.x + 1, high.x));
        }
        var inside = row + state.across * (span.x - low.x);
        let row_z = state.z.z + state.z.y * f32(y - state.low.y);
        for (var x = span.x; x <= span.y; x += stride.x) {
            if (inside.x | inside.y | inside.z) >= 0 {
                let z = clamp(row_z + state.z.x * f32(x - state.low.x), state.z_range.x, state.z_range.y);
                if z > 0.0 && z <= 1.0 && is_beyond(vec2u(vec2i(x, y)), state.view, z) && (!cuts_out || passes_alpha_test(state.number, weights, vec2i(x, y))) {
                    store(z_buffer_index(vec2u(vec2i(x, y)), state.view), z, state.number + 1u);
                }
            }
            inside += state.across * stride.x;
        }
        row += state.down * stride.y;
    }
}

// Draws every `stride`th pixel in each direction, from `low` to `high`.
fn fill(state: RasterState, low: vec2i, high: vec2i, stride: vec2i) {
    let moved = vec2<i64>(low - state.low);
    let exact = state.first + vec3<i64>(state.across) * moved.x + vec3<i64>(state.down) * moved.y;
    let edges = vec3i(clamp(exact, vec3(-FARTHEST_EDGE), vec3(FARTHEST_EDGE)));
    let most = edges + max(state.across, vec3i(0)) * (high.x - low.x) + max(state.down, vec3i(0)) * (high.y - low.y);
    if (most.x | most.y | most.z) < 0 { return; }
    // The loop is specialised, so that opaque triangles never wait on the code that samples textures.
    if CUTOUTS && state.cuts_out {
        fill_pixels(state, edges, low, high, stride, true);
    } else {
        fill_pixels(state, edges, low, high, stride, false);
    }
}

// Draws one thread's share of a cell, whose pixels are interleaved among `threads`.
fn fill_cell(state: RasterState, cell: u32, thread: vec2i, threads: vec2i) {
    let cells = cells_of(state);
    let low = state.low + cells.side * vec2i(vec2u(cell % cells.across, cell / cells.across));
    fill(state, low + thread, min(low + cells.side - 1, state.high), threads);
}
