// Ground-truth ambient occlusion (GTAO; Jimenez et al. 2016), a kind of screen-space ambient occlusion (SSAO), at half
// resolution. It integrates the cosine-weighted arc of sky between the two horizons in a few slices. Every
// 4x4 pixels hold all sixteen rotations of the slices.
//
// Python defines SLICES, STEPS, and PROBE_STEP: the finest spacing of the baked probes in metres, or 0 without a bake.
#import lib/vectors
#import scene/view

const WIDEST = 0.2;  // the largest radius on screen, as a share of the picture's height

// The radius in metres. Baked probes already hold the occlusion that is broader than their spacing, which must not
// count twice.
fn occlusion_radius() -> f32 {
    return select(u.params.radius, u.params.baked_radius * PROBE_STEP, PROBE_STEP > 0.0);
}

// The cosine of the angle from `v` to the horizon, searching along `reach`, which is in pixels.
fn horizon_cosine(texel: vec2u, point: vec3f, n: vec3f, v: vec3f, reach: vec2f, start: f32, lowest: f32) -> f32 {
    let size = size_of_depth();
    var highest = lowest;
    for (var step = 0u; step < STEPS; step++) {
        let along = (f32(step) + start) / f32(STEPS);
        let position = vec2f(texel) + 0.5 + reach * along * along + normalize(reach);
        let other = vec2u(clamp(position, vec2f(0.0), vec2f(size - 1u)));
        let offset = point_at(u.camera, other, size, textureLoad(depth, other, 0).r) - point;
        let squared = max(dot(offset, offset), 1e-30);
        let inverse = inverseSqrt(squared);
        let metres = squared * inverse;
        // A pixel's centre is off the slice, so a flat surface would seem to rise above itself.
        let counts = saturate(4.0 - 4.0 * metres / occlusion_radius()) * f32(dot(offset, n) > 0.05 * metres);
        highest = max(highest, mix(lowest, dot(offset, v) * inverse, counts));
    }
    return highest;
}

// The unoccluded share of the hemisphere at the pixel `texel`. `cell` is that pixel at half resolution.
fn gtao(cell: vec2u, texel: vec2u, metres: f32) -> f32 {
    let size = size_of_depth();
    let point = point_at(u.camera, texel, size, metres);
    let v = -normalize(ray_through(u.camera, sample_position(texel), size).step);
    let n = unit_or(textureLoad(normal, texel, 0).xyz, v);
    let pixels = clamp(occlusion_radius() / pixel_span(u.camera, metres, size), 1e-3, WIDEST * f32(size.y));
    let rank = 4u * ((cell.x + cell.y) % 4u) + cell.x % 4u;
    let turn = (f32(rank) + fract(0.5 + 0.375 * f32(u.jitter.phase))) / 16.0;
    let start = fract((f32(rank * 7u % 16u) + 0.5) / 16.0 + 0.125 * f32(u.jitter.phase));

    var sums = vec2f(0.0);  // the visible arc, and what it would be with no occluders
    for (var slice = 0u; slice < SLICES; slice++) {
        let angle = PI * (f32(slice) + turn) / f32(SLICES);
        // Slices are spread evenly around the view ray. Away from the picture's centre, that is uneven on screen.
        let sideways = frame_around(v) * vec3f(cos(angle), sin(angle), 0.0);
        let on_screen = normalize(sideways.xy - v.xy * sideways.z / v.z) * vec2f(1.0, -1.0);
        let in_slice = vec2f(dot(n, v), dot(n, sideways));
        let weight = max(length(in_slice), 1e-6);
        let cosine = saturate(in_slice.x / weight);
        let lean = sign(in_slice.y) * acos(cosine);
        let sine = sin(lean);
        let highest = vec2f(
            horizon_cosine(texel, point, n, v, pixels * on_screen, start, -sine),
            horizon_cosine(texel, point, n, v, -pixels * on_screen, start, sine),
        );
        let ends = vec2f(1.0, -1.0) * acos(clamp(highest, vec2f(-1.0), vec2f(1.0)));
        let arcs = cosine + 2.0 * ends * sine - cos(2.0 * ends - lean);
        sums += weight * vec2f(0.25 * (arcs.x + arcs.y), cosine + lean * sine);
    }
    return saturate(sums.x / max(sums.y, 1e-6));
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_result()) { return; }
    let metres = textureLoad(depth, 2u * id.xy, 0).r;
    var open = 1.0;
    if metres < EMPTY_DEPTH { open = gtao(id.xy, 2u * id.xy, metres); }
    textureStore(result, id.xy, vec4f(open));
}
