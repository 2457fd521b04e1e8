// Gives each of MSAA's extra fragments the value that the image `source`, which is not multisampled, has at its pixel.
#import raster/fragments/layout

@compute @workgroup_size(128, 1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let slot = slot_of(id.xy);
    if slot == 0u || slot > fragment_list[0].x { return; }
    textureStore(result, id.xy, textureLoad(source, covered_texel(fragment_list[slot].x), 0));
}
