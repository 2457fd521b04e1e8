// Finds what a pixel's ray meets in an octahedral impostor (after Brucks 2018, "Octahedral Impostors").
// app/scene/impostors/capture.py describes the atlas, and app/passes/raster/impostors/atlas.py defines its constants.
// HAS_IDS is false for shadow maps.
#import raster/impostors/card
#import lib/noise

const TEXEL = 2.0 / VIEW_SIDE;
const FURTHEST_SLIDE = 3.0 * TEXEL;  // how far a texel's slope may move a depth
const SHADOW_BIAS = 1.0 * TEXEL;  // how far a caster is moved from the light, as its depth is only that exact
const GUIDE_STEPS = 2;

struct Fragment {
    z: f32,  // reversed Z; 0 where the ray meets nothing
    id: u32,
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

fn guide_at(view: vec2f, place: vec2f, layer: u32) -> f32 {
    let within = clamp(0.5 * place + 0.5, vec2f(0.5 / GUIDE_SIDE), vec2f(1.0 - 0.5 / GUIDE_SIDE));
    return textureSampleLevel(impostor_guides, linear_clamp, (view + within) / ATLAS_VIEWS, layer, 0.0).r;
}

// What is seen at a position, in pixels. `toward` and `rows` are a `ProjectedCard`'s.
fn fragment_at(position: vec2f, projection: Projection, toward: vec2f, rows: vec3u) -> Fragment {
    let offset = position - projection.center.xy;
    // Without TAA the dither moves with the card, so that a shadow does not crawl as its cascade scrolls.
    let cell = select(offset + 1024.0, position, u.jitter.jittered != 0u);
    let view = view_for(toward, gradient_noise(vec2u(cell), u.jitter.phase));
    let axes = axes_of(view);

    // In that view, the ray is at `start + drift * z` at the depth z.
    let across = (projection.across - offset.x * projection.further) * axes;
    let down = (projection.down - offset.y * projection.further) * axes;
    let area = across.x * down.y - across.y * down.x;
    let solve = mat2x2f(down.y, -down.x, -across.y, across.x) * (1.0 / select(area, 1e-20, area == 0.0));
    let start = solve * offset;
    let drift = -(solve * vec2f(across.z, down.z));

    // Parallax follows the smooth guide, and not the texels' own depth, so it bends the view without tearing holes in
    // it or filling its gaps. That keeps the object's coverage.
    var place = start;
    for (var turn = 0; turn < GUIDE_STEPS; turn++) { place = start + drift * guide_at(view, place, rows.x); }
    if !all(abs(place) < vec2f(1.0)) { return Fragment(); }
    let texel = min(floor((place + 1.0) / TEXEL), vec2f(VIEW_SIDE - 1.0));
    let found = textureLoad(impostor_atlas, vec2u(view * VIEW_SIDE + texel), rows.x, 0).xy;
    if found.x == 0u || (HAS_IDS && found.x >= BACK_FACE) { return Fragment(); }

    // The ray meets the plane of the texel's triangle, so a flat surface is flat, and does not shadow itself.
    var depth = unpack2x16snorm(found.y).x;
    let slope = STEEPEST * unpack4x8snorm(found.y).zw;
    let aside = start + drift * depth - ((texel + 0.5) * TEXEL - 1.0);
    depth += clamp(dot(slope, aside) / max(1.0 - dot(slope, drift), 0.25), -FURTHEST_SLIDE, FURTHEST_SLIDE);
    if !HAS_IDS { depth -= SHADOW_BIAS * sqrt(1.0 + dot(slope, slope)); }
    let point = axes * vec3f(start + drift * depth, depth);
    let z = projection.center.z + dot(point, projection.nearer) / (1.0 + dot(point, projection.further));

    var id = 0u;
    if HAS_IDS {
        let slot = impostor_slots[rows.y + (found.x - 1u) / CLUSTER_TRIANGLES];
        id = (slot.x + rows.z * slot.y) * CLUSTER_TRIANGLES + (found.x - 1u) % CLUSTER_TRIANGLES + 1u;
    }
    return Fragment(select(0.0, z, z > 0.0 && z <= 1.0), id);
}
