// Chooses the views in which each instance is drawn as an impostor, and writes a bit for each view. The parts of an
// object all measure the same card, and so switch together. The jitter plays no part, so a still camera switches none.
// HAS_IDS is false for shadow maps.
#import scene/placement
#import lib/texture_list

// Whether a sphere is under `pixels` wide in a view. One that is behind the view counts too, as its card is culled
// sooner than its clusters would be.
fn is_small(center: vec3f, radius: f32, pixels: f32, view: u32) -> bool {
    let rows = transpose(u.raster_views.matrices[view]);
    let w = abs(dot(rows[3], vec4f(center - u.raster_views.positions[view].xyz, 1.0)));
    let reach = radius * length(rows[3].xyz);
    return w > 2.0 * reach && radius * length(rows[1].xyz) * f32(u.raster_target.size.y) < pixels * (w - reach);
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = id.y * FLAT_WIDTH + id.x;
    if id.x >= FLAT_WIDTH || index >= u.instance_count.count { return; }
    var center = vec3f(0.0);
    var radius = 0.0;
    var pixels = 0.0;
    if cards_of[index] != 0u {
        let card = cards[cards_of[index] - 1u];
        let impostor = impostor_rows[card.impostor];
        let placement = placement_of(instances[card.instance]);
        center = placement * vec4f(impostor.center, 1.0);
        radius = length(vec3f(length(placement[0]), length(placement[1]), length(placement[2])) * impostor.half_size);
        pixels = min(select(u.impostors.shadow_size, u.impostors.size, HAS_IDS), sqrt(impostor.triangles / max(u.impostors.density, 1e-9)));
    }
    for (var first = 0u; first <= u.raster_views.last; first += 32u) {
        var bits = 0u;
        for (var view = first; view <= min(first + 31u, u.raster_views.last) && pixels > 0.0; view++) {
            bits |= u32(is_small(center, radius, pixels, view)) << (view - first);
        }
        textureStore(result, id.xy, first / 32u, vec4u(bits));
    }
}
