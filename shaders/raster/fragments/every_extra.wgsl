// Stands in for raster/every_pixel, so that a pass that fills a G-buffer works on MSAA's extra fragments instead. The
// `texel` that `write_pixel` is given is then a fragment's place in the list.
#import raster/fragments/layout

@compute @workgroup_size(128, 1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let slot = slot_of(id.xy);
    if slot > 0u && slot <= textureLoad(fragment_ids, vec2u(0u), 0).r { write_pixel(id.xy, textureLoad(fragment_ids, id.xy, 0).r); }
}
