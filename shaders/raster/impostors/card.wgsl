// Projects an impostor into a view. A point is given in the impostor's own space, where it fills the unit sphere.
// app/scene/impostors/tables.py describes `cards` and `impostor_rows`.
#import raster/samples
#import raster/views
#import lib/texture_list
#import lib/vectors

const MARGIN = 4.0 / VIEW_SIDE;  // how far outside its box an impostor's texels may show: two of them

// A point p is drawn at `center + p * mat3x3f(across, down, nearer) / (1 + dot(p, further))`.
struct Projection {
    center: vec3f,  // in pixels, and reversed Z
    across: vec3f,
    down: vec3f,
    nearer: vec3f,
    further: vec3f,
}

// A card in one view: a rectangle of pixels, and what each of them needs.
struct ProjectedCard {
    projection: Projection,
    low: vec2i,  // the first and the last pixel that it may cover; out of order if there is none
    high: vec2i,
    nearest: f32,  // in reversed Z
    toward: vec2f,  // the direction to the viewer, in the octahedral map
    rows: vec3u,  // the impostor's `layer` and `first_slot`, and the card's `number`
    view: u32,
}

// The most that `dot(p, row)` can be for a point within both the unit sphere and a box.
fn reach_of(row: vec3f, box: vec3f) -> f32 {
    return min(length(row), dot(abs(row), box));
}

fn project_card(index: u32, view: u32) -> ProjectedCard {
    let card = cards[index];
    let impostor = impostor_rows[card.impostor];
    let placement = placement_of(instances[card.instance]);
    let clip = clip_position(impostor.center, placement, view);
    let radii = impostor.radii / max(clip.w, 1e-20);
    let axes = mat3x4f(vec4f(placement[0] * radii.x, 0.0), vec4f(placement[1] * radii.y, 0.0), vec4f(placement[2] * radii.z, 0.0));
    let rows = transpose(u.raster_views.matrices[view] * axes);
    let ndc = clip.xyz / max(clip.w, 1e-20);
    let steady = ndc.xy - u.jitter.clip_shift;  // `rows` are without the jitter
    let size = vec2f(u.raster_target.size);
    let to_pixels = vec2f(0.5, -0.5) * size;
    let projection = Projection(
        vec3f(ndc.xy * to_pixels + 0.5 * size, ndc.z),
        (rows[0] - steady.x * rows[3]) * to_pixels.x,
        (rows[1] - steady.y * rows[3]) * to_pixels.y,
        rows[2] - ndc.z * rows[3],
        rows[3],
    );

    let box = impostor.half_size / impostor.radii + MARGIN;
    let reach = vec3f(reach_of(projection.across, box), reach_of(projection.down, box), length(projection.nearer));
    let span = reach / max(1.0 - reach_of(projection.further, box), 0.25);
    let half_side = span.xy + select(0.0, SAMPLE_REACH, RASTER_SAMPLES > 1u);
    let line = cross(projection.across, projection.down);
    let toward = line * sign(dot(line, projection.nearer));
    // It has no pixels if it is behind the view, or scaled to nothing.
    let is_seen = clip.w > 0.0 && any(toward != vec3f(0.0));
    return ProjectedCard(
        projection,
        vec2i(clamp(ceil(projection.center.xy - half_side - 0.5), vec2f(0.0), size)),
        select(vec2i(-1), vec2i(clamp(floor(projection.center.xy + half_side - 0.5), vec2f(-1.0), size - 1.0)), is_seen),
        ndc.z + span.z,
        oct_encode(unit_or(toward, vec3f(0.0, 0.0, 1.0))),
        vec3u(impostor.layer, impostor.first_slot, card.number),
        view,
    );
}
