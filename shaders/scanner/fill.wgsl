// Draws the part of an outline that lies in a box of pixels.
#import geometry/alpha
#import scanner/constants
#import scanner/outline
#import scanner/place
#import scanner/store

const FINEST_CELL = 6u;  // as a power of two, in pixels
const MOST_CELLS = 1024;

// Linear functions of the pixels from `anchor`.
struct Planes {
    anchor: vec2f,
    z: vec3f,
    z_range: vec2f,
    weights: mat3x3f,  // of b, of c, and of all three corners; each over w
}

// How a large triangle's box is cut into square cells.
struct Cells {
    side: i32,
    counts: vec2i,
}

fn cells_of(outline: Outline) -> Cells {
    var power = FINEST_CELL;
    var counts = ((outline.high - outline.low) >> vec2u(power)) + 1;
    while counts.x * counts.y > MOST_CELLS {
        power++;
        counts = ((outline.high - outline.low) >> vec2u(power)) + 1;
    }
    return Cells(1 << power, counts);
}

fn planes_of(outline: Outline) -> Planes {
    let w = vec3f(outline.a.clip.w, outline.b.clip.w, outline.c.clip.w);
    let z = vec3f(outline.a.clip.z, outline.b.clip.z, outline.c.clip.z);
    var corners = mat3x3f(outline.a.clip.xyw, outline.b.clip.xyw, outline.c.clip.xyw);
    var anchor = vec2i(0);
    var z_range = vec2f(0.0, 2.0);
    if !(outline.a.wild || outline.b.wild || outline.c.wild) {
        anchor = outline.a.snapped;
        let to_b = vec2f(outline.b.snapped - anchor) / f32(SUBPIXELS);
        let to_c = vec2f(outline.c.snapped - anchor) / f32(SUBPIXELS);
        corners = mat3x3f(vec3f(0.0, 0.0, w.x), w.y * vec3f(to_b, 1.0), w.z * vec3f(to_c, 1.0));
        let depths = z / w;  // which a sliver's rounding must not carry it beyond
        z_range = vec2f(min(min(depths.x, depths.y), depths.z), max(max(depths.x, depths.y), depths.z));
    }
    let ab = corners[1] - corners[0];
    let ac = corners[2] - corners[0];
    let weights = mat3x3f(cross(ac, corners[0]), cross(corners[0], ab), cross(ab, ac));
    let z_plane = weights * vec3f(z.yz - z.x, z.x) / dot(weights[2], corners[0]);
    return Planes(vec2f(anchor - pixel_center(vec2i(0))) / f32(SUBPIXELS), z_plane, z_range, weights);
}

fn weights_at(planes: Planes, offset: vec2f) -> vec3f {
    let over_w = vec3f(offset, 1.0) * planes.weights;
    let weights = over_w.xy / over_w.z;
    return vec3f(1.0 - weights.x - weights.y, weights);
}

fn is_solid_at(outline: Outline, planes: Planes, offset: vec2f) -> bool {
    let cluster = clusters[outline.number / CLUSTER_TRIANGLES];
    let indices = triangles[cluster.first_triangle + outline.number % CLUSTER_TRIANGLES];
    let material = instances[cluster.instance].material;
    let a = vertices[indices[0]];
    let b = vertices[indices[1]];
    let c = vertices[indices[2]];
    let uvs = mat3x4f(a.uvs, b.uvs, c.uvs);
    let weights = weights_at(planes, offset);
    let across = weights_at(planes, offset + vec2f(1.0, 0.0)) - weights;
    let down = weights_at(planes, offset + vec2f(0.0, 1.0)) - weights;
    let alphas = vec3f(vertex_color(a).a, vertex_color(b).a, vertex_color(c).a);
    let alpha = alpha_at(material, Coordinates(uvs * weights, uvs * across, uvs * down), dot(alphas, weights));
    return alpha >= select(casting_cutoff(material), materials[material].alpha_cutoff, ON_SCREEN);
}

// The three edges' functions at a first pixel, and how they change from one pixel to the next.
struct Edges {
    first: vec3<i64>,
    across: vec3<i64>,
    down: vec3<i64>,
}

fn edges_from(outline: Outline, pixel: vec2i) -> Edges {
    let ab = edge_between(outline.a, outline.b, outline.facing);
    let bc = edge_between(outline.b, outline.c, outline.facing);
    let ca = edge_between(outline.c, outline.a, outline.facing);
    let across = vec3<i64>(vec3i(ab.along.x, bc.along.x, ca.along.x));
    let down = vec3<i64>(vec3i(ab.along.y, bc.along.y, ca.along.y));
    let center = vec2<i64>(pixel_center(pixel));
    let first = across * center.x + down * center.y + vec3(ab.offset, bc.offset, ca.offset);
    return Edges(first, across * i64(SUBPIXELS), down * i64(SUBPIXELS));
}

fn scan(outline: Outline, edges: Edges, low: vec2i, high: vec2i, stride: i32, cuts_out: bool) {
    let planes = planes_of(outline);
    var row = edges.first;
    for (var y = low.y; y <= high.y; y += stride) {
        var inside = row;
        for (var x = low.x; x <= high.x; x += stride) {
            if (inside.x | inside.y | inside.z) >= 0li {
                let offset = vec2f(vec2i(x, y)) - planes.anchor;
                let z = clamp(dot(planes.z, vec3f(offset, 1.0)), planes.z_range.x, planes.z_range.y);
                if z > 0.0 && z <= 1.0 && (!cuts_out || is_solid_at(outline, planes, offset)) {
                    store(place_in_buffer(vec2u(vec2i(x, y)), outline.view), z, outline.number + 1u);
                }
            }
            inside += edges.across * i64(stride);
        }
        row += edges.down * i64(stride);
    }
}

// Every `stride`th pixel each way.
fn fill(outline: Outline, low: vec2i, high: vec2i, stride: i32) {
    let edges = edges_from(outline, low);
    let reach = vec2<i64>(high - low);
    let most = edges.first + max(edges.across, vec3<i64>()) * reach.x + max(edges.down, vec3<i64>()) * reach.y;
    if (most.x | most.y | most.z) < 0li { return; }
    // Two loops, so that solid triangles never wait on the code for textures.
    if CUTOUTS && (outline.flags & CUT_OUT) != 0u {
        scan(outline, edges, low, high, stride, true);
    } else {
        scan(outline, edges, low, high, stride, false);
    }
}
