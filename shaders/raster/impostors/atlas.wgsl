// Finds what a pixel's ray meets in an octahedral impostor (after Brucks 2018, "Octahedral Impostors").
// app/scene/impostors/capture.py describes the atlas, and app/passes/raster/impostors/atlas.py defines its constants.
// HAS_IDS is false for shadow maps.
#import raster/impostors/card
#import lib/noise

const TEXEL = 2.0 / VIEW_SIDE;
const FURTHEST_SLIDE = 3.0 * TEXEL;  // how far a texel's slope may move a depth
const SAME_SURFACE = 0.2;  // the most by which the depths of two nearby texels of one surface differ

struct Fragment {
    z: f32,  // reversed Z; 0 where the ray meets nothing
    id: u32,
}

// A pixel's ray in one view of an atlas. At the depth z it is at `start + drift * z`.
struct ViewRay {
    view: vec2f,  // the view's column and row
    layer: u32,
    start: vec2f,
    drift: vec2f,
}

// Where a ray meets a texel's triangle.
struct Surface {
    number: u32,  // the triangle's, from 1; 0 if the texel is empty
    depth: f32,
    slope: vec2f,
}

// One of the three views around a direction, each with the odds of its barycentric weight. Ids cannot be blended, so
// this dither stands for the blend, and an impostor turns without a pop.
fn view_for(toward: vec2f, dither: f32) -> vec2f {
    // Each cell of the grid is split along the octahedron's edges.
    let dithers = vec2f(dither, select(dither, 1.0 - dither, toward.x * toward.y > 0.0));
    return min(floor((0.5 * toward + 0.5) * (ATLAS_VIEWS - 1.0) + dithers), vec2f(ATLAS_VIEWS - 1.0));
}

// A view's x, y and z axes, as `view_axes` in capture.py gives them.
fn axes_of(view: vec2f) -> mat3x3f {
    let toward = oct_decode(view * (2.0 / (ATLAS_VIEWS - 1.0)) - 1.0);
    let right = normalize(cross(OBLIQUE, toward));
    return mat3x3f(right, cross(toward, right), toward);
}

// The depth halfway through the object near a ray, smoothed.
fn guide_along(ray: ViewRay) -> f32 {
    let within = clamp(0.5 * ray.start + 0.5, vec2f(0.5 / GUIDE_SIDE), vec2f(1.0 - 0.5 / GUIDE_SIDE));
    return textureSampleLevel(impostor_guides, linear_clamp, (ray.view + within) / ATLAS_VIEWS, ray.layer, 0.0).r;
}

// The surface in the texel that a ray crosses at a depth.
fn surface_near(ray: ViewRay, depth: f32) -> Surface {
    let place = ray.start + ray.drift * depth;
    let texel = clamp(floor((place + 1.0) / TEXEL), vec2f(0.0), vec2f(VIEW_SIDE - 1.0));
    let stored = textureLoad(impostor_atlas, vec2u(ray.view * VIEW_SIDE + texel), ray.layer, 0).xy;
    let is_there = all(abs(place) < vec2f(1.0)) && (!HAS_IDS || stored.x < BACK_FACE);
    // The ray meets the plane of the texel's triangle, so a flat surface is flat, and does not shadow itself.
    let at_center = unpack2x16snorm(stored.y).x;
    let slope = STEEPEST * unpack4x8snorm(stored.y).zw;
    let aside = ray.start + ray.drift * at_center - ((texel + 0.5) * TEXEL - 1.0);
    let slide = dot(slope, aside) / max(1.0 - dot(slope, ray.drift), 0.25);
    return Surface(select(0u, stored.x, is_there), at_center + clamp(slide, -FURTHEST_SLIDE, FURTHEST_SLIDE), slope);
}

// What a sample of a pixel sees. Without MSAA, `index` is 0. `toward` and `rows` are a `ProjectedCard`'s.
fn fragment_at(pixel: vec2u, index: u32, projection: Projection, toward: vec2f, rows: vec3u) -> Fragment {
    let position = vec2f(pixel) + 0.5;
    var offset = position - projection.center.xy;
    // Without TAA the dither moves with the card, so that a shadow does not crawl as its cascade scrolls.
    let cell = select(offset + 1024.0, position, u.jitter.jittered != 0u);
    let view = view_for(toward, fract(gradient_noise(vec2u(cell), u.jitter.phase) + 0.25 * f32(index)));
    if RASTER_SAMPLES > 1u { offset += centroid_of(1u << index); }
    let axes = axes_of(view);

    let across = (projection.across - offset.x * projection.further) * axes;
    let down = (projection.down - offset.y * projection.further) * axes;
    let area = across.x * down.y - across.y * down.x;
    let solve = mat2x2f(down.y, -down.x, -across.y, across.x) * (1.0 / select(area, 1e-20, area == 0.0));
    let ray = ViewRay(view, rows.x, solve * offset, -(solve * vec2f(across.z, down.z)));

    // Whether the ray hits follows the smooth guide, which bends the view without tearing holes in it or filling its
    // gaps. That keeps the object's coverage. The guide is tilted halfway to the ray, so a sphere is not foreshortened.
    let tilt = -0.5 * dot(ray.start, ray.drift) / (1.0 + dot(ray.drift, ray.drift));
    var found = surface_near(ray, guide_along(ray) + tilt);
    if found.number == 0u { return Fragment(); }
    // A step of parallax mapping then finds a truer texel of the same surface. If it could change surface, what is solid
    // would grow at the cost of the leaves around it.
    let truer = surface_near(ray, found.depth);
    if truer.number != 0u && abs(truer.depth - found.depth) < SAME_SURFACE { found = truer; }
    // A shadow map's own bias allows for an error of one of its texels. A caster with larger texels is moved back.
    let bias = max(TEXEL - inverseSqrt(abs(area)), 0.0) * sqrt(1.0 + dot(found.slope, found.slope));
    let depth = found.depth - select(bias, 0.0, HAS_IDS);
    let point = axes * vec3f(ray.start + ray.drift * depth, depth);
    let z = projection.center.z + dot(point, projection.nearer) / (1.0 + dot(point, projection.further));

    var id = 0u;
    if HAS_IDS {
        let slot = impostor_slots[rows.y + (found.number - 1u) / CLUSTER_TRIANGLES];
        id = (slot.x + rows.z * slot.y) * CLUSTER_TRIANGLES + (found.number - 1u) % CLUSTER_TRIANGLES + 1u;
    }
    return Fragment(select(0.0, z, z > 0.0 && z <= 1.0), id);
}
