// Resolves the colours of each pixel's fragments, `color_primary` and `color_extra`, into one.
#import lib/pixel
#import raster/fragments/layout
#import raster/fragments/weights

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_color_out()) { return; }
    let link = unpacked_link(textureLoad(fragment_links, id.xy, 0).r);
    var sum = with_fragment(ResolveSum(), link.mask, textureLoad(color_primary, id.xy, 0));
    for (var slot = link.first; slot < link.first + link.extras; slot++) {
        sum = with_fragment(sum, covered_mask(fragment_list[slot].x), textureLoad(color_extra, flat_texel(slot), 0));
    }
    textureStore(color_out, id.xy, within_half(resolved(sum)));
}
