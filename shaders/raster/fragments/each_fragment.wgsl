// Stands in for raster/fragments/each_pixel under MSAA: changes each fragment of a pixel, keeps their colours for the next
// such pass, and resolves them. `color_primary` and `primary_out` are defined only where a pixel has extra fragments.
#import lib/pixel
#import raster/fragments/fragment
#import raster/fragments/layout
#import raster/fragments/weights

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_color_out()) { return; }
    let link = unpacked_link(textureLoad(fragment_links, id.xy, 0).r);
    var sum = ResolveSum();
    for (var index = 0u; index <= link.extras; index++) {
        var fragment = Fragment(id.xy, textureLoad(depth, id.xy, 0).r, link.mask, 0u);
        var before: vec4f;
        if index > 0u {
            let slot = link.first + index - 1u;
            fragment = Fragment(id.xy, bitcast<f32>(fragment_list[slot].y), covered_mask(fragment_list[slot].x), slot);
            before = textureLoad(color_extra, flat_texel(slot), 0);
        } else if link.extras > 0u {
            before = textureLoad(color_primary, id.xy, 0);
        } else {
            before = textureLoad(color, id.xy, 0);
        }
        let after = within_half(changed(fragment, before));
        if index > 0u {
            textureStore(extra_out, flat_texel(fragment.slot), after);
        } else if link.extras > 0u {
            textureStore(primary_out, id.xy, after);
        }
        sum = with_fragment(sum, fragment.mask, after);
    }
    textureStore(color_out, id.xy, resolved(sum));
}
