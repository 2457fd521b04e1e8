// The second half of the compute rasteriser's triangle setup: the edge functions and the depth plane, worked out once
// for each triangle that may cover a pixel.
#import raster/compute_raster/triangle_setup

// Under MSAA the edge functions keep three more bits, as the samples are whole eighths of a pixel apart.
const SAMPLE_BITS = select(0u, 3u, RASTER_SAMPLES > 1u);

// All that the inner loop needs to draw a triangle.
struct RasterState {
    across: vec3i,  // how the three edge functions change from one pixel to the next on the right
    down: vec3i,  // how they change from one row to the next
    first: vec3<i64>,  // the edge functions at `low`, with SAMPLE_BITS of fraction; a pixel is covered where none is below 0
    low: vec2i,  // the first and the last pixel of the bounding box
    high: vec2i,
    z: vec3f,  // the plane of reversed Z, as a linear function of the pixels from `low`
    z_range: vec2f,  // the bounds that Z is clamped to, as a sliver's rounding could carry it beyond them
    number: u32,  // the triangle's id minus 1
    view: u32,
    cuts_out: bool,  // the triangle is alpha tested, or crosses a clipping plane
}

// The planes for perspective-correct interpolation. They are linear functions of the pixels from `anchor`: the
// barycentrics of b and of c, and the sum of all three, each divided by w.
struct BarycentricPlanes {
    anchor: vec2f,
    planes: mat3x3f,
    scale: f32,  // the common factor that all three planes have been multiplied by
}

// Whether all three corners were snapped to the subpixel grid, as none needs clipping.
fn is_snapped(setup: TriangleSetup) -> bool {
    return !(setup.a.needs_clipping || setup.b.needs_clipping || setup.c.needs_clipping);
}

fn barycentric_planes_of(setup: TriangleSetup) -> BarycentricPlanes {
    var corners = mat3x3f(setup.a.clip.xyw, setup.b.clip.xyw, setup.c.clip.xyw);
    var anchor = vec2i(0);
    if is_snapped(setup) {
        anchor = setup.a.snapped;
        corners[0] *= vec3f(0.0, 0.0, 1.0);
        corners[1] = corners[1].z * vec3f(vec2f(setup.b.snapped - anchor) / f32(SUBPIXELS), 1.0);
        corners[2] = corners[2].z * vec3f(vec2f(setup.c.snapped - anchor) / f32(SUBPIXELS), 1.0);
    }
    let ab = corners[1] - corners[0];
    let ac = corners[2] - corners[0];
    let planes = mat3x3f(cross(ac, corners[0]), cross(corners[0], ab), cross(ab, ac));
    return BarycentricPlanes(vec2f(anchor - pixel_center(vec2i(0))) / f32(SUBPIXELS), planes, dot(planes[2], corners[0]));
}

fn raster_state_of(setup: TriangleSetup) -> RasterState {
    let ab = edge_between(setup.a, setup.b, setup.facing);
    let bc = edge_between(setup.b, setup.c, setup.facing);
    let ca = edge_between(setup.c, setup.a, setup.facing);
    let across = vec3i(ab.along.x, bc.along.x, ca.along.x);
    let down = vec3i(ab.along.y, bc.along.y, ca.along.y);
    let center = vec2<i64>(pixel_center(setup.low));
    // Pixels are whole steps apart, so dropping the subpixel bits changes no sign.
    let first = (vec3<i64>(across) * center.x + vec3<i64>(down) * center.y + vec3(ab.offset, bc.offset, ca.offset)) >> vec3u(8u - SAMPLE_BITS);

    let weights = barycentric_planes_of(setup);
    let z = vec3f(setup.a.clip.z, setup.b.clip.z, setup.c.clip.z);
    let plane = weights.planes * vec3f(z.yz - z.x, z.x) / weights.scale;
    let depths = z / vec3f(setup.a.clip.w, setup.b.clip.w, setup.c.clip.w);
    let range = vec2f(min(min(depths.x, depths.y), depths.z), max(max(depths.x, depths.y), depths.z));
    return RasterState(
        across,
        down,
        first,
        setup.low,
        setup.high,
        vec3f(plane.xy, dot(plane, vec3f(vec2f(setup.low) - weights.anchor, 1.0))),
        select(vec2f(0.0, 2.0), range, is_snapped(setup)),
        setup.number,
        setup.view,
        (setup.flags & CUT_OUT) != 0u,
    );
}
