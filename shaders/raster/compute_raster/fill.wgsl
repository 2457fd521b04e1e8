// The compute rasteriser's inner loop: draws the part of a triangle that lies in one cell of at most 128 pixels a side,
// by stepping its edge functions (Pineda 1988).
// Python defines HAS_IDS, which is false for shadow maps; CUTOUTS, which is whether any batch is alpha tested or
// clipped; and DRAWS_BLENDED, which is true for a layer of blended surfaces.
#import raster/peeling
#import raster/alpha
#import raster/sample_tests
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

// Those of a pixel's `covered` samples that pass the alpha test and the clipping planes. Without MSAA it has one.
fn kept_samples(covered: u32, number: u32, weights: BarycentricPlanes, pixel: vec2i) -> u32 {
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
    var position = mat3x3f();
    if CLIPS { position = world_corners(indices, instances[cluster.instance]) * mat3x3f(here, across, down); }
    if RASTER_SAMPLES > 1u {
        return surviving_samples(covered, material, at, alphas * mat3x3f(here, across, down), position, vec2u(pixel), number + 1u);
    }
    if CLIPS && is_clipped(position[0], material) { return 0u; }
    if DRAWS_BLENDED { return u32(is_see_through(material, at, dot(alphas, here))); }
    return u32(!has_hole(material, at, dot(alphas, here), vec2u(pixel), number + 1u, !HAS_IDS));
}

// The edge functions at a pixel's four samples, for MSAA. The inner loop steps each function's greatest value.
struct SampleEdges {
    greatest: vec3i,  // what that value adds to the one at the centre
    ab: vec4i,  // what each sample's value adds to that in turn; never above 0
    bc: vec4i,
    ca: vec4i,
}

fn sample_edges_of(state: RasterState) -> SampleEdges {
    let eighths = vec3i(state.first & vec3(7li));
    let ab = (eighths.x + state.across.x * SAMPLES_ACROSS + state.down.x * SAMPLES_DOWN) >> vec4u(3u);
    let bc = (eighths.y + state.across.y * SAMPLES_ACROSS + state.down.y * SAMPLES_DOWN) >> vec4u(3u);
    let ca = (eighths.z + state.across.z * SAMPLES_ACROSS + state.down.z * SAMPLES_DOWN) >> vec4u(3u);
    let greatest = max(max(vec3i(ab.x, bc.x, ca.x), vec3i(ab.y, bc.y, ca.y)), max(vec3i(ab.z, bc.z, ca.z), vec3i(ab.w, bc.w, ca.w)));
    return SampleEdges(greatest, ab - greatest.x, bc - greatest.y, ca - greatest.z);
}

// Stores those of a pixel's samples that are covered and pass every test. `center_z` is the depth at its centre.
fn fill_samples(state: RasterState, edges: vec4i, center_z: f32, pixel: vec2i, weights: BarycentricPlanes, cuts_out: bool) {
    let plane = center_z + (state.z.x * vec4f(SAMPLES_ACROSS) + state.z.y * vec4f(SAMPLES_DOWN)) / 8.0;
    let z = clamp(plane, state.z_range.xxxx, state.z_range.yyyy);
    var mask = mask_from((edges >= vec4i(0)) & (z > vec4f(0.0)) & (z <= vec4f(1.0)));
    if cuts_out && mask != 0u { mask = kept_samples(mask, state.number, weights, pixel); }
    if (mask & 1u) != 0u { store(z_buffer_index(vec2u(pixel), 0u), z.x, state.number + 1u); }
    if (mask & 2u) != 0u { store(z_buffer_index(vec2u(pixel), 1u), z.y, state.number + 1u); }
    if (mask & 4u) != 0u { store(z_buffer_index(vec2u(pixel), 2u), z.z, state.number + 1u); }
    if (mask & 8u) != 0u { store(z_buffer_index(vec2u(pixel), 3u), z.w, state.number + 1u); }
}

// Stores the covered pixels that pass depth clipping, peeling and the alpha test. `edges` has the edge functions at
// `low`.
fn fill_pixels(state: RasterState, edges: vec3i, samples: SampleEdges, low: vec2i, high: vec2i, stride: vec2i, cuts_out: bool) {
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
                let center_z = row_z + state.z.x * f32(x - state.low.x);
                let z = clamp(center_z, state.z_range.x, state.z_range.y);
                if RASTER_SAMPLES > 1u {
                    let at_samples = (inside.x + samples.ab) | (inside.y + samples.bc) | (inside.z + samples.ca);
                    fill_samples(state, at_samples, center_z, vec2i(x, y), weights, cuts_out);
                } else if z > 0.0 && z <= 1.0 && is_beyond(vec2u(vec2i(x, y)), state.view, z) && (!cuts_out || kept_samples(1u, state.number, weights, vec2i(x, y)) != 0u) {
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
    var samples = SampleEdges();
    if RASTER_SAMPLES > 1u { samples = sample_edges_of(state); }
    let first = (state.first >> vec3u(SAMPLE_BITS)) + vec3<i64>(samples.greatest);
    let exact = first + vec3<i64>(state.across) * moved.x + vec3<i64>(state.down) * moved.y;
    let edges = vec3i(clamp(exact, vec3(-FARTHEST_EDGE), vec3(FARTHEST_EDGE)));
    let most = edges + max(state.across, vec3i(0)) * (high.x - low.x) + max(state.down, vec3i(0)) * (high.y - low.y);
    if (most.x | most.y | most.z) < 0 { return; }
    // The loop is specialised, so that opaque triangles never wait on the code that samples textures.
    if CUTOUTS && state.cuts_out {
        fill_pixels(state, edges, samples, low, high, stride, true);
    } else {
        fill_pixels(state, edges, samples, low, high, stride, false);
    }
}

// Draws one thread's share of a cell, whose pixels are interleaved among `threads`.
fn fill_cell(state: RasterState, cell: u32, thread: vec2i, threads: vec2i) {
    let cells = cells_of(state);
    let low = state.low + cells.side * vec2i(vec2u(cell % cells.across, cell / cells.across));
    fill(state, low + thread, min(low + cells.side - 1, state.high), threads);
}
