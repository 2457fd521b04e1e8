// The software (compute) rasteriser's triangle setup: projects a triangle, bounds it, culls back faces and builds edge
// functions. Positions are from the raster target's centre with y down; integer ones are in 256ths of a pixel.
//
// No triangle is cut. A corner that is in front of the near plane or outside the guard band is marked `needs_clipping`,
// and stays homogeneous (Olano and Greer 1997, "Triangle Scan Conversion using 2D Homogeneous Coordinates"). The others
// are snapped to the subpixel grid, as in hardware. Two triangles get exactly opposite functions for an edge that they
// share, so there are no cracks.
//
// Python defines HAS_IDS. It is false for shadow maps, in which no face is culled. It also defines RASTER_SAMPLES,
// which is 4 under MSAA and otherwise 1.
#import raster/insides
#import raster/samples
#import raster/views
#import scene/widening

const SUBPIXELS = 256;
const SUBPIXEL_REACH = select(0, i32(SAMPLE_REACH * 256.0), RASTER_SAMPLES > 1u);  // from a pixel's centre to its samples
// These two limits keep an edge function within 30 bits across a cell of 128 pixels.
const GUARD_BAND = 8200.0;  // pixels from the target's centre
const EDGE_SCALE = 4194304.0;

struct Corner {
    clip: vec4f,  // the clip-space position, with x and y scaled to pixels
    snapped: vec2i,  // the position on the subpixel grid; 0 if the corner needs clipping
    needs_clipping: bool,
}

// A projected triangle. raster/compute_raster/raster_state makes a `RasterState` of it if it may cover a pixel.
struct TriangleSetup {
    a: Corner,
    b: Corner,
    c: Corner,
    low: vec2i,  // the first and the last pixel that the triangle may cover; out of order if there is none
    high: vec2i,
    facing: i32,  // the sign that makes the edge functions positive inside the triangle
    number: u32,  // the triangle's id minus 1
    view: u32,
    flags: u32,  // its instance's flags, with CUT_OUT also if a clipping plane crosses it
}

// The edge function x * along.x + y * along.y + offset.
struct Edge {
    along: vec2i,
    offset: i64,
}

fn corner_at(vertex: u32, flags: u32, placement: mat4x3f, view: u32) -> Corner {
    let clip = clip_position(drawn_point(vertex, flags, placement), placement, view) * vec4f(vec2f(u.raster_target.size) * vec2f(0.5, -0.5), 1.0, 1.0);
    let can_snap = clip.z <= clip.w && all(abs(clip.xy) < vec2f(GUARD_BAND * clip.w));
    return Corner(clip, vec2i(round(select(vec2f(0.0), clip.xy * (f32(SUBPIXELS) / clip.w), can_snap))), !can_snap);
}

fn pixel_center(pixel: vec2i) -> vec2i {
    return SUBPIXELS * pixel + (SUBPIXELS / 2) * (1 - vec2i(u.raster_target.size));
}

fn wide_cross(a: vec2i, b: vec2i) -> i64 {
    return i64(a.x) * i64(b.y) - i64(a.y) * i64(b.x);
}

// Whether a corner is outside the target's left, top, right and bottom sides.
fn beyond_sides(corner: Corner) -> vec4<bool> {
    return vec4f(-corner.clip.xy, corner.clip.xy) > 0.5 * vec2f(u.raster_target.size).xyxy * corner.clip.w;
}

// The corners of a triangle in world space, where clipping planes are.
fn world_corners(indices: array<u32, 3>, instance: Instance) -> mat3x3f {
    let placement = placement_of(instance);
    return placement * mat3x4f(
        vec4f(drawn_point(indices[0], instance.flags, placement), 1.0),
        vec4f(drawn_point(indices[1], instance.flags, placement), 1.0),
        vec4f(drawn_point(indices[2], instance.flags, placement), 1.0),
    );
}

