// Compacts the extra fragments of edge pixels into a list, as raster/fragments/layout describes it. An entry of
// `fragment_list` is a fragment's cover and the bits of its depth, and a texel of `fragment_ids` its id and its cover.
#import raster/culling/groups
#import raster/fragments/layout
#import raster/fragments/pixel_samples
#import raster/uncapped
#import scene/view

fn allotted(index: u32) -> u32 {
    return textureLoad(tile_starts, flat_texel(index), 0).r;
}

// Gives the samples of one extra fragment to another fragment: of all such pairs, the two that are closest in depth.
fn with_one_merged(samples: PixelSamples, primary: u32) -> PixelSamples {
    var least = 3e38;
    var pair = vec2u(0u);
    for (var index = 0u; index < 16u; index++) {
        let giver = index / 4u;
        let taker = index % 4u;
        let apart = abs(samples.z[giver] - samples.z[taker]) / max(samples.z[giver] + samples.z[taker], 1e-30);
        if samples.ids[giver] != primary && samples.ids[giver] != samples.ids[taker] && apart < least {
            least = apart;
            pair = vec2u(giver, taker);
        }
    }
    let moves = samples.ids == vec4u(samples.ids[pair.x]);
    return PixelSamples(select(samples.ids, vec4u(samples.ids[pair.y]), moves), select(samples.z, vec4f(samples.z[pair.y]), moves));
}

@compute @workgroup_size(TILE, TILE)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let is_inside = all(id.xy < u.raster_target.size);
    let cell = min(group.xy, tile_grid() - 1u);
    let tile = FIRST_TILE + cell.y * tile_grid().x + cell.x;
    var samples = PixelSamples();
    var primary = 0u;
    if is_inside && allotted(tile + 1u) > allotted(tile) {
        samples = samples_at(id.xy);
        primary = textureLoad(ids, id.xy, 0).r;
        for (var extras = extras_in(samples); extras > allotted(MOST_EXTRAS); extras--) { samples = with_one_merged(samples, primary); }
    }
    let before = sum_before(thread, extras_in(samples));
    if !is_inside { return; }

    let link = FragmentLink(allotted(tile) + before, extras_in(samples), mask_of(samples, primary));
    textureStore(fragment_links, id.xy, vec4u(packed_link(link)));
    var left = EVERY_SAMPLE & ~link.mask;
    for (var slot = link.first; left != 0u; slot++) {
        let triangle_id = samples.ids[firstTrailingBit(left)];
        let mask = mask_of(samples, triangle_id);
        left &= ~mask;
        let cover = packed_cover(id.xy, mask);
        let metres = capped_depth(covered_position(cover), triangle_id, metres_from_z(u.camera, mean_within(mask, samples.z)));
        fragment_list[slot] = vec2u(cover, bitcast<u32>(metres));
        textureStore(fragment_ids, flat_texel(slot), vec4u(triangle_id, cover, 0u, 0u));
    }
    if all(id.xy == vec2u(0u)) {
        fragment_list[0] = vec2u(allotted(LISTED), 0u);
        textureStore(fragment_ids, vec2u(0u), vec4u(allotted(LISTED)));
    }
}