fn triangle_setup_of(number: u32, view: u32) -> TriangleSetup {
    let cluster = clusters[number / CLUSTER_TRIANGLES];
    let instance = instances[cluster.instance];
    let placement = placement_of(instance);
    let indices = triangles[cluster.first_triangle + min(number % CLUSTER_TRIANGLES, cluster.count - 1u)];
    let a = corner_at(indices[0], instance.flags, placement, view);
    let b = corner_at(indices[1], instance.flags, placement, view);
    let c = corner_at(indices[2], instance.flags, placement, view);

    let first_center = pixel_center(vec2i(0));
    var low = (min(min(a.snapped, b.snapped), c.snapped) - first_center - SUBPIXEL_REACH + SUBPIXELS - 1) >> vec2u(8u);
    var high = (max(max(a.snapped, b.snapped), c.snapped) - first_center + SUBPIXEL_REACH) >> vec2u(8u);
    let area = wide_cross(b.snapped - a.snapped, c.snapped - a.snapped);
    var facing = i32(area > 0li) - i32(area < 0li);
    if a.needs_clipping || b.needs_clipping || c.needs_clipping {
        let w = vec3f(a.clip.w, b.clip.w, c.clip.w);
        let unseen = any(beyond_sides(a) & beyond_sides(b) & beyond_sides(c)) || all(vec3f(a.clip.z, b.clip.z, c.clip.z) > w);
        facing = i32(!unseen) * i32(sign(dot(cross(b.clip.xyw - a.clip.xyw, c.clip.xyw - a.clip.xyw), a.clip.xyw)));
        low = vec2i(0);
        high = vec2i(u.raster_target.size);
    }
    let from_behind = (facing > 0) != is_mirrored(instance);
    var culled = HAS_IDS && from_behind && (instance.flags & TWO_FACED) == 0u && !shows_inside(instance.material);
    // View 1 of a layer of glass holds only the back faces of volumes.
    if HAS_IDS && view == 1u { culled = !from_behind || (instance.flags & SOLID) == 0u; }
    var flags = instance.flags;
    if CLIPS {
        let corners = world_corners(indices, instance);
        let material = instance.material;
        let planes = vec3u(clipping_planes(corners[0], material), clipping_planes(corners[1], material), clipping_planes(corners[2], material));
        if (planes.x & planes.y & planes.z) != 0u { culled = true; }
        if any(planes != vec3u(0u)) { flags |= CUT_OUT; }
    }
    if culled || facing == 0 || number % CLUSTER_TRIANGLES >= cluster.count { high = vec2i(-1); }
    return TriangleSetup(a, b, c, max(low, vec2i(0)), min(high, vec2i(u.raster_target.size) - 1), facing, number, view, flags);
}

// The function of an edge with a corner that needs clipping. `first` must not need it unless both corners do.
fn homogeneous_edge(first: Corner, second: Corner) -> Edge {
    let toward = second.clip.xy - vec2f(first.snapped) * (second.clip.w / f32(SUBPIXELS));
    let line = select(vec3f(-toward.y, toward.x, 0.0), cross(first.clip.xyw, second.clip.xyw), first.needs_clipping);
    let scaled = round(line * (EDGE_SCALE / max(max(abs(line.x), abs(line.y)), max(abs(line.z) / GUARD_BAND, 1e-30))));
    let along = vec2i(scaled.xy);
    return Edge(along, i64(scaled.z) * i64(SUBPIXELS) - wide_cross(along, vec2i(-first.snapped.y, first.snapped.x)));
}

// Orders an edge's corners, so that both triangles that share the edge round it alike.
fn comes_before(a: Corner, b: Corner) -> bool {
    if a.needs_clipping != b.needs_clipping { return b.needs_clipping; }
    return a.clip.x < b.clip.x || (a.clip.x == b.clip.x && (a.clip.y < b.clip.y || (a.clip.y == b.clip.y && a.clip.w < b.clip.w)));
}

fn edge_between(start: Corner, end: Corner, facing: i32) -> Edge {
    var edge = Edge(vec2i(start.snapped.y - end.snapped.y, end.snapped.x - start.snapped.x), wide_cross(start.snapped, end.snapped));
    var side = facing;
    if start.needs_clipping || end.needs_clipping {
        var first = start;
        var second = end;
        if !comes_before(start, end) {
            first = end;
            second = start;
            side = -facing;
        }
        edge = homogeneous_edge(first, second);
    }
    // The top-left fill rule: a pixel's centre on an edge belongs to the triangle right of the edge, or below it.
    let along = side * edge.along;
    let owns_it = along.x > 0 || (along.x == 0 && along.y > 0);
    return Edge(along, select(-edge.offset, edge.offset, side > 0) - i64(!owns_it));
}
